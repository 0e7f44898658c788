"""What every reader gives: something to select from, and its columns."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Any, Protocol

from recsys.errors import InputError
from recsys.inputs.roles import Headers, Layout

if TYPE_CHECKING:
    from pathlib import Path

    import pyarrow as pa

HEADER_ROWS = 60
"""How far down a file its header may be."""


class Frame(Protocol):
    """A DataFrame or an Arrow table."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


@dataclass(frozen=True)
class Column:
    name: str
    """Its name in SQL."""
    header: str
    """As the user wrote it."""
    type: str = "text"
    """`text`, `integer`, `decimal`, `float`, `date`, `timestamp`, `zoned` or `boolean`."""


@dataclass(frozen=True)
class Part:
    """One file, sheet, table or query."""

    label: str
    scan: str
    """The SQL that follows `from`."""
    columns: tuple[Column, ...]
    grid: bool = False
    """Whether it may hold empty rows and repeats of the header, which are not lines."""
    points: bool = True
    """Whether `1.234` is surely a little over one, as it is not in a file with semicolons."""
    lasting: bool = False
    """Whether it is cheap to read again, for as long as the job lasts."""
    file: str = ""
    """The literal in `scan` that a list of like files may replace."""

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]


def merged(parts: Sequence[Part]) -> dict[int, Part]:
    """One scan for each run of like files, which is far quicker to plan, by the run's start."""
    runs = {}
    for _, run in groupby(enumerate(parts), lambda item: _likeness(*item)):
        (at, first), *others = run
        files = ", ".join([first.file, *(part.file for _, part in others)])
        scan = first.scan.replace(first.file, f"[{files}]", 1) if others else first.scan
        runs[at] = replace(first, scan=scan)
    return runs


def _likeness(at: int, part: Part) -> object:
    return (part.scan.replace(part.file, "", 1), part.columns) if part.file else at


def named_columns(headers: Sequence[str]) -> tuple[Column, ...]:
    """Text columns with names that SQL can tell apart."""
    columns: dict[str, Column] = {}
    for at, header in enumerate(map(str.strip, headers), start=1):
        name = header
        while not name or name.lower() in columns:
            name += f"_{at}"
        columns[name.lower()] = Column(name, header)
    return tuple(columns.values())


def typed_columns(schema: "pa.Schema") -> tuple[Column, ...]:
    return tuple(Column(field.name, field.name, _type_of(field.type)) for field in schema)


def _type_of(kind: "pa.DataType") -> str:
    from pyarrow import types

    if types.is_timestamp(kind):
        return "zoned" if kind.tz else "timestamp"
    if types.is_decimal(kind):
        return "integer" if not kind.scale and kind.precision <= 18 else "decimal"
    if types.is_uint64(kind):
        return "decimal"
    tests = {
        "integer": types.is_integer,
        "float": types.is_floating,
        "date": types.is_date,
        "boolean": types.is_boolean,
    }
    return next((name for name, test in tests.items() if test(kind)), "text")


def is_blank(rows: Sequence[Sequence[Any]]) -> bool:
    return not any(str(cell).strip() for row in rows for cell in row)


def find_header(
    label: "str | Path", rows: Sequence[Sequence[Any]], headers: Headers, layout: Layout | None
) -> tuple[list[str], int]:
    """The headers among a file's first rows, and the number of rows above its data."""
    if is_blank(rows):
        raise InputError(f"{label} is empty.")
    at = headers.row_among(rows)
    cells = [str(cell) for cell in rows[at]]
    roles = layout.headerless if layout else ()
    # Ids hold digits, and a header seldom does.
    if roles and not headers.known(cells) and re.search(r"\d", cells[0]):
        return [*roles, *[""] * len(cells)][: len(cells)], at
    return cells, at + 1
