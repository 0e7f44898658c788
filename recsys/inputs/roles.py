"""The standard columns, and how a user's headers are recognised as them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from recsys.errors import InputError
from recsys.settings.inputs import OTHER_LEVELS, Columns

# For each role, its kind and its usual headers. A header before a bar beats one after it, and two
# between the same bars are rivals.
_ROLES = {
    "customer_id": (
        "id",
        "customer_id household_id household_key user_id client_id member_id shopper_id cust_id"
        " customer_no customer_number customer_code cust_no member_number member_no"
        " | customer_key loyalty_id loyalty_card loyalty_number card_id account_id reviewer_id"
        " | customer household user client member shopper",
    ),
    "product_id": (
        "id",
        "product_id item_id stock_code article_id movie_id prod_id product_code item_code"
        " product_no product_number item_no item_number article_no article_number"
        " | sku sku_id sku_code product_key | upc ean gtin barcode asin isbn"
        " | product item article",
    ),
    "date": (
        "date",
        "date transaction_date invoice_date order_date purchase_date sale_date sales_date"
        " receipt_date business_date trans_date txn_date rating_date review_date the_date t_dat"
        " | timestamp transaction_timestamp datetime transaction_datetime order_timestamp"
        " purchase_timestamp event_time sold_at purchased_at ordered_at rated_at | created_at",
    ),
    "amount": (
        "number",
        "amount sales sales_value sales_amount sale_amount store_sales revenue spend line_total"
        " line_amount line_value net_sales net_amount turnover extended_price"
        " | total total_price total_amount",
    ),
    "quantity": ("number", "quantity qty units unit_sales units_sold order_quantity"),
    "unit_price": ("number", "unit_price price_per_unit price_each item_price | price"),
    "basket_id": (
        "id",
        "basket_id | order_id invoice_no invoice_id invoice_number receipt_id receipt_no"
        " receipt_number order_no order_number | transaction_id ticket_id | invoice basket receipt",
    ),
    "store_id": ("id", "store_id shop_id branch_id store_no store_number store_code | store shop"),
    "rating": ("number", "rating | stars star_rating | score"),
    "class": (
        "text",
        "class category product_class product_category class_name category_name commodity_desc"
        " | department product_department department_name product_group genres genre"
        " | class_id category_id",
    ),
    "subclass": (
        "text",
        "subclass subcategory product_subclass product_subcategory subclass_name subcategory_name"
        " sub_commodity_desc | product_type | subclass_id subcategory_id",
    ),
    "name": (
        "text",
        "product_name item_name article_name prod_name movie_title | name | title"
        " | product_description item_description | description",
    ),
    "brand": ("text", "brand brand_name | manufacturer | brand_id | manufacturer_id"),
    "eligible": ("flag", "eligible is_eligible"),
    "margin": ("number", "margin | profit_margin gross_margin"),
    "introduced": ("date", "introduced introduced_on introduction_date launch_date launched"),
    "available_from": ("date", "available_from"),
    "available_until": ("date", "available_until available_to"),
}


@lru_cache(maxsize=4096)
def plain(header: str) -> str:
    """A header without its case, spacing, units in brackets and RecBole's `:type`."""
    bare = re.sub(r"(?<=\S)\s*[(\[].*[)\]]\s*$|:(token|float)(_seq)?$", "", header)
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", bare).casefold())


