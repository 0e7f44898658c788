"""Runs recorded statements again in an empty work area, to get their plans."""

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
    recorded = {entry.statement.table_name: entry for entry in entries}
    profiled = [entry.statement.table_name for entry in wanted if entry.statement.kind != "python"]
    steps: dict[str, Step] = {}
    for name, entry in recorded.items():
        reads = [] if entry.stored and name not in profiled else entry.statement.reads
        sources = [steps.setdefault(source, Step(source, Config())) for source in reads]
        steps[name] = Step(name, Config(view=entry.statement.kind == "view"), sources)

    plans: dict[str, str] = {}
    pending = missing_in_order(steps[name] for name in profiled)
    for done, step in enumerate(pending):
        pipeline.progress.step(step.name, done, len(pending))
        known = recorded.get(step.name)
        causes = [plans[source.name] for source in step.inputs if not source.exists]
        if causes or not known or known.statement.kind == "python":
            plans[step.name] = [*causes, f"No plan: {step.name} was loaded, and not stored."][0]
        elif step.name in profiled or not known.stored:
            try:
                plans[step.name] = _run(engine, known.statement, profiled, alone=wanted != entries)
                step.exists = True
            except engine.errors as error:  # an input file has moved, say
                plans[step.name] = f"No plan: {step.name} cannot be run again. {error}"
        if known and known.stored and not step.exists:
            engine.create(step.name, f"select * from {known.stored}", view=True)
            step.config, step.exists = Config(view=True), True
        _drop_unneeded(engine, pending[: done + 1], pending[done + 1 :])
    return [
        replace(entry, plan=plans[entry.statement.table_name])
        if entry.statement.kind != "python"
        else entry
        for entry in wanted
    ]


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


def _drop_unneeded(engine: Engine, done: list[Step], pending: list[Step]) -> None:
    needed = needed_by(source for step in pending for source in step.inputs)
    for step in reversed(done):
        if step.exists and step not in needed:
            engine.drop(step.name, view=step.config.view)
            step.exists = False
