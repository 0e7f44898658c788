"""What the user names as an input, and the files behind that name."""

import glob
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from recsys.engines.base import SourceKind
from recsys.errors import InputError
from recsys.settings import Settings

FORMATS = {
    "text": (".csv", ".tsv", ".txt", ".tab", ".psv", ".dat", ".data", ".inter", ".item"),
    "parquet": (".parquet", ".pq"),
    "json": (".jsonl", ".ndjson", ".json"),
    "excel": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "duckdb": (".duckdb", ".ddb", ".db"),
    "zip": (".zip",),
}
_CONTAINERS = "|".join(map(re.escape, FORMATS["excel"] + FORMATS["duckdb"] + FORMATS["zip"]))
_MEMBER = re.compile(rf"(.+?(?:{_CONTAINERS})):(.+)", re.IGNORECASE)
_NAME = r'(?:[\w$]+|"[^"]+"|`[^`]+`)'
_TABLE = re.compile(rf"{_NAME}(?:\.{_NAME}){{0,2}}")
# What marks a folder as a table whose log says which of its files still count.
LAKE_LOGS = {"Delta Lake": "_delta_log", "Iceberg": "metadata/*.metadata.json", "Hudi": ".hoodie"}


class Frame(Protocol):
    """A DataFrame or an Arrow table."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


@dataclass(frozen=True)
class Query:
    setting: str
    sql: str
    database: str | None = None
    """The DuckDB file that holds the tables it names, if they are not in `--db`."""

    @property
    def files(self) -> list[str]:
        quoted = re.findall(
            r"""(\b(?:from|join)\s+)?(?:'((?:[^']|'')*)'|"([^"]*)")""", self.sql, re.I
        )
        found = [(bool(is_source and a), a.replace("''", "'") or b) for is_source, a, b in quoted]
        names = [n for is_source, n in found if (is_source or format_of(n)) and not is_table(n)]
        return [*names, self.database] if self.database else names


Source = str | Path | Frame


def format_of(name: str | Path) -> str | None:
    suffix = Path(split_member(name)[0].lower().removesuffix(".gz")).suffix
    return next((kind for kind, suffixes in FORMATS.items() if suffix in suffixes), None)


def label_of(source: Source | Query) -> str:
    if isinstance(source, Query):
        return source.setting
    return str(source) if isinstance(source, str | Path) else f"the {type(source).__name__}"


def unpatterned(path: Path) -> str:
    """A path as DuckDB wants it, which would take brackets for a pattern."""
    return re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute()))


def split_member(name: str | Path) -> tuple[str, str | None]:
    """`book.xlsx:Sales` as the file and the sheet or table in it."""
    match = _MEMBER.fullmatch(str(name))
    return (match[1], match[2]) if match else (str(name), None)


def is_table(name: str | Path) -> bool:
    if not isinstance(name, str) or not _TABLE.fullmatch(name) or Path(name).exists():
        return False
    return not format_of(name) or name.lower().endswith((".item", ".data"))  # as in dim.item


def files_of(name: str) -> list[Path]:
    """The file itself, the matches of a glob, or the data files in a directory."""
    if "://" in name:
        raise InputError(f"Cannot read {name}: only Spark reads from a URL. Download it first.")
    path = Path(name).expanduser()
    matches = [path] if path.exists() else map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207
    files = {file for match in matches for file in _data_in(match)}
    if not files:
        raise InputError(f"There is no {'data file in' if path.is_dir() else 'file'} {name}.")
    for file in files:
        if not file.is_file():
            raise InputError(f"{file} is a pipe or a device. Save the data to a file first.")
    for folder in {
        up for file in files if format_of(file) == "parquet" for up in file.resolve().parents
    }:
        for kind in (kind for kind, log in LAKE_LOGS.items() if any(folder.glob(log))):
            raise InputError(
                f"{folder} is a table of {kind}, whose folder also holds deleted rows."
                " Export its current rows, or name it as a table with --engine spark."
            )
    return sorted(files)


def _data_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [file for file in path.rglob("*") if is_data(file.relative_to(path)) and file.is_file()]


def is_data(path: Path) -> bool:
    return bool(format_of(path)) and not any(p.startswith(("_", ".", "~$")) for p in path.parts)


def folder_columns(files: list[Path]) -> list[str]:
    """The names in folders such as `store=007`."""
    folders = {name for file in files for name in file.absolute().parent.parts}
    return sorted({name.split("=")[0] for name in folders if re.match(r"\w[\w ]*=", name)})


def in_place(source: Source | Query) -> tuple[SourceKind, str] | None:
    """How an engine other than DuckDB might read the source where it lies."""
    if isinstance(source, Query):
        return None if source.files else ("query", source.sql)
    if not isinstance(source, str | Path):
        return None
    if is_table(source) or "://" in str(source):
        return "table" if is_table(source) else "parquet", str(source)
    files = files_of(str(source)) if format_of(source) in (None, "parquet") else []
    if {format_of(file) for file in files} != {"parquet"}:
        return None
    from pyarrow.parquet import read_schema

    with suppress(OSError, ValueError):  # Spark would let a folder's name beat a file's own column
        if not {*folder_columns(files)} & {*read_schema(files[0]).names}:
            return "parquet", paths_of(source)[0]
    return None


def choose(settings: Settings, kind: str, given: Source | None) -> Source | Query | None:
    """The input of a kind. What is `given` beats the query, unless the query reads it."""
    named: str | None = getattr(settings.input, kind)
    sql: str | None = getattr(settings.input, f"{kind}_query")
    source = named if given is None else given
    if not sql or not isinstance(source, str | Path | None):
        return source
    query = Query(f"input.{kind}_query", sql)
    if source and format_of(source) == "duckdb" and not split_member(source)[1]:
        return Query(query.setting, sql, str(source))
    return query if given is None or set(paths_of(source)) <= set(paths_of(query)) else source


def paths_of(source: Source | Query | None) -> list[str]:
    """The absolute paths and globs of the files that a source reads."""
    if isinstance(source, Query):
        return [path for name in source.files for path in paths_of(name)]
    if not isinstance(source, str | Path) or is_table(source) or "://" in str(source):
        return []
    return [str(Path(split_member(source)[0]).expanduser().resolve())]


def input_paths(settings: Settings, *sources: Source | None) -> list[str]:
    """Every file that `sources`, the settings or their queries name: no place for an output."""
    kinds = ("transactions", "products", "ratings")
    named = [getattr(settings.input, kind) for kind in kinds]
    chosen = [choose(settings, kind, None) for kind in kinds]
    named += [settings.run.customers, settings.run.withheld, settings.run.ranges]
    if settings.engine.name == "duckdb":
        named.append(Path(settings.engine.db))
    paths = {path for source in (*sources, *named, *chosen) for path in paths_of(source)}
    for path in list(paths):
        with suppress(InputError):  # reading will say what is wrong with it
            paths.update(str(file.resolve()) for file in files_of(path))
    return sorted(paths)
