"""The main job: from sales lines to every customer's list."""

from datetime import date
from pathlib import Path

from recsys.errors import InputError
from recsys.inputs import Source, read_sales
from recsys.jobs.summary import SUMMARY_STEPS, Summary, summarise
from recsys.output import check_destination, exporting
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.store import publish


def run(
    session: Session,
    transactions: Source | None = None,
    products: Source | None = None,
    *,
    method: str | None = None,
    as_of: date | str | None = None,
    top: int | None = None,
    out: str | Path | None = None,
) -> Summary:
    """Makes every customer's list and stores it as the table `recommendations`."""
    flags = {"run.method": method, "run.as_of": as_of, "lists.top": top, "run.out": out}
    settings = session.settings.changed(flags)
    if settings.run.out:
        inputs = [transactions, products, *settings.input.model_dump().values()]
        check_destination(settings.run.out, inputs)
    with session.new_job(settings) as pipeline:
        read_sales(pipeline, transactions, products)
        _check_settings_fit(pipeline)
        pipeline.facts["method"] = settings.run.method
        pipeline.build("recommendations", *SUMMARY_STEPS)
        summary = summarise(pipeline)
        lists = f"select * from {pipeline.table('recommendations')} as lists"
        pipeline.progress.step("writing the output", 1, 1)
        with exporting(pipeline.engine, lists, settings.run.out):
            publish(pipeline, "run", pipeline.kept())
    return summary


def _check_settings_fit(pipeline: Pipeline) -> None:
    if pipeline.settings.lists.margin_exponent and "margin" not in pipeline.facts["columns"]:
        raise InputError("lists.margin_exponent needs a margin column in the products.")
