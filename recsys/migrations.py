"""Reads what earlier formats stored. Nothing is rewritten until its job runs again."""

from pathlib import Path

from recsys.engines.base import Engine
from recsys.pipeline import Pipeline
from recsys.store import Job, stored_jobs

# For each step that format 1 stored otherwise or not at all: the table that it is made from.
FORMAT_1_STEPS = {
    "catalogue": "products",
    "products": "products",
    "acceptance_summary": "acceptance_summary",
}


def current_jobs(engine: Engine) -> dict[str, Job]:
    """The stored jobs, with the facts that today's format records."""
    jobs = stored_jobs(engine)
    run, history = jobs.get("run", Job()), jobs.get("history")
    if run.format_version == 1 and "model" in run.facts:
        model = run.facts["model"]
        model["method"] = "blend" if "blend_weights" in model["tables"] else "affinity"
    if history and history.format_version == 1:
        jobs["history"] = Job(history.tables, facts=_history_facts(engine, run))
    return jobs


def _history_facts(engine: Engine, run: Job) -> dict[str, object]:
    """Format 1 knew a campaign's seed, files and model only until the next run."""
    settings = run.settings["run"]
    files = [settings["out"], settings["deliver"]] if run.facts["campaign"] else []
    methods = engine.fetch(f"select distinct method from {engine.stored_name('campaigns')}")
    return {
        "control_seed": settings["seed"],
        "files": [str(Path(file).resolve()) for file in files if file],
        "lost_models": sorted(methods["method"].to_pylist()),
    }


def upgrade_tables(pipeline: Pipeline, job: Job) -> None:
    """Puts views with today's columns in the place of an older job's tables."""
    given = pipeline.graph.given
    if job.format_version == 1:
        given.update(
            {
                step: pipeline.table(f"format_1_{step}", stored=given[table])
                for step, table in FORMAT_1_STEPS.items()
                if table in given
            }
        )
