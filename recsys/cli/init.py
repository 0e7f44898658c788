"""`recsys init`."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from recsys.cli.options import Products, Transactions
from recsys.cli.tables import not_offered, print_facts
from recsys.cli.terminal import TerminalProgress

if TYPE_CHECKING:
    from recsys.jobs.init import Overview

commands = Typer()

READINGS = {"dmy": "day first", "mdy": "month first", "ymd": "year first", "comma": "decimal comma"}


# It has its own --config, which names a file that need not exist yet.
@commands.command()
def init(
    transactions: Transactions = None,
    products: Products = None,
    config: Annotated[str, Option(metavar="FILE", help="The file to write.")] = "recsys.toml",
    force: Annotated[
        bool, Option("--force", help="Write the file again. Its settings stay; its comments go.")
    ] = False,
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="SECTION.KEY=VALUE", help="A setting to use and write down."),
    ] = None,
    db: Annotated[str | None, Option(metavar="WHERE", help="Where results will be stored.")] = None,
    engine: Annotated[
        str | None, Option(metavar="NAME", help="duckdb (the default), spark or postgres.")
    ] = None,
) -> None:
    """Look at your files, and write a commented recsys.toml for them."""
    from recsys.jobs.init import init as initialise
    from recsys.session import Session
    from recsys.settings import parse_assignment

    settings = dict(map(parse_assignment, changes or []))
    earlier = config if force and Path(config).is_file() else os.devnull
    with TerminalProgress() as progress:
        session = Session(db, engine=engine, config=earlier, settings=settings, progress=progress)
        overview = initialise(session, transactions, products, config=config, force=force)
    command = "recsys run" + (f" --config {config}" if config != "recsys.toml" else "")
    print_facts([*describe(overview), ("Settings", f"written to {config}. Next: {command}")])


def describe(overview: "Overview") -> Iterator[tuple[str, str]]:
    from recsys.errors import without_passwords

    for kind, cells in overview.inputs.items():
        known = f", an export of {cells.export.name}" * bool(cells.export.name)
        yield kind.capitalize(), without_passwords(cells.label) + known
        for line in overview.queries.get(f"{kind}_query", "").splitlines()[1:]:
            yield "", line
        for role, header in cells.columns.items():
            how = READINGS.get(cells.readings.get(role, ""))
            yield "", f"{role:<16} {header}" + (f" ({how})" if how else "")
        if unread := [h for h in dict.fromkeys(cells.headers) if h not in cells.columns.values()]:
            yield "", f"{'not read':<16} {', '.join(header or '(no name)' for header in unread)}"
    if overview.last_date:
        yield "Dates", f"{overview.first_date} to {overview.last_date}"
    sizes = overview.sizes
    yield "Lines", f"{sizes['lines']:,}, of which {sizes['returns']:,} are returns"
    for cause, count in overview.lines_left_out.items():
        yield "", f"{count:,} will be left out: {cause}"
    names = ("customers", "products", "classes", "subclasses")
    yield "Sizes", ", ".join(f"{sizes[name]:,} {name}" for name in names if name in sizes)
    if overview.sensitive:
        yield "Not offered", not_offered(overview.sensitive, overview.sensitive_within)
    for at, problem in enumerate(overview.problems):
        yield "" if at else "Problems", problem
