"""Draws the report: one HTML file that needs nothing else."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from recsys.report import charts


def render(contents: Mapping[str, Any], **helpers: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    formats = {"percent": percent, "number": "{:,.0f}".format, "times": "{:,.1f}×".format}
    environment.filters.update(formats)
    environment.globals.update(helpers, charts=charts, **formats)
    return environment.get_template("page.html").render(contents)


def percent(share: float | None) -> str:
    if share is None:
        return "n/a"
    return f"{share:.1%}" if 0 < share < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"
