"""Users' text as DuckDB SQL. Other engines get it through sqlglot's translation."""

from collections.abc import Iterable
from datetime import date

from recsys.errors import InputError


def identifier(name: str) -> str:
    return _quoted(name, '"')


def literal(value: str | float | date | Iterable[object] | None) -> str:
    """A constant; for a collection, its constants separated by commas."""
    match value:
        case None:
            return "null"
        case str():
            return _quoted(value, "'")
        case int():
            return str(value).lower()
        case float():
            # A bare 0.5 is a decimal, whose arithmetic differs from engine to engine.
            return f"cast({value!r} as double)"
        case date():
            return f"cast('{value.isoformat()}' as date)"
        case _:
            return ", ".join(map(literal, value))  # type: ignore[arg-type]


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the NUL character in {text!r}.")
    return quote + text.replace(quote, quote * 2) + quote
