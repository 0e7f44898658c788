"""`recsys acceptance`."""

import json
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option, Typer

from recsys.cli.options import Format, Products, Transactions, with_recommender
from recsys.cli.tables import print_facts, print_table
from recsys.cli.terminal import erase_progress

if TYPE_CHECKING:
    from recsys.api import Recommender

commands = Typer()

CLASSES_SHOWN = 15
Part = Literal["summary", "uplift", "scores", "score_bins", "mix"]


@commands.command()
@with_recommender
def acceptance(
    shop: "Recommender",
    campaign: Annotated[str, Option(metavar="NAME", help="The campaign to judge.")],
    transactions: Transactions = None,
    products: Products = None,
    days: Annotated[
        int, Option(metavar="N", help="Count sales for this many days from the campaign's date.")
    ] = 28,
    part: Annotated[
        Part | None, Option(help="Print only this table.  [default for csv: summary]")
    ] = None,
    style: Format = "table",
) -> None:
    """Measure what customers bought from a campaign's lists."""
    import pyarrow as pa

    result = shop.acceptance(campaign, transactions, products, days=days)
    tables = vars(result) | {"summary": pa.Table.from_pylist([result.summary])}
    if style == "table" and not part:
        print_facts(result.headlines())
        titled = {
            "Uplift a customer, with its 95% interval": result.uplift.drop_columns(
                ["position", "caveat"]
            ),
            "Scores among customers who accepted anything, with a 95% interval": result.scores,
            "The classes with the most accepted spend": result.mix[:CLASSES_SHOWN],
        }
        for title, rows in titled.items():
            if len(rows):
                print()
                print_table(rows, style, title)
        return
    if not len(result.uplift):
        shop.progress.note("With no control group these figures are not causal.")
    if style == "json" and not part:
        erase_progress()
        whole = {name: rows.to_pylist() for name, rows in tables.items()}
        print(json.dumps(whole | {"summary": result.summary}, default=str, indent=2))
    else:
        print_table(tables[part or "summary"], style)
