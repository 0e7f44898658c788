"""What a step is, and how a Python function becomes one."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    import pyarrow as pa

Function = TypeVar("Function", bound=Callable[..., "pa.Table"])


@dataclass(frozen=True)
class Config:
    """What a template declares with `config(...)`."""

    view: bool = False
    """Not stored: each reader runs the query itself."""
    keep: bool = False
    """Published with the run, for the commands that look inside it."""
    model: bool = False
    """Kept, and taken from the last run by `--reuse-model`. Holds users' ids, never keys."""
    message: str = ""
    """For a check: what to tell the user if it finds a row, with `{column}` for its values."""
    stops: bool = True
    """For a check: whether the job is then refused. If not, the message is a note."""
    applies: bool = True
    """For a check: whether this job has what it looks at."""


@dataclass(frozen=True)
class PythonStep:
    function: Callable[..., "pa.Table"]
    config: Config
    per_customer: bool
    order: tuple[str, ...]

    @property
    def description(self) -> str:
        """The function's full name, and on the next line what it does."""
        summary = (inspect.getdoc(self.function) or "").partition("\n\n")[0]
        return f"{self.function.__module__}.{self.function.__name__}\n{summary}"


PYTHON_STEPS: dict[str, PythonStep] = {}


def python_step(
    *, per_customer: bool = False, order: tuple[str, ...] = (), model: bool = False
) -> Callable[[Function], Function]:
    """Makes a function the step of its name.

    A parameter named after a template variable gets that variable. Any other gets the whole
    table of the step of that name, in no particular order, so it must not grow with customers.

    With `per_customer`, the first parameter may: it comes in batches of whole customers, sorted
    by `customer_key` and then by `order`. A batch may be empty.

    The result is always kept, since SQL alone could not make it again.
    """

    def register(function: Function) -> Function:
        config = Config(keep=True, model=model)
        PYTHON_STEPS[function.__name__] = PythonStep(function, config, per_customer, order)
        return function

    return register


# Stands for a step in rendered SQL until its table has a name. No literal can hold a NUL.
PLACEHOLDER = re.compile("\0(\\d+)\0")


@dataclass(eq=False)
class Step:
    """One table: a template as rendered, or a Python function with its arguments."""

    name: str
    config: Config
    inputs: list["Step"] = field(default_factory=list)
    sql: str = ""
    python: PythonStep | None = None
    arguments: dict[str, Any] = field(default_factory=dict)
    table: str = ""
    """Its name in the work area: `name`, numbered where a job needs several versions."""
    given: str = ""
    """SQL for a table that exists already and stands in for the step."""
    exists: bool = False


@dataclass(frozen=True)
class Statement:
    """The record of a step that ran."""

    step: str
    table_name: str
    kind: str
    """`table`, `view` or `python`."""
    reads: list[str]
    sql: str
    """The statement as executed; for Python, the function's name and docstring."""
    rows: int | None
    seconds: float
