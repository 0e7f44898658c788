"""Runs steps on an engine, in the order that their `ref`s imply."""

import time
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, nullcontext
from functools import partial
from typing import TYPE_CHECKING, Any

from threadpoolctl import threadpool_limits

from recsys.engines.base import Engine
from recsys.errors import InputError, RecsysError
from recsys.graph import Graph, Scope, missing_in_order, needed_by
from recsys.progress import Progress
from recsys.settings import Settings
from recsys.steps import PythonStep, Statement, Step
from recsys.templates import Templates

if TYPE_CHECKING:
    import pyarrow as pa


class Pipeline:
    """The work area of one job. Nothing in it is visible to others until it is published.

    Templates see `settings`, `dialect` and the job's `facts`. `given` maps step names to SQL for
    tables that stand in for those steps.
    """

    def __init__(
        self,
        engine: Engine,
        settings: Settings,
        progress: Progress,
        facts: Mapping[str, Any] | None = None,
        given: Mapping[str, str] | None = None,
    ) -> None:
        self.engine = engine
        self.settings = settings
        self.progress = progress
        self.facts = dict(facts or {})
        self.graph = Graph(Templates(settings.sql.overrides), given or {})
        self.statements: list[Statement] = []
        self._held: set[Step] = set()

    @property
    def scope(self) -> Scope:
        variables = {"settings": self.settings, "dialect": self.engine.dialect}
        return self.graph.scope(variables | self.facts)

    def load(self, name: str, rows: "pa.Table | pa.RecordBatchReader") -> None:
        """Puts rows in the work area, for templates to `ref` by that name."""
        self.engine.load(name, rows)
        self.graph.given[name] = self.engine.work_name(name)

    def build(self, *names: str, **changes: Any) -> None:
        """Makes these steps' tables, with any template variables changed, and holds on to them."""
        scope = self.scope.changed(changes)
        targets = [scope.step(name) for name in names]
        self._held.update(targets)
        pending = missing_in_order(targets)
        self._name_tables(pending)
        self._held.update(step for step in pending if self._is_kept(step))
        # More BLAS threads would spin against the database's, and could reorder sums.
        uses_numpy = any(step.python for step in pending)
        with threadpool_limits(1, "blas") if uses_numpy else nullcontext():
            self._run_all(pending)

    def table(self, name: str, /, **changes: Any) -> str:
        """Builds a step and returns the SQL name of its table."""
        self.build(name, **changes)
        return self._table_of(self.scope.changed(changes).step(name))

    def fetch(self, name: str, /, order: str = "", **changes: Any) -> "pa.Table":
        """Builds a step and returns its rows, sorted by the SQL in `order`."""
        select = f"select * from {self.table(name, **changes)} as result"
        return self.engine.fetch(f"{select} order by {order}" if order else select)

    def first(self, name: str, /, order: str = "", **changes: Any) -> dict[str, Any]:
        """Builds a step and returns its first row, which is empty if it has none."""
        select = f"select * from {self.table(name, **changes)} as result"
        rows = self.engine.fetch(f"{select}{' order by ' * bool(order)}{order} limit 1")
        return next(iter(rows.to_pylist()), {})

    def release(self, name: str, /, **changes: Any) -> None:
        """Lets go of a step that was built, so that its table is dropped when nothing reads it."""
        self._held.discard(self.scope.changed(changes).step(name))
        self._drop_unneeded([])

    def kept(self) -> dict[str, str]:
        """The tables built so far that are to be published, by name."""
        steps = filter(self._is_kept, self.graph.steps)
        return {
            step.name if self._is_own(step) else step.table: self._table_of(step)
            for step in steps
            if step.exists
        }

    def _is_kept(self, step: Step) -> bool:
        if self._is_own(step):
            return step.config.keep or step.config.model
        # SQL alone could not make Python's numbered versions again, so a replay needs them too.
        return bool(step.python) and step.table != step.name

    def _is_own(self, step: Step) -> bool:
        return self.scope.steps.get(step.name) is step

    def _table_of(self, step: Step) -> str:
        return step.given or self.engine.work_name(step.table)

    def _name_tables(self, steps: list[Step]) -> None:
        # The job's own version of a step takes the plain name.
        for step in sorted(steps, key=lambda step: not self._is_own(step)):
            if not step.table:
                earlier = sum(s.name == step.name and bool(s.table) for s in self.graph.steps)
                step.table = f"{step.name}_{earlier + 1}" if earlier else step.name

    def _run_all(self, steps: list[Step]) -> None:
        """Runs steps that do not read each other side by side: many use only one core."""
        done: dict[Step, Statement] = {}
        running: dict[Future[Statement], Step] = {}
        with ThreadPoolExecutor(self.engine.steps_at_once) as pool, ExitStack() as stack:
            # After an error or Ctrl-C, the pool would wait for steps that may take hours.
            stack.callback(lambda: self.engine.interrupt() if running else None)
            while unfinished := [step for step in steps if step not in done]:
                waiting = (step for step in unfinished if step not in running.values())
                ready = [step for step in waiting if all(s.exists or s.given for s in step.inputs)]
                for step in ready[: self.engine.steps_at_once - len(running)]:
                    self.progress.step(step.table, len(done), len(steps))
                    running[pool.submit(self._run, step)] = step
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    step = running.pop(future)
                    done[step], step.exists = future.result(), True
                self._drop_unneeded([step for step in unfinished if step not in done])
        self.statements += (done[step] for step in steps)

    def _run(self, step: Step) -> Statement:
        started = time.perf_counter()
        try:
            if step.python:
                kind, (sql, rows) = "python", self._run_python(step, step.python)
            else:
                kind = "view" if step.config.view else "table"
                select = self.graph.fill(step.sql, self._table_of)
                sql, rows = self.engine.create(step.table, select, view=step.config.view)
        except self.engine.errors as error:
            override = self.graph.templates.overridden.get(step.name)
            if override:
                raise InputError(f"{override} failed: {error}") from error
            raise RecsysError(f"The step {step.name} failed: {error}") from error
        reads = [source.table for source in step.inputs]
        seconds = time.perf_counter() - started
        return Statement(step.name, step.table, kind, reads, sql, rows, seconds)

    def _run_python(self, step: Step, python: PythonStep) -> tuple[str, int | None]:
        arguments = dict(step.arguments)
        batched = arguments.pop(next(iter(arguments))) if python.per_customer else None
        for name, value in arguments.items():
            if isinstance(value, Step):
                arguments[name] = self.engine.fetch(f"select * from {self._table_of(value)} as t")
        function = partial(python.function, **arguments)
        if batched:
            source = self._table_of(batched)
            rows = self.engine.map_customers(step.table, source, python.order, function)
        else:
            rows = self.engine.load(step.table, function())
        return python.description, rows

    def _drop_unneeded(self, pending: list[Step]) -> None:
        needed = needed_by([*self._held, *(source for step in pending for source in step.inputs)])
        # Readers come after what they read, so views go before their tables.
        for step in reversed(self.graph.steps):
            if step.exists and step not in needed:
                self.engine.drop(step.table, view=step.config.view)
                step.exists = False
