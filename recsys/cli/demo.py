"""`recsys demo`."""

import os
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from recsys.cli.options import with_recommender
from recsys.cli.run import describe
from recsys.cli.tables import print_facts, show
from recsys.cli.terminal import printable

if TYPE_CHECKING:
    from recsys.api import Recommender

ROWS_SHOWN = 10
REPORT = "demo-report.html"
TITLES = {"affinity": "affinity (the paper's method) offers", "blend": "blend (the default) offers"}

commands = Typer()


@commands.command()
@partial(with_recommender, default_config=os.devnull)  # recsys.toml describes the user's own data
def demo(
    shop: "Recommender",
    customer: Annotated[str, Option(metavar="ID", help="The household to show.")] = "1430",
) -> None:
    """Run the whole job on a year of real grocery sales."""
    from recsys.jobs.demo import CREDIT, use_grocery

    use_grocery(shop)
    columns, described = {}, set()
    for method, title in TITLES.items():
        facts = list(describe(shop.run(method=method), shop))
        print_facts(fact for fact in facts if fact not in described)
        print()
        described.update(facts)
        rows = shop.recommendations(customer).to_pylist()
        columns[title] = [(row["name"], row["reason"]) for row in rows]
    report = shop.report(REPORT)
    next_steps = f"recsys show {customer}, recsys rules, recsys segments, recsys sql"
    print_facts([("Data", CREDIT), ("Report", str(report)), ("Try next", next_steps)])
    rows = shop.habits(customer).to_pylist()
    habits = [(row["subclass"], f"{row['share']:.1%} of their spending") for row in rows]
    _print_side_by_side({f"Household {printable(customer)} buys": habits} | columns)


def _print_side_by_side(columns: dict[str, list[tuple[str, str]]]) -> None:
    from rich import box
    from rich.table import Table
    from rich.text import Text

    table = Table(*columns, box=box.SIMPLE_HEAD)
    for row in list(zip_longest(*columns.values(), fillvalue=("", "")))[:ROWS_SHOWN]:
        table.add_row(*(Text.assemble(name, (f"\n  {detail}", "dim")) for name, detail in row))
    show(table)
