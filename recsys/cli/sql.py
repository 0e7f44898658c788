"""`recsys sql`."""

import sys
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from recsys.cli.options import Format, with_recommender
from recsys.cli.tables import print_facts, print_table, show
from recsys.cli.terminal import erase_progress, printable, write_exactly
from recsys.errors import InputError

if TYPE_CHECKING:
    from recsys.api import Recommender

commands = Typer()


@commands.command()
@with_recommender
def sql(
    shop: "Recommender",
    step: Annotated[
        str | None, Argument(metavar="[STEP]", help="One step.  [default: all, in order]")
    ] = None,
    method: Annotated[
        str | None, Option(metavar="NAME", help="Another method than the last run's.")
    ] = None,
    dialect: Annotated[
        Literal["duckdb", "spark", "postgres"] | None,
        Option(help="Another engine's SQL than the last run's."),
    ] = None,
    job: Annotated[
        str, Option(metavar="NAME", help="Another job's statements, such as evaluate.")
    ] = "run",
    explain: Annotated[
        bool, Option("--explain", help="Run the steps again, for plans with rows and timings.")
    ] = False,
    listed: Annotated[bool, Option("--list", help="A row for each step, without SQL.")] = False,
    graph: Annotated[
        bool, Option("--graph", "--mermaid", help="The steps (up to STEP) as a Mermaid flowchart.")
    ] = False,
    template: Annotated[
        bool, Option("--template", help="STEP's Jinja template, to start an override from.")
    ] = False,
    out: Annotated[
        str | None, Option(metavar="DIR", help="Write a numbered file for each step.")
    ] = None,
    style: Format = "table",
) -> None:
    """Print the SQL that the last run executed."""
    from recsys.jobs.sql import template_of

    listed = listed or style != "table"
    if sum([listed, graph, template, explain or bool(out)]) > 1:
        raise InputError(
            "--list, --graph and --template each stand alone, without --explain or --out."
        )
    if template:
        if not step:
            raise InputError("--template needs a STEP. `recsys sql --list` names the steps.")
        _print_sql(template_of(step))
        return
    script = shop.sql(
        step,
        method=method,
        dialect=dialect,
        job=job,
        explain=explain,
        upstream=graph,
        out=out,
    )
    title = script.label.splitlines()[0]
    if listed:
        rows = script.table()
        print_table(rows.drop_columns("reads") if style == "table" else rows, style, title)
    elif graph:
        print(script.mermaid(), end="")
    elif out:
        print_facts([("Script", title), ("Files", f"{len(script.entries) + 1} in {out}")])
    else:
        _print_sql(str(script))


def _print_sql(text: str) -> None:
    """In colour on a terminal; otherwise exactly, so that it can be run."""
    erase_progress()
    if sys.stdout.isatty():
        from rich.syntax import Syntax

        safe = printable(text.rstrip(), lines=True)
        show(Syntax(safe, "sql", theme="ansi_dark", word_wrap=True))
    else:
        write_exactly()
        print(text, end="")
