"""Directories of Parquet files, on any file system that Spark is set up for."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from recsys.engines.base import BATCH_ROWS

PART_ROWS = 4_000_000


@dataclass(frozen=True)
class Entry:
    name: str
    path: str
    size: int
    modified: float


class Files:
    """Hadoop's file system for one location, with paths as text."""

    def __init__(self, spark: Any, location: str) -> None:
        self._path = spark._jvm.org.apache.hadoop.fs.Path
        self._reader = spark._jvm.org.apache.parquet.hadoop.ParquetFileReader
        self._configuration = spark._jsc.hadoopConfiguration()
        self._system = self._path(location).getFileSystem(self._configuration)
        self.root: str = self._system.makeQualified(self._path(location)).toString()

    def exists(self, path: str) -> bool:
        return bool(self._system.exists(self._path(path)))

    def entries(self, directory: str) -> list[Entry]:
        """In order of name. A directory that is not there has none."""
        if not self.exists(directory):
            return []
        found = []
        for status in self._system.listStatus(self._path(directory)):
            path, seconds = status.getPath().toString(), status.getModificationTime() / 1000
            found.append(Entry(path.rpartition("/")[2], path, status.getLen(), seconds))
        return sorted(found, key=lambda entry: entry.name)

    def parts(self, directory: str) -> list[Entry]:
        return [entry for entry in self.entries(directory) if entry.name[0] not in "_."]

    def make(self, directory: str) -> None:
        if not self._system.mkdirs(self._path(directory)):
            raise OSError(f"Cannot make the directory {directory}")

    def move(self, source: str, target: str) -> None:
        # Hadoop would move the source into a target that exists.
        if self.exists(target) or not self._system.rename(self._path(source), self._path(target)):
            raise OSError(f"Cannot move {source} to {target}")

    def remove(self, path: str) -> None:
        self._system.delete(self._path(path), True)

    def count_rows(self, parts: list[Entry]) -> int:
        """From the files' footers, which takes no Spark job."""
        rows = 0
        for part in parts:
            reader = self._reader.open(self._configuration, self._path(part.path))
            rows += reader.getRecordCount()
            reader.close()
        return rows

    def upload(self, directory: str, rows: pa.RecordBatchReader) -> None:
        """Only one part at a time is on the driver's disk."""
        self.make(directory)
        with TemporaryDirectory(prefix="recsys-") as scratch:
            local = Path(scratch) / "part.parquet"
            for number in count():
                more = _write_part(local, rows)
                target = self._path(f"{directory}/part-{number:05}.parquet")
                self._system.copyFromLocalFile(self._path(local.as_uri()), target)
                if not more:
                    return

    def download(self, directory: str, schema: pa.Schema) -> pa.RecordBatchReader:
        """Streams the parts in order of name, which for a sorted query is the rows' order."""

        def batches() -> Iterator[pa.RecordBatch]:
            with TemporaryDirectory(prefix="recsys-") as scratch:
                local = Path(scratch) / "part.parquet"
                for part in parts:
                    source, target = self._path(part.path), self._path(local.as_uri())
                    self._system.copyToLocalFile(False, source, target, True)
                    with pq.ParquetFile(local) as file:
                        # pyarrow 18 fails on a file with no rows.
                        for batch in file.iter_batches(BATCH_ROWS) if file.num_row_groups else ():
                            yield batch.cast(schema)

        parts = self.parts(directory)
        return pa.RecordBatchReader.from_batches(schema, batches())


def _write_part(path: Path, rows: pa.RecordBatchReader) -> bool:
    """Returns whether `rows` may hold more."""
    written = 0
    with pq.ParquetWriter(path, rows.schema) as writer:
        for batch in rows:
            writer.write_batch(batch, BATCH_ROWS)
            written += len(batch)
            if written >= PART_ROWS:
                return True
    return False
