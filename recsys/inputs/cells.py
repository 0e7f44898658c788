"""Turns the parts of a source into one table of standard, typed columns.

Text is read once. A cell that is written plainly is cast at once, and the others are kept as
spellings. Each distinct spelling is then read by `sql/inputs/spellings/`, in the one way that fits
the whole column.
"""

from dataclasses import dataclass
from typing import Any

from recsys.checks import run_checks
from recsys.errors import InputError
from recsys.inputs.headers import BESIDE_AMOUNT, Headers, Layout
from recsys.inputs.parts import Column, Part, merged
from recsys.inputs.vocabulary import BLANKS, KINDS, STATUSES, Export, export_of
from recsys.pipeline import Pipeline
from recsys.settings.inputs import OTHER_LEVELS

MOMENTS = {"date", "timestamp", "zoned"}
# For each kind of column, the types that serve as they are. Any other goes by way of text.
READY = {
    "id": {"integer"},
    "number": {"integer", "decimal", "float32", "float"},
    "date": MOMENTS,
    "time": MOMENTS,
    "flag": {"boolean"},
    "text": set(),
}


@dataclass(frozen=True)
class Cells:
    """A source, read."""

    table: str
    label: str
    columns: dict[str, str]
    """The header that was taken for each standard column."""
    headers: list[str]
    export: Export
    text_ids: set[str]
    """The ids that are not all integers."""
    readings: dict[str, str]
    """How each column of text was read, where there was a choice."""


class Caster:
    def __init__(self, pipeline: Pipeline, parts: list[Part], layout: Layout) -> None:
        self.pipeline, self.parts, self.layout = pipeline, parts, layout
        self.labels = [label for part in parts for label in part.labels]
        self.headers = Headers(pipeline.settings.columns)
        found = [self._recognise(part) for part in parts]
        self.columns = {role: column for own in found for role, column in own.items()} | found[0]
        self.aids = {*OTHER_LEVELS, *STATUSES, "other_product_id", "discontinued", "active"}
        if "amount" in self.columns:
            self.aids.update(BESIDE_AMOUNT)
        for part, own in zip(parts, found, strict=True):
            for role in sorted((own.keys() ^ found[0].keys()) - self.aids):
                has, lacks = (part, parts[0]) if role in own else (parts[0], part)
                raise InputError(
                    f"{has.labels[0]} has a column for {role}, and {lacks.labels[0]} has none."
                    f' Add it, name it with columns.{role}, or set columns.{role} = "".'
                )
        types = {role: {own[role].type for own in found if role in own} for role in self.columns}
        self.coarse = [role for role, own in types.items() if "float32" in own]
        self.types = {
            role: own.pop() if len(own) == 1 and own <= READY[KINDS[role]] else "text"
            for role, own in types.items()
        }
        self.parsed = [r for r, own in self.types.items() if own == "text" and KINDS[r] != "text"]

    def _recognise(self, part: Part) -> dict[str, Column]:
        positions = self.headers.recognise(part.labels[0], part.headers, self.layout)
        return {role: part.columns[at] for role, at in positions.items()}

    def _source(self, parts: list[Part]) -> dict[str, Any]:
        """What the templates need to know of the source."""
        return {
            "parts": [(part, self._recognise(part)) for part in merged(parts)],
            "types": self.types,
            "kinds": KINDS,
            "blanks": BLANKS,
            "parsed": self.parsed,
            "ordered": self.layout.ordered,
            "several_files": len(self.labels) > 1 and "amount" in self.layout.optional,
        }

    def in_place(self, *, is_file: bool) -> Cells | None:
        """A view, if any engine can read the source. A warehouse's ids in text are taken as is."""
        text_ids = {role for role in self.parsed if KINDS[role] == "id"}
        if any(role not in text_ids or self.columns[role].type != "text" for role in self.parsed):
            return None
        source = self._source(self.parts)
        # A file's ids may need mending, and only DuckDB keeps the order of its rows.
        if is_file and (
            self.layout.ordered or (text_ids and self.pipeline.first("id_to_mend", **source))
        ):
            return None
        table = self.pipeline.table("plain_cells", **source | {"parsed": [], "as_view": True})
        return self._cells(table, text_ids, {})

    def cast(self) -> Cells:
        pipeline, source = self.pipeline, self._source(self.parts)
        is_typed = "text" not in self.types.values() and not self.layout.ordered
        source["as_view"] = is_typed and all(part.lasting for part in self.parts)
        pipeline.build("plain_cells", **source)
        spelt = [role for role in self.parsed if KINDS[role] != "time"]
        counts = pipeline.first("spelling_counts", **source) if spelt else {}
        source["text_ids"] = [role for role in spelt if KINDS[role] == "id" and counts[role]]
        source["coarse"], source["points"] = self.coarse, all(part.points for part in self.parts)
        readings = {}
        for role in (role for role in spelt if counts[role]):
            step, own = f"spelt_{KINDS[role]}s", source | {"role": role}
            if row := pipeline.first(step, "problem nulls last, spelling", **own):
                if row["problem"] and (role not in self.aids or KINDS[role] == "flag"):
                    raise InputError(f"{self._locate(role, row['spelling'])} {row['problem']}.")
                readings[role] = row["reading"]
        table = pipeline.table("typed_cells", **source, respelt=list(readings))
        pipeline.release("plain_cells", **source)
        if source["several_files"]:
            self._compare_files(table, source)
        return self._cells(table, set(source["text_ids"]), readings)

    def check_overlap(self) -> None:
        """Compares the files as text, for a query that is yet to mend their cells."""
        source = self._source(self.parts) | {"parsed": [], "as_view": True}
        self._compare_files(self.pipeline.table("plain_cells", **source), source)

    def _compare_files(self, table: str, source: dict[str, Any]) -> None:
        header = {role: column.header for role, column in self.columns.items()}
        files = {"cells": table, "labels": self.labels, "header": header}
        run_checks(self.pipeline, "files", source | files)

    def _cells(self, table: str, text_ids: set[str], readings: dict[str, str]) -> Cells:
        label = self.labels[0] + f" and {len(self.labels) - 1} more" * (len(self.labels) > 1)
        columns = {role: column.header for role, column in self.columns.items()}
        headers = [header for part in self.parts for header in part.headers]
        export = export_of(self.parts[0].headers)
        if export.name:  # a product's name may have to stand in for its id
            text_ids.add("product_id")
        return Cells(table, label, columns, headers, export, text_ids, readings)

    def _locate(self, role: str, spelling: str) -> str:
        for part in self.parts:
            source = self._source([part])
            if row := self.pipeline.first("cell_position", **source, role=role, spelling=spelling):
                header = self._recognise(part)[role].header
                where = f"row {row['position']:,} of the data, column {header!r}"
                return f"In {part.labels[0]}, {where}: {row['cell'].strip()[:80]!r}"
        return repr(spelling)
