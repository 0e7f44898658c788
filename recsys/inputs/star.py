"""Finds the file of a star schema that holds the columns which an input lacks."""

import re
from pathlib import Path

from recsys.errors import InputError
from recsys.inputs.casting import Cells
from recsys.inputs.locations import format_of
from recsys.inputs.roles import Headers, plain
from recsys.inputs.sources import Opener
from recsys.pipeline import Pipeline
from recsys.quoting import identifier, literal

MOST_NEIGHBOURS = 50


def joining_query(pipeline: Pipeline, cells: Cells, roles: tuple[str, ...]) -> str | None:
    """A query that adds `roles` from a file beside this one, with which it shares a key."""
    path = Path(cells.label)
    if pipeline.engine.dialect != "duckdb" or not (format_of(path) and path.is_file()):
        return None
    headers = Headers(pipeline.settings.columns)
    unused = [header for header in cells.headers if header not in cells.columns.values()]
    keys = [header for header in unused if plain(header).endswith(("id", "key"))]
    files = [file for file in sorted(path.parent.iterdir()) if file.suffix == path.suffix]
    for file in files[:MOST_NEIGHBOURS] if keys else ():
        try:
            with Opener(pipeline, headers, tidy=False) as opener:
                theirs = opener.open(file, None)[0].headers
        except (InputError, *pipeline.engine.errors):  # type: ignore[misc]
            continue
        wanted = [theirs[at] for role in roles for at in headers.matching(role, theirs)[:1]]
        shared = [key for key in keys if key in theirs]
        # A file with products of its own is another list of lines, which a join would multiply.
        if wanted and shared and not headers.matching("product_id", theirs):
            added = ", ".join(f"joined.{_name(header)}" for header in wanted)
            return (
                f"select own.*, {added}\nfrom {literal(str(path))} as own\n"
                f"left join {literal(str(file))} as joined using ({_name(shared[0])})"
            )
    return None


def _name(header: str) -> str:
    return header if re.fullmatch(r"[a-z]+(_[a-z]+)+", header) else identifier(header)
