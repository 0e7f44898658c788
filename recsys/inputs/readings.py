"""Decides how a column of text is to be read, from a survey of the ways that it could be."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from recsys.inputs.roles import KINDS
from recsys.settings.inputs import InputSettings

# The first reading of numbers and dates, `plain`, takes only what cannot be misread.
_READINGS = {
    "id": ["integer", "bigint", "whole", "verbatim"],
    "number": ["plain", "point", "comma"],
    "date": ["plain", "dmy", "mdy", "ymd"],
    "flag": ["flag"],
    "time": ["time"],
}
_ORDERS = {"dmy": ("%d", "%m", "%Y"), "mdy": ("%m", "%d", "%Y"), "ymd": ("%Y", "%m", "%d")}
# Taking the day of 31/01/24 for the year spreads a few months over decades.
_IMPLAUSIBLE_SPREAD_DAYS = 5 * 365


@dataclass(frozen=True)
class Doubt:
    """Why a column has no one reading."""

    value: str
    """A cell that shows it."""
    reason: str


def candidates(role: str, settings: InputSettings) -> list[str]:
    kind = KINDS[role]
    if kind == "number" and settings.decimal_mark:
        return ["point" if settings.decimal_mark == "." else "comma"]
    return ["format"] if kind == "date" and settings.date_format else _READINGS[kind]


def decide(role: str, readings: list[str], survey: Mapping[str, Any], points: bool) -> str | Doubt:
    """The one reading that fits every surveyed cell. `survey` is a row of `cell_survey`."""
    misses = {reading: survey[f"{role}_{reading}_misses"] for reading in readings}
    fitting = [reading for reading in readings if not misses[reading]]
    kind = KINDS[role]
    if not fitting:
        nearest = min(reversed(readings), key=misses.__getitem__)
        return Doubt(survey[f"{role}_{nearest}_example"], _unreadable(role, nearest))
    if kind == "id" or fitting[0] == readings[0]:
        return fitting[0]
    if kind == "date":
        spreads = {reading: survey[f"{role}_{reading}_spread"] for reading in fitting}
        limit = min(spreads.values()) + _IMPLAUSIBLE_SPREAD_DAYS
        fitting = [reading for reading in fitting if spreads[reading] <= limit]
    example = survey[f"{role}_plain_example"]
    if len(fitting) == 1 or (kind == "number" and points and "." in example):
        return fitting[0]
    return Doubt(example, _ambiguous(kind, example, fitting))


def _ambiguous(kind: str, example: str, fitting: list[str]) -> str:
    if kind == "number":
        return (
            "could have decimals or thousands, and no other value settles it."
            ' Set input.decimal_mark to "." or ","'
        )
    day = example.split()[0]
    separator = next((mark for mark in "/.-" if mark in day), "/")
    year = "%Y" if any(len(part) >= 4 for part in day.split(separator)) else "%y"
    formats = (separator.join(_ORDERS[order]).replace("%Y", year) for order in fitting)
    return (
        "could have its day and month in more than one order, and no other value settles it."
        " Set input.date_format to " + " or ".join(f'"{pattern}"' for pattern in formats)
    )


def _unreadable(role: str, reading: str) -> str:
    otherwise = f"name another column with columns.{role}"
    match KINDS[role]:
        case "id":
            return (
                "is an id that has lost digits, as happens when a spreadsheet takes it for a"
                f" number. Export the column as text, or {otherwise}"
            )
        case "number":
            return (
                "is not a number as the rest of the column writes them."
                f" Correct it, set input.decimal_mark, or {otherwise}"
            )
        case "date":
            how = "input.date_format" if reading == "format" else "the rest of the column"
            return (
                f"is not a date as {how} writes them."
                f" Correct it, set input.date_format, or {otherwise}"
            )
    return f"is neither true nor false. Write true, false, yes, no, 1 or 0, or {otherwise}"
