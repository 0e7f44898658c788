"""What every reader gives: something to select from, and its columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

from recsys.quoting import literal

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class Column:
    name: str
    """Its name in SQL."""
    header: str
    """As the user wrote it."""
    type: str = "text"
    """`text`, `integer`, `decimal`, `float32`, `float`, `date`, `timestamp`, `zoned`, `boolean`."""


@dataclass(frozen=True)
class Part:
    """A sheet, a table, a query, or files that are read in one scan."""

    labels: tuple[str, ...]
    """What the user calls it, or each of its files."""
    source: str
    """The SQL that follows `from`. Where there are `files`, they stand for its `[]`."""
    columns: tuple[Column, ...]
    files: tuple[str, ...] = ()
    grid: bool = False
    """Whether it may hold empty rows and repeats of the header, which are not lines."""
    points: bool = True
    """Whether `1.234` is surely a little over one, as it is not in a file with semicolons."""
    lasting: bool = False
    """Whether it is cheap to read again, for as long as the job lasts."""

    @property
    def scan(self) -> str:
        return self.source.replace("[]", f"[{literal(self.files)}]", bool(self.files))

    @property
    def headers(self) -> list[str]:
        return [column.header for column in self.columns]


def merged(parts: Sequence[Part]) -> list[Part]:
    """One scan for each run of like files, which is far quicker to plan."""
    runs = groupby(parts, lambda part: (part.source, part.columns) if part.files else id(part))
    return [
        replace(
            run[0], labels=sum((p.labels for p in run), ()), files=sum((p.files for p in run), ())
        )
        for run in (list(run) for _, run in runs)
    ]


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
    tests = {
        "decimal": types.is_uint64,
        "integer": types.is_integer,
        "float32": types.is_float32,
        "float": types.is_floating,
        "date": types.is_date,
        "boolean": types.is_boolean,
    }
    return next((name for name, test in tests.items() if test(kind)), "text")
