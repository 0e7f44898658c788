"""`recsys run`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from recsys.cli.options import Out, Products, Top, Transactions, with_recommender
from recsys.cli.tables import not_offered, print_facts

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
    deliver: Annotated[
        str | None,
        Option(metavar="FILE", help="A .jsonl file with one record a customer, usuals included."),
    ] = None,
    customers: Annotated[
        str | None, Option(metavar="FILE", help="Make lists for these customers only.")
    ] = None,
    withheld: Annotated[
        str | None, Option(metavar="FILE", help="Customers, and products never to offer them.")
    ] = None,
    ranges: Annotated[
        str | None, Option(metavar="FILE", help="Stores, and the products that they stock.")
    ] = None,
    reuse_model: Annotated[
        bool, Option("--reuse-model", help="Use the stored model, and fit nothing.")
    ] = False,
    campaign: Annotated[
        str | None, Option(metavar="NAME", help="Record the lists in the history under this name.")
    ] = None,
    replace: Annotated[
        bool, Option("--replace", help="Replace a recorded campaign of the same name.")
    ] = False,
) -> None:
    """Make every customer's list."""
    summary = shop.run(
        transactions,
        products,
        method=method,
        as_of=as_of,
        top=top,
        # A trial writes a campaign's file only if its own command line names it, as --set does too.
        out=out or shop.changes.get("run.out"),
        deliver=deliver or shop.changes.get("run.deliver"),
        customers=customers,
        withheld=withheld,
        ranges=ranges,
        reuse_model=reuse_model,
        campaign=campaign,
        replace=replace,
    )
    print_facts(describe(summary, shop))


def describe(summary: "Summary", shop: "Recommender") -> Iterator[tuple[str, str]]:
    from recsys.errors import without_passwords

    yield "Method", f"{summary.method}, as of {summary.as_of}"
    if summary.model_as_of:
        yield "Model", f"reused, as fitted for {summary.model_as_of}"
    yield "Lines", f"{summary.lines_read:,} read, {summary.lines_used:,} used"
    for cause, count in summary.lines_left_out.items():
        yield "", f"{count:,} left out: {cause}"
    served = f"{summary.customers_served:,} of {summary.customers:,} served"
    short = summary.customers - summary.control_customers - summary.full_lists
    cause = f"cut by {summary.capped_by}" if summary.capped_by else "with nothing left to offer"
    yield "Customers", served + f"; {short:,} short lists, {cause}" * bool(short)
    if summary.newcomers:
        yield "", f"{summary.newcomers:,} with no history"
    if summary.control_customers:
        yield "", f"{summary.control_customers:,} in the control group, whose lists are held back"
    is_mixed = summary.filled > 0 and summary.method != "popular"
    filled = f", of which {summary.filled:,} filled from popular" * is_mixed
    yield "Rows", f"{summary.recommendations:,}{filled}"
    if summary.new_subclass_share is not None:
        subclasses, classes = summary.new_subclass_share, summary.new_class_share
        yield "", f"{subclasses:.0%} in subclasses and {classes:.0%} in classes new to the customer"
    if summary.segments:
        rules = (f"{summary.rules.get(level, 0)} {level}" for level in ("class", "subclass"))
        yield "Rules", ", ".join(rules)
        yield "Segments", str(summary.segments)
    for number, text in enumerate(_kept_out(summary)):
        yield "" if number else "Not offered", text
    if summary.campaign:
        yield "Campaign", f"recorded as {summary.campaign}"
    yield "Results", f"{summary.table} in {without_passwords(shop.settings.engine.db)}"
    for file in filter(None, [summary.out, summary.deliver]):
        yield "", file


def _kept_out(summary: "Summary") -> Iterator[str]:
    if summary.sensitive:
        yield not_offered(summary.sensitive, summary.sensitive_within)
    if summary.collapsed:
        yield f"{summary.collapsed:,} products left out: their sales have just collapsed"
    if summary.withheld:
        yield f"{summary.withheld:,} withheld from single customers"
    if summary.resting:
        yield f"{summary.resting:,} offers of recent campaigns, which are resting"
