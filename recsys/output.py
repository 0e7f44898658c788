"""Writes result files, whole or not at all."""

import glob
import os
import re
import secrets
import stat
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path

from recsys.engines.base import Engine
from recsys.errors import InputError, RecsysError
from recsys.quoting import identifier, literal

FORMATS = {".csv": "csv", ".parquet": "parquet", ".jsonl": "json"}
FORMULA_STARTS = "=+-@\t\r"
SIGNED_NUMBER = r"[+-][0-9.,]*"
ABANDONED_AFTER_SECONDS = 24 * 3600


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


class Drafts(ExitStack):
    """Files that are written aside and then moved into place. Exiting removes any that were not."""

    def __init__(self) -> None:
        super().__init__()
        self._targets: dict[Path, Path] = {}

    @contextmanager
    def writing(self, out: str | Path) -> Iterator[Path]:
        """An empty file, which nobody may read who may not read `out`."""
        import duckdb

        target = Path(out).resolve()
        draft = target.with_name(f".{target.name}.{secrets.token_hex(4)}.partial")
        self.callback(draft.unlink, missing_ok=True)
        self._targets[draft] = target
        try:
            _remove_abandoned(target)
            draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
            _copy_access(target, draft, extra=stat.S_IWUSR)
            yield draft
            _copy_access(target, draft)
        except (OSError, duckdb.Error) as error:
            raise RecsysError(f"Could not write {out}: {error}") from error

    def move(self) -> None:
        for draft, target in self._targets.items():
            draft.replace(target)


@contextmanager
def replacing(out: str | Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `out` only if the block succeeds."""
    with Drafts() as drafts:
        with drafts.writing(out) as draft:
            yield draft
        drafts.move()


def _copy_access(target: Path, draft: Path, extra: int = 0) -> None:
    if not target.exists():
        return
    wanted = target.stat()
    if wanted.st_uid != draft.stat().st_uid:
        with suppress(PermissionError):  # only root can give a file away
            os.chown(draft, wanted.st_uid, -1)
    if wanted.st_gid != draft.stat().st_gid:
        try:
            os.chown(draft, -1, wanted.st_gid)
        except PermissionError:
            if (wanted.st_mode & stat.S_IRWXG) >> 3 != wanted.st_mode & stat.S_IRWXO:
                raise InputError(
                    f"{target} belongs to a group that you are not in, so a new file could not"
                    " keep its access rights. Join the group, or write to another file."
                ) from None
    draft.chmod(stat.S_IMODE(wanted.st_mode) | extra)


def _remove_abandoned(target: Path) -> None:
    """A job that was killed outright could not remove its draft."""
    for draft in target.parent.glob(f".{glob.escape(target.name)}.????????.partial"):
        with suppress(OSError):
            if draft.stat().st_mtime < time.time() - ABANDONED_AFTER_SECONDS:
                draft.unlink()


def export(engine: Engine, select: str, draft: Path, out: str | Path) -> None:
    """Writes the query's rows to `draft`, in the format that the name `out` calls for."""
    kind = FORMATS[Path(out).suffix.lower()]
    connection, select = engine.in_duckdb(select)
    if kind == "csv":
        rows = connection.sql(select)
        cells = map(_csv_cell, rows.columns, map(str, rows.types))
        select = f"select {', '.join(cells)} from ({select})"
    options = f"format {kind}, use_tmp_file false"
    connection.execute(f"copy ({select}) to {literal(str(draft))} ({options})")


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
