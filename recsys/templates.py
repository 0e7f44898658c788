"""Finds and renders the Jinja templates under `sql/`."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, TemplateError
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from recsys.errors import InputError
from recsys.quoting import identifier, literal

_PACKAGE = Path(__file__).parent
# A wheel carries the templates inside the package. A checkout keeps them beside it.
DIRECTORY = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling takes longer than a small job. Like Python's own, this cache checks its source."""

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk is for the job to report
            super().dump_bytecode(bucket)


def _load(name: str) -> tuple[str, str, Callable[[], bool]]:
    source = Path(name).read_text("utf-8-sig")
    return source, name, lambda: Path(name).read_text("utf-8-sig") == source


_ENVIRONMENT = Environment(
    loader=FunctionLoader(_load),
    bytecode_cache=_CompiledTemplates(),
    cache_size=-1,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(literal=literal, identifier=identifier)


class Templates:
    """The built-in templates by step name, with any that the user has replaced."""

    def __init__(self, overrides: str | None) -> None:
        paths = sorted(DIRECTORY.rglob("*.sql"))
        self._macros = [path for path in paths if path.parent.name == "macros"]
        self.paths = {path.stem: path for path in paths if path not in self._macros}
        self.overridden = self._find_overrides(Path(overrides)) if overrides else {}
        self.paths.update(self.overridden)

    def _find_overrides(self, directory: Path) -> dict[str, Path]:
        if not directory.is_dir():
            raise InputError(f"sql.overrides names {directory}, which is not a directory.")
        found = {path.stem: path for path in sorted(directory.rglob("*.sql"))}
        for name in found.keys() - self.paths.keys():
            raise InputError(f"{found[name]} replaces no step. `recsys sql` names the steps.")
        return found

    def with_macros(self, variables: Mapping[str, Any]) -> dict[str, Any]:
        """`variables` and every macro. Macros see the variables and one another."""
        names = {**_ENVIRONMENT.globals, **variables}
        for path in self._macros:
            module = _ENVIRONMENT.get_template(str(path)).make_module(names, shared=True)
            names.update((name, item) for name, item in vars(module).items() if name[0] != "_")
        return names

    def render(self, name: str, variables: Mapping[str, Any]) -> str:
        path = self.paths[name]
        try:
            text = _ENVIRONMENT.get_template(str(path)).render(variables)
        except TemplateError as error:
            if name not in self.overridden:
                raise
            raise InputError(f"Cannot render {path}: {error}") from None
        return text.strip().removesuffix(";")
