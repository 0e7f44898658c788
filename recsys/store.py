"""The published results: which job owns which table, and how each job was run."""

import json
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any

from recsys.engines.base import Engine
from recsys.errors import InputError

FORMAT_VERSION = 2
BOOKKEEPING = {"jobs", "statements"}


@dataclass(frozen=True)
class Job:
    """The last successful job of one kind."""

    tables: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    format_version: int = FORMAT_VERSION
    """The format of its tables, which stay as they were stored until the job runs again."""


def stored_jobs(engine: Engine) -> dict[str, Job]:
    if "jobs" not in engine.stored_tables():
        return {}
    rows = engine.fetch(f"select * from {engine.stored_name('jobs')}")
    if "format_version" not in rows.column_names:
        raise in_the_way("jobs")
    records = rows.to_pylist()
    newest = max((record["format_version"] for record in records), default=FORMAT_VERSION)
    if newest > FORMAT_VERSION:
        raise InputError(
            f"The database has format version {newest}, and this recsys reads up to"
            f" {FORMAT_VERSION}. Upgrade recsys, or use another --db."
        )
    return {
        record["job"]: Job(
            **json.loads(record["record"], object_hook=_decode_date),
            format_version=record["format_version"],
        )
        for record in records
    }


def job_row(name: str, job: Job) -> dict[str, Any]:
    """A row of the table `jobs`."""
    record = asdict(job)
    version = record.pop("format_version")
    text = json.dumps(record, default=lambda day: {"$date": day.isoformat()})
    return {"job": name, "format_version": version, "record": text}


def in_the_way(table: str) -> InputError:
    return InputError(
        f"The results' schema has a table {table} that recsys did not make."
        " Choose another schema with engine.schema."
    )


def _decode_date(value: dict[str, Any]) -> object:
    return date.fromisoformat(value["$date"]) if "$date" in value else value
