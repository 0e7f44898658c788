"""The SQL behind a job: what it executed, or what it would."""

import difflib
import re
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import UndefinedError

from recsys.errors import InputError
from recsys.jobs.last_run import differing, last_run
from recsys.pipeline import Pipeline
from recsys.quoting import identifier, literal
from recsys.session import Session
from recsys.settings import Settings
from recsys.steps import Statement
from recsys.store import stored_jobs
from recsys.templates import Templates

if TYPE_CHECKING:
    from recsys.script import Entry, Script

RUNS = ("run", "usuals")
STANDARD_COLUMNS = [
    *("customer_id", "product_id", "date", "amount", "basket_id", "store_id"),
    *("class", "subclass", "name", "brand", "eligible", "margin"),
    *("introduced", "available_from", "available_until"),
]


def sql(
    session: Session,
    step: str | None = None,
    *,
    method: str | None = None,
    dialect: str | None = None,
    job: str = "run",
    explain: bool = False,
    upstream: bool = False,
    out: str | Path | None = None,
) -> "Script":
    """The statements of the last `job`: all, or one `step` (and with `upstream`, all it needs).

    With no run, or another method, dialect or settings than the run's, they are those that a run
    would execute, and the script's label says so. `explain` runs them again for their plans.
    `out` is a directory for a numbered file a step.
    """
    from recsys.script.plans import with_plans

    changes = session.changes | ({"run.method": method} if method else {})
    # Also refuses an unknown method or dialect.
    asked = session.settings.changed({"run.method": method, "engine.name": dialect})
    with session.new_job(session.settings, writes=False) as pipeline:
        jobs = {
            name for name, job in stored_jobs(pipeline.engine).items() if "sources" in job.facts
        }
    if job == "run" and "usuals" in jobs and (method == "usuals" or "run" not in jobs):
        job = "usuals"
    if job not in jobs and job != "run":
        known = ", ".join(sorted(jobs)) or "none"
        raise InputError(f"--job {job} has not run in this database. Those that have: {known}.")
    if job not in jobs:
        if explain:
            raise InputError("--explain needs data. Make lists with `recsys run` first.")
        about = "the standard columns, as no run is stored"
        script = _rehearsed(asked, _standard_facts(asked), asked.engine.name, step, about)
        return _deliver(replace(script, entries=_chosen(script, step, upstream)), asked, out)

    with last_run(session, job, previews="") as pipeline:
        script = _executed(pipeline, job)
        settings = pipeline.settings.changed(changes)
        in_file = session.options().keys() - session.changes.keys()
        session.note_unused(
            differing(settings, session.options()) & in_file,
            "the last run did not have them. To see the SQL that they would give, use --set",
        )
        dialect = dialect or script.dialect
        same = settings.model_dump() == pipeline.settings.model_dump() and dialect == script.dialect
        if not same or (step and job in RUNS and not _named(script.entries, step)):
            if job not in RUNS:
                raise InputError(f"--job {job} shows only what was executed, in its own dialect.")
            facts = pipeline.facts | {"method": settings.run.method}
            if settings.run.method == "usuals":
                facts.update(campaign=None)
            facts["as_of"] = settings.run.as_of or facts["as_of"]
            script = _rehearsed(settings, facts, dialect, step, "the last run's columns")
            if explain:
                raise InputError("--explain shows only statements that the last run executed.")
        chosen = _chosen(script, step, upstream)
        if explain:
            chosen = with_plans(pipeline, script.entries, chosen)
        return _deliver(replace(script, entries=chosen), asked, out)


def template_of(step: str) -> str:
    """A step's built-in Jinja template, from which to start an override."""
    paths = Templates(None).paths
    if step not in paths:
        raise _unknown(step, list(paths), "SQL template")
    return paths[step].read_text("utf-8")


