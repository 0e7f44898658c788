"""`recsys run`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from recsys.cli.options import Out, Products, Top, Transactions, with_recommender
from recsys.cli.tables import print_facts

if TYPE_CHECKING:
    from recsys.api import Recommender
    from recsys.jobs.summary import Summary

commands = Typer()


@commands.command()
@with_recommender
def run(
    shop: "Recommender",
    transactions: Transactions = None,
    products: Products = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="blend (the default), affinity, popular or usuals.")
    ] = None,
    as_of: Annotated[
        str | None,
        Option(metavar="DATE", help="Use only lines before this day.  [default: all lines]"),
    ] = None,
    top: Top = None,
    out: Out = None,
) -> None:
    """Make every customer's list."""
    summary = shop.run(transactions, products, method=method, as_of=as_of, top=top, out=out)
    print_facts(describe(summary, shop))


def describe(summary: "Summary", shop: "Recommender") -> Iterator[tuple[str, str]]:
    from recsys.errors import without_passwords

    yield "Method", f"{summary.method}, as of {summary.as_of}"
    yield "Lines", f"{summary.lines_read:,} read, {summary.lines_used:,} used"
    for cause, count in summary.lines_left_out.items():
        yield "", f"{count:,} left out: {cause}"
    served = f"{summary.customers_served:,} of {summary.customers:,} served"
    short = summary.customers - summary.full_lists
    yield (
        "Customers",
        served + (f"; {short:,} short lists, with nothing left to offer" * bool(short)),
    )
    yield "Rows", f"{summary.recommendations:,}, of which {summary.filled:,} filled from popular"
    if summary.new_subclass_share is not None:
        subclasses, classes = summary.new_subclass_share, summary.new_class_share
        yield "", f"{subclasses:.0%} in subclasses and {classes:.0%} in classes new to the customer"
    if summary.segments:
        rules = (f"{summary.rules.get(level, 0)} {level}" for level in ("class", "subclass"))
        yield "Rules", ", ".join(rules)
        yield "Segments", str(summary.segments)
    if summary.sensitive:
        yield "Not offered", f"{'; '.join(summary.sensitive)} (filters.allow lets any back in)"
    yield "Results", f"{summary.table} in {without_passwords(shop.settings.engine.db)}"
    if summary.out:
        yield "", summary.out
