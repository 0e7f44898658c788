"""Finds and renders the Jinja templates under `sql/`."""

import os
import stat
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import gettempdir
from typing import Any

from jinja2 import Environment, FunctionLoader, StrictUndefined, TemplateError
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from recsys import guard
from recsys.errors import InputError
from recsys.quoting import identifier, literal
from recsys.settings.inputs import OTHER_LEVELS

_PACKAGE = Path(__file__).parent
# A wheel carries the templates inside the package. A checkout keeps them beside it.
DIRECTORY = _PACKAGE / "sql" if (_PACKAGE / "sql").is_dir() else _PACKAGE.parent / "sql"


class _CompiledTemplates(FileSystemBytecodeCache):
    """Compiling takes longer than a small job. Like Python's own, this cache checks its source."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # a full disk is for the job to report
            super().dump_bytecode(bucket)


def _cache() -> _CompiledTemplates | None:
    """Compiled templates are run as code, so they are kept only where nobody else can write."""
    if not hasattr(os, "getuid"):  # on Windows the temporary directory is the user's own
        return _CompiledTemplates()
    try:
        # Jinja's own choice would change the mode of whatever a link in its place names.
        directory = Path(gettempdir(), f"recsys-templates-{os.getuid()}")
        directory.mkdir(0o700, exist_ok=True)
        found = directory.lstat()
    except OSError:
        return None
    is_private = found.st_uid == os.getuid() and found.st_mode == stat.S_IFDIR | 0o700
    return _CompiledTemplates(str(directory)) if is_private else None


def _load(name: str) -> tuple[str, str, Callable[[], bool]]:
    source = Path(name).read_text("utf-8-sig")
    return source, name, lambda: Path(name).read_text("utf-8-sig") == source


_ENVIRONMENT = Environment(
    loader=FunctionLoader(_load),
    bytecode_cache=_cache(),
    cache_size=-1,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_ENVIRONMENT.filters.update(literal=literal, identifier=identifier)
_ENVIRONMENT.globals.update(guard=guard, other_levels=OTHER_LEVELS)


class Templates:
    """The built-in templates by step name, with any that the user has replaced."""

    def __init__(self, overrides: str | None) -> None:
        paths = sorted(DIRECTORY.rglob("*.sql"))
        self._macros = [path for path in paths if path.parent.name == "macros"]
        self.paths = {path.stem: path for path in paths if path not in self._macros}
        self._checks = [path for path in paths if path.parent.parent.name == "checks"]
        self.overridden = self._find_overrides(Path(overrides)) if overrides else {}
        self.paths.update(self.overridden)

    def _find_overrides(self, directory: Path) -> dict[str, Path]:
        if not directory.is_dir():
            raise InputError(f"sql.overrides names {directory}, which is not a directory.")
        found = {path.stem: path for path in sorted(directory.rglob("*.sql"))}
        for name in found.keys() - self.paths.keys():
            raise InputError(f"{found[name]} replaces no step. `recsys sql` names the steps.")
        return found

    def checks(self, folder: str) -> list[str]:
        return [path.stem for path in self._checks if path.parent.name == folder]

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
