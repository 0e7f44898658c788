"""One customer's list and habits, from the last run."""

from typing import TYPE_CHECKING, Any

from recsys.errors import InputError
from recsys.jobs.last_run import last_run
from recsys.pipeline import Pipeline
from recsys.quoting import literal
from recsys.session import Session

if TYPE_CHECKING:
    import pyarrow as pa


def recommendations(session: Session, customer: str | int | None = None) -> "pa.Table":
    """The lists of the last run, as delivered: everyone's, or one customer's."""
    with last_run(session) as pipeline:
        if customer is None:
            return pipeline.fetch("recommendations", "customer_id, rank")
        key = find(pipeline, "customer", customer)["customer_key"]
        rows = list_of(pipeline, customer)
        if not len(rows):
            pipeline.progress.note(f"Customer {customer} {_why_empty(pipeline, customer, key)}.")
        return rows


def list_of(pipeline: Pipeline, customer: str | int, table: str = "recommendations") -> "pa.Table":
    return pipeline.engine.fetch(
        f"select * from {pipeline.table(table)} as lists"
        f" where customer_id = {literal(str(customer))} order by rank"
    )


def _why_empty(pipeline: Pipeline, customer: str | int, key: int) -> str:
    if "control_lists" in pipeline.graph.given and len(
        list_of(pipeline, customer, "control_lists")
    ):
        return "is in the control group: their list is in the table control_lists, undelivered"
    audience = f"select * from {pipeline.table('audience')} as audience where customer_key = {key}"
    if not len(pipeline.engine.fetch(audience)):
        return "is not in the --customers file, so has no list"
    return "has an empty list: nothing is left to offer"


def habits(session: Session, customer: str | int) -> "pa.Table":
    """The subclasses that a customer spends in, the largest share first."""
    with last_run(session) as pipeline:
        return habits_of(pipeline, find(pipeline, "customer", customer)["customer_key"])


def habits_of(pipeline: Pipeline, key: int) -> "pa.Table":
    return pipeline.fetch("customer_habits", "spend desc, class, subclass", customer_key=key)


def described(product: dict[str, Any]) -> str:
    """A product's name, or else its subclass, with its id."""
    words = product["name"] or product["subclass"]
    known = words and words != product["product_id"]
    return f"{words} ({product['product_id']})" if known else str(product["product_id"])


def find(pipeline: Pipeline, kind: str, wanted: str | int) -> dict[str, Any]:
    """The row of `customers` or `products` with this id."""
    rows: list[dict[str, Any]] = pipeline.engine.fetch(
        f"select * from {pipeline.table(f'{kind}s')} as known"
        f" where {kind}_id = {literal(str(wanted))}"
    ).to_pylist()
    if not rows:
        raise InputError(f"The last run knows no {kind} with the id {str(wanted)!r}.")
    return rows[0]
