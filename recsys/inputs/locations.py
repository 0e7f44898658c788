"""What the user names as an input, and the files behind that name."""

import glob
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from recsys.errors import InputError
from recsys.inputs.parts import Frame
from recsys.settings import Settings

FORMATS = {
    "text": (".csv", ".tsv", ".txt", ".tab", ".psv", ".dat", ".data", ".inter", ".item"),
    "parquet": (".parquet", ".pq"),
    "json": (".jsonl", ".ndjson", ".json"),
    "excel": (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    "duckdb": (".duckdb", ".ddb", ".db"),
}
_CONTAINERS = "|".join(map(re.escape, FORMATS["excel"] + FORMATS["duckdb"]))
_MEMBER = re.compile(rf"(.+?(?:{_CONTAINERS})):(.+)", re.IGNORECASE)
_NAME = r'(?:[\w$]+|"[^"]+"|`[^`]+`)'
_TABLE = re.compile(rf"{_NAME}(?:\.{_NAME}){{0,2}}")


@dataclass(frozen=True)
class Query:
    setting: str
    sql: str
    database: str | None = None
    """The DuckDB file that holds the tables it names, if they are not in `--db`."""

    @property
    def files(self) -> list[str]:
        quoted = (a or b for a, b in re.findall(r"'((?:[^']|'')*)'|\"([^\"]*)\"", self.sql))
        names = [name.replace("''", "'") for name in quoted if format_of(name)]
        return [*names, self.database] if self.database else names


Source = str | Path | Frame


def format_of(name: str | Path) -> str | None:
    suffix = Path(split_member(name)[0].lower().removesuffix(".gz")).suffix
    return next((kind for kind, suffixes in FORMATS.items() if suffix in suffixes), None)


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
    return sorted(files)


def _data_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [
        file
        for file in path.rglob("*")
        if format_of(file)
        and file.is_file()
        and not any(part.startswith(("_", ".", "~$")) for part in file.relative_to(path).parts)
    ]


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
