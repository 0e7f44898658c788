"""Where the data is and what its columns are called."""

from recsys.settings.base import Section


class InputSettings(Section):
    transactions: str | None = None
    """The sales lines (`--transactions`)."""
    products: str | None = None
    """The catalogue (`--products`)."""
    ratings: str | None = None
    """The ratings (`--ratings`)."""


Columns = dict[str, str]
