"""Finds the files beside an input that hold the columns which it lacks, as in a star schema."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import duckdb

from recsys.errors import InputError
from recsys.inputs.headers import Headers, Layout
from recsys.inputs.locations import format_of, is_data
from recsys.inputs.opener import Opener
from recsys.inputs.vocabulary import STATUSES, plain
from recsys.pipeline import Pipeline
from recsys.quoting import identifier, literal

MOST_NEIGHBOURS = 50
# For each input: the columns that are worth a join, and those that come along with them.
WANTED = {
    "transactions": (("customer_id", "date"), ("store_id", "cancelled", "statuses")),
    "products": (("class", "subclass"), ("levels",)),
}
CATALOGUE = re.compile(r"(dim_?)?(products?|catalog(ue)?|articles?)", re.IGNORECASE)


def catalogue_beside(path: Path) -> Path | None:
    return next(
        (file for file in _neighbours(path) if CATALOGUE.fullmatch(file.name.split(".")[0])), None
    )


def joining_query(pipeline: Pipeline, kind: str, path: Path) -> str | None:
    """A query that adds what the file lacks from the files beside it, if any has that."""
    headers, (needed, extra) = Headers(pipeline.settings.columns), WANTED[kind]
    own = _headers(pipeline, path)
    columns, joins, present = ["own.*"], "", list(own)
    for file in _neighbours(path) if own else ():
        lacking = [role for role in needed if not headers.matching(role, present)]
        has_orders = "order" in plain(file.stem)  # they may say which were cancelled
        theirs = _headers(pipeline, file) if lacking or has_orders else []
        # A file with products of its own is another list of lines, or a catalogue.
        if headers.matching("product_id", theirs):
            continue
        helps = any(headers.matching(role, theirs) for role in lacking)
        for ours, key in _keys(own, theirs, file, headers.matching("customer_id", own)):
            is_wanted = helps or (has_orders and headers.matching("basket_id", [ours]))
            if is_wanted and _is_unique(pipeline, file, key):
                found = headers.recognise(str(file), theirs, Layout((), (*lacking, *extra)))
                # The lines may have a status of their own.
                added = {
                    theirs[at]: "order_status" if theirs[at] in present else theirs[at]
                    for role, at in found.items()
                    if theirs[at] not in present
                    or (role in STATUSES and plain(theirs[at]) == "status")
                }
                if not added:
                    break
                name = identifier(file.stem if file.stem != "own" else "joined")
                columns += (
                    f"{name}.{identifier(header)}" + f" as {alias}" * (alias != header)
                    for header, alias in added.items()
                )
                joins += f"\nleft join {literal(str(file))} as {name}"
                joins += f" on own.{identifier(ours)} = {name}.{identifier(key)}"
                present += added.values()
                break
    return (
        f"select {', '.join(columns)}\nfrom {literal(str(path))} as own{joins}\n" if joins else None
    )


def _neighbours(path: Path) -> list[Path]:
    files = sorted(path.parent.iterdir()) if path.is_file() else []
    others = (file for file in files if file.is_file() and file.name != path.name)
    return [f for f in others if is_data(Path(f.name)) and format_of(f) != "duckdb"][
        :MOST_NEIGHBOURS
    ]


def _keys(
    own: list[str], theirs: list[str], file: Path, customers: list[int]
) -> Iterator[tuple[str, str]]:
    """Keys that both have, or `order_id` and the `id` of `orders`. No customer dates a sale."""
    for at, ours in enumerate(own):
        stem = re.fullmatch(r"(.+?)(id|key|no|number|code)", plain(ours))
        for key in (
            theirs if stem and at not in customers and stem[1] not in ("store", "shop") else ()
        ):
            is_its_id = (
                stem and plain(key) == "id" and plain(file.stem).rstrip("s") == stem[1].rstrip("s")
            )
            if plain(key) == plain(ours) or is_its_id:
                yield ours, key


def _headers(pipeline: Pipeline, file: Path) -> list[str]:
    for tidy in (False, True):
        with (
            suppress(InputError, duckdb.Error, UnicodeError),
            Opener(pipeline, tidy=tidy) as opener,
        ):
            return opener.open(file)[0].headers
    return []


def _is_unique(pipeline: Pipeline, file: Path, key: str) -> bool:
    """Otherwise the join would multiply the lines."""
    with suppress(duckdb.Error), Opener(pipeline, tidy=True) as opener:
        cell, scan = f"nullif(cast({identifier(key)} as varchar), '')", opener.open(file)[0].scan
        repeats = f"select count({cell}) - count(distinct {cell}) from {scan}"
        return not pipeline.engine.fetch(repeats)[0][0].as_py()
    return True  # reading the join will say what is wrong with the file
