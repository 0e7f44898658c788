"""The words that mark sensitive goods and fees, as patterns for `sql/guard/` to match."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from recsys.errors import InputError

BUILT_IN = Path(__file__).with_name("words.toml")
LISTS = ("words", "anywhere", "alone", "except")
FEES, VAGUE = "fees", "vague"
# A name is compared as its words, each after a space, with a comma between the items of a list.
LIST_MARKS = "[,;/&+|]"
BETWEEN_WORDS = "[ -+\\--@\\[-`{-~\t\n\r\u00a0’‘´–—]+"
WILDCARDS = {"*": "( [^ ,]+)?", "...": "( [^ ,]+)*"}
PRINTED_WIDTH = 100


@dataclass(frozen=True)
class Kind:
    """Each pattern is cut into pieces short enough to read in a printed query."""

    name: str
    certain: list[str]
    """Marks any name."""
    likely: list[str]
    """Marks a name of the taxonomy, or a product's where there is none."""
    harmless: list[str]
    """What is struck out of a name first."""


def kinds(own_file: str | None, *, sensitive: bool = True) -> list[Kind]:
    """The built-in kinds with the user's words added. Fees are screened in any case."""
    texts = {BUILT_IN: BUILT_IN.read_text("utf-8")}
    if own_file:
        try:
            texts[Path(own_file)] = Path(own_file).read_text("utf-8-sig")
        except (OSError, UnicodeError) as error:
            raise InputError(f"Cannot read filters.words: {error}") from None
    return [kind for kind in _compiled(*texts.items()) if sensitive or kind.name in (FEES, VAGUE)]


def unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def plain_letters() -> tuple[str, str]:
    """Latin letters and their plain small forms, for engines that cannot strip accents."""
    letters = [*map(chr, range(0xC0, 0x180)), "I"]  # a Turkish locale would lower I to ı
    plain = {letter: unaccented(letter) for letter in letters if unaccented(letter).isascii()}
    return "".join(plain), "".join(plain.values())


@cache
def _compiled(*files: tuple[Path, str]) -> list[Kind]:
    found: dict[str, dict[str, set[str]]] = {}
    for path, text in files:
        for kind, name, line in _lines(path, text):
            lists = found.setdefault(kind, {name: set() for name in LISTS})
            lists[name].update(filter(None, map(_pattern, line.split(","))))
    return [
        Kind(
            kind.replace("_", " "),
            certain=_cut(_any("(%s)s? ", lists["anywhere"]), _any("^(%s)+ $", lists["alone"])),
            likely=_cut(_any("(%s)s? ", lists["words"])),
            harmless=_cut(_any("((%s)s?)+ ", lists["except"])),
        )
        for kind, lists in found.items()
    ]


def _lines(path: Path, text: str) -> list[tuple[str, str, str]]:
    from pydantic import TypeAdapter

    try:
        tables = TypeAdapter(dict[str, dict[str, list[str]]]).validate_python(tomllib.loads(text))
        if unknown := {name for lists in tables.values() for name in lists} - set(LISTS):
            raise ValueError(f"there is no list named {min(unknown)}")
    except ValueError as error:
        raise InputError(
            f"Cannot read {path} (filters.words). Under a heading such as [alcohol] it takes the"
            f' lists {", ".join(LISTS)}, as in words = ["piwo", "wino"]: {error}'
        ) from None
    return [
        (kind, name, line)
        for kind, lists in tables.items()
        for name, lines in lists.items()
        for line in lines
    ]


def _pattern(phrase: str) -> str:
    """What matches the phrase in a name that `plain_name` in sql/macros/guard.sql has tidied."""
    pieces = []
    for word in unaccented(phrase).replace("ß", "ss").split():
        parts = re.sub(LIST_MARKS, " , ", word).split("*")
        tidied = "[^ ,]*".join(re.sub(BETWEEN_WORDS, " ", part) for part in parts)
        pieces.append(WILDCARDS.get(word) or (" " + tidied.strip()).rstrip())
    return "".join(pieces) if set(pieces) - {"", *WILDCARDS.values()} else ""


def _any(frame: str, patterns: set[str]) -> str:
    # The longest first, since one engine takes the longest match and the others the first.
    ordered = sorted(patterns, key=lambda pattern: (-len(pattern), pattern))
    return frame % "|".join(ordered) if patterns else ""


def _cut(*patterns: str) -> list[str]:
    whole = "|".join(filter(None, patterns))
    return re.findall(rf".{{1,{PRINTED_WIDTH}}}(?:\||$)|.+?(?:\||$)", whole)
