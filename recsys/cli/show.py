"""`recsys show`."""

from typing import TYPE_CHECKING

from typer import Typer

from recsys.cli.options import TAKES_IDS, Customer, Format, with_recommender
from recsys.cli.tables import print_table

if TYPE_CHECKING:
    from recsys.api import Recommender

commands = Typer()


@commands.command(context_settings=TAKES_IDS)
@with_recommender
def show(shop: "Recommender", customer: Customer, style: Format = "table") -> None:
    """Print a customer's list from the last run."""
    rows = shop.recommendations(customer)
    if style == "table":
        rows = rows.drop_columns(["customer_id", "as_of"])
    print_table(rows, style, f"For customer {customer}")
