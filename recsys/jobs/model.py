"""The fitted tables of a run, and how a later run takes them over.

The last run's model is among its own tables. Campaigns keep a copy of theirs for each method, which
no trial replaces.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from recsys.errors import InputError
from recsys.graph import missing_in_order
from recsys.pipeline import Pipeline
from recsys.publishing import Changes
from recsys.store import Job

# The settings that a model is bound to: whole sections, or single keys.
FITTED_WITH = ("rules.", "segments.", "blend.factors", "blend.without")
# The optional columns that change what a model's numbers mean.
FITTED_ON = {"amount", "date", "class", "subclass"}
REFIT = "Run once without --reuse-model."


@dataclass(frozen=True)
class Model:
    """A stored model."""

    job: str
    tables: dict[str, str]
    """For each fitted step, its stored table."""
    facts: dict[str, Any]
    settings: dict[str, Any]


def find(jobs: Mapping[str, Job], method: str, *, for_campaign: bool) -> Model | None:
    """A campaign prefers the campaigns' model of the method, and a trial the last run's."""
    places = {_kept_as(method): _prefix(method), "run": ""}
    for name in places if for_campaign else reversed(places):
        job = jobs.get(name, Job())
        facts = job.facts.get("model", {})
        if facts.get("method") == method:
            tables = {step: places[name] + step for step in facts["tables"]}
            return Model(name, tables, facts, job.settings)
    return None


def is_lost(jobs: Mapping[str, Job], method: str) -> bool:
    """Whether a trial replaced the campaigns' model, in a format that kept no copy of it."""
    lost = jobs.get("history", Job()).facts.get("lost_models", ())
    return method in lost and _kept_as(method) not in jobs and not _only_copy(jobs, method)


def take_over(pipeline: Pipeline, model: Model) -> None:
    """Lets the model's tables stand in for their steps."""
    pipeline.facts["model"] = model.facts
    if model.facts["as_of"] > pipeline.facts["as_of"]:
        raise InputError(
            f"The stored model was fitted as of {model.facts['as_of']}, so it has seen sales after"
            f" this run's date, {pipeline.facts['as_of']}. {REFIT}"
        )
    if changed := FITTED_ON & (set(model.facts["columns"]) ^ set(pipeline.facts["columns"])):
        raise InputError(
            "The stored model was fitted on files with other columns"
            f" ({', '.join(sorted(changed))}). {REFIT}"
        )
    _restore_settings(pipeline, model.settings)
    stored = pipeline.engine.stored_name
    pipeline.graph.given.update({step: stored(table) for step, table in model.tables.items()})


def check_nothing_to_fit(pipeline: Pipeline, steps: Iterable[str]) -> None:
    pending = missing_in_order(map(pipeline.scope.step, steps))
    if unfitted := sorted({step.name for step in pending if step.config.model}):
        raise InputError(
            f"The database holds no model for {pipeline.facts['method']} to reuse:"
            f" it lacks {', '.join(unfitted)}. {REFIT}"
        )


def add_run(changes: Changes, tables: dict[str, str], reused: Model | None) -> None:
    """Publishes a run's tables with its model, and for a campaign the copy that outlasts trials."""
    pipeline = changes.pipeline
    facts = pipeline.facts
    if reused:
        fitted = {step: pipeline.table(step) for step in reused.tables}
    else:
        steps = {step.name for step in pipeline.graph.steps if step.config.model}
        fitted = {step: tables[step] for step in sorted(steps & tables.keys())}
        if fitted:
            facts["model"] = {"tables": list(fitted)}
            facts["model"].update({name: facts[name] for name in ("method", "as_of", "columns")})
    in_place = fitted if reused and reused.job == "run" else {}
    changes.add_results("run", tables if in_place else tables | fitted, retain=in_place)

    last = changes.before.get("run", Job())
    if old := _only_copy(changes.before, last.facts.get("model", {}).get("method")):
        stored = pipeline.engine.stored_name
        _keep(changes, last, {step: stored(table) for step, table in old.tables.items()})
    if facts["campaign"] and fitted and not (reused and reused.job != "run"):
        _keep(changes, changes.jobs["run"], fitted)


def _only_copy(jobs: Mapping[str, Job], method: str | None) -> Model | None:
    """The model of a campaign that is the last run, if its format kept no copy."""
    model = find(jobs, method, for_campaign=True) if method else None
    return model if model and model.job == "run" and jobs["run"].facts["campaign"] else None


def _keep(changes: Changes, run: Job, fitted: Mapping[str, str]) -> None:
    model, engine = run.facts["model"], changes.pipeline.engine
    tables = {_prefix(model["method"]) + step: source for step, source in fitted.items()}
    changes.jobs[_kept_as(model["method"])] = Job(sorted(tables), run.settings, {"model": model})
    for table, source in tables.items():
        # By way of the work area, since the same transaction may replace the source.
        copy = f"{table}_{run.format_version}"
        engine.create(copy, f"select * from {source} as fitted", view=False)
        changes.tables.replace[table] = engine.work_name(copy)


def _kept_as(method: str) -> str:
    return f"campaigns' {method} model"


def _prefix(method: str) -> str:
    return f"campaign_{method}_"


def _restore_settings(pipeline: Pipeline, fitted: dict[str, Any]) -> None:
    current = pipeline.settings.model_dump(mode="json", exclude={"engine"})
    changed = [
        (section, key)
        for section, values in fitted.items()
        for key, value in values.items()
        if f"{section}.{key}".startswith(FITTED_WITH) and value != current[section][key]
    ]
    if changed:
        for section, key in changed:
            current[section][key] = fitted[section][key]
        engine = {"engine": pipeline.settings.engine}
        pipeline.settings = pipeline.settings.model_validate(current | engine)
        names = ", ".join(map(".".join, changed))
        pipeline.progress.note(f"The reused model keeps its own {names} until the next full run.")
