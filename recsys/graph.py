"""Turns step names into steps, by rendering templates and following their `ref`s."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from recsys.errors import InputError
from recsys.steps import PLACEHOLDER, PYTHON_STEPS, Config, Step
from recsys.templates import Templates


class Scope:
    """One set of template variables.

    `ref('step', name=value)` renders the step, and all it reads, in a scope with that variable
    changed. Steps whose SQL comes out the same in two scopes are one step.
    """

    def __init__(self, graph: "Graph", variables: Mapping[str, Any]) -> None:
        self.graph = graph
        self.variables = variables
        self.steps: dict[str, Step | None] = {}
        self._names = graph.templates.with_macros({**variables, "ref": self._ref})

    def changed(self, changes: Mapping[str, Any]) -> "Scope":
        return self.graph.scope({**self.variables, **changes}) if changes else self

    def step(self, name: str) -> Step:
        if name not in self.steps:
            self.steps[name] = None
            self.steps[name] = self._resolve(name)
        step = self.steps[name]
        if step is None:
            raise InputError(f"The step {name} reads itself. Check sql.overrides.")
        return step

    def _ref(self, name: str, /, **changes: Any) -> str:
        return self.graph.placeholder(self.changed(changes).step(name))

    def _resolve(self, name: str) -> Step:
        if name in self.graph.given:
            given = self.graph.given[name]
            return self.graph.shared(given, Step(name, Config(), table=name, given=given))
        if name in self.graph.templates.paths:
            return self._render(name)
        import recsys.numeric  # noqa: F401  (numpy loads only for jobs that need it)

        if name not in PYTHON_STEPS:
            raise InputError(f"There is no step named {name}.")
        python = PYTHON_STEPS[name]
        arguments = {
            parameter: self.variables[parameter]
            if parameter in self.variables
            else self.step(parameter)
            for parameter in inspect.signature(python.function).parameters
        }
        inputs = [value for value in arguments.values() if isinstance(value, Step)]
        identity = [self.graph.placeholder(v) if v in inputs else v for v in arguments.values()]
        step = Step(name, python.config, inputs, python=python, arguments=arguments)
        return self.graph.shared(repr(identity), step)

    def _render(self, name: str) -> Step:
        step = Step(name, Config())

        def config(**options: Any) -> str:
            step.config = Config(**options)
            return ""

        step.sql = self.graph.templates.render(name, {**self._names, "config": config})
        step.inputs = self.graph.mentioned_in(step.sql)
        return self.graph.shared(step.sql, step)


class Graph:
    """Every step that a job has asked for, in any scope."""

    def __init__(self, templates: Templates, given: Mapping[str, str]) -> None:
        self.templates = templates
        self.given = dict(given)
        self.steps: list[Step] = []
        self._by_identity: dict[tuple[str, str], Step] = {}
        self._scopes: list[Scope] = []

    def scope(self, variables: Mapping[str, Any]) -> Scope:
        for scope in self._scopes:
            if scope.variables == variables:
                return scope
        self._scopes.append(Scope(self, variables))
        return self._scopes[-1]

    def shared(self, identity: str, step: Step) -> Step:
        known = self._by_identity.setdefault((step.name, identity), step)
        if known is step:
            self.steps.append(step)
        return known

    def placeholder(self, step: Step) -> str:
        return f"\0{self.steps.index(step)}\0"

    def mentioned_in(self, sql: str) -> list[Step]:
        return [self.steps[int(number)] for number in dict.fromkeys(PLACEHOLDER.findall(sql))]

    def fill(self, sql: str, table_of: Callable[[Step], str]) -> str:
        return PLACEHOLDER.sub(lambda match: table_of(self.steps[int(match[1])]), sql)


def missing_in_order(targets: Iterable[Step]) -> list[Step]:
    """The steps still to run for `targets`, each after all that it reads."""
    order: dict[Step, None] = {}

    def visit(step: Step) -> None:
        if not (step.exists or step.given or step in order):
            for source in step.inputs:
                visit(source)
            order[step] = None

    for target in targets:
        visit(target)
    return list(order)


def needed_by(steps: Iterable[Step]) -> set[Step]:
    """`steps`, and whatever the views among them read."""
    needed = set(steps)
    views = [step for step in needed if step.config.view]
    return needed.union(*(needed_by(view.inputs) for view in views))