def _executed(pipeline: Pipeline, job: str) -> "Script":
    from recsys.script import Entry, Script

    engine = pipeline.engine
    work_area = re.escape(engine.work_name(""))
    rows = engine.fetch(
        f"select * from {engine.stored_name('statements')} as statements"
        f" where job = {literal(job)} order by position"
    )
    entries: list[Entry] = []
    for row in rows.to_pylist():
        # The input steps name their tables directly, so the pipeline did not see what they read.
        reads = row["reads"].split() or re.findall(rf"{work_area}(\w+)", row["sql"])
        name, kind = row["table_name"], row["kind"]
        if kind != "python" and not row["sql"].startswith(("create", "--")):
            kind = "command"
        reads = [source for source in dict.fromkeys(reads) if source != name]
        statement = Statement(
            row["step"], name, kind, reads, row["sql"], row["row_count"], row["seconds"]
        )
        stored = pipeline.graph.given.get(statement.table_name)
        entries.append(Entry(row["position"], statement, stored))
    facts = pipeline.facts
    label = (
        f"The statements that the last run executed: {facts['method']}, as of {facts['as_of']}."
        if job in RUNS
        else f"The statements that the last job named {job} executed."
    )
    return Script(label, engine.dialect, entries, _setup(pipeline))


def _setup(pipeline: Pipeline) -> tuple[str, ...]:
    from recsys.engines.duckdb import ATTACH_WORK

    if pipeline.engine.dialect != "duckdb":
        return ()
    (database,) = pipeline.engine.fetch(
        "select database_name, path from duckdb_databases()"
        " where database_name = current_database()"
    ).to_pylist()
    if not database["path"]:
        return (ATTACH_WORK,)
    path, name = (
        literal(str(Path(database["path"]).resolve())),
        identifier(database["database_name"]),
    )
    return f"attach if not exists {path} as {name} (read_only)", ATTACH_WORK


def _rehearsed(
    settings: Settings, facts: Mapping[str, Any], dialect: str, step: str | None, about: str
) -> "Script":
    from recsys.engines.duckdb import ATTACH_WORK
    from recsys.script import Script
    from recsys.script.rehearsal import rehearse

    entries = rehearse(settings, facts, dialect)
    if step and not _named(entries, step) and step in Templates(None).paths:
        try:
            entries = rehearse(settings, facts, dialect, step)
        except UndefinedError:
            raise InputError(
                f"The step {step} is not part of this run. Name its job with --job,"
                " or print its template with --template."
            ) from None
    label = (
        f"NOT EXECUTED: the {dialect} statements of {facts['method']}, for {about}.\n"
        "They start from the tables input_transactions and input_products."
    )
    return Script(label, dialect, entries, (ATTACH_WORK,) if dialect == "duckdb" else ())


def _standard_facts(settings: Settings) -> dict[str, Any]:
    as_of = settings.run.as_of or date.today()
    return {
        "method": settings.run.method,
        "columns": STANDARD_COLUMNS,
        "has_catalogue": True,
        "as_of": as_of,
        "first_date": date.fromordinal(max(as_of.toordinal() - 365, 1)),
        "last_date": date.fromordinal(max(as_of.toordinal() - 1, 1)),
    }


def _named(entries: list["Entry"], step: str) -> list["Entry"]:
    return [e for e in entries if step in (e.statement.step, e.statement.table_name)]


def _chosen(script: "Script", step: str | None, upstream: bool) -> list["Entry"]:
    if not step:
        return script.entries
    chosen = _named(script.entries, step)
    if not chosen:
        raise _unknown(step, [entry.statement.table_name for entry in script.entries], "step")
    if not upstream:
        return chosen
    needed = {entry.statement.table_name for entry in chosen}
    for entry in reversed(script.entries):
        if entry.statement.table_name in needed:
            needed.update(entry.statement.reads)
    return [entry for entry in script.entries if entry.statement.table_name in needed]


def _unknown(step: str, known: list[str], kind: str) -> InputError:
    hint = "".join(f" Did you mean {name}?" for name in difflib.get_close_matches(step, known, 1))
    return InputError(
        f"There is no {kind} named {step}.{hint} `recsys sql --list` names the steps."
    )


def _deliver(script: "Script", settings: Settings, out: str | Path | None) -> "Script":
    if out:
        overrides = settings.sql.overrides
        if overrides and Path(out).resolve().is_relative_to(Path(overrides).resolve()):
            raise InputError(f"--out {out} is in sql.overrides, which holds only templates.")
        script.write(out)
    return script
