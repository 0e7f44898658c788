"""One customer's list and habits, from the last run."""

from typing import TYPE_CHECKING, Any

from recsys.errors import InputError
from recsys.pipeline import Pipeline
from recsys.quoting import literal
from recsys.session import Session

if TYPE_CHECKING:
    import pyarrow as pa


def recommendations(session: Session, customer: str | int | None = None) -> "pa.Table":
    """The lists of the last run: everyone's, or one customer's."""
    with session.last_job() as pipeline:
        select = f"select * from {pipeline.table('recommendations')} as lists"
        if customer is not None:
            find(pipeline, "customer", customer)
            select += f" where customer_id = {literal(str(customer))}"
        return pipeline.engine.fetch(f"{select} order by customer_id, rank")


def habits(session: Session, customer: str | int) -> "pa.Table":
    """The subclasses that a customer spends in, the largest share first."""
    with session.last_job() as pipeline:
        key = find(pipeline, "customer", customer)["customer_key"]
        return pipeline.fetch("customer_habits", "spend desc, class, subclass", customer_key=key)


def find(pipeline: Pipeline, kind: str, wanted: str | int) -> dict[str, Any]:
    """The row of `customers` or `products` with this id."""
    rows: list[dict[str, Any]] = pipeline.engine.fetch(
        f"select * from {pipeline.table(f'{kind}s')} as known"
        f" where {kind}_id = {literal(str(wanted))}"
    ).to_pylist()
    if not rows:
        raise InputError(f"The last run knows no {kind} with the id {str(wanted)!r}.")
    return rows[0]
