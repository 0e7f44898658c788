"""The main job: from sales lines to every customer's list."""

from collections.abc import Mapping
from contextlib import ExitStack
from datetime import date
from pathlib import Path

from recsys.errors import InputError
from recsys.inputs import Source, input_paths, read_sales, read_table
from recsys.jobs import campaigns, model
from recsys.jobs.summary import SUMMARY_STEPS, Summary, final_table, summarise
from recsys.output import check_destination
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.settings import Settings
from recsys.store import publish, stored_jobs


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
    if settings.run.method == "usuals":
        _check_usuals(campaign, settings)
    side_files = _side_files(settings, customers=customers, withheld=withheld, ranges=ranges)
    _check_destinations(settings, [transactions, products, *side_files.values()])
    with session.new_job(settings) as pipeline:
        recorded = campaigns.open_history(pipeline)
        campaigns.check_name(campaign, replace, recorded)
        read_sales(pipeline, transactions, products)
        _check_columns(pipeline, side_files)
        _check_recent(pipeline)
        pipeline.facts.update(method=settings.run.method, campaign=campaign)
        recommends = settings.run.method != "usuals"
        resting = campaigns.still_resting(pipeline, campaign, recorded) if recommends else []
        _restrict(pipeline, side_files, resting)
        reused = model.take_over(pipeline) if reuse_model and recommends else []
        steps = final_steps(pipeline)
        if reuse_model:
            model.check_nothing_to_fit(pipeline, steps)
        pipeline.build(*steps)
        summary = summarise(pipeline)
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


def _check_usuals(campaign: str | None, settings: Settings) -> None:
    if campaign is not None:
        raise InputError(
            "--campaign records offers of new products, and usuals are none."
            " To send usuals with a campaign, use another --method with --deliver."
        )
    if settings.run.deliver:
        raise InputError(
            "--deliver (run.deliver) sends the usuals with another method's recommendations."
            " Choose that --method, or write the usuals alone with --out."
        )


def _side_files(settings: Settings, **given: Source | None) -> dict[str, Source]:
    sources = {
        kind: getattr(settings.run, kind) if source is None else source
        for kind, source in given.items()
    }
    return {kind: source for kind, source in sources.items() if source is not None}


def _check_destinations(settings: Settings, sources: list[Source | None]) -> None:
    out, deliver = settings.run.out, settings.run.deliver
    inputs = input_paths(settings, *sources)
    if out:
        check_destination(out, inputs)
    if deliver:
        check_destination(deliver, inputs, [".jsonl"])
    if out and deliver and Path(out).resolve() == Path(deliver).resolve():
        raise InputError(f"--out and --deliver both name {out}. Give each its own file.")


def _check_columns(pipeline: Pipeline, side_files: Mapping[str, Source]) -> None:
    columns = pipeline.facts["columns"]
    if pipeline.settings.lists.margin_exponent and "margin" not in columns:
        raise InputError("lists.margin_exponent needs a margin column in the products.")
    if "ranges" in side_files and "store_id" not in columns:
        raise InputError("--ranges needs a store_id column in the transactions.")
    if pipeline.settings.filters.drop_collapsed and "date" not in columns:
        raise InputError("filters.drop_collapsed needs a date column in the transactions.")


def _check_recent(pipeline: Pipeline) -> None:
    """A stale extract would put empty lists in the place of the last good ones."""
    as_of, last = pipeline.facts["as_of"], pipeline.facts["last_date"]
    days = pipeline.settings.candidates.days
    if last and (as_of - last).days > days and pipeline.settings.run.method != "usuals":
        raise InputError(
            f"The sales end on {last}, so nothing sold in the {days} days before --as-of {as_of}"
            " (candidates.days). Use newer sales, or leave --as-of out."
        )


def _restrict(pipeline: Pipeline, side_files: Mapping[str, Source], resting: list[str]) -> None:
    """Sets the facts by which `audience`, `offers` and `blocked` narrow every method."""
    for kind, source in side_files.items():
        read_table(pipeline, kind, source)
    restrictions = [*side_files, *(["resting"] if resting else [])]
    pipeline.facts.update(restrictions=restrictions, recent_campaigns=resting)


def _publish(pipeline: Pipeline, reused: list[str]) -> None:
    """Writes the files aside, stores the tables and the history together, then moves the files."""
    run, campaign = pipeline.settings.run, pipeline.facts["campaign"]
    out = final_table(pipeline), run.out
    append, delete = campaigns.changes_to_history(pipeline, campaign) if campaign else ({}, {})
    with ExitStack() as files:
        if run.deliver:
            from recsys.jobs.delivery import delivering

            files.enter_context(delivering(pipeline, run.deliver))
        tables = pipeline.kept()
        if run.method == "usuals":
            # Under names of their own, since those of a run are not this job's to take.
            inspected = tables if _is_inspected(pipeline) else {}
            tables = {f"usuals_{step}": table for step, table in inspected.items()}
            publish(pipeline, "usuals", tables | {"usuals": pipeline.table("usuals")}, out=out)
        else:
            model.record_fit(pipeline, tables)
            publish(pipeline, "run", tables, retain=reused, append=append, delete=delete, out=out)
