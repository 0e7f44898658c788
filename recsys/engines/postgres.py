"""PostgreSQL: work happens in temporary tables, which nobody else sees and no crash leaves."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from typing import Any

import psycopg
import pyarrow as pa
from psycopg.conninfo import conninfo_to_dict

from recsys.engines.base import Engine, Publication, SourceKind
from recsys.engines.postgres_copy import MOST_PLACES, column_types, copy_in, copy_out
from recsys.engines.translate import creation, parse_creation, translate, work_name
from recsys.errors import InputError
from recsys.quoting import identifier
from recsys.settings.engine import EngineSettings

SESSION = {
    # Work tables have no indexes, so a nested loop chosen on a wrong estimate never ends.
    "enable_nestloop": "off",
    "jit": "off",
    "client_encoding": "UTF8",
    "datestyle": "ISO, YMD",
    "extra_float_digits": "3",
    "standard_conforming_strings": "on",
}
DEFAULT_MEMORY = 1 << 30
# A statement holds several hash tables at once, each of up to twice `work_mem`.
WORK_MEM_PARTS = 8
LONGEST_NAME = 63
WRITER, RESULTS = 1, 2  # advisory locks on the schema


class PostgresEngine(Engine):
    dialect = "postgres"
    errors = (psycopg.Error,)

    def __init__(self, settings: EngineSettings, *, writes: bool) -> None:
        self._schema = settings.schema_name
        if len(self._schema.encode()) > LONGEST_NAME:
            raise InputError(f"PostgreSQL allows engine.schema at most {LONGEST_NAME} bytes.")
        self.connection = _connect(settings.db)
        try:
            self._limit(settings)
            self._check_rights(writes)
            self._lock(writes)
        except BaseException:
            self.close()
            raise

    def _value(self, select: str, *parameters: object) -> Any:
        return self.connection.execute(select, parameters or None).fetchone()[0]

    def _limit(self, settings: EngineSettings) -> None:
        try:
            memory = settings.memory_bytes() or DEFAULT_MEMORY
            limits = {"work_mem": f"{memory // WORK_MEM_PARTS // 1024}kB"}
            if settings.threads:
                limits["max_parallel_workers_per_gather"] = str(settings.threads - 1)
            for name, value in (SESSION | limits).items():
                self._value("select set_config(%s, %s, false)", name, value)
        except psycopg.Error as error:
            raise InputError(f"Cannot use engine.memory_limit or engine.threads: {error}") from None
        # The server then abandons a killed job's statement. Not every platform can.
        with suppress(psycopg.Error):
            self.connection.execute("set client_connection_check_interval = '5s'")

    def _check_rights(self, writes: bool) -> None:
        """Refuses now what would otherwise fail after all the work."""
        in_database = "select has_database_privilege(current_database(), %s)"
        if self._value("select current_setting('transaction_read_only')") == "on":
            raise InputError("The database is read-only, and recsys works in temporary tables.")
        if not self._value(in_database, "temporary"):
            raise InputError("The role needs the TEMPORARY privilege on the database.")
        if self._schema_exists():
            for right in ["usage", "create"] if writes else ["usage"]:
                if not self._value("select has_schema_privilege(%s, %s)", self._schema, right):
                    raise InputError(
                        f"The role needs the {right.upper()} privilege on the schema"
                        f" {self._schema}. Grant it, or choose another with engine.schema."
                    )
        elif writes and not self._value(in_database, "create"):
            raise InputError(
                f"The role may not create the schema {self._schema}."
                " Have it created for the role, or choose another with engine.schema."
            )

    def _schema_exists(self) -> bool:
        return bool(self._value("select to_regnamespace(%s)", identifier(self._schema)))

    def _advise(self, how: str, lock: int) -> Any:
        return self._value(f"select pg_{how}(hashtext(%s), %s)", f"recsys {self._schema}", lock)

    def _lock(self, writes: bool) -> None:
        """One writer at a time. It publishes between readers, so each sees one run's tables."""
        if not writes:
            self._advise("advisory_lock_shared", RESULTS)
        elif not self._advise("try_advisory_lock", WRITER):
            raise InputError(
                f"The schema {self._schema} is locked: another recsys job is writing to it."
                " Wait for that, or choose another with engine.schema."
            )

    def work_name(self, table: str) -> str:
        return work_name(table, self.dialect)

    def stored_name(self, table: str) -> str:
        return f"{identifier(self._schema)}.{table}"

    def stored_tables(self) -> set[str]:
        # The information schema would hide tables that the role has no rights on.
        tables = self.connection.execute(
            "select relname from pg_class where relnamespace = to_regnamespace(%s)"
            " and relkind in ('r', 'p', 'v', 'm', 'f')",
            [identifier(self._schema)],
        )
        return {name for (name,) in tables}

    def create(self, table: str, select: str, *, view: bool) -> tuple[str, int | None]:
        statement = creation(table, select, self.dialect, view=view)
        return statement, self.execute(statement)

    def execute(self, statement: str) -> int | None:
        made = parse_creation(statement)
        rows: int = self.connection.execute(statement).rowcount
        if made.view:
            return None
        self._analyse(made.name)
        return rows

    def profile(self, statement: str) -> str:
        plan = self.connection.execute(f"explain analyze {statement}").fetchall()
        self._analyse(parse_creation(statement).name)
        return "\n".join(line for (line,) in plan)

    def _analyse(self, table: str) -> None:
        self.connection.execute(f"analyze {table}")

    def expose(self, table: str, kind: SourceKind, source: str) -> pa.Schema | None:
        if kind == "parquet":
            return None
        try:
            if kind == "table":
                name = self._value("select cast(cast(%s as regclass) as text)", source)
                source = f"select * from {name}"
            source = source.strip().removesuffix(";")
            types = column_types(self.connection, source)
            # A uuid, an enum or a padded char(n) is text to the steps.
            cells = (
                f'cast({identifier(name)} as text) collate "C" as {identifier(name)}'
                if kind == pa.string()
                else identifier(name)
                for name, kind in types.items()
            )
            self.connection.execute(
                f"create view {self.work_name(table)} as"
                f" select {', '.join(cells)} from ({source}\n) as source"
            )
        except psycopg.Error as error:
            raise InputError(f"PostgreSQL cannot read {source}: {error}") from None
        unsized = pa.decimal128(38, MOST_PLACES)
        return pa.schema({name: kind or unsized for name, kind in types.items()})

    def load(self, table: str, rows: pa.Table | pa.RecordBatchReader) -> int:
        count = copy_in(self.connection, self.work_name(table), rows)
        self._analyse(self.work_name(table))
        return count

    def read(self, select: str) -> pa.RecordBatchReader:
        return copy_out(self.connection, translate(select, self.dialect))

    def drop(self, table: str, *, view: bool) -> None:
        self.connection.execute(f"drop {'view' if view else 'table'} {self.work_name(table)}")

    def publish(self, publication: Publication) -> None:
        publication.write_files(publication.replace)
        execute, stored, existing = self.connection.execute, self.stored_name, self.stored_tables()
        with ExitStack() as around_commit, self.connection.transaction():
            self._advise("advisory_xact_lock", RESULTS)
            if not self._schema_exists():
                execute(f"create schema {identifier(self._schema)}")
            for table in publication.drop:
                execute(f"drop table if exists {stored(table)}")
            for table, source in publication.replace.items():
                # Refilling a table keeps the grants, indexes and views that a DBA put on it.
                refill = table in existing and self._columns(stored(table)) == self._columns(source)
                if table in existing:
                    execute(f"{'truncate' if refill else 'drop table'} {stored(table)}")
                self._add(table, source, exists=refill)
            for table, condition in publication.delete.items():
                if table in existing:
                    delete = f"delete from {stored(table)} where {condition}"
                    execute(translate(delete, self.dialect))
            for table, source in publication.append.items():
                self._add(table, source, exists=table in existing)
            around_commit.enter_context(publication.committing())

    def _columns(self, table: str) -> list[tuple[str, str]]:
        columns = self.connection.execute(f"select * from {table} limit 0").description
        return [(identifier(column.name), column.type_display) for column in columns]

    def _add(self, table: str, source: str, exists: bool) -> None:
        target = self.stored_name(table)
        if exists:
            columns = ", ".join(name for name, _ in self._columns(source))
            self.connection.execute(f"insert into {target} ({columns}) select * from {source}")
        else:
            self.connection.execute(f"create table {target} as select * from {source}")
        self._analyse(target)

    def purge(self, tables: Iterable[str]) -> str:
        for table in tables:
            self.connection.execute(f"vacuum (analyze) {self.stored_name(table)}")
        return (
            "PostgreSQL may hold deleted rows in its files until `vacuum full`, and in its log and"
            " backups until they expire."
        )

    def interrupt(self) -> None:
        self.connection.cancel_safe()

    def close(self) -> None:
        # The server frees a closed session's locks a moment later, too late for the next job.
        with suppress(psycopg.Error):
            self.connection.execute("select pg_advisory_unlock_all()")
        self.connection.close()


def _connect(url: str) -> Any:
    try:
        # After a password's unescaped @ or /, the rest of it is taken for the host or database.
        parts = conninfo_to_dict(url)
        readable = not any("@" in parts.get(part, "") for part in ("host", "port", "dbname"))
    except psycopg.Error:
        readable = False  # and libpq's complaint may quote the password
    if not readable:
        raise InputError(
            "With --engine postgres, --db is a URL such as postgresql://user@host/database."
            " Percent-encode the special characters of a password, or put it in PGPASSWORD."
        )
    try:
        return psycopg.connect(
            url, autocommit=True, prepare_threshold=None, fallback_application_name="recsys"
        )
    except psycopg.Error as error:
        raise InputError(f"Cannot connect to PostgreSQL (--db): {error}") from None
