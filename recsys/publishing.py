"""Changes the stored tables and the output files together, or not at all."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recsys.engines.base import Publication
from recsys.errors import RecsysError, without_passwords
from recsys.interrupts import postponed
from recsys.migrations import current_jobs
from recsys.output import Drafts, export
from recsys.pipeline import Pipeline
from recsys.quoting import literal
from recsys.store import BOOKKEEPING, Job, in_the_way, job_row

if TYPE_CHECKING:
    import pyarrow as pa

Writer = Callable[[Path, Mapping[str, str]], object]
"""Fills a file, given where each new table can be read."""

AGAIN = "To make the files agree with the tables, run it again, and a campaign with --replace."


class Changes:
    """What a job is about to publish."""

    def __init__(self, pipeline: Pipeline) -> None:
        self.pipeline = pipeline
        self.before = current_jobs(pipeline.engine)
        self.jobs = dict(self.before)
        self.tables = Publication()
        self.files: dict[str | Path, Writer] = {}

    def add_results(
        self, job: str, tables: Mapping[str, str], *, retain: Iterable[str] = ()
    ) -> None:
        """`tables` take the place of all that the last `job` stored, but for those in `retain`."""
        pipeline = self.pipeline
        settings = pipeline.settings.model_dump(mode="json", exclude={"engine"})
        for section in ("input", "run"):  # the settings that can hold a URL
            settings[section] = {
                name: without_passwords(value) if isinstance(value, str) else value
                for name, value in settings[section].items()
            }
        self.jobs[job] = Job(sorted({*tables, *retain}), settings, pipeline.facts)
        self.tables.replace.update(tables)
        pipeline.engine.load("statements", _statement_table(pipeline, job))
        self.tables.delete["statements"] = f"job = {literal(job)}"
        self.tables.append["statements"] = pipeline.engine.work_name("statements")

    def add_file(
        self, out: str | Path | None, table: str, select: str = "select * from {} t"
    ) -> None:
        """Writes one of the new tables to `out`, if there is one."""
        if out:
            engine = self.pipeline.engine
            self.files[out] = lambda draft, new: export(
                engine, select.format(new[table]), draft, out
            )

    def commit(self) -> None:
        """Writes the files aside, changes the tables in one transaction, and moves the files."""
        import pyarrow as pa

        engine, tables = self.pipeline.engine, self.tables
        ours = _tables_of(self.before) | (BOOKKEEPING if self.before else set())
        for table in sorted(
            (engine.stored_tables() - ours) & (_tables_of(self.jobs) | BOOKKEEPING)
        ):
            raise in_the_way(table)
        tables.drop = _tables_of(self.before) - _tables_of(self.jobs)
        engine.load("jobs", pa.Table.from_pylist([job_row(*item) for item in self.jobs.items()]))
        tables.replace["jobs"] = engine.work_name("jobs")
        self.pipeline.progress.step("storing the results", 1, 1)
        with Drafts() as drafts:
            tables.write_files = partial(self._write_files, drafts)
            tables.committing = partial(self._committing, drafts)
            try:
                engine.publish(tables)
            except engine.errors as error:
                message = f"Could not store the results. The earlier ones stand: {error}"
                raise RecsysError(message) from error

    def _write_files(self, drafts: Drafts, readable: Mapping[str, str]) -> None:
        for out, write in self.files.items():
            with drafts.writing(out) as draft:
                write(draft, readable)

    @contextmanager
    def _committing(self, drafts: Drafts) -> Iterator[None]:
        note = self.pipeline.progress.note
        with postponed() as stops:
            try:
                yield
            except KeyboardInterrupt:
                note(f"The tables may have been stored, and the files were not. {AGAIN}")
                raise
            try:
                drafts.move()
            except OSError as error:
                raise RecsysError(
                    f"The tables are stored, but not a file: {error}. {AGAIN}"
                ) from None
            if stops:
                note("The job was all but done, so its tables and files were stored first.")


def publish(pipeline: Pipeline, job: str, tables: Mapping[str, str]) -> None:
    """Replaces all that the last `job` stored with `tables`."""
    changes = Changes(pipeline)
    changes.add_results(job, tables)
    changes.commit()


def _tables_of(jobs: Mapping[str, Job]) -> set[str]:
    return {table for job in jobs.values() for table in job.tables}


def _statement_table(pipeline: Pipeline, job: str) -> "pa.Table":
    import pyarrow as pa

    text, count = pa.string(), pa.int64()
    schema = pa.schema(
        {"job": text, "position": count, "step": text, "table_name": text, "kind": text}
        | {"reads": text, "sql": text, "row_count": count, "seconds": pa.float64()}
    )
    records: list[dict[str, Any]] = [
        asdict(statement)
        | {"job": job, "position": position, "row_count": statement.rows}
        | {"reads": " ".join(statement.reads), "sql": without_passwords(statement.sql)}
        for position, statement in enumerate(pipeline.statements, start=1)
    ]
    return pa.Table.from_pylist(records, schema)
