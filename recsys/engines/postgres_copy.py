"""Arrow data to and from PostgreSQL, as CSV through COPY."""

from collections.abc import Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import Any

import pyarrow as pa
from psycopg import Connection
from pyarrow import csv

from recsys.engines.base import BATCH_ROWS
from recsys.quoting import identifier

ARROW_TYPES = {
    "bool": pa.bool_(),
    "int2": pa.int16(),
    "int4": pa.int32(),
    "int8": pa.int64(),
    "float4": pa.float32(),
    "float8": pa.float64(),
    "date": pa.date32(),
    "timestamp": pa.timestamp("us"),
    "timestamptz": pa.timestamp("us", "UTC"),
}
POSTGRES_TYPES = {kind: name for name, kind in ARROW_TYPES.items()} | {
    pa.int8(): "int2",
    pa.uint8(): "int2",
    pa.uint16(): "int4",
    pa.uint32(): "int8",
    pa.uint64(): "numeric(20, 0)",
}
TEXT = 'text collate "C"'
MOST_PLACES = 18
BLOCK_BYTES = 8 << 20


def column_types(connection: Connection[Any], select: str) -> dict[str, pa.DataType | None]:
    """None stands for a numeric of no declared size. Types that Arrow lacks become text."""
    types: dict[str, pa.DataType | None] = {}
    # A binary result needs the extended protocol, which refuses a second statement in `select`.
    nothing = connection.execute(f"select * from ({select}\n) as q limit 0", binary=True)
    for column in nothing.description:
        known = connection.adapters.types.get(column.type_code)
        name = known.name if known and known.oid == column.type_code else "text"
        if name != "numeric":
            types[column.name] = ARROW_TYPES.get(name, pa.string())
        elif column.precision and 0 <= column.scale <= column.precision <= 38:
            types[column.name] = pa.decimal128(column.precision, column.scale)
        else:
            types[column.name] = None
    return types


def copy_out(connection: Connection[Any], select: str) -> pa.RecordBatchReader:
    """The rows wait in a temporary file, which frees the connection while they are read."""
    schema, select = _sized(connection, select)
    with ExitStack() as stack:
        spool = stack.enter_context(TemporaryFile())
        with connection.cursor().copy(f"copy ({select}\n) to stdout (format csv, header)") as copy:
            spool.writelines(copy)
        spool.seek(0)
        cleanup = stack.pop_all()

    def batches() -> Iterator[pa.RecordBatch]:
        with cleanup:
            yield from csv.open_csv(
                spool,
                csv.ReadOptions(block_size=BLOCK_BYTES),
                csv.ParseOptions(newlines_in_values=True, ignore_empty_lines=False),
                csv.ConvertOptions(
                    column_types=schema,
                    null_values=[""],
                    true_values=["t"],
                    false_values=["f"],
                    strings_can_be_null=True,
                    quoted_strings_can_be_null=False,
                ),
            )

    return pa.RecordBatchReader.from_batches(schema, batches())


def _sized(connection: Connection[Any], select: str) -> tuple[pa.Schema, str]:
    """Gives each numeric of no declared size, such as a sum, the places that its values have."""
    types = column_types(connection, select)
    if None not in types.values():
        return pa.schema(types), select
    cells = {name: identifier(name) for name in types}
    for name in [name for name, kind in types.items() if kind is None]:
        longest = f"select max(scale({cells[name]})) from ({select}\n) as q"
        places = min(connection.execute(longest).fetchone()[0] or 0, MOST_PLACES)
        types[name] = pa.decimal128(38, places)
        cells[name] = f"round({cells[name]}, {places}) as {cells[name]}"
    return pa.schema(types), f"select {', '.join(cells.values())} from ({select}\n) as q"


def copy_in(connection: Connection[Any], table: str, rows: pa.Table | pa.RecordBatchReader) -> int:
    """Creates `table`, fills it, and counts its rows."""
    columns = ", ".join(f"{identifier(f.name)} {_postgres_type(f.type)}" for f in rows.schema)
    connection.execute(f"create table {table} ({columns})")
    count = 0
    for batch in rows.to_batches(BATCH_ROWS) if isinstance(rows, pa.Table) else rows:
        text = pa.BufferOutputStream()
        csv.write_csv(batch, text, csv.WriteOptions(include_header=False))
        with connection.cursor().copy(f"copy {table} from stdin (format csv)") as copy:
            copy.write(memoryview(text.getvalue()))
        count += len(batch)
    return count


def _postgres_type(kind: pa.DataType) -> str:
    if pa.types.is_decimal(kind):
        return f"numeric({kind.precision}, {kind.scale})"
    if pa.types.is_timestamp(kind):
        return "timestamptz" if kind.tz else "timestamp"
    return POSTGRES_TYPES.get(kind, TEXT)
