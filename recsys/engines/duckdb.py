"""DuckDB: work happens in memory, spilling if it must, and only results reach the file."""

import re
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import get_ident
from typing import TYPE_CHECKING

import duckdb

from recsys.engines.base import BATCH_ROWS, Engine, Publication
from recsys.engines.duckdb_plans import outline
from recsys.errors import InputError, without_passwords
from recsys.output import replacing
from recsys.quoting import identifier, literal
from recsys.settings.engine import POSTGRES_KEYWORDS, EngineSettings

if TYPE_CHECKING:
    import pyarrow as pa

WORK = "recsys_work"
ATTACH_WORK = f"attach ':memory:' as {WORK} (read_write)"
# With fewer threads DuckDB aggregates into one growing hash table, which is a third slower.
LEAST_THREADS = 3
# Up to 2^20 keys, a group-by can index an array instead of hashing. No memory limit counts those
# arrays, so under a limit they stay at DuckDB's own size.
ARRAY_BITS, LIMITED_ARRAY_BITS = 20, 12
LOCKED = re.compile("Could not set lock on file|File is already open in")
DAMAGED = re.compile("Corrupt database file|Could not read (enough|all) bytes|replaying WAL")


def connect(db: str, read_only: bool = False) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect(db, read_only, {"autoinstall_known_extensions": False})
    [(cores,)] = connection.execute("select current_setting('threads')").fetchall()
    return connection.execute(f"set threads = {max(cores, LEAST_THREADS)}")


def unopened(db: str | Path, error: Exception) -> InputError:
    """Why DuckDB could not open a file. It has one kind of error for all of these."""
    if LOCKED.search(str(error)) or isinstance(error, duckdb.ConnectionException):
        return InputError(f"{db} is locked: another program has it open. Close that first.")
    return damage(db, error) or InputError(f"Cannot open the database {db}: {error}")


