"""The products that go with one product."""

from typing import TYPE_CHECKING

from recsys.errors import InputError
from recsys.jobs.last_run import last_run
from recsys.jobs.show import described, find
from recsys.session import Session

if TYPE_CHECKING:
    import pyarrow as pa


def related(session: Session, product: str | int, *, top: int = 10) -> "pa.Table":
    """The `top` products bought in the `same basket`, and those bought by the `same customers`.

    Of the product's `out_of` baskets or buyers, `together` have the other product. `lift` is that
    share over the share of all baskets or customers.
    """
    if top < 1:
        raise InputError(f"--top must be at least 1, not {top}.")
    with last_run(session) as pipeline:
        item = find(pipeline, "product", product)
        if "basket_id" not in pipeline.facts["columns"]:
            pipeline.progress.note(
                "The sales have no basket_id, so a customer's day counts as a basket."
                if "date" in pipeline.facts["columns"]
                else "The sales have no basket_id or date, so baskets are unknown."
            )
        key = item["product_key"]
        rows = pipeline.fetch("related_products", "relation, rank", product_key=key, top=top)
    return rows.replace_schema_metadata({"product": described(item)})
