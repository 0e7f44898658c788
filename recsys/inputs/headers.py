"""Finds the standard columns among a user's headers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from recsys.errors import InputError, listed
from recsys.inputs.vocabulary import KNOWN, SEVERAL, STATUSES, Export, export_of, plain
from recsys.settings.inputs import OTHER_LEVELS, Columns

HEADER_ROWS = 60
"""How far down a file its header may be."""
# The settings that name several columns, and the standard columns that they fill.
FAMILIES = {"levels": OTHER_LEVELS, "statuses": STATUSES}
# Beside an amount these only check it, so nothing about them stops a run.
BESIDE_AMOUNT = ("quantity", "unit_price")
NO_CUSTOMERS = (
    " recsys needs a row for each product that a customer bought, so a file with a whole basket in"
    " each row must be reshaped. With no customers at all, name the baskets' column instead."
)


@dataclass(frozen=True)
class Layout:
    """The columns of one kind of input."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    headerless: tuple[str, ...] = ()
    """The columns, in order, of a file that starts with data."""
    ordered: bool = False
    """Whether the rows are numbered, as `position`."""


class Headers:
    """Goes by the user's `columns`, and otherwise by the usual headers."""

    def __init__(self, columns: Columns) -> None:
        mapping: dict[str, tuple[str, ...]] = columns.model_dump()
        self.mapped = {role: names for role, names in mapping.items() if names}
        self._taken = {plain(name) for names in self.mapped.values() for name in names} - {""}

    def known(self, cells: Sequence[Any]) -> int:
        """How many of the cells look like headers."""
        return len({plain(cell) for cell in cells if isinstance(cell, str)} & (KNOWN | self._taken))

    def find(
        self, label: str, rows: Sequence[Sequence[Any]], layout: Layout | None
    ) -> tuple[list[str], int]:
        """The headers among a file's first rows, and the number of rows above its data."""
        known = [self.known(row) for row in rows[:HEADER_ROWS]]
        filled = [sum(bool(str(cell).strip()) for cell in row) for row in rows[:HEADER_ROWS]]
        if not any(filled):
            raise InputError(f"{label} is empty.")
        wide = next(at for at, count in enumerate(filled) if count * 2 > max(filled))
        at = known.index(max(known)) if max(known) >= 2 else wide
        if layout and max(known) == 1:  # a list of ids has one header, perhaps under a title
            names = Export().headers(layout.required[0])[0]
            at = next(
                (n for n in range(len(known)) if rows[n] and plain(str(rows[n][0])) in names), at
            )
        cells = [str(cell) for cell in rows[at]]
        # Ids hold digits, and a header seldom does.
        is_header = self.known([cell for cell in cells if plain(cell) != "email"])  # or a channel
        if layout and layout.headerless and not is_header and re.search(r"\d", cells[0]):
            return [*layout.headerless, *[""] * len(cells)][: len(cells)], at
        return cells, at + 1

    def recognise(self, label: str, headers: Sequence[str], layout: Layout) -> dict[str, int]:
        """The position of each standard column that is there."""
        found: dict[str, int] = {}
        for role in (*layout.required, *layout.optional):
            if role in FAMILIES:
                found.update(zip(FAMILIES[role], self._family(role, headers, found), strict=False))
                continue
            matches = self.matching(role, headers, alone=layout.required == (role,))
            if len(matches) > 1 and not (role in BESIDE_AMOUNT and "amount" in found):
                rivals = " and ".join(repr(headers[at]) for at in matches)
                raise InputError(
                    f"In {label}, {rivals} could each be {role}. Choose one with columns.{role}."
                )
            if matches:
                found[role] = matches[0]
            elif role in layout.required:
                named = "".join(f" or {name!r}" for name in self.mapped.get(role, ()) if name)
                advice = NO_CUSTOMERS * (role == "customer_id" and "amount" in layout.optional)
                raise InputError(
                    f"{label} has no column {role}{named}. Its headers are {listed(headers)}."
                    f" Name the right one with columns.{role}.{advice}"
                )
        if {"amount", "unit_price"} <= found.keys() and "amount" not in self.mapped:
            # A price beats what is surely the order's amount, and any if the user names the price.
            is_orders = plain(headers[found["amount"]]) in ("ordertotal", "grandtotal")
            if is_orders or "unit_price" in self.mapped:
                del found["amount"]
        if "rating" in found and "date" in found:
            found["time"] = found["date"]
        if "discount" in layout.optional:  # sales lines, whose product may be in another column
            export, taken = export_of(headers), plain(headers[found["product_id"]])
            if export.name or taken.startswith("item"):
                skipped = {taken, *export.unread.replace("_", "").split()}
                others = ["" if plain(own) in skipped else own for own in headers]
                found.update(
                    zip(["other_product_id"], self.matching("product_id", others), strict=False)
                )
        return found

    def matching(self, role: str, headers: Sequence[str], *, alone: bool = False) -> list[int]:
        """The positions of the best headers for a role. A role that is `alone` may be `id`."""
        names = self.mapped.get(role, ())
        if names == ("",):
            return []
        for name in names:
            for spelling in (str.strip, plain):
                if same := [
                    at for at, own in enumerate(headers) if spelling(own) == spelling(name)
                ]:
                    return same
        for rank in export_of(headers).headers(role):
            free = set(rank) - self._taken - (set() if alone else {"id"})
            if usual := [at for at, header in enumerate(headers) if plain(header) in free]:
                return usual[:1] if export_of(headers).name else usual
        return []

    def _family(self, name: str, headers: Sequence[str], found: dict[str, int]) -> list[int]:
        """The positions of the levels or statuses that have no other role, in a fixed order."""
        named = set(map(plain, self.mapped.get(name, ())))
        patterns = [pattern for key, pattern in SEVERAL.items() if key.endswith(name)]
        members = {
            at: plain(header)
            for at, header in enumerate(headers)
            if plain(header) in named or any(own.fullmatch(plain(header)) for own in patterns)
        }
        free = members.keys() - found.values() if named != {""} else ()
        return sorted(free, key=lambda at: (members[at] not in named, members[at]))

    def check_used(self, roles: Sequence[str], headers: Sequence[str]) -> None:
        """Refuses a mapping that names none of a job's headers."""
        present = {plain(header) for header in headers} | {""}
        for role in roles:
            names = self.mapped.get(role, ("",))
            if present.isdisjoint(map(plain, names)):
                usual = self.matching(role, headers)[:1] if role.endswith("_id") else []
                both = [*names, *(headers[at] for at in usual)]
                advice = f" If a list of ids has that header, set columns.{role} = {both}."
                raise InputError(
                    f"columns.{role} names {listed(names)}, which is in no input."
                    f" The headers are {listed(list(dict.fromkeys(headers)))}.{advice * len(usual)}"
                )