def damage(db: str | Path, error: BaseException | None) -> InputError | None:
    """DuckDB finds a damaged block only when it reads it, which may be at any step."""
    if isinstance(error, duckdb.SerializationException) or (
        isinstance(error, duckdb.Error) and DAMAGED.search(str(error))
    ):
        return InputError(f"{db} is damaged. Restore it from a backup. DuckDB says: {error}")
    return None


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
        self._array_bits = LIMITED_ARRAY_BITS if settings.memory_limit else ARRAY_BITS
        self._is_borrowed = bool(connection)
        self._unused_file: Path | None = None
        self._database = connection.cursor() if connection else self._open(settings.db, writes)
        self._cursors: dict[int, duckdb.DuckDBPyConnection] = {}
        [(self._catalog,)] = self._database.execute("select current_database()").fetchall()
        self._earlier_limits: dict[str, str | int] = {}
        self.connection.execute(ATTACH_WORK)
        limits = {"memory_limit": settings.memory_limit, "threads": settings.threads}
        self.steps_at_once = 1 if any(limits.values()) else 2
        if writes and not (connection or settings.memory_limit):
            self._recycle_memory()
        for name, value in limits.items():
            try:
                if value:
                    earlier = self.connection.execute(f"select current_setting('{name}')")
                    self._earlier_limits[name] = earlier.fetchall()[0][0]
                    self.connection.execute(f"set {name} = {literal(value)}")
            except duckdb.Error as error:
                self.close()
                raise InputError(f"engine.{name} cannot be {value!r}: {error}") from None

    def _open(self, db: str, writes: bool) -> duckdb.DuckDBPyConnection:
        if not db:  # an unset shell variable, say, which DuckDB would take for memory
            raise InputError("--db is empty. Name a DuckDB file.")
        # It would become the name of a file, password and all.
        if "://" in db or without_passwords(db) != db or POSTGRES_KEYWORDS.match(db):
            raise InputError(
                f"--db {db} is not the name of a DuckDB file. For PostgreSQL, write"
                " postgresql://user@host/database, and leave out --engine duckdb."
            )
        # DuckDB would open such a file as a view in memory, and the results would be lost.
        if re.search(r"\.(csv|tsv|parquet|json|jsonl|ndjson)(\.gz|\.zst)?$", db, re.IGNORECASE):
            raise InputError(f"--db names a DuckDB database, and {db} is a data file. See --out.")
        if Path(db).name.partition(".")[0].lower() == WORK:
            raise InputError(f"--db cannot be named {WORK}, which is the name of the work area.")
        exists = Path(db).exists()
        if writes and not exists:
            self._unused_file = Path(db)
        try:
            return connect(db, read_only=not writes) if writes or exists else connect(":memory:")
        except duckdb.Error as error:
            raise unopened(db, error) from None

    def _recycle_memory(self) -> None:
        """Lets each step reuse the last one's pages, which is cheaper than faulting new ones in."""
        [(limit,)] = self.connection.execute(
            "select parse_formatted_bytes(current_setting('memory_limit'))"
        ).fetchall()
        with suppress(duckdb.Error):  # it needs address space, which a ulimit may deny
            self.connection.execute(f"set block_allocator_memory = '{limit // 8} bytes'")

    @property
    def connection(self) -> duckdb.DuckDBPyConnection:
        """This thread's connection to the database."""
        if get_ident() not in self._cursors:
            self._cursors[get_ident()] = self._new_cursor()
        return self._cursors[get_ident()]

    def _new_cursor(self) -> duckdb.DuckDBPyConnection:
        return self._database.cursor().execute(
            f"set enable_progress_bar = false; set perfect_ht_threshold = {self._array_bits}"
        )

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
        return statement, self.execute(statement)

    def execute(self, statement: str) -> int | None:
        counts = self.connection.execute(statement).fetchall()
        return counts[0][0] if counts else None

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
        cursor = self._new_cursor()
        rows = cursor.sql(select).to_arrow_reader(BATCH_ROWS)

        def batches() -> Iterator[pa.RecordBatch]:
            with closing(cursor):
                yield from rows

        return pa.RecordBatchReader.from_batches(rows.schema, batches())

    def fetch(self, select: str) -> "pa.Table":
        return self.connection.sql(select).to_arrow_table()

    def interrupt(self) -> None:
        for cursor in list(self._cursors.values()):
            cursor.interrupt()

    def in_duckdb(self, select: str) -> tuple[duckdb.DuckDBPyConnection, str]:
        return self.connection, select

    def profile(self, statement: str) -> str:
        profiled = self.connection.execute(f"explain (analyze, format json) {statement}")
        return outline(profiled.fetchall()[0][1])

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
            # From the stored copies, so that a sorted view is not sorted a second time.
            publication.write_files({table: stored(table) for table in publication.replace})
        except BaseException:
            self.connection.rollback()
            raise
        with publication.committing():
            # Cleared first: a commit that is cut short may still have stored the results.
            unused, self._unused_file = self._unused_file, None
            try:
                self.connection.commit()
            except duckdb.Error:
                self._unused_file = unused
                raise

    def purge(self, tables: Iterable[str]) -> str | None:
        """Deleted rows stay in a file's free blocks, so what is left is copied to a new file."""
        execute = self.connection.execute
        [(path, version)] = execute(
            "select path, tags['storage_version'] from duckdb_databases() where database_name = ?",
            [self._catalog],
        ).fetchall()
        if not path:
            return None
        if self._is_borrowed:
            return (
                f"{path} holds traces of deleted rows, and cannot be rewritten while your"
                " connection is open. Close that, and forget them again with its name as `db`."
            )
        execute("checkpoint")
        with replacing(path) as draft, TemporaryDirectory(dir=draft.parent, prefix=".") as private:
            copy = Path(private) / "copy.duckdb"  # DuckDB must make the file itself
            version = literal(version.removesuffix("+"))
            execute(f"attach {literal(str(copy))} as recsys_copy (storage_version {version})")
            execute(f"copy from database {identifier(self._catalog)} to recsys_copy")
            execute("detach recsys_copy")
            copy.replace(draft)
        return None

    def close(self) -> None:
        self.connection.execute(f"detach database if exists {WORK}")
        for name, value in self._earlier_limits.items():  # the connection may be the user's
            self.connection.execute(f"set {name} = {literal(value)}")
        for connection in (*self._cursors.values(), self._database):
            connection.close()
        if self._unused_file:
            self._unused_file.unlink(missing_ok=True)
