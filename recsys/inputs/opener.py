"""Opens any source in DuckDB, as parts to select from."""

import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from zipfile import BadZipFile, ZipFile

from recsys.engines.duckdb import DuckDBEngine, unopened
from recsys.errors import InputError, listed
from recsys.inputs import arrow, text_files
from recsys.inputs.headers import Headers, Layout
from recsys.inputs.locations import (
    Query,
    Source,
    files_of,
    folder_columns,
    format_of,
    is_data,
    is_table,
    label_of,
    split_member,
    unpatterned,
)
from recsys.inputs.parts import Part, named_columns, typed_columns
from recsys.pipeline import Pipeline
from recsys.quoting import identifier, literal
from recsys.steps import Statement

if TYPE_CHECKING:
    import pyarrow as pa

FOLDER_COLUMN = (
    r", nullif(url_decode(regexp_extract(filename, '[/\\]{0}=([^/\\]*)', 1)),"
    """ '__HIVE_DEFAULT_PARTITION__') as "{0}"\n"""
)


class Opener(ExitStack):
    """Holds the copies, loaded tables and attached databases behind its parts, until it exits.

    With `tidy`, DuckDB reads text files from UTF-8 copies and not where they lie.
    """

    def __init__(self, pipeline: Pipeline, *, tidy: bool = False) -> None:
        super().__init__()
        assert isinstance(pipeline.engine, DuckDBEngine)
        self.pipeline, self.engine = pipeline, pipeline.engine
        self.headers = Headers(pipeline.settings.columns)
        self.tidy = tidy or bool(pipeline.settings.input.encoding)
        self.delimited: list[Part] = []

    def open(self, source: Source | Query, layout: Layout | None = None) -> list[Part]:
        if isinstance(source, Query):
            from recsys.inputs.queries import over_parts

            catalog = source.database and self._attach(files_of(source.database)[0])
            sql = over_parts(self.pipeline, source, catalog, self.open)
            return [self._typed(source.setting, f"({sql})")]
        if not isinstance(source, str | Path):
            return [self.load(label_of(source), arrow.frame_table(source))]
        if is_table(source):
            try:
                return [self._typed(str(source), str(source).replace("`", '"'))]
            except self.engine.errors:
                raise InputError(f"There is no file {source}, and no such table.") from None
        name, member = split_member(source)
        files = files_of(name)
        if all(format_of(file) == "parquet" for file in files):
            return [self._parquet(files)]
        return [part for file in files for part in self._file(str(file), file, member, layout)]

    def load(self, label: str, rows: "pa.Table | pa.RecordBatchReader") -> Part:
        import pyarrow as pa

        table = f"loaded_{len(self._exit_callbacks)}"  # type: ignore[attr-defined]
        named = named_columns(rows.schema.names)
        if isinstance(rows, pa.Table):
            rows = rows.rename_columns([column.name for column in named])
        self.engine.load(table, rows)
        self.callback(self.engine.drop, table, view=False)
        part = self._typed(label, self.engine.work_name(table))
        both = zip(part.columns, named, strict=True)
        return replace(part, columns=tuple(replace(a, header=b.header) for a, b in both))

    def _file(
        self, label: str, path: Path, member: str | None, layout: Layout | None
    ) -> list[Part]:
        try:
            match format_of(path):
                case "parquet":
                    return [replace(self._parquet([path]), labels=(label,), lasting=False)]
                case "json":
                    return [self._json(label, path)]
                case "excel" | "duckdb" | "zip" as kind:
                    names, part_of = getattr(self, f"_{kind}")(path, layout)
                    members = _members(
                        label, names, member, self.pipeline.settings.engine.schema_name
                    )
                    parts = {name: part_of(f"{label}:{name}", name) for name in members}
                    return list(parts.values()) if member else [self._best(label, parts, layout)]
            part = text_files.open_delimited(label, self._utf8(label, path), self.headers, layout)
        except (OSError, EOFError, zlib.error, BadZipFile) as error:
            raise InputError(f"Cannot read {label}: {error}") from None
        self.delimited.append(part)
        return [part]

    def _typed(self, label: str, scan: str) -> Part:
        schema = self.engine.fetch(f"select * from {scan} as source limit 0").schema
        return Part((label,), scan, typed_columns(schema))

    def _parquet(self, files: list[Path]) -> Part:
        paths = literal(map(unpatterned, files))
        scan = f"read_parquet([{paths}], union_by_name = true, hive_partitioning = false)"
        own = {header.lower() for header in self._typed("", scan).headers}
        # A folder such as store=007 is a column of text, unless the files have their own.
        folders = "".join(
            FOLDER_COLUMN.format(key) for key in folder_columns(files) if key.lower() not in own
        )
        part = self._typed("", f"(select *{folders}, file_index from {scan})")
        labels = tuple(map(str, files))
        return replace(part, labels=labels, columns=part.columns[:-1], lasting=True)

    def _scratch(self) -> Path:
        return Path(self.enter_context(TemporaryDirectory(prefix="recsys-")))

    def _utf8(self, label: str, path: Path) -> Path:
        if not self.tidy:
            return path
        given, copy = self.pipeline.settings.input.encoding, self._scratch() / "tidied"
        encoding = given or text_files.encoding_of(path)
        sample = text_files.copy_tidily(path, encoding, copy)
        if encoding == "cp1252" and not given:
            self.pipeline.progress.note(
                f"{label} is not UTF-8, so it was read as Windows-1252, which gives {sample!r}."
                " If that is garbled, name the right encoding with input.encoding."
            )
        return copy

    def _json(self, label: str, path: Path) -> Part:
        with text_files.opened(path, "rb") as head:  # DuckDB sees no array behind this mark
            self.tidy |= head.read(3) == BOM_UTF8
        path = self._utf8(label, path)
        file = f"{literal(unpatterned(path))}, format = 'auto', hive_partitioning = false"
        keys = f"select distinct unnest(json_keys(json)) as key from read_json_objects({file})"
        names = sorted(self.engine.fetch(keys)["key"].to_pylist())
        if not names:
            raise InputError(f"{label} is empty.")
        types = ",\n".join(f"{literal(name)}: 'varchar'" for name in names)
        return self._typed(label, f"read_json({file}, columns = {{{types}}})")

    # A file that holds several sources gives their names, and a function that opens one.

    def _excel(self, path: Path, layout: Layout | None) -> "Members":
        sheets = arrow.sheets_of(path)

        def part_of(label: str, name: str) -> Part:
            names, above = self.headers.find(label, sheets[name], layout)
            return replace(
                self.load(label, arrow.sheet_table(label, sheets[name], names, above)), grid=True
            )

        return sheets, part_of

    def _zip(self, path: Path, layout: Layout | None) -> "Members":
        archive = self.enter_context(ZipFile(path))

        def part_of(label: str, name: str) -> Part:
            return self._file(label, Path(archive.extract(name, self._scratch())), None, layout)[0]

        return [name for name in archive.namelist() if is_data(Path(name))], part_of

    def _duckdb(self, path: Path, layout: Layout | None) -> "Members":
        catalog = self._attach(path)
        tables = self.engine.connection.execute(
            "select table_schema, table_name from information_schema.tables"
            f" where table_catalog = {literal(catalog)} order by 1, 2"
        )
        scans = {
            ".".join(name).removeprefix("main."): ".".join(map(identifier, (catalog, *name)))
            for name in tables.fetchall()
        }
        return scans, lambda label, name: self._typed(label, scans[name])

    def _attach(self, path: Path) -> str:
        """The name of the database in a file, which is opened only to be read."""
        attached = self.engine.connection.execute(
            "select database_name, path from duckdb_databases()"
        )
        files = dict(attached.fetchall())
        for name, file in files.items():
            if file and Path(file).resolve() == path.resolve():
                return str(name)
        name = f"recsys_source_{len(files)}"
        try:
            self._execute(
                f"attach {literal(str(path.absolute()))} as {name} (read_only, type duckdb)"
            )
        except self.engine.errors as error:
            raise unopened(path, error) from None
        self.callback(self._execute, f"detach {name}")
        return name

    def _execute(self, statement: str) -> None:
        self.engine.connection.execute(statement)
        verb = statement.split()[0]
        self.pipeline.statements.append(Statement(verb, verb, "view", [], statement, None, 0))

    def _best(self, label: str, parts: dict[str, Part], layout: Layout | None) -> Part:
        """The one member that has the required columns, and customers just if it should."""
        required = layout.required if layout else ()

        def merit(part: Part) -> tuple[bool, bool]:
            has = {
                role
                for role in (*required, "customer_id")
                if self.headers.matching(role, part.headers)
            }
            return has >= {*required}, has == {*required} and bool(layout)

        best = [name for name in parts if merit(parts[name]) == max(map(merit, parts.values()))]
        if len(best) > 1:
            raise InputError(
                f"{label} holds {listed(best)}. Name one, as in {label}:{best[0]},"
                " or several with *."
            )
        return parts[best[0]]


Members = tuple[Iterable[str], Callable[[str, str], Part]]


def _members(label: str, names: Iterable[str], member: str | None, results: str) -> list[str]:
    """Those that the user named, or else all but recsys's own results."""
    names, wanted = list(names), (member or "*").removeprefix("main.")
    if not names:
        raise InputError(f"{label} is empty.")
    if wanted in names:
        return [wanted]
    own = [name for name in names if member or not name.startswith(f"{results}.")]
    if matches := [name for name in own if fnmatchcase(name.lower(), wanted.lower())]:
        return matches
    raise InputError(f"{label} has no sheet or table {wanted}. It holds {listed(names)}.")


def gist(error: BaseException) -> str:
    """A database's message without its advice on options that the user never set."""
    text = re.split(r"\n\s*(?:LINE \d+:|Possible (?:fix|Solution)|Try auto)", str(error))[0]
    return " ".join(re.sub(r"^[\w ]+ Error: ", "", text).split())[:400]
