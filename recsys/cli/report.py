"""`recsys report`."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from recsys.cli.options import with_recommender
from recsys.cli.tables import print_facts

if TYPE_CHECKING:
    from recsys.api import Recommender

commands = Typer()


@commands.command()
@with_recommender
def report(
    shop: "Recommender",
    out: Annotated[str, Option(metavar="FILE", help="The .html file to write.")] = "report.html",
    samples: Annotated[
        int, Option(metavar="N", help="The customers to show, by id, with their habits.")
    ] = 0,
) -> None:
    """Write a page of charts about the last run."""
    print_facts([("Report", str(shop.report(out, samples=samples)))])
