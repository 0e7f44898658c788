"""Erases customers from everything that recsys has stored."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from recsys.errors import InputError
from recsys.inputs import Source, read_table
from recsys.pipeline import Pipeline
from recsys.publishing import Changes
from recsys.quoting import literal
from recsys.session import Session
from recsys.store import Job


@dataclass(frozen=True)
class Erasure:
    rows: dict[str, int]
    """The rows that were deleted from each table."""
    found: list[str]
    not_found: list[str]
    """The ids that no table held."""


def forget(
    session: Session,
    customer: str | int | Iterable[str | int] = (),
    *more: str | int,
    customers: Source | None = None,
) -> Erasure:
    """Deletes the customers' rows from every table, and their traces from a DuckDB file.

    Name them by id, or in the file or data frame `customers`.
    """
    ids = {*map(str, [customer] if isinstance(customer, str | int) else customer), *map(str, more)}
    if not ids and customers is None:
        raise InputError("Name the customers to forget, by id or with --customers.")
    with session.new_job(session.settings) as pipeline:
        changes = Changes(pipeline)
        if not changes.jobs:
            raise InputError(f"{session.settings.engine.db} holds no results. Check --db.")
        if customers is not None:
            read_table(pipeline, "customers", customers)
            ids.update(pipeline.fetch("input_customers")["customer_id"].to_pylist())
        erasure = _delete(changes, sorted(ids))
        files = _files_written(changes.jobs.values())
        changes.commit()
        if left := pipeline.engine.purge(erasure.rows):
            session.progress.note(left)
    if erasure.found:
        session.progress.note(
            "Remove them from the sales that the next run reads, or it will know them again."
            + f" Files that were written earlier are unchanged: {', '.join(files)}." * bool(files)
        )
    return erasure


def _delete(changes: Changes, ids: list[str]) -> Erasure:
    import pyarrow as pa

    pipeline, engine = changes.pipeline, changes.pipeline.engine
    pipeline.load("forgotten", pa.table({"customer_id": ids}))
    rows, found = {}, set()
    for job in changes.jobs.values():
        for table in job.tables:
            stored = engine.stored_name(table)
            columns = engine.fetch(f"select * from {stored} as stored limit 0").column_names
            column = next(
                (name for name in ("customer_id", "customer_key") if name in columns), None
            )
            if not column:
                continue
            wanted = (
                pipeline.table("forgotten") if column == "customer_id" else _keys(pipeline, job)
            )
            held = pipeline.fetch("forgotten_rows", stored=stored, column=column, wanted=wanted)
            if len(held):
                changes.tables.delete[table] = f"{column} in (select w.{column} from {wanted} as w)"
                rows[table] = sum(held["row_count"].to_pylist())
                found.update(held["customer_id"].to_pylist())
    found.update(_blank_in_queries(changes, ids))
    return Erasure(rows, sorted(found), sorted({*ids} - found))


def _keys(pipeline: Pipeline, job: Job) -> str:
    """Keys last for one job, whose own table of customers tells whose they are."""
    table = next(table for table in job.tables if table in ("customers", "usuals_customers"))
    return pipeline.table("forgotten_keys", stored=pipeline.engine.stored_name(table))


def _blank_in_queries(changes: Changes, ids: list[str]) -> set[str]:
    """A query over the inputs may name a customer. It is stored as a setting and as a statement."""
    import pyarrow as pa

    def mention(customer: str) -> str:
        # A short number is more likely to be something else.
        is_long_number = customer.isdecimal() and len(customer) >= 5
        return re.escape(literal(customer)) + rf"|(?<![\w.]){customer}(?![\w.])" * is_long_number

    def blanked(sql: str) -> str:
        return re.sub("|".join(map(mention, named)), "'(forgotten)'", sql)

    inputs = [job.settings.get("input", {}) for job in changes.jobs.values()]
    queries = [(own, key) for own in inputs for key in own if key.endswith("_query") and own[key]]
    named = {id for own, key in queries for id in ids if re.search(mention(id), own[key])}
    if named:
        for own, key in queries:
            own[key] = blanked(own[key])
        engine = changes.pipeline.engine
        rows = engine.fetch(f"select * from {engine.stored_name('statements')} as statements")
        mended = [row | {"sql": blanked(row["sql"])} for row in rows.to_pylist()]
        engine.load("statements", pa.Table.from_pylist(mended, rows.schema))
        changes.tables.replace["statements"] = engine.work_name("statements")
    return named


def _files_written(jobs: Iterable[Job]) -> list[str]:
    files: list[str | None] = []
    for job in jobs:
        files += job.facts.get("files", [])
        files += [job.settings.get("run", {}).get(option) for option in ("out", "deliver")]
    return sorted({str(Path(file).resolve()) for file in files if file and Path(file).exists()})
