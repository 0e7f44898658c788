"""The class and subclass caps. Lawrence et al. (2001), section 3.5."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recsys.numeric.arrays import column, starts_run
from recsys.settings import Settings
from recsys.settings.lists import ListSettings
from recsys.steps import python_step

BEST_FIRST = ("score desc", "product_key")


@python_step(per_customer=True, order=BEST_FIRST)
def picks(shortlist: pa.Table, settings: Settings) -> pa.Table:
    """Takes each customer's products from the best score down, as far as the caps allow."""
    return _placed(shortlist, *admit(shortlist, settings.lists))


@python_step(per_customer=True, order=("filled", *BEST_FIRST))
def fills(fill_shortlist: pa.Table, settings: Settings) -> pa.Table:
    """Completes each short list with best-sellers, under the same caps."""
    rows, ranks = admit(fill_shortlist, settings.lists)
    filled = column(fill_shortlist, "filled")[rows]
    return _placed(fill_shortlist, rows[filled], ranks[filled])


def admit(shortlist: pa.Table, caps: ListSettings) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows that a greedy pass in the table's order admits, and their ranks.

    Subclasses nest in classes, so applying the caps from the inside out equals one greedy pass.
    """
    customers = np.cumsum(starts_run(column(shortlist, "customer_key")))
    limits = {"subclass_key": caps.per_subclass, "class_key": caps.per_class}
    if caps.per_subclass > 1:
        limits = {"product_key": 1} | limits
    rows = np.arange(len(shortlist))
    for name, limit in limits.items():
        rows = rows[_among_first(limit, customers[rows], column(shortlist, name)[rows])]
    starts = starts_run(customers[rows])
    places = np.arange(len(rows))
    ranks = places - np.maximum.accumulate(places * starts) + 1
    return rows[ranks <= caps.top], ranks[ranks <= caps.top]


def _among_first(limit: int, customers: NDArray[Any], keys: NDArray[Any]) -> NDArray[np.bool_]:
    """True for the first `limit` rows of each customer and key."""
    groups = customers * (int(keys.max(initial=0)) + 1) + keys
    row_bits = len(groups).bit_length()
    if int(groups.max(initial=0)).bit_length() + row_bits > 63:
        groups = np.unique(groups, return_inverse=True)[1]
    # Sorting values that carry their row number is several times faster than a stable argsort.
    ordered = np.sort(groups << row_bits | np.arange(len(groups)))
    groups, rows = ordered >> row_bits, ordered & ((1 << row_bits) - 1)
    first = np.ones(len(groups), bool)
    first[rows[limit:][groups[limit:] == groups[:-limit]]] = False
    return first


def _placed(shortlist: pa.Table, rows: NDArray[np.intp], ranks: NDArray[np.intp]) -> pa.Table:
    names = ["customer_key", "product_key", "score", "reason_key"]
    placed = {name: column(shortlist, name)[rows] for name in names}
    return pa.table(placed | {"rank": ranks.astype(np.int32)})
