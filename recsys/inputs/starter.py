"""The text of the `recsys.toml` that `recsys init` writes."""

from collections.abc import Iterable, Mapping
from typing import Any

import tomlkit

from recsys.errors import without_passwords
from recsys.inputs.cells import Cells
from recsys.settings import Settings

HEADING = """\
# Settings for `recsys run`. Remove the # before a setting to change it.
# Flags and --set beat this file. docs/reference.md lists every setting.
"""
ABOUT = {
    "input": "Paths are relative to the directory in which you run recsys.",
    "columns": 'The headers that were recognised. Name another, or "" to leave a column unread.',
    "run": "The methods are blend, affinity, popular and usuals.",
    "lists": "The length of a list, and the most products in it of one subclass and one class.",
    "filters": "What is never offered. `allow` lets back in what the guard keeps out by its name.",
    "engine": "Where the results are stored, and what a run may use.",
}


def starter_file(
    chosen: Mapping[str, Mapping[str, Any]], inputs: Iterable[Cells], guarded: list[str]
) -> str:
    """The settings in `chosen`, among commented ones that a new user is likely to want."""
    default, headers = Settings(), dict[str, dict[str, None]]()
    for role, header in (pair for cells in inputs for pair in cells.columns.items()):
        if role in default.columns.model_dump():
            headers.setdefault(role, {})[header] = None
    hints: dict[str, dict[str, Any]] = {
        "columns": {
            role: [*own] if len(own) > 1 else next(iter(own)) for role, own in headers.items()
        },
        "run": {"method": default.run.method, "out": "recommendations.csv"},
        "lists": default.lists.model_dump(include={"top", "per_subclass", "per_class"}),
        "filters": {"exclude_classes": [], "exclude_products": [], "allow": guarded},
        "engine": {"db": default.engine.db, "memory_limit": "4GB", "threads": 4},
    }
    text = HEADING
    for section in dict.fromkeys([*ABOUT, *chosen]):
        text += f"\n[{section}]\n" + _commented(ABOUT.get(section, ""))
        own = chosen.get(section, {})
        for key, value in {**own, **hints.get(section, {}), **own}.items():
            line = _setting(key, value)
            if without_passwords(line) != line:
                text += _commented("Give this on the command line: its password is not stored.")
            text += line if key in own and without_passwords(line) == line else _commented(line)
    return text


def _setting(key: str, value: Any) -> str:
    if isinstance(value, Mapping):
        value, entries = tomlkit.inline_table(), value
        value.update(entries)
    elif isinstance(value, str) and "\n" in value:
        value = tomlkit.string(f"\n{value}", multiline=True)
    elif isinstance(value, list | tuple):
        value = tomlkit.item(list(value)).multiline(len(str(value)) > 70)
    return tomlkit.dumps({key: value})


def _commented(text: str) -> str:
    return "".join(f"# {line}\n" for line in without_passwords(text).splitlines())
