"""Prints results on stdout."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from recsys.cli.terminal import erase_progress, printable, write_exactly

if TYPE_CHECKING:
    import pyarrow as pa
    from rich.console import Console, RenderableType
    from rich.table import Table


def print_table(rows: "pa.Table", style: str, title: str = "") -> None:
    """`style` is a value of `--format`. Only `table` shows the title."""
    from recsys.output import spreadsheet_safe

    erase_progress()
    if style == "json":
        print(json.dumps(rows.to_pylist(), default=str, indent=2))
    elif style == "csv":
        write_exactly()
        writer = csv.writer(sys.stdout, lineterminator="\n")
        writer.writerow(rows.column_names)
        for row in rows.to_pylist():
            cells = (spreadsheet_safe(cell) for cell in row.values())
            writer.writerow(map(_shown, cells) if sys.stdout.isatty() else cells)
    else:
        show(drawn(rows, title))


def print_facts(facts: Iterable[tuple[str, str]]) -> None:
    """Labelled lines, for a summary."""
    erase_progress()
    facts = list(facts)
    width = max(len(label) for label, _ in facts)
    for label, text in facts:
        print(f"{label:<{width}}  {printable(text)}")


def abridged(names: Sequence[str], most: int = 200) -> str:
    return "; ".join(names[:most]) + f"; and {len(names) - most:,} more" * (len(names) > most)


def not_offered(names: Sequence[str], within: Sequence[str] = ()) -> str:
    narrower = f". Within these: {abridged(within, 10)}" * bool(within)
    return f"{abridged(names)}{narrower} (filters.allow lets any back in, name by name)"


def drawn(rows: "pa.Table", title: str = "") -> "Table":
    """A table for the eye, without the columns that are wholly empty."""
    import pyarrow as pa
    from rich import box
    from rich.table import Table

    table = Table(title=printable(title), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
    names = [n for n in rows.column_names if not len(rows) or rows[n].null_count < len(rows)]
    for name in names:
        kind = rows[name].type
        numeric = pa.types.is_integer(kind) or pa.types.is_floating(kind)
        table.add_column(name, justify="right" if numeric else "left", overflow="fold")
    for row in rows.select(names).to_pylist():
        table.add_row(*map(_shown, row.values()))
    return table


def show(renderable: "RenderableType") -> None:
    erase_progress()
    _console().print(renderable)


def _console() -> "Console":
    from rich.console import Console

    # Markup and emoji codes in users' text stay text. A pipe has no width to wrap to.
    width = None if sys.stdout.isatty() else 1000
    return Console(markup=False, emoji=False, highlight=False, width=width)


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if abs(value) < 10 else f"{value:,.2f}"
    return "" if value is None else printable(str(value))
