"""What a run makes, and the rules that every list obeys."""

from datetime import date
from typing import Annotated

from pydantic import BeforeValidator, Field

from recsys.settings.base import Count, Fraction, Location, Names, Section, Weight
from recsys.settings.methods import DEFAULT_METHOD, Method

# The settings for files that only `recsys run` reads or writes.
RUN_FILES = {f"run.{name}" for name in ("out", "deliver", "customers", "withheld", "ranges")}


def _iso_day(value: object) -> object:
    """Pydantic would read 20240601 as seconds since 1970."""
    if not isinstance(value, str | int):
        return value
    try:
        return date.fromisoformat(str(value))
    except ValueError:
        raise ValueError("write a day such as 2024-06-30") from None


class RunSettings(Section):
    method: Method = DEFAULT_METHOD
    """How products are scored (`--method`)."""
    as_of: Annotated[date, Field(ge=date(1000, 1, 1)), BeforeValidator(_iso_day)] | None = None
    """Only lines before this day are used (`--as-of`). By default, the day after the last line."""
    out: Location | None = None
    """A `.csv`, `.parquet` or `.jsonl` file for the lists (`--out`)."""
    deliver: Location | None = None
    """A `.jsonl` file with one record a customer: recommendations and usuals (`--deliver`)."""
    customers: str | None = None
    """A file of the customers to make lists for (`--customers`). By default, everyone."""
    withheld: str | None = None
    """A file of customers and the products never to offer them (`--withheld`)."""
    ranges: str | None = None
    """A file of stores and the products that they stock (`--ranges`)."""
    seed: int = Field(0, ge=0)
    """Seeds every sample and draw."""


class ListSettings(Section):
    top: int = Field(20, ge=1, le=1000)
    """The length of a list (`--top`)."""
    per_subclass: Count = 1
    """The most products of one subclass in a list."""
    per_class: Count = 2
    """The most products of one class in a list."""
    margin_exponent: float = Field(0, ge=0, le=10)
    """Scores are multiplied by (margin / mean margin) to this power."""
    emphasis: dict[str, Weight] = Field(default_factory=dict)
    """A multiplier for the scores of each class that is named."""
    rest_weeks: int = Field(4, ge=0, le=520)
    """A product listed for a customer in a campaign is not offered to them for this long."""
    control_share: Annotated[Fraction, Field(lt=1)] = 0
    """The share of customers whose lists are stored and not delivered, to measure the uplift.
    If it is not set, the latest campaign's control group is kept."""


class FilterSettings(Section):
    exclude_classes: Names = ()
    """Classes that are never offered."""
    exclude_subclasses: Names = ()
    """Subclasses that are never offered, in whichever class."""
    exclude_products: Names = ()
    """Ids of products that are never offered."""
    only_classes: Names = ()
    """If set, only these classes are offered."""
    new_from_any_class: bool = False
    """Lets new products past `only_classes`."""
    guard: bool = True
    """Keeps out sensitive goods, such as tobacco and medicines, by their names."""
    allow: Names = ()
    """Names that the guard lets through although they look sensitive or like fees."""
    words: Location | None = None
    """A TOML file of more words for the guard."""
    drop_collapsed: bool | None = None
    """Leaves out products whose sales have just collapsed. By default, only `blend` does."""

    def drops_collapsed(self, method: str | None) -> bool:
        return method == "blend" if self.drop_collapsed is None else self.drop_collapsed
