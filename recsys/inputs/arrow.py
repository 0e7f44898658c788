"""Excel sheets and DataFrames, as Arrow tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recsys.errors import InputError

if TYPE_CHECKING:
    import pyarrow as pa

MOST_ROWS, MOST_XLS_ROWS = 1_048_576, 65_536


def sheets_of(path: Path) -> dict[str, list[list[Any]]]:
    """The rows of each sheet that has any."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            sheets = {
                name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                    skip_empty_area=False, preserve_errors=True
                )
                for name in book.sheet_names
            }
    except (CalamineError, OSError) as error:
        raise InputError(f"Cannot read the workbook {path}: {error}") from None
    return {
        name: own for name, own in sheets.items() if any(str(c).strip() for r in own for c in r)
    }


def sheet_table(label: str, rows: list[list[Any]], names: list[str], above: int) -> "pa.Table":
    import pyarrow as pa

    # A sheet that was once an .xls stays cut short in any later format.
    if len(rows) in (MOST_ROWS, MOST_XLS_ROWS):
        raise InputError(
            f"{label} fills all {len(rows):,} rows of a sheet, so Excel has probably cut it short."
            " Export it as CSV or Parquet."
        )
    cells = list(zip(*rows[above:], strict=True)) or [()] * len(names)
    return pa.table(list(map(_array, cells)), names=names)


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
    text = str(getattr(value, "value", value))  # an error such as #REF! has its text there
    return text.removesuffix(".0") if whole else text


def frame_table(frame: object) -> "pa.Table":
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
