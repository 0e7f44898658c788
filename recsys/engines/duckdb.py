"""DuckDB: work happens in memory, spilling if it must, and only results reach the file."""

from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from recsys.engines.base import BATCH_ROWS, Engine, Publication
from recsys.errors import InputError
from recsys.quoting import identifier, literal
from recsys.settings.engine import EngineSettings

if TYPE_CHECKING:
    import pyarrow as pa

WORK = "recsys_work"
ATTACH_WORK = f"attach ':memory:' as {WORK} (read_write)"
# With fewer threads DuckDB aggregates into one growing hash table, which is a third slower.
LEAST_THREADS = 3


class DuckDBEngine(Engine):
    dialect = "duckdb"
    errors = (duckdb.Error,)

    def __init__(
        self,
        settings: EngineSettings,
        *,
        writes: bool,
        connection: duckdb.DuckDBPyConnection | None = None,
    ) -> None:
        self._schema = settings.schema_name
        self._unused_file: Path | None = None
        self.connection = connection.cursor() if connection else self._open(settings.db, writes)
        self._catalog = self._value("select current_database()")
        self.connection.execute(f"set enable_progress_bar = false; {ATTACH_WORK}")
        try:
            self._limit(settings, borrowed=connection is not None)
        except duckdb.Error as error:
            self.close()
            raise InputError(f"Cannot use engine.memory_limit or engine.threads: {error}") from None

    def _open(self, db: str, writes: bool) -> duckdb.DuckDBPyConnection:
        exists = Path(db).exists()
        if writes and not exists and db != ":memory:":
            self._unused_file = Path(db)
        config: dict[str, str | bool | int | float | list[str]] = {
            "autoinstall_known_extensions": False,
            "perfect_ht_threshold": 20,
        }
        try:
            if writes or exists:
                return duckdb.connect(db, read_only=not writes, config=config)
            return duckdb.connect(config=config)
        except duckdb.Error as error:
            if "lock" in str(error) or isinstance(error, duckdb.ConnectionException):
                raise InputError(
                    f"{db} is locked: another program has it open. Close that, or use another --db."
                ) from None
            raise InputError(f"Cannot open the database {db}: {error}") from None

    def _limit(self, settings: EngineSettings, borrowed: bool) -> None:
        if settings.memory_limit:
            self.connection.execute(f"set memory_limit = {literal(settings.memory_limit)}")
        if settings.threads or not borrowed:
            cores = int(self._value("select current_setting('threads')"))
            self.connection.execute(
                f"set threads = {settings.threads or max(cores, LEAST_THREADS)}"
            )

    def _value(self, select: str) -> str:
        return str(self.connection.execute(select).fetchall()[0][0])

    def work_name(self, table: str) -> str:
        return f"{WORK}.{table}"

    def stored_name(self, table: str) -> str:
        return f"{identifier(self._catalog)}.{identifier(self._schema)}.{table}"

    def stored_tables(self) -> set[str]:
        tables = self.connection.execute(
            "select lower(table_name) from information_schema.tables"
            f" where table_catalog = {literal(self._catalog)}"
            f" and lower(table_schema) = lower({literal(self._schema)})"
        )
        return {name for (name,) in tables.fetchall()}

    def create(self, table: str, select: str, *, view: bool) -> tuple[str, int | None]:
        statement = f"create {'view' if view else 'table'} {self.work_name(table)} as\n{select}"
        counts = self.connection.execute(statement).fetchall()
        return statement, counts[0][0] if counts else None

    def load(self, table: str, rows: "pa.Table | pa.RecordBatchReader") -> int:
        import pyarrow as pa

        # Batch by batch, because the batches may come from a query that is still running.
        parts = [rows] if isinstance(rows, pa.Table) else rows
        self.connection.from_arrow(rows.schema.empty_table()).create(self.work_name(table))
        count = 0
        for part in parts:
            self.connection.from_arrow(part).insert_into(self.work_name(table))
            count += len(part)
        return count

    def read(self, select: str) -> "pa.RecordBatchReader":
        import pyarrow as pa

        # A connection cannot run a statement while one of its results is half read.
        cursor = self.connection.cursor()
        rows = (
            cursor.execute("set enable_progress_bar = false")
            .sql(select)
            .to_arrow_reader(BATCH_ROWS)
        )

        def batches() -> Iterator[pa.RecordBatch]:
            with closing(cursor):
                yield from rows

        return pa.RecordBatchReader.from_batches(rows.schema, batches())

    def fetch(self, select: str) -> "pa.Table":
        return self.connection.sql(select).to_arrow_table()

    def in_duckdb(self, select: str) -> tuple[duckdb.DuckDBPyConnection, str]:
        return self.connection, select

    def drop(self, table: str, *, view: bool) -> None:
        self.connection.execute(f"drop {'view' if view else 'table'} {self.work_name(table)}")

    def publish(self, publication: Publication) -> None:
        stored, existing = self.stored_name, self.stored_tables()
        statements = [
            f"create schema if not exists {identifier(self._catalog)}.{identifier(self._schema)}",
            *(f"drop table if exists {stored(table)}" for table in publication.drop),
            *(
                f"create or replace table {stored(table)} as select * from {source}"
                for table, source in publication.replace.items()
            ),
            *(
                f"delete from {stored(table)} where {condition}"
                for table, condition in publication.delete.items()
                if table in existing
            ),
            *(
                f"insert into {stored(table)} by name select * from {source}"
                if table in existing
                else f"create table {stored(table)} as select * from {source}"
                for table, source in publication.append.items()
            ),
        ]
        self.connection.begin()
        try:
            for statement in statements:
                self.connection.execute(statement)
        except BaseException:
            self.connection.rollback()
            raise
        self.connection.commit()
        self._unused_file = None

    def close(self) -> None:
        self.connection.execute(f"detach database if exists {WORK}")
        self.connection.close()
        if self._unused_file:
            self._unused_file.unlink(missing_ok=True)
