"""The standard columns, and the headers, words and shop exports of `vocabulary.toml`."""

import re
import tomllib
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from recsys.settings.inputs import OTHER_LEVELS

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

STATUSES = tuple(f"status_{number}" for number in range(1, 5))
SEVERAL = {name: re.compile(pattern) for name, pattern in _FILE["several"].items()}
KINDS: dict[str, str] = {role: column["kind"] for role, column in _FILE["columns"].items()}
# `time` orders the ratings of one day. `other_product_id` tests the product's own header.
KINDS |= dict.fromkeys([*OTHER_LEVELS, *STATUSES, "other_product_id"], "text") | {"time": "time"}
BLANKS = ("", "NULL", "null", "\\N", "N/A", "n/a", "#N/A", "NA", "<NA>", "NaN", "nan", "NaT")


@lru_cache(maxsize=4096)
def plain(header: str) -> str:
    """A header without its case, accents, spacing, units in brackets and RecBole's `:type`."""
    bare = re.sub(r"(?<=\S)\s*[(\[].*[)\]]\s*$|:(token|float)(_seq)?$", "", header)
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", bare).casefold())


def _split(words: str) -> list[str]:
    return words.replace("_", "").split()


@dataclass(frozen=True)
class Export:
    """What is particular to one shop system's files. By default, nothing."""

    name: str = ""
    known_by: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    anonymous: list[str] = field(default_factory=list)
    unread: str = ""

    def headers(self, role: str) -> list[list[str]]:
        """The headers that a column may have, the best first. Those in one list are rivals."""
        own, unread = _split(self.columns.get(role, "")), _split(self.unread)
        names = _split(self.columns.get("name", "")) if role == "product_id" else []
        usual = [
            [header for header in _split(rank) if header not in unread]
            for rank in _FILE["columns"][role]["headers"]
        ]
        return [*([header] for header in own), *usual, names]

    def meanings(self) -> list[tuple[str, list[str]]]:
        """Each meaning of a status with its words. The first that has a word counts."""
        return [
            (name, _split(words)) for name, words in [*self.words.items(), *_FILE["words"].items()]
        ]


EXPORTS = [Export(name, **export) for name, export in _FILE["exports"].items()]
KNOWN = {
    header
    for export in (Export(), *EXPORTS)
    for role in _FILE["columns"]
    for rank in export.headers(role)
    for header in rank
} - {"id"}


def export_of(headers: Sequence[str]) -> Export:
    present = set(map(plain, headers))
    known = (e for e in EXPORTS if any(present.issuperset(_split(own)) for own in e.known_by))
    return next(known, Export())
