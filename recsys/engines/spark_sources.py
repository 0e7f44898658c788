"""The user's data as Spark data frames."""

from collections.abc import Callable
from typing import Any

from pyspark.errors import AnalysisException

from recsys.engines.base import SourceKind
from recsys.engines.spark_files import Files
from recsys.errors import InputError

BYTES_A_ROW = 6  # of sales lines in Parquet
UNKNOWN_SIZE = 1 << 60
ROWS_IF_UNKNOWN = 200_000_000


def _query(spark: Any, sql: str) -> Any:
    # In brackets only a query parses, and no statement that changes data.
    return spark.sql(f"select * from ({sql.strip().rstrip(';')}\n)")


def _parquet(spark: Any, path: str) -> Any:
    """Spark passes over subdirectories in silence, unless they are partitions such as `year=1`."""

    def reader(**options: bool) -> Any:
        return spark.read.options(mergeSchema=True, **options)

    if any(
        Files(spark, path).exists(f"{path}/{log}") for log in ("_delta_log", "metadata", ".hoodie")
    ):
        raise InputError(f"{path} is a table whose folder also holds deleted rows. Name the table.")
    try:
        frame = reader().parquet(path)
    except AnalysisException:
        return reader(recursiveFileLookup=True).parquet(path)
    every = reader(recursiveFileLookup=True).schema(frame.schema).parquet(path)
    if len(every.inputFiles()) == len(frame.inputFiles()):
        return frame
    return reader(recursiveFileLookup=True).parquet(path)


READERS: dict[SourceKind, Callable[[Any, str], Any]] = {
    "table": lambda spark, name: spark.table(name),
    "query": _query,
    "parquet": _parquet,
}


def estimate_rows(frame: Any) -> int:
    """From the size of the largest table that it reads."""
    leaves = frame._jdf.queryExecution().optimizedPlan().collectLeaves()
    size = max(int(str(leaves.apply(n).stats().sizeInBytes())) for n in range(leaves.size()))
    return size // BYTES_A_ROW if size < UNKNOWN_SIZE else ROWS_IF_UNKNOWN
