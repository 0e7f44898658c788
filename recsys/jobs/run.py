"""The main job: from sales lines to every customer's list."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path

from recsys.checks import run_checks
from recsys.errors import InputError, listed
from recsys.inputs import Source, input_paths, read_sales, read_table
from recsys.jobs import campaigns, model, outbox
from recsys.jobs.summary import SUMMARY_STEPS, Summary, final_table, summarise
from recsys.migrations import current_jobs
from recsys.pipeline import Pipeline
from recsys.publishing import Changes
from recsys.session import Session
from recsys.settings import Settings
from recsys.store import Job, stored_jobs


def run(
    session: Session,
    transactions: Source | None = None,
    products: Source | None = None,
    *,
    method: str | None = None,
    as_of: date | str | None = None,
    top: int | None = None,
    out: str | Path | None = None,
    deliver: str | Path | None = None,
    customers: Source | None = None,
    withheld: Source | None = None,
    ranges: Source | None = None,
    reuse_model: bool = False,
    campaign: str | None = None,
    replace: bool = False,
) -> Summary:
    """Makes every customer's list and stores it as the table `recommendations` (or `usuals`).

    With a `campaign` name the lists are also added to the history. See docs/weekly.md.
    """
    flags = {"run.method": method, "run.as_of": as_of, "lists.top": top}
    settings = session.settings.changed(flags | {"run.out": out, "run.deliver": deliver})
    recommends = settings.run.method != "usuals"
    if not recommends:
        _check_usuals(campaign, deliver)
        session.note_unused(["run.deliver"] * bool(settings.run.deliver), "usuals go to --out")
        session.note_unused(["--reuse-model"] * reuse_model, "usuals have no model")
        settings = settings.without("run.deliver")
    side_files = _side_files(settings, customers=customers, withheld=withheld, ranges=ranges)
    outbox.check_files(
        settings, input_paths(settings, transactions, products, *side_files.values())
    )
    with session.new_job(settings) as pipeline:
        jobs, recorded = current_jobs(pipeline.engine), campaigns.open_history(pipeline)
        campaigns.check_name(campaign, replace, recorded)
        pipeline.facts.update(method=settings.run.method, campaign=campaign)
        if not campaign:
            outbox.spare_campaigns(pipeline, jobs, named={"out": out, "deliver": deliver})
        if recommends:
            campaigns.keep_control_group(pipeline, recorded, jobs)
        read_sales(pipeline, transactions, products)
        _check_columns(pipeline, side_files)
        resting = campaigns.still_resting(pipeline, campaign, recorded) if recommends else []
        _restrict(pipeline, side_files, resting)
        reused = _reuse(pipeline, jobs) if reuse_model and recommends else None
        run_checks(pipeline, "run")
        run_checks(pipeline, "catalogue")
        pipeline.build(*final_steps(pipeline))
        summary = summarise(pipeline)
        _check_lists(pipeline, summary, jobs)
        if campaign:
            campaigns.note_shrinkage(pipeline, recorded, summary.customers)
        _publish(pipeline, reused)
    return summary


def final_steps(pipeline: Pipeline) -> list[str]:
    """The steps that a run asks for. All the others follow from their `ref`s."""
    settings, facts = pipeline.settings, pipeline.facts
    steps = [final_table(pipeline), *SUMMARY_STEPS]
    if "basket_id" in facts["columns"] and _is_inspected(pipeline):
        steps.append("basket_sample")
    if settings.lists.control_share and facts["method"] != "usuals":
        steps.append("control_lists")
    if facts.get("campaign"):
        steps += campaigns.HISTORY.values()
    if settings.run.deliver:
        steps.append("delivery")
    return steps


def _is_inspected(pipeline: Pipeline) -> bool:
    """Whether `show` and its like will look into this run. `usuals` displaces no other method."""
    return pipeline.facts["method"] != "usuals" or "run" not in stored_jobs(pipeline.engine)


def _check_usuals(campaign: str | None, deliver: str | Path | None) -> None:
    if campaign is not None:
        raise InputError(
            "--campaign records offers of new products, and usuals are none."
            " To send usuals with a campaign, use another --method with --deliver."
        )
    if deliver:
        raise InputError(
            "--deliver sends the usuals with another method's recommendations."
            " Choose that --method, or write the usuals alone with --out."
        )


def _side_files(settings: Settings, **given: Source | None) -> dict[str, Source]:
    sources = {
        kind: getattr(settings.run, kind) if source is None else source
        for kind, source in given.items()
    }
    return {kind: source for kind, source in sources.items() if source is not None}


def _check_columns(pipeline: Pipeline, side_files: Mapping[str, Source]) -> None:
    columns = pipeline.facts["columns"]
    if pipeline.settings.lists.margin_exponent and "margin" not in columns:
        raise InputError("lists.margin_exponent needs a margin column in the products.")
    if "ranges" in side_files and "store_id" not in columns:
        raise InputError("--ranges needs a store_id column in the transactions.")
    if pipeline.settings.filters.drop_collapsed and "date" not in columns:
        raise InputError("filters.drop_collapsed needs a date column in the transactions.")


def _check_lists(pipeline: Pipeline, summary: Summary, jobs: Mapping[str, Job]) -> None:
    """Whatever the cause, lists that are all empty replace nothing and are no campaign."""
    if summary.recommendations or summary.control_customers:
        return
    if summary.sensitive:
        raise InputError(
            f"Every list would be empty, since the guard keeps out {listed(summary.sensitive, 5)}."
            " If that is what you sell, set filters.guard = false, or name it in filters.allow."
        )
    run = pipeline.settings.run
    has_files = any(file and Path(file).exists() for file in (run.out, run.deliver))
    if summary.campaign or has_files or ("usuals" if run.method == "usuals" else "run") in jobs:
        raise InputError(
            "Every list would be empty, so nothing was changed. What the customers could be"
            " offered has been bought, withheld or rested, is not stocked, or has not sold lately."
        )


def _reuse(pipeline: Pipeline, jobs: Mapping[str, Job]) -> model.Model | None:
    method, for_campaign = pipeline.facts["method"], bool(pipeline.facts["campaign"])
    if for_campaign and method != "popular" and model.is_lost(jobs, method):
        pipeline.progress.note(
            "An earlier recsys let a trial replace the campaigns' model, so it is fitted anew."
        )
        return None
    found = model.find(jobs, method, for_campaign=for_campaign)
    if found:
        model.take_over(pipeline, found)
    model.check_nothing_to_fit(pipeline, final_steps(pipeline))
    return found


def _restrict(pipeline: Pipeline, side_files: Mapping[str, Source], resting: list[str]) -> None:
    """Sets the facts by which `audience`, `offers` and `blocked` narrow every method."""
    for kind, source in side_files.items():
        read_table(pipeline, kind, source)
    restrictions = [*side_files, *(["resting"] if resting else [])]
    pipeline.facts.update(restrictions=restrictions, recent_campaigns=resting)


def _publish(pipeline: Pipeline, reused: model.Model | None) -> None:
    run, changes, tables = pipeline.settings.run, Changes(pipeline), pipeline.kept()
    if run.method == "usuals":
        # Under names of their own, since those of a run are not this job's to take.
        inspected = tables if _is_inspected(pipeline) else {}
        tables = {f"usuals_{step}": table for step, table in inspected.items()}
        changes.add_results("usuals", tables | {"usuals": pipeline.table("usuals")})
    else:
        model.add_run(changes, tables, reused)
    changes.add_file(run.out, final_table(pipeline))
    if run.deliver:
        from recsys.jobs.delivery import write_records

        changes.files[run.deliver] = lambda draft, _: write_records(pipeline, draft)
    if campaign := pipeline.facts["campaign"]:
        campaigns.add_to_history(changes, campaign)
        outbox.mark_as_campaigns(changes)
    changes.commit()
