"""DuckDB's profile of a statement as an outline. Its own drawing is hundreds of columns wide."""

import json
from collections.abc import Iterator
from textwrap import shorten
from typing import Any

DETAILS = ("Table", "CTE Name", "Join Type", "Conditions", "Filters", "Expression", "Order By")
WRAPPERS = {"RESULT_COLLECTOR", "EXPLAIN_ANALYZE"}


def outline(profile: str) -> str:
    """A line for each operator, above those that feed it. `profile` is JSON."""
    lines = (line for root in json.loads(profile)["operator"] for line in _lines(root, 0))
    return "\n".join([f"{'rows':>13} {'cpu ms':>9}  operator", *lines])


def _lines(operator: dict[str, Any], depth: int) -> Iterator[str]:
    name, milliseconds = operator["name"], operator["timing"] * 1000
    if name not in WRAPPERS and not (name == "PROJECTION" and milliseconds < 1):
        found = (operator["extra_info"].get(key) for key in DETAILS)
        details = (", ".join(item) if isinstance(item, list) else item for item in found if item)
        text = shorten(f"{name} {'; '.join(details)}", 110, placeholder=" ...")
        yield f"{operator['intermediate_rows']:>13,} {milliseconds:>9,.1f}  {'  ' * depth}{text}"
        depth += 1
    for child in operator.get("children", []):
        yield from _lines(child, depth)
