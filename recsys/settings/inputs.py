"""Where the data is, how it is written and what its columns are called."""

import codecs
import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from recsys.settings.base import Days, Names, Section

# The standard columns that `columns.levels` fills.
OTHER_LEVELS = tuple(f"level_{number}" for number in range(1, 13))


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError("there is no such encoding") from None
    return codecs.lookup(name).name


def _whole_date(pattern: str) -> str:
    if "%y" not in pattern.lower() or not any(day in pattern for day in ("%d", "%-d", "%j")):
        raise ValueError("it needs a day, a month and a year, as in %d/%m/%Y or %m/%d/%y")
    if unknown := re.findall(r"%-?[^-aAbBcdfgHIjmMnpSuUVwWxXyYzZ%G]", pattern):
        raise ValueError(f"{unknown[0]} is no part of a date")
    return pattern


class InputSettings(Section):
    transactions: str | None = None
    """The sales lines (`--transactions`): a file, a glob, a directory or a table."""
    products: str | None = None
    """The catalogue (`--products`)."""
    ratings: str | None = None
    """The ratings (`--ratings`)."""
    transactions_query: str | None = None
    """A SELECT over files or tables that gives the sales lines."""
    products_query: str | None = None
    """A SELECT over files or tables that gives the catalogue."""
    ratings_query: str | None = None
    """A SELECT over files or tables that gives the ratings."""
    date_format: Annotated[str, AfterValidator(_whole_date)] | None = None
    """How dates are written, such as `"%d/%m/%Y"`, where the values do not show it."""
    decimal_mark: Literal[".", ","] | None = None
    """What stands before the decimals, where the values do not show it."""
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    """The encoding of text files that are not in UTF-8, UTF-16 or Windows-1252."""
    closed_days: Days = 4
    """The most days in a row without sales that are a closure, and not a gap in the extract."""
    sale_statuses: Names = ()
    """More words of a status or event column that mean a purchase."""
    return_statuses: Names = ()
    """More such words that mean a return, whose amount is taken off."""
    other_statuses: Names = ()
    """More such words that mean no sale, whose lines are left out."""
    anonymous_customers: Names = ()
    """Customer ids that stand for nobody, such as a store's own card."""
    real_customers: Names = ()
    """Customer ids that are real although they look like such a placeholder."""


class Columns(Section):
    """Each is a header, a list of headers if files differ, or `""` to leave the column unread."""

    customer_id: Names = ()
    """The header of the customer's id."""
    product_id: Names = ()
    """The header of the product's id."""
    date: Names = ()
    """The header of the day of a sale or a rating."""
    amount: Names = ()
    """The header of the money paid for a line, negative for a return."""
    quantity: Names = ()
    """The header of the number of units, negative for a return."""
    unit_price: Names = ()
    """The header of the price of one unit, used when there is no amount."""
    discount: Names = ()
    """The header of a discount that is still to be taken off the line's amount."""
    statuses: Names = ()
    """The headers of any statuses or kinds of event that are not recognised."""
    cancelled: Names = ()
    """The header of a flag or a date that marks a cancelled order."""
    cancelled_quantity: Names = ()
    """The header of the number of a line's units that were cancelled."""
    returned_quantity: Names = ()
    """The header of the number of a line's units that were returned."""
    parent_line: Names = ()
    """The header that is filled where a line is only a part of another, as in a bundle."""
    basket_id: Names = ()
    """The header of the receipt's or order's id."""
    store_id: Names = ()
    """The header of the store's id."""
    rating: Names = ()
    """The header of the rating."""
    class_: Names = Field(default=(), alias="class")
    """The header of the upper level of the taxonomy."""
    subclass: Names = ()
    """The header of the lower level of the taxonomy."""
    levels: Names = ()
    """The headers of any further levels that are not recognised. Only the guard reads them."""
    name: Names = ()
    """The header of the product's name."""
    brand: Names = ()
    """The header of the brand."""
    eligible: Names = ()
    """The header of the flag that says whether a product may be offered."""
    discontinued: Names = ()
    """The header of a flag that makes a product ineligible."""
    active: Names = ()
    """The header of a catalogue's flag without which a product is ineligible."""
    product_status: Names = ()
    """The header of a catalogue's status, such as `archived`, that can make it ineligible."""
    margin: Names = ()
    """The header of the product's margin."""
    introduced: Names = ()
    """The header of the day on which a product was launched."""
    available_from: Names = ()
    """The header of the first day on which a product may be offered."""
    available_until: Names = ()
    """The header of the last day on which a product may be offered."""
