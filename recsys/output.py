"""Writes result files, whole or not at all."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from recsys.engines.base import Engine
from recsys.errors import InputError, RecsysError
from recsys.quoting import identifier, literal

FORMATS = {".csv": "csv", ".parquet": "parquet", ".jsonl": "json"}
FORMULA_STARTS = "=+-@\t\r"
SIGNED_NUMBER = r"[+-][0-9.,]*"


def check_destination(
    out: str | Path, inputs: Iterable[object], extensions: Iterable[str] = FORMATS
) -> None:
    """Refuses, before any work, a file that cannot be written or that is one of `inputs`."""
    path = Path(out)
    if path.suffix.lower() not in extensions:
        raise InputError(f"Cannot write {out}: its name must end in {' or '.join(extensions)}.")
    if path.is_dir() or not os.access(path.resolve().parent, os.W_OK):
        raise InputError(f"Cannot write {out}: it must be a file in a writable directory.")
    for source in inputs:
        if isinstance(source, str | Path) and _covers(Path(source).resolve(), path.resolve()):
            raise InputError(f"{out} is one of the inputs ({source}). Choose another --out.")


def _covers(source: Path, path: Path) -> bool:
    return source == path or source in path.parents or fnmatch(str(path), str(source))


@contextmanager
def replacing(out: str | Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `out` only if the block succeeds."""
    target = Path(out).resolve()
    partial = target.with_name(f".{target.name}.partial")
    try:
        yield partial
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def exporting(engine: Engine, select: str, out: str | Path | None) -> Iterator[None]:
    """Writes the query's rows at once, and moves them to `out` when the block succeeds."""
    import duckdb

    if not out:
        yield
        return
    kind = FORMATS[Path(out).suffix.lower()]
    with replacing(out) as partial:
        connection, select = engine.in_duckdb(select)
        if kind == "csv":
            rows = connection.sql(select)
            cells = map(_csv_cell, rows.columns, map(str, rows.types))
            select = f"select {', '.join(cells)} from ({select})"
        try:
            options = f"format {kind}, use_tmp_file false"
            connection.execute(f"copy ({select}) to {literal(str(partial))} ({options})")
        except duckdb.Error as error:
            raise RecsysError(f"Could not write {out}: {error}") from error
        yield


def spreadsheet_safe(cell: object) -> object:
    """An apostrophe keeps a spreadsheet from running text as a formula."""
    risky = isinstance(cell, str) and cell.startswith(tuple(FORMULA_STARTS))
    return f"'{cell}" if risky and not re.fullmatch(SIGNED_NUMBER, str(cell)) else cell


def _csv_cell(name: str, kind: str) -> str:
    """`spreadsheet_safe` as SQL, for files too long for Python."""
    column = identifier(name)
    if kind != "VARCHAR":
        return column
    return (
        f"case when ascii({column}) in ({literal(map(ord, FORMULA_STARTS))})"
        f" and not regexp_full_match({column}, {literal(SIGNED_NUMBER)})"
        f" then '''' || {column} else {column} end as {column}"
    )
