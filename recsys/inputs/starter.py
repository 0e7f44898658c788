"""The text of the `recsys.toml` that `recsys init` writes."""

import json
import re
from collections.abc import Iterator, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

from recsys.errors import without_passwords
from recsys.settings import Settings
from recsys.settings.inputs import OTHER_LEVELS

if TYPE_CHECKING:
    from recsys.jobs.init import Overview

HEADING = """\
# Settings for `recsys run`. Remove the # before a setting to change it.
# Flags and --set beat this file. docs/reference.md lists every setting."""
ABOUT = {
    "input": "Paths are relative to the directory in which you run recsys.",
    "columns": 'The headers that were recognised. Name another, or "" to leave a column unread.',
    "run": "The methods are blend, affinity, popular and usuals.",
    "lists": "The length of a list, and the most products in it of one subclass and one class.",
    "filters": "What is never offered. `allow` lets back in what is withheld because of its name.",
    "engine": "Where the results are stored, and what a run may use.",
}


def starter_file(chosen: Mapping[str, Mapping[str, Any]], overview: "Overview") -> str:
    """The settings in `chosen`, among commented ones that a new user is likely to want."""
    hints = _hints(overview)
    lines = [HEADING]
    for section in dict.fromkeys([*ABOUT, *chosen]):
        lines += ["", f"[{section}]", *([f"# {ABOUT[section]}"] if section in ABOUT else [])]
        own = chosen.get(section, {})
        lines += (_setting(key, value) for key, value in own.items())
        for key, value in hints.get(section, {}).items():
            if key not in own:
                lines += _commented(f"{key} = {_toml(value)}")
    return "\n".join(lines) + "\n"


def _hints(overview: "Overview") -> dict[str, dict[str, Any]]:
    default, guarded = Settings(), overview.sensitive + overview.sensitive_within
    headers: dict[str, dict[str, None]] = {}
    for cells in overview.inputs.values():
        for role, header in cells.columns.items():
            headers.setdefault("levels" if role in OTHER_LEVELS else role, {})[header] = None
    return {
        "input": overview.queries,
        "columns": {
            role: [*own] if len(own) > 1 else next(iter(own)) for role, own in headers.items()
        },
        "run": {"method": default.run.method, "out": "recommendations.csv"},
        "lists": default.lists.model_dump(include={"top", "per_subclass", "per_class"}),
        "filters": {"exclude_classes": [], "exclude_products": [], "allow": guarded},
        "engine": {"db": default.engine.db, "memory_limit": "4GB", "threads": 4},
    }


def _setting(key: str, value: object) -> str:
    line = f"{key} = {_toml(value)}"
    if without_passwords(line) == line:
        return line
    warning = "Give this on the command line: its password is not stored."
    return "\n".join(_commented(f"{warning}\n{without_passwords(line)}"))


def _commented(text: str) -> Iterator[str]:
    return (f"# {line}" for line in text.split("\n"))


def _toml(value: object) -> str:
    match value:
        case Mapping():
            pairs = (f"{_toml(key)} = {_toml(own)}" for key, own in value.items())
            return f"{{ {', '.join(pairs)} }}"
        case list() | tuple():
            items = [_toml(item) for item in value]
            if sum(map(len, items)) < 60:
                return f"[{', '.join(items)}]"
            return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
        case date():
            return value.isoformat()
        case str() if "\n" in value and not re.search(r"'''|[\x00-\x08\x0b-\x1f\x7f]", value):
            return f"'''\n{value.rstrip()}\n'''"
    # JSON's strings, numbers and flags are TOML's too, but for one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
