"""Turns the parts of a source into one table of standard, typed columns."""

import re
from dataclasses import dataclass, field
from typing import Any

from recsys.errors import InputError, RecsysError
from recsys.inputs.parts import Column, Part, merged
from recsys.inputs.readings import Doubt, candidates, decide
from recsys.inputs.roles import KINDS, Headers, Layout
from recsys.pipeline import Pipeline

SAMPLE_ROWS = 2000
BLANKS = ("", "NULL", "null", "\\N", "N/A", "n/a", "#N/A", "NA", "<NA>", "NaN", "nan", "NaT")
_MOMENTS = {"date", "timestamp", "zoned"}
_READY = {
    "id": {"integer"},
    "number": {"integer", "decimal", "float"},
    "date": _MOMENTS,
    "time": _MOMENTS,
    "flag": {"boolean"},
}


@dataclass(frozen=True)
class Cells:
    """A source, read."""

    table: str
    label: str
    columns: dict[str, str]
    """The header that was taken for each role."""
    headers: list[str]
    types: dict[str, str]
    """Each role's type in the source."""
    readings: dict[str, str] = field(default_factory=dict)
    """How each column of text was read."""

    def is_text(self, role: str) -> bool:
        return self.readings.get(role, self.types[role]) not in ("integer", "bigint")


def render(pipeline: Pipeline, template: str, /, **variables: Any) -> str:
    return pipeline.graph.templates.render(template, variables)


def ask(pipeline: Pipeline, template: str, /, **variables: Any) -> list[dict[str, Any]]:
    """The rows of a check, which leaves no table behind."""
    rows: list[dict[str, Any]]
    rows = pipeline.engine.fetch(render(pipeline, template, **variables)).to_pylist()
    return rows


