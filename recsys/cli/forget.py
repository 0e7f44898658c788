"""`recsys forget`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from recsys.cli.options import TAKES_IDS, with_recommender
from recsys.cli.tables import abridged, print_facts
from recsys.errors import InputError

if TYPE_CHECKING:
    from recsys.api import Recommender

commands = Typer()


@commands.command(context_settings=TAKES_IDS)
@with_recommender
def forget(
    shop: "Recommender",
    ids: Annotated[
        list[str] | None, Argument(metavar="[CUSTOMER ...]", help="The customers' ids.")
    ] = None,
    customers: Annotated[
        str | None, Option(metavar="FILE", help="A file of customers to erase.")
    ] = None,
) -> None:
    """Erase customers from everything that is stored."""
    for mistyped in (word for word in ids or () if word.startswith("--")):
        raise InputError(f"There is no option {mistyped}.")
    erased = shop.forget(ids or (), customers=customers)
    rows = f"{sum(erased.rows.values()):,} in {len(erased.rows)} tables"
    facts = [("Customers erased", f"{len(erased.found):,}"), ("Rows deleted", rows)]
    print_facts(facts + [("Not found", abridged(erased.not_found))] * bool(erased.not_found))
