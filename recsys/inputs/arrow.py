"""Excel sheets and DataFrames, as Arrow tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recsys.errors import InputError
from recsys.inputs.parts import HEADER_ROWS, Column, Frame, find_header, is_blank, named_columns
from recsys.inputs.roles import Headers, Layout

if TYPE_CHECKING:
    import pyarrow as pa

EXCEL_ROWS = 1_048_576


def sheets_of(path: Path) -> dict[str, list[list[Any]]]:
    """The rows of each sheet that has any."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
                for name in book.sheet_names
            }
    except (CalamineError, OSError) as error:
        raise InputError(f"Cannot read the workbook {path}: {error}") from None
    return {name: rows for name, rows in sheets.items() if not is_blank(rows)}


def sheet_table(
    label: str, rows: list[list[Any]], headers: Headers, layout: Layout | None
) -> tuple["pa.Table", tuple[Column, ...]]:
    import pyarrow as pa

    if len(rows) == EXCEL_ROWS:
        raise InputError(
            f"{label} fills all {EXCEL_ROWS:,} rows of a sheet, so Excel has probably cut it"
            " short. Export it as CSV or Parquet."
        )
    names, above = find_header(label, rows[:HEADER_ROWS], headers, layout)
    columns = named_columns(names)
    cells = list(zip(*rows[above:], strict=True)) or [()] * len(columns)
    arrays = {column.name: _array(own) for column, own in zip(columns, cells, strict=True)}
    return pa.table(arrays), columns


def _array(cells: Sequence[Any]) -> "pa.Array":
    import pyarrow as pa

    values = [None if cell == "" else cell for cell in cells]
    kinds = set(map(type, values)) - {type(None)}
    if kinds and kinds <= {int, float}:
        return pa.array(values, pa.float64())
    return pa.array([None if value is None else _written(value) for value in values], pa.string())


def _written(value: object) -> str:
    # Excel holds 15 digits. A longer number keeps its `.0`, for the check of ids to refuse.
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e15
    return str(value).removesuffix(".0") if whole else str(value)


def frame_table(frame: Frame) -> "pa.Table":
    import pyarrow as pa
    import pyarrow.compute as pc

    given: Any = frame
    try:
        if hasattr(given, "to_frame"):  # a Series, such as an audience
            given = given.to_frame()
        if hasattr(given, "select_dtypes") and hasattr(given, "iloc"):
            # A pandas column of objects may mix 7 with "A7", which Arrow refuses.
            mixed = [name for name, kind in given.dtypes.items() if str(kind) == "object"]
            given = pa.Table.from_pandas(given.astype(dict.fromkeys(mixed, "string")))
        table = pa.table(given)
    except (TypeError, ValueError) as error:
        raise InputError(
            f"Cannot read this {type(frame).__name__}. An input is a path, a DataFrame or an"
            f" Arrow table: {error}"
        ) from None
    # A sale belongs to the day on the clock of its own time zone.
    columns = [pc.local_timestamp(c) if getattr(c.type, "tz", None) else c for c in table.columns]
    return pa.table(columns, names=table.column_names)
