"""Spark: every step is written to Parquet, which cuts the lineage and outlives any executor."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any
from uuid import uuid4

import pyarrow as pa
from py4j.protocol import Py4JError
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema
from threadpoolctl import threadpool_limits

from recsys.engines.base import BATCH_ROWS, Engine, Publication, SourceKind, whole_customers
from recsys.engines.spark_files import Files
from recsys.engines.spark_session import SparkError, briefly, fit_to_size, new_session, ship_package
from recsys.engines.spark_sources import READERS, estimate_rows
from recsys.engines.spark_store import Store
from recsys.engines.translate import creation, parse_creation, translate, work_name
from recsys.errors import InputError, without_passwords
from recsys.settings.engine import EngineSettings

CATALOG = "spark_catalog"
STORED = "recsys_stored_"
WHOLE_TABLE = re.compile(r"select \* from (\w+)(?: as \w+)?")
# A failed step's directory is never read, so tasks may write straight into it.
WRITE_OPTIONS = {
    "mapreduce.fileoutputcommitter.algorithm.version": "2",
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
}


@dataclass(frozen=True)
class Parquet:
    directory: str
    schema: Any


class SparkEngine(Engine):
    dialect = "spark"
    errors = (SparkError,)
    steps_at_once = 4

    def __init__(self, settings: EngineSettings, *, writes: bool) -> None:
        self._schema = settings.schema_name
        self._in_catalog = settings.db == CATALOG
        if not re.fullmatch(r"[^\W_]\w*", self._schema):
            raise InputError("On Spark, engine.schema holds only letters, digits and underscores.")
        if re.search(r"[*?\[\]{}\\]", settings.db):
            raise InputError(f"Spark would take --db {settings.db} for a pattern. Choose another.")
        if without_passwords(settings.db) != settings.db and "://" not in settings.db:
            raise InputError(f"On Spark, --db is a directory or {CATALOG}, not {settings.db}.")
        self._tables: dict[str, Parquet] = {}
        self._numbers = count()
        self._most_rows = 0
        try:
            with briefly():
                self.spark = new_session(settings)
                self._files = Files(self.spark, self._location(settings.db))
                self._store = Store(self._files, self._files.root)
                self._work = f"{self._store.work}/{uuid4().hex}"
                if writes:
                    self._store.settle()
                    self._store.sweep()
                    self._files.make(self._work)
        except SparkError as error:
            raise InputError(f"Spark cannot use {settings.db} (--db): {error}") from None

    def _location(self, db: str) -> str:
        if not self._in_catalog:
            return f"{db.rstrip('/')}/{self._schema}"
        if self.spark.catalog.databaseExists(self._database):
            return str(self.spark.catalog.getDatabase(self._database).locationUri)
        return f"{self.spark.conf.get('spark.sql.warehouse.dir')}/{self._schema.lower()}.db"

    @property
    def _database(self) -> str:
        return f"{CATALOG}.`{self._schema}`"

    def _note_size(self, rows: int) -> None:
        if rows > self._most_rows:
            self._most_rows = rows
            fit_to_size(self.spark, rows)

    def work_name(self, table: str) -> str:
        return work_name(table, self.dialect)

    def stored_name(self, table: str) -> str:
        return STORED + table

    def stored_tables(self) -> set[str]:
        names = set(self._store.tables())
        if self._in_catalog and self.spark.catalog.databaseExists(self._database):
            listed = self.spark.sql(f"show tables in {self._database}").collect()
            names.update(row.tableName for row in listed if not row.isTemporary)
        return names

    def _frame(self, select: str) -> Any:
        """`select` is in Spark's dialect."""
        self._open_stored(select)
        return self.spark.sql(select)

    def _open_stored(self, sql: str) -> None:
        """Opens a published table only when it is read, since each takes a Spark job."""
        for name in set(re.findall(rf"\b{STORED}\w+", sql)) - self._tables.keys():
            if directory := self._store.tables().get(name.removeprefix(STORED)):
                self._register(name, directory, self.spark.read.parquet(directory).schema)

    def _register(self, name: str, directory: str, schema: Any) -> int:
        self.spark.read.schema(schema).parquet(directory).createOrReplaceTempView(name)
        self._tables[name] = Parquet(directory, schema)
        rows = self._files.count_rows(self._files.parts(directory))
        self._note_size(rows)
        return rows

    def _new_directory(self) -> str:
        return f"{self._work}/{next(self._numbers)}"

    def _write(self, frame: Any) -> str:
        directory = self._new_directory()
        frame.write.options(**WRITE_OPTIONS).parquet(directory)
        if not self._files.parts(directory):  # even an empty table has a file
            raise InputError(
                f"The driver cannot see what the executors wrote to {self._store.directory}."
                " On a cluster, --db must be on a file system that every node shares."
            )
        return directory

    def _keep(self, name: str, frame: Any) -> int:
        self.spark.sparkContext.setJobDescription(name)
        return self._register(name, self._write(frame), frame.schema)

    def create(self, table: str, select: str, *, view: bool) -> tuple[str, int | None]:
        statement = creation(table, select, self.dialect, view=view)
        return statement, self.execute(statement)

    @briefly()
    def execute(self, statement: str) -> int | None:
        made = parse_creation(statement)
        frame = self._frame(made.select)
        if not made.view:
            return self._keep(made.name, frame)
        frame.createOrReplaceTempView(made.name)
        return None

    @briefly()
    def profile(self, statement: str) -> str:
        plan = self._frame(f"explain formatted {parse_creation(statement).select}").first()[0]
        self.execute(statement)
        return str(plan)

    def expose(self, table: str, kind: SourceKind, source: str) -> pa.Schema | None:
        on_driver = kind == "parquet" and "://" not in source
        if on_driver and not Files(self.spark, source).root.startswith("file:"):
            return None  # Spark would look for the path on the cluster's file system
        try:
            with briefly():
                frame = READERS[kind](self.spark, source)
                schema = _arrow_schema(frame.schema)
                frame.createOrReplaceTempView(self.work_name(table))
                self._note_size(estimate_rows(frame))
        except SparkError as error:
            if on_driver:
                return None  # DuckDB reads more of Parquet's types
            raise InputError(f"Spark cannot read {source}: {error}") from None
        return schema

    @briefly()
    def load(self, table: str, rows: pa.Table | pa.RecordBatchReader) -> int:
        reader = rows.to_reader(BATCH_ROWS) if isinstance(rows, pa.Table) else rows
        directory = self._new_directory()
        self._files.upload(directory, reader)
        return self._register(self.work_name(table), directory, from_arrow_schema(rows.schema))

    @briefly()
    def read(self, select: str) -> pa.RecordBatchReader:
        table = self._whole_table(select)
        if not table:
            frame = self._frame(translate(select, self.dialect))
            table = Parquet(self._write(frame), frame.schema)
        return self._files.download(table.directory, _arrow_schema(table.schema))

    @briefly()
    def fetch(self, select: str) -> pa.Table:
        if self._whole_table(select):
            return self.read(select).read_all()
        frame = self._frame(translate(select, self.dialect))
        return frame.toArrow().cast(_arrow_schema(frame.schema))

    def _whole_table(self, select: str) -> Parquet | None:
        """Reading a table's own files takes no Spark job, and keeps the order of its rows."""
        self._open_stored(select)
        whole = WHOLE_TABLE.fullmatch(select)
        return self._tables.get(whole[1]) if whole else None

    @briefly()
    def map_customers(
        self,
        table: str,
        source: str,
        order: tuple[str, ...],
        function: Callable[[pa.Table], pa.Table],
    ) -> int:
        ship_package(self.spark.sparkContext)
        columns = ", ".join(["customer_key", *order])
        select = translate(f"select * from {source} as batched order by {columns}", self.dialect)
        rows, _, ordering = select.rpartition("ORDER BY")
        frame = self._frame(f"{rows} distribute by customer_key sort by {ordering}")
        schema = function(_arrow_schema(frame.schema).empty_table()).schema
        mapped = frame.mapInArrow(partial(_on_executor, function), from_arrow_schema(schema))
        return self._keep(self.work_name(table), mapped)

    @briefly()
    def drop(self, table: str, *, view: bool) -> None:
        self.spark.catalog.dropTempView(self.work_name(table))
        if stored := self._tables.pop(self.work_name(table), None):
            self._files.remove(stored.directory)

    @briefly()
    def publish(self, publication: Publication) -> None:
        publication.write_files(publication.replace)
        edited = publication.delete.keys() | publication.append.keys()
        frames = {table: self._edited(table, publication) for table in edited}
        directories = {t: self._write(frame) for t, frame in frames.items() if frame is not None}
        moved = {}
        for table in publication.replace.keys() - edited:
            source = publication.replace[table]
            if source in self._tables and source not in moved and not source.startswith(STORED):
                moved[source], directories[table] = table, self._tables[source].directory
            else:
                directories[table] = self._write(self._frame(f"select * from {source}"))
        gathered = self._new_directory()
        self._files.make(gathered)
        for table, directory in directories.items():
            self._files.move(directory, f"{gathered}/{table}")
        dropped = publication.drop - directories.keys()
        with publication.committing():
            self._store.commit(gathered, dropped)
        # The results now stand, whatever happens. The next job finishes what is left undone.
        with suppress(Py4JError, OSError):
            self._store.settle()
        self._follow(moved)
        if self._in_catalog:
            self._list_in_catalog(dropped, set(directories))

    def _edited(self, table: str, publication: Publication) -> Any:
        """The table after its deletions and additions, or None if there is no such table."""
        added = publication.append.get(table)
        after = self._frame(f"select * from {added}") if added else None
        if table not in (self._store.tables().keys() - publication.drop) | {*publication.replace}:
            return after
        before = publication.replace.get(table, self.stored_name(table))
        stays = f"not coalesce({publication.delete.get(table, 'false')}, false)"
        kept = self._frame(translate(f"select * from {before} where {stays}", self.dialect))
        return kept if after is None else kept.unionByName(after, allowMissingColumns=True)

    def _follow(self, moved: dict[str, str]) -> None:
        """The job may go on reading the work tables that it has published."""
        places = self._store.tables()
        self._tables = {name: t for name, t in self._tables.items() if not name.startswith(STORED)}
        for source, table in moved.items():
            schema = self._tables.pop(source).schema
            self.spark.read.schema(schema).parquet(places[table]).createOrReplaceTempView(source)

    def _list_in_catalog(self, dropped: set[str], changed: set[str]) -> None:
        """The tables are external, so dropping one touches no file."""
        self.spark.sql(f"create database if not exists {self._database}")
        for table in dropped | changed:
            self.spark.sql(f"drop table if exists {self._database}.{table}")
        for table in changed:
            self.spark.catalog.createTable(
                f"{self._database}.{table}", f"{self._store.directory}/{table}", "parquet"
            )

    def interrupt(self) -> None:
        self.spark.interruptAll()

    def close(self) -> None:
        # A driver whose Java side has died can clean nothing, and must still say why.
        with suppress(Py4JError, OSError):
            self._files.remove(self._work)


def _arrow_schema(schema: Any) -> pa.Schema:
    return pa.schema([field.with_nullable(True) for field in to_arrow_schema(schema)])


def _on_executor(
    function: Callable[[pa.Table], pa.Table], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    with threadpool_limits(1, "blas"):
        for customers in whole_customers(batches):
            yield from function(customers).to_batches()