# `time` orders the ratings of one day, and is read from the column of `date`.
KINDS = {role: kind for role, (kind, _) in _ROLES.items()} | {"time": "time"}
KINDS.update(dict.fromkeys(OTHER_LEVELS, "text"))
_USUAL = {
    role: [set(rank.replace("_", "").split()) for rank in headers.split("|")]
    for role, (_, headers) in _ROLES.items()
}
_KNOWN = {header for ranks in _USUAL.values() for rank in ranks for header in rank}
ATTRIBUTES = tuple(list(_ROLES)[list(_ROLES).index("class") :]) + OTHER_LEVELS
"""What a catalogue may say about a product."""
_LEVEL = re.compile(
    r"(?!customer|client|store|shop|tax|price|payment|shipping|age|user)"
    r".*(class|categor(y|ie|ies|ia)|department|dept|division|family|famille|familia|aisle|section"
    r"|commodity|hierarchy|taxonomy|productgroup|itemgroup|subgroup|producttype|itemtype"
    r"|warengruppe|kategorie|abteilung|rayon|seccion|reparto|afdeling)"
    r"(l|level|lvl)?\d?(name|desc|description|path|code)?|(group|type|level\d|l\d)(name)?"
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
    may_be_empty: bool = False


class Headers:
    """Finds the roles among headers, by the user's `columns` or else by their usual names."""

    def __init__(self, columns: Columns) -> None:
        mapping: dict[str, tuple[str, ...]] = columns.model_dump()
        self.mapped = {role: names for role, names in mapping.items() if names}
        self._taken = {plain(name) for names in self.mapped.values() for name in names} - {""}

    def known(self, cells: Sequence[Any]) -> int:
        """How many of the cells look like headers."""
        names = {plain(cell) for cell in cells if isinstance(cell, str)}
        return len(names & _KNOWN | names & self._taken)

    def row_among(self, rows: Sequence[Sequence[Any]]) -> int:
        """Which of a file's first rows is the header, or else its first row of data."""
        known = [self.known(row) for row in rows]
        filled = [sum(bool(str(cell).strip()) for cell in row) for row in rows]
        if max(known) >= 2:
            return known.index(max(known))
        return next((at for at, count in enumerate(filled) if count * 2 > max(filled)), 0)

    def recognise(self, label: str, headers: Sequence[str], layout: Layout) -> dict[str, int]:
        """The position of each role that is there."""
        found: dict[str, int] = {}
        for role in (*layout.required, *layout.optional):
            if role in ("quantity", "unit_price") and self._amount_stands(found):
                continue
            if role in OTHER_LEVELS:
                found.update(zip([role], self._free_levels(headers, found), strict=False))
                continue
            matches = self.matching(role, headers, alone=layout.required == (role,))
            if len(matches) > 1:
                rivals = " and ".join(repr(headers[at]) for at in matches)
                raise InputError(
                    f"In {label}, {rivals} could each be {role}. Choose one with columns.{role}."
                )
            if matches:
                found[role] = matches[0]
            elif role in layout.required:
                named = "".join(f" or {name!r}" for name in self.mapped.get(role, ()) if name)
                raise InputError(
                    f"{label} has no column {role}{named}. Its headers are {listed(headers)}."
                    f" Name the right one with columns.{role}."
                )
        if "amount" not in self.mapped and found.keys() >= {"amount", "unit_price"}:
            del found["amount"]
        return found

    def matching(self, role: str, headers: Sequence[str], *, alone: bool = False) -> list[int]:
        """The positions of the best headers for a role. A role that is `alone` may be `id`."""
        names = self.mapped.get(role, ())
        if names == ("",):
            return []
        for name in names:
            for spelling in (str.strip, plain):
                wanted = spelling(name)
                if same := [at for at, own in enumerate(headers) if spelling(own) == wanted]:
                    return same
        for rank in [*_USUAL[role], {"id"}] if alone else _USUAL[role]:
            free = rank - self._taken
            if usual := [at for at, header in enumerate(headers) if plain(header) in free]:
                return usual
        return []

    def check_used(self, roles: Sequence[str], headers: Sequence[str]) -> None:
        """Refuses a mapping that names none of a job's headers."""
        present = {plain(header) for header in headers} | {""}
        for role in roles:
            names = self.mapped.get(role, ("",))
            if present.isdisjoint(map(plain, names)):
                both = [*names, *(headers[at] for at in self.matching(role, headers)[:1])]
                advice = f" If a list of ids has that header, set columns.{role} = {both}."
                raise InputError(
                    f"columns.{role} names {listed(names)}, which is in no input."
                    f" The headers are {listed(list(dict.fromkeys(headers)))}."
                    + advice
                    * (role.endswith("_id") and len(both) > len(names))
                )

    def _free_levels(self, headers: Sequence[str], found: dict[str, int]) -> list[int]:
        """The positions of the levels of the taxonomy that have no role yet, in a fixed order."""
        named = set(map(plain, self.mapped.get("levels", ())))
        levels = {
            at: plain(header)
            for at, header in enumerate(headers)
            if plain(header) in named or _LEVEL.fullmatch(plain(header))
        }
        free = levels.keys() - found.values() if named != {""} else ()
        return sorted(free, key=lambda at: (levels[at] not in named, levels[at]))

    def _amount_stands(self, found: dict[str, int]) -> bool:
        # A price that the user names beats an amount that was only recognised.
        priced = any(self.mapped.get("unit_price", ()))
        return "amount" in found and ("amount" in self.mapped or not priced)


def listed(values: Sequence[object], most: int = 30) -> str:
    shown = ", ".join(repr(str(value)[:60]) for value in values[:most])
    return shown + (f" and {len(values) - most} more" if len(values) > most else "")
