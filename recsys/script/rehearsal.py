"""The statements that a job would execute, found without a database."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from recsys.engines.base import Engine
from recsys.engines.translate import creation, work_name
from recsys.jobs.campaigns import HISTORY
from recsys.jobs.run import final_steps
from recsys.pipeline import Pipeline
from recsys.progress import Progress
from recsys.script import Entry
from recsys.settings import Settings
from recsys.steps import PythonStep, Step

INPUTS = ("transactions", "products", "ratings", "pairs", "customers", "withheld", "ranges")


class _Scribe:
    """As much of an engine as it takes to word the statements."""

    errors = ()
    steps_at_once = 1

    def __init__(self, dialect: str) -> None:
        self.dialect = dialect

    def work_name(self, table: str) -> str:
        return work_name(table, self.dialect)

    def stored_tables(self) -> set[str]:
        return set()

    def create(self, table: str, select: str, *, view: bool) -> tuple[str, None]:
        return creation(table, select, self.dialect, view=view), None

    def drop(self, table: str, *, view: bool) -> None:
        pass


class _Rehearsal(Pipeline):
    def _run_python(self, step: Step, python: PythonStep) -> tuple[str, None]:
        return python.description, None


def rehearse(
    settings: Settings, facts: Mapping[str, Any], dialect: str, step: str | None = None
) -> list[Entry]:
    """The steps from the input tables to the end of a run, or to one `step`."""
    tables = [*(f"input_{kind}" for kind in INPUTS), "input_lines", *HISTORY]
    given = {table: work_name(table, dialect) for table in tables}
    pipeline = _Rehearsal(cast(Engine, _Scribe(dialect)), settings, Progress(), facts, given)
    pipeline.build(*([step] if step else final_steps(pipeline)))
    return [
        Entry(position, replace(made, seconds=0))
        for position, made in enumerate(pipeline.statements, start=1)
    ]
