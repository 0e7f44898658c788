"""Opens any source in DuckDB, as parts to select from."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from recsys.engines.duckdb import DuckDBEngine, unopened
from recsys.errors import InputError, RecsysError
from recsys.inputs import arrow, delimited
from recsys.inputs.delimited import file_literal
from recsys.inputs.locations import Query, Source, files_of, format_of, is_table, split_member
from recsys.inputs.parts import Column, Part, named_columns, typed_columns
from recsys.inputs.roles import Headers, Layout, listed
from recsys.pipeline import Pipeline
from recsys.quoting import identifier, literal
from recsys.steps import Statement

if TYPE_CHECKING:
    import pyarrow as pa


class Opener(ExitStack):
    """Holds the copies, loaded tables and attached databases behind its parts, until it exits.

    With `tidy`, DuckDB reads text files from tidied copies and not where they lie.
    """

    def __init__(self, pipeline: Pipeline, headers: Headers, *, tidy: bool) -> None:
        super().__init__()
        assert isinstance(pipeline.engine, DuckDBEngine)
        self.pipeline, self.engine = pipeline, pipeline.engine
        self.headers = headers
        self.tidy = tidy
        self.copies: dict[str, str] = {}
        """The file that each copy stands for."""
        self._loaded = 0

    def open(self, source: Source | Query, layout: Layout | None) -> list[Part]:
        if isinstance(source, Query):
            from recsys.inputs.queries import over_parts

            catalog = source.database and self._attach(files_of(source.database)[0])
            sql = over_parts(source, catalog, lambda name: self.open(name, None))
            return [self._typed(source.setting, f"({sql})")]
        if not isinstance(source, str | Path):
            table = arrow.frame_table(source)
            label = f"the {type(source).__name__}"
            return [self.load(label, table, named_columns(table.column_names))]
        if is_table(source):
            return [self._table(str(source))]
        name, member = split_member(source)
        files = files_of(name)
        if all(format_of(file) == "parquet" for file in files):
            return [self._parquet(name, files)]
        return [part for file in files for part in self._file(file, member, layout)]

    def load(
        self, label: str, rows: "pa.Table | pa.RecordBatchReader", named: tuple[Column, ...] = ()
    ) -> Part:
        self._loaded += 1
        table = f"loaded_{self._loaded}"
        if named:
            rows = rows.rename_columns([column.name for column in named])
        self.engine.load(table, rows)
        self.callback(self.engine.drop, table, view=False)
        part = self._typed(label, self.engine.work_name(table))
        if not named:
            return part
        both = zip(part.columns, named, strict=True)
        return replace(part, columns=tuple(replace(a, header=b.header) for a, b in both))

    def _file(self, path: Path, member: str | None, layout: Layout | None) -> list[Part]:
        match format_of(path):
            case "parquet":
                return [self._parquet(str(path), [path])]
            case "json":
                return [self._json(path)]
            case "excel":
                return self._choose(path, self._sheets(path, member, layout), member, layout)
            case "duckdb":
                return self._choose(path, self._tables(path, member), member, layout)
        return [delimited.open_delimited(str(path), self._utf8(path), self.headers, layout)]

    def _typed(self, label: str, scan: str) -> Part:
        try:
            schema = self.engine.fetch(f"select * from {scan} as source limit 0").schema
        except self.engine.errors as error:
            raise InputError(f"Cannot read {label}: {gist(error)}") from None
        return Part(label, scan, typed_columns(schema))

    def _table(self, name: str) -> Part:
        try:
            return self._typed(name, name.replace("`", '"'))
        except InputError:
            raise InputError(
                f"There is no file {name}, and no such table in the database."
            ) from None

    def _parquet(self, label: str, files: list[Path]) -> Part:
        paths = ", ".join(map(file_literal, files))
        # Directories such as store=007 are columns, and stay text.
        scan = f"read_parquet([{paths}], union_by_name = true, hive_types_autocast = false)"
        return replace(self._typed(label, scan), lasting=True)

    def _utf8(self, path: Path, *, rewrite: bool = False) -> Path:
        encoding = self.pipeline.settings.input.encoding
        encoding = encoding or delimited.encoding_of(path, thorough=self.tidy)
        if delimited.is_utf8(encoding) and not (self.tidy or rewrite):
            return path
        try:
            copy = Path(self.enter_context(TemporaryDirectory(prefix="recsys-"))) / "tidied"
            delimited.copy_tidily(path, encoding, copy)
        except OSError as error:
            raise RecsysError(f"Cannot make a temporary UTF-8 copy of {path}: {error}") from None
        self.copies[str(copy)] = str(path)
        return copy

    def _json(self, path: Path) -> Part:
        # DuckDB does not see an array that follows a byte order mark.
        plain = self._utf8(path, rewrite=delimited.has_byte_order_mark(path))
        file = f"{file_literal(plain)}, format = 'auto', hive_partitioning = false"
        keys = f"select distinct unnest(json_keys(json)) as key from read_json_objects({file})"
        names = sorted(self.engine.fetch(keys)["key"].to_pylist())
        if not names:
            raise InputError(f"{path} is empty.")
        types = ", ".join(f"{literal(name)}: 'varchar'" for name in names)
        return self._typed(str(path), f"read_json({file}, columns = {{{types}}})")

    def _sheets(self, path: Path, member: str | None, layout: Layout | None) -> dict[str, Part]:
        sheets, parts = arrow.sheets_of(path), {}
        for name in _members(path, {name: name for name in sheets}, member):
            label = f"{path}:{name}"
            table, columns = arrow.sheet_table(label, sheets[name], self.headers, layout)
            parts[name] = replace(self.load(label, table, columns), grid=True)
        return parts

    def _tables(self, path: Path, member: str | None) -> dict[str, Part]:
        catalog = self._attach(path)
        rows = self.engine.fetch(
            "select table_schema, table_name from information_schema.tables"
            f" where table_catalog = {literal(catalog)} order by 1, 2"
        )
        scans = {
            f"{schema}.{table}".removeprefix("main."): ".".join(
                map(identifier, (catalog, schema, table))
            )
            for schema, table in (row.values() for row in rows.to_pylist())
            if member or schema != self.pipeline.settings.engine.schema_name
        }
        member = member and member.removeprefix("main.")
        return {n: self._typed(f"{path}:{n}", scans[n]) for n in _members(path, scans, member)}

    def _attach(self, path: Path) -> str:
        """The name of the database in a file, which is opened only to be read."""
        attached = self.engine.fetch("select database_name, path from duckdb_databases()")
        for name, file in (row.values() for row in attached.to_pylist()):
            if file and Path(file).resolve() == path.resolve():
                return str(name)
        name = f"recsys_source_{len(attached)}"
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

    def _choose(
        self, path: Path, parts: dict[str, Part], member: str | None, layout: Layout | None
    ) -> list[Part]:
        """The sheets or tables that the user named, or else the one that fits best."""
        if member or len(parts) == 1:
            return list(parts.values())
        merits = {name: self._merit(part, layout) for name, part in parts.items()}
        best = [name for name in parts if merits[name] == max(merits.values())]
        if len(best) > 1:
            raise InputError(
                f"{path} holds {listed(best)}. Name one, as in {path}:{best[0]}, or several with *."
            )
        return [parts[best[0]]]

    def _merit(self, part: Part, layout: Layout | None) -> tuple[bool, ...]:
        """Whether it has the required columns, and whether it has customers just as it should."""
        required = layout.required if layout else ()
        has = {role: bool(self.headers.matching(role, part.headers)) for role in required}
        has_customers = bool(self.headers.matching("customer_id", part.headers))
        return all(has.values()), bool(layout) and has_customers == ("customer_id" in required)


def _members(path: Path, names: Mapping[str, str], member: str | None) -> list[str]:
    if member in names:
        return [str(member)]
    matches = [name for name in names if fnmatchcase(name.lower(), (member or "*").lower())]
    if not names:
        raise InputError(f"{path} is empty.")
    if not matches:
        raise InputError(f"{path} has no sheet or table {member}. It holds {listed(list(names))}.")
    return matches


def gist(error: BaseException) -> str:
    """A database's message without its advice on options that the user never set."""
    text = re.split(r"\n\s*(?:LINE \d+:|Possible (?:fix|Solution)|Try auto)", str(error))[0]
    return " ".join(re.sub(r"^[\w ]+ Error: ", "", text).split())[:400]
