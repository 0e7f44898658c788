"""What the driver needs from a database. All SQL arrives in DuckDB's dialect."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyConnection

BATCH_ROWS = 250_000

SourceKind = Literal["table", "query", "parquet"]


@dataclass
class Publication:
    """Changes to the stored tables, made all together or not at all, in this order."""

    drop: set[str] = field(default_factory=set)
    replace: dict[str, str] = field(default_factory=dict)
    """For each stored table, the work table to copy."""
    delete: dict[str, str] = field(default_factory=dict)
    """For each stored table that exists, the condition on the rows to delete."""
    append: dict[str, str] = field(default_factory=dict)
    """For each stored table, the work table to add to it. It is created if need be."""
    write_files: Callable[[Mapping[str, str]], None] = lambda tables: None
    """Called before the changes take effect, with where to read each table of `replace`."""
    committing: Callable[[], AbstractContextManager[None]] = nullcontext
    """Surrounds the short moment in which they take effect."""


class Engine(ABC):
    dialect: str
    errors: tuple[type[Exception], ...]
    """What the database raises when a statement fails."""
    steps_at_once = 1
    """How many threads may make work tables at the same time."""

    @abstractmethod
    def work_name(self, table: str) -> str:
        """The SQL name of a table in the work area."""

    @abstractmethod
    def stored_name(self, table: str) -> str:
        """The SQL name of a published table."""

    @abstractmethod
    def stored_tables(self) -> set[str]:
        """The names of all tables and views in the results' schema."""

    @abstractmethod
    def create(self, table: str, select: str, *, view: bool) -> tuple[str, int | None]:
        """Makes a work table. Returns the statement executed and, if known, its rows."""

    @abstractmethod
    def execute(self, statement: str) -> int | None:
        """Runs a statement that `create` returned, now or in an earlier job."""

    @abstractmethod
    def profile(self, statement: str) -> str:
        """Executes a statement that makes a table, and returns its plan."""

    @abstractmethod
    def load(self, table: str, rows: "pa.Table | pa.RecordBatchReader") -> int | None:
        """Makes a work table from Arrow data."""

    @abstractmethod
    def read(self, select: str) -> "pa.RecordBatchReader":
        """Streams a query's rows."""

    @abstractmethod
    def drop(self, table: str, *, view: bool) -> None:
        """Removes a work table."""

    @abstractmethod
    def publish(self, publication: Publication) -> None:
        """Changes the stored tables atomically."""

    @abstractmethod
    def close(self) -> None:
        """Empties the work area and releases the database."""

    def fetch(self, select: str) -> "pa.Table":
        return self.read(select).read_all()

    def expose(self, table: str, kind: SourceKind, source: str) -> "pa.Schema | None":
        """Makes a work view of the user's data where it lies, and returns its columns.

        A table's name or a query is in the engine's own dialect. None means that the engine does
        not read this kind in place, and the caller must `load` the rows.
        """
        return None

    def purge(self, tables: Iterable[str]) -> str | None:
        """Leaves no trace of the rows deleted from these tables, or says what remains to be done.

        The engine may be of no further use.
        """
        return None

    def interrupt(self) -> None:  # noqa: B027
        """Asks the statements that other threads are running to stop."""

    def in_duckdb(self, select: str) -> tuple["DuckDBPyConnection", str]:
        """A DuckDB connection and a query there for the same rows, so as to write a file."""
        import duckdb

        # One thread cannot write the stream's batches out of order.
        connection = duckdb.connect(config={"threads": 1})
        connection.register("streamed", self.read(select))
        return connection, "select * from streamed"

    def map_customers(
        self,
        table: str,
        source: str,
        order: tuple[str, ...],
        function: Callable[["pa.Table"], "pa.Table"],
    ) -> int | None:
        """Makes a work table by passing `source` through `function`, whole customers at a time."""
        import pyarrow as pa

        columns = ", ".join(["customer_key", *order])
        rows = self.read(f"select * from {source} as batched order by {columns}")
        schema = function(rows.schema.empty_table()).schema
        results = (part for batch in whole_customers(rows) for part in function(batch).to_batches())
        return self.load(table, pa.RecordBatchReader.from_batches(schema, results))


def whole_customers(batches: Iterable["pa.RecordBatch"]) -> Iterator["pa.Table"]:
    """Cuts a stream sorted by `customer_key` only between customers."""
    import pyarrow as pa

    unfinished: list[pa.RecordBatch] = []
    for batch in filter(len, batches):
        keys = batch["customer_key"].to_numpy()
        last_starts = int(keys.searchsorted(keys[-1]))
        if last_starts:
            yield pa.Table.from_batches([*unfinished, batch[:last_starts]])
            unfinished = []
        unfinished.append(batch[last_starts:])
    if unfinished:
        yield pa.Table.from_batches(unfinished)
