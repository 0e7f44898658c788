"""`recsys evaluate`."""

from typing import TYPE_CHECKING, Annotated, Any

from typer import Option, Typer

from recsys.cli.options import Format, Products, Transactions, with_recommender
from recsys.cli.tables import print_table

if TYPE_CHECKING:
    import pyarrow as pa

    from recsys.api import Recommender

commands = Typer()


@commands.command()
@with_recommender
def evaluate(
    shop: "Recommender",
    transactions: Transactions = None,
    products: Products = None,
    method: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A method to judge beside popular. Repeatable."),
    ] = None,
    as_of: Annotated[
        list[str] | None,
        Option(metavar="DATE", help="A day to make lists on. Repeatable.  [default: the latest]"),
    ] = None,
    top: Annotated[
        int | None, Option(metavar="N", help="The length of a list.  [default: 10]")
    ] = None,
    style: Format = "table",
) -> None:
    """Back-test methods against what customers went on to buy."""
    from recsys.jobs.evaluate import evaluate

    results = evaluate(
        shop, transactions, products, methods=method or (), dates=as_of or (), top=top
    )
    if style != "table":
        print_table(results, style)
        return
    judged = shop.settings.evaluation
    title = f"The top {top or judged.top} against the next {judged.days} days"
    accuracy = ["customers", "ndcg", "precision", "recall", "hit_rate"]
    print_table(_columns(results, accuracy), style, title)
    gains = _columns(results, ["ndcg_gain", "over", "95% interval"]).drop_null()
    if len(gains):
        print_table(gains, style, "Gain")
    variety = ["products", "coverage", "new_subclass_share", "new_class_share"]
    print_table(_columns(results, variety), style, "Variety")


def _columns(results: "pa.Table", names: list[str]) -> "pa.Table":
    import pyarrow as pa

    rows = [_in_words(row) for row in results.to_pylist()]
    return pa.Table.from_pylist(rows).select(["as_of", "method", *names])


def _in_words(row: dict[str, Any]) -> dict[str, Any]:
    low, high = row["ndcg_gain_low"], row["ndcg_gain_high"]
    return row | {
        "as_of": str(row["as_of"] or "mean"),
        "products": round(row["products"]),
        "over": row["baseline"],
        "95% interval": "" if low is None else f"{low:+.4f} to {high:+.4f}",
    }
