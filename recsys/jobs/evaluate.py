"""Back-tests methods: makes lists as of past dates, and compares them with what was then bought."""

from collections.abc import Sequence
from datetime import date, timedelta
from typing import TYPE_CHECKING

from recsys.errors import InputError
from recsys.inputs import Source, read_sales
from recsys.pipeline import Pipeline
from recsys.publishing import publish
from recsys.session import Session
from recsys.settings.lists import RUN_FILES

if TYPE_CHECKING:
    import pyarrow as pa

BASELINES = {"new": "popular", "repeat": "frequent"}
NOT_APPLIED = {"lists.top", "lists.control_share", "lists.rest_weeks"} | RUN_FILES


def evaluate(
    session: Session,
    transactions: Source | None = None,
    products: Source | None = None,
    *,
    methods: Sequence[str] | str = (),
    dates: Sequence[date | str] | date | str = (),
    top: int | None = None,
) -> "pa.Table":
    """Judges each method at each date beside `popular`, and stores the table `evaluation`.

    The defaults are `run.method`, and the last date that leaves `evaluation.days` to judge by.
    """
    settings = session.settings.changed({"evaluation.top": top})
    settings = settings.changed({"lists.top": settings.evaluation.top})
    methods = [methods] if isinstance(methods, str) else methods
    dates = [dates] if isinstance(dates, str | date) else dates
    names = [settings.changed({"run.method": name}).run.method for name in methods]
    days = [settings.changed({"run.as_of": day}).run.as_of for day in dates] or [settings.run.as_of]
    session.note_unused(session.changes.keys() & NOT_APPLIED, "a back-test does not apply it")
    with session.new_job(settings) as pipeline:
        read_sales(pipeline, transactions, products, dated=bool(dates))
        results = back_test(pipeline, names or [settings.run.method], [day for day in days if day])
        publish(pipeline, "evaluate", {"evaluation": pipeline.table("evaluation")})
    return results


def back_test(pipeline: Pipeline, methods: Sequence[str], dates: Sequence[date]) -> "pa.Table":
    """The step `evaluation`, for any methods that have `_scores` and `_reasons` steps."""
    truth_of = {name: "repeat" if name == "usuals" else "new" for name in [*methods, "popular"]}
    if "usuals" in methods:
        truth_of["frequent"] = "repeat"
    dates = _checked(pipeline, dates)
    pipeline.facts.update(dates=dates, truth_of=truth_of, baselines=BASELINES)
    order = "as_of nulls last, baseline desc, ndcg desc, method"
    results = pipeline.fetch("evaluation", order=order)
    judged = {(row["as_of"], row["method"]) for row in results.to_pylist()}
    for day in dates:
        for name in methods:
            if (day, name) not in judged:
                raise InputError(
                    f"Nobody can be judged at {day}: no earlier customer made a {truth_of[name]}"
                    f" purchase in the {pipeline.settings.evaluation.days} days from it."
                    " Choose another --as-of."
                )
    return results


def _checked(pipeline: Pipeline, dates: Sequence[date]) -> list[date]:
    first, last = pipeline.facts["first_date"], pipeline.facts["last_date"]
    if not last:
        raise InputError(
            "Evaluation needs a date column in the transactions. If there is one, name it with"
            " columns.date."
        )
    days = pipeline.settings.evaluation.days
    latest = last - timedelta(days - 1)
    if latest <= first:
        raise InputError(
            f"Evaluation needs some history and then {days} days to judge by (evaluation.days),"
            f" but the lines run only from {first} to {last}."
        )
    for day in dates:
        if day > latest:
            raise InputError(
                f"--as-of {day} leaves under {days} days to judge by."
                f" The last date that works is {latest}."
            )
        if day <= first:
            raise InputError(f"--as-of {day} leaves no history: the first line is on {first}.")
    return sorted(set(dates)) or [latest]
