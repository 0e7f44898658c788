"""Where the data is and what its columns are called."""

from recsys.settings.base import Section


class InputSettings(Section):
    transactions: str | None = None
    """The sales lines (`--transactions`)."""
    products: str | None = None
    """The catalogue (`--products`)."""


Columns = dict[str, str]
