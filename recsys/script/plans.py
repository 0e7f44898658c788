"""Runs recorded statements again in an empty work area, to get their plans."""

from contextlib import suppress
from dataclasses import replace

from recsys.engines.base import Engine
from recsys.engines.translate import creation
from recsys.graph import missing_in_order, needed_by
from recsys.pipeline import Pipeline
from recsys.script import Entry
from recsys.steps import Config, Statement, Step


def with_plans(pipeline: Pipeline, entries: list[Entry], wanted: list[Entry]) -> list[Entry]:
    """`wanted`, with plans. Published tables stand in for the other `entries` where they can."""
    engine = pipeline.engine
    profiled = [e.statement.table_name for e in wanted if e.statement.kind in ("table", "view")]
    steps: dict[str, Step] = {}
    for entry in entries:
        name = entry.statement.table_name
        reads = [] if entry.stored and name not in profiled else entry.statement.reads
        sources = [steps.setdefault(source, Step(source, Config())) for source in reads]
        steps.setdefault(name, Step(name, Config(view=entry.statement.kind == "view"), sources))

    plans: dict[str, str] = {}
    pending = missing_in_order(steps[name] for name in profiled)
    for entry in entries:
        statement, step = entry.statement, steps[entry.statement.table_name]
        pipeline.progress.step(step.name, entry.position - 1, len(entries))
        if statement.kind == "command":  # attaches or detaches a source: its readers will tell
            with suppress(*engine.errors):
                engine.execute(statement.sql)
        if step not in pending:
            continue
        if lacking := [source.name for source in step.inputs if not source.exists]:
            plans[step.name] = plans.get(lacking[0], f"No plan: {lacking[0]} was not stored.")
        elif statement.kind != "python" and (step.name in profiled or not entry.stored):
            try:
                plans[step.name] = _run(engine, statement, profiled, alone=wanted != entries)
                step.exists = True
            except engine.errors as error:  # an input file has moved, say
                plans[step.name] = f"No plan: {step.name} cannot be run again. {error}"
        if entry.stored and not step.exists:
            engine.create(step.name, f"select * from {entry.stored}", view=True)
            step.config, step.exists = Config(view=True), True
        pending.remove(step)
        _drop_unneeded(engine, list(steps.values()), pending)
    return [replace(entry, plan=plans.get(entry.statement.table_name, "")) for entry in wanted]


def _run(engine: Engine, statement: Statement, profiled: list[str], alone: bool) -> str:
    """Makes the step's table or view, and returns its plan if that is wanted."""
    name = statement.table_name
    if name in profiled and statement.kind == "table":
        return engine.profile(statement.sql)
    engine.execute(statement.sql)
    if not (name in profiled and alone):
        return "A view's plan is part of its readers' plans."
    select = f"select * from {engine.work_name(name)}"
    return engine.profile(creation(f"{name}_rows", select, engine.dialect, view=False))


def _drop_unneeded(engine: Engine, steps: list[Step], pending: list[Step]) -> None:
    needed = needed_by(source for step in pending for source in step.inputs)
    for step in reversed(steps):
        if step.exists and step not in needed:
            engine.drop(step.name, view=step.config.view)
            step.exists = False