class Caster:
    def __init__(
        self, pipeline: Pipeline, parts: list[Part], headers: Headers, layout: Layout
    ) -> None:
        self.pipeline, self.parts, self.layout = pipeline, parts, layout
        self.found = [_recognise(part, headers, layout) for part in parts]
        for part, found in zip(parts, self.found, strict=True):
            for role in sorted(found.keys() ^ self.found[0].keys()):
                has, lacks = (part, parts[0]) if role in found else (parts[0], part)
                raise InputError(
                    f"{has.label} has a column for {role}, and {lacks.label} has none."
                    f' Add it, name it with columns.{role}, or set columns.{role} = "".'
                )
        self.types = {role: self._type_of(role) for role in self.found[0]}
        self.points = all(part.points for part in parts)

    def _type_of(self, role: str) -> str:
        """A type that serves as it is. Any other goes by way of text."""
        kind, *others = {found[role].type for found in self.found}
        return kind if not others and kind in _READY.get(KINDS[role], ()) else "text"

    @property
    def unparsed(self) -> list[str]:
        return [r for r, kind in self.types.items() if kind == "text" and KINDS[r] != "text"]

    @property
    def is_portable(self) -> bool:
        """Whether any engine can read it: a warehouse's ids in text are taken as they are."""
        found = self.found[0]
        return all(KINDS[role] == "id" and found[role].type == "text" for role in self.unparsed)

    def has_ids_to_mend(self) -> bool:
        """Whether some id in text is written as a spreadsheet would: 7.0, 1E+15 or ="007"."""
        if not self.unparsed:
            return False
        cells = self._source(self.unparsed)
        return bool(ask(self.pipeline, "id_to_mend", cells=cells, roles=self.unparsed))

    def in_place(self) -> Cells:
        return self._build({}, view=True)

    def cast(self, verbatim: set[str]) -> Cells:
        """Reads the source once, unless a cell below the sample calls for another reading.

        The roles in `verbatim` have ids such as 1.5 elsewhere, so that 1.0 is not 1 here.
        """
        settings = self.pipeline.settings.input
        options = {
            role: ["verbatim"] if role in verbatim else candidates(role, settings)
            for role in self.unparsed
        }
        readings = self._guess(options)
        cheap = not readings and "text" not in self.types.values() and not self.layout.ordered
        while True:
            try:
                return self._build(readings, view=cheap and all(p.lasting for p in self.parts))
            except RecsysError as error:
                failed = re.search(r"recsys cannot read a value of (\w+)\.", str(error.__cause__))
                if not failed or failed[1] not in options:
                    raise
            role = failed[1]
            choice = self._survey({role: options.pop(role)})[role]
            if isinstance(choice, Doubt):
                raise InputError(f"{self._locate(role, choice.value)} {choice.reason}.")
            readings[role] = choice

    def _source(self, roles: list[str], only: int | None = None) -> str:
        chosen = merged(self.parts) if only is None else {only: self.parts[only]}
        parts = [(part, self.found[at]) for at, part in chosen.items()]
        types = {role: self.types[role] for role in roles}
        return render(self.pipeline, "source_cells", parts=parts, types=types)

    def _parsed(
        self, cells: str, options: dict[str, list[str]], *, strict: bool, quick_only: bool = False
    ) -> str:
        return render(
            self.pipeline,
            "parsed_cells",
            cells=cells,
            readings=options,
            strict=strict,
            quick_only=quick_only,
            others=[role for role in self.types if strict and role not in options],
            kinds=KINDS,
            blanks=BLANKS,
            date_format=self.pipeline.settings.input.date_format,
        )

    def _guess(self, options: dict[str, list[str]]) -> dict[str, str]:
        """The readings that the first rows prove. Where they prove none, the most cautious."""
        readings = {role: own[0] for role, own in options.items()}
        undecided = {role: own for role, own in options.items() if len(own) > 1}
        # The full grammars take longer to plan than a small file takes to read.
        for quick_only in (True, False):
            for role, choice in self._survey(undecided, SAMPLE_ROWS, quick_only).items():
                # The quick test takes 1.234 for a decimal without asking.
                hasty = quick_only and (
                    choice == "comma" or (choice == "point" and not self.points)
                )
                if not (hasty or isinstance(choice, Doubt)):
                    readings[role] = choice
                    del undecided[role]
        return readings

    def _survey(
        self, options: dict[str, list[str]], limit: int | None = None, quick_only: bool = False
    ) -> dict[str, str | Doubt]:
        if not options:
            return {}
        cells = self._source(list(options))
        cells = f"select distinct * from ({cells}{f' limit {limit}' if limit else ''})"
        parsed = self._parsed(cells, options, strict=False, quick_only=quick_only)
        (survey,) = ask(self.pipeline, "cell_survey", parsed=parsed, readings=options, kinds=KINDS)
        return {role: decide(role, own, survey, self.points) for role, own in options.items()}

    def _build(self, readings: dict[str, str], *, view: bool) -> Cells:
        cells = self._source(list(self.types))
        if readings:
            cells = self._parsed(cells, {r: [own] for r, own in readings.items()}, strict=True)
        table = self.pipeline.table(
            "typed_cells",
            cells=cells,
            types=self.types | dict.fromkeys(readings, "parsed"),
            kinds=KINDS,
            blanks=BLANKS,
            ordered=self.layout.ordered,
            as_view=view,
        )
        first, more = self.parts[0], len(self.parts) - 1
        label = first.label + (f" and {more} more" if more else "")
        columns = {role: column.header for role, column in self.found[0].items() if role != "time"}
        headers = [header for part in self.parts for header in part.headers]
        return Cells(table, label, columns, headers, self.types, readings)

    def _locate(self, role: str, value: str) -> str:
        for at, part in enumerate(self.parts):
            cells = self._source([role], at)
            for row in ask(self.pipeline, "cell_position", cells=cells, role=role, value=value):
                where = (
                    f"row {row['position']:,} of the data, column {self.found[at][role].header!r}"
                )
                return f"In {part.label}, {where}: {value.strip()[:80]!r}"
        return repr(value)


def _recognise(part: Part, headers: Headers, layout: Layout) -> dict[str, Column]:
    positions = headers.recognise(part.label, part.headers, layout)
    found = {role: part.columns[at] for role, at in positions.items()}
    if "rating" in found and "date" in found:
        found["time"] = found["date"]
    return found
