"""The published results: which job owns which table, and how each job was run."""

import json
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from recsys.engines.base import Engine, Publication
from recsys.errors import InputError, RecsysError, without_passwords
from recsys.output import exporting
from recsys.pipeline import Pipeline
from recsys.quoting import literal

FORMAT_VERSION = 1
BOOKKEEPING = {"jobs", "statements"}


@dataclass(frozen=True)
class Job:
    """The last successful job of one kind."""

    tables: list[str]
    settings: dict[str, Any]
    facts: dict[str, Any]


def stored_jobs(engine: Engine) -> dict[str, Job]:
    if "jobs" not in engine.stored_tables():
        return {}
    rows = engine.fetch(f"select * from {engine.stored_name('jobs')}")
    if "format_version" not in rows.column_names:
        raise _in_the_way("jobs")
    records = rows.to_pylist()
    newest = max((record["format_version"] for record in records), default=FORMAT_VERSION)
    if newest > FORMAT_VERSION:
        raise InputError(
            f"The database has format version {newest}, and this recsys reads up to"
            f" {FORMAT_VERSION}. Upgrade recsys, or use another --db."
        )
    return {
        record["job"]: Job(**json.loads(record["record"], object_hook=_decode_date))
        for record in records
    }


def publish(
    pipeline: Pipeline,
    job: str,
    tables: Mapping[str, str],
    *,
    retain: Iterable[str] = (),
    append: Mapping[str, str] | None = None,
    delete: Mapping[str, str] | None = None,
    out: tuple[str, str | None] = ("", None),
) -> None:
    """Replaces all that the last `job` published with `tables`, in one transaction.

    Its tables named in `retain` stay. Tables in `append` belong to the job `history`, which no
    other job replaces; `delete` gives conditions on rows to take out of them first. `out` names one
    of `tables` and a file to write it to, which changes only if the tables do.
    """
    import pyarrow as pa

    engine, append = pipeline.engine, append or {}
    jobs = stored_jobs(engine)
    ours = {table for known in jobs.values() for table in known.tables}
    theirs = engine.stored_tables() - ours - (BOOKKEEPING if jobs else set())
    for table in sorted(theirs & {*tables, *append, *BOOKKEEPING}):
        raise _in_the_way(table)

    before = set(jobs[job].tables if job in jobs else ())
    after = {*tables, *before.intersection(retain)}
    settings = pipeline.settings.model_dump(mode="json", exclude={"engine"})
    for section in ("input", "run"):  # the settings that can hold a URL
        settings[section] = {
            name: without_passwords(value) if isinstance(value, str) else value
            for name, value in settings[section].items()
        }
    jobs[job] = Job(sorted(after), settings, pipeline.facts)
    if append:
        history = jobs["history"].tables if "history" in jobs else []
        jobs["history"] = Job(sorted({*history, *append}), {}, {})
    records = [
        {"job": name, "format_version": FORMAT_VERSION, "record": _encode(known)}
        for name, known in jobs.items()
    ]
    engine.load("jobs", pa.Table.from_pylist(records))
    engine.load("statements", _statement_table(pipeline, job))
    pipeline.progress.step("storing the results", 1, 1)
    with ExitStack() as files:

        def write_files(readable: Mapping[str, str]) -> None:
            table, path = out
            if path:
                select = f"select * from {readable[table]} as result"
                files.enter_context(exporting(engine, select, path))

        publication = Publication(
            drop=before - after,
            replace={**tables, "jobs": engine.work_name("jobs")},
            delete={**(delete or {}), "statements": f"job = {literal(job)}"},
            append={**append, "statements": engine.work_name("statements")},
            write_files=write_files,
        )
        try:
            engine.publish(publication)
        except engine.errors as error:
            message = f"Could not store the results. The earlier ones stand: {error}"
            raise RecsysError(message) from error


def _statement_table(pipeline: Pipeline, job: str) -> Any:
    import pyarrow as pa

    text, count = pa.string(), pa.int64()
    schema = pa.schema(
        {"job": text, "position": count, "step": text, "table_name": text, "kind": text}
        | {"reads": text, "sql": text, "row_count": count, "seconds": pa.float64()}
    )
    records = [
        asdict(statement)
        | {"job": job, "position": position, "row_count": statement.rows}
        | {"reads": " ".join(statement.reads), "sql": without_passwords(statement.sql)}
        for position, statement in enumerate(pipeline.statements, start=1)
    ]
    return pa.Table.from_pylist(records, schema)


def _in_the_way(table: str) -> InputError:
    return InputError(
        f"The results' schema has a table {table} that recsys did not make."
        " Choose another schema with engine.schema."
    )


def _encode(job: Job) -> str:
    return json.dumps(asdict(job), default=lambda day: {"$date": day.isoformat()})


def _decode_date(value: dict[str, Any]) -> object:
    return date.fromisoformat(value["$date"]) if "$date" in value else value
