"""A retail recommender that runs inside a SQL database."""

from typing import TYPE_CHECKING

from recsys.errors import InputError, RecsysError

if TYPE_CHECKING:
    from recsys.api import Recommender

__version__ = "0.2.0.dev0"
__all__ = ["InputError", "Recommender", "RecsysError"]


def __getattr__(name: str) -> object:
    # Imported on first use, so that `recsys --help` loads no database.
    if name == "Recommender":
        from recsys.api import Recommender

        return Recommender
    raise AttributeError(name)
