"""Finds the period of the sales, and the few lines that lie far outside it."""

from collections.abc import Mapping
from datetime import date
from itertools import pairwise
from statistics import median_low

WINDOW_DAYS = 28
"""A longer gap leaves nothing else in the shortest default window."""
YEARS_APART = 5 * 365
STRAY_SHARE = 0.01


def without_strays(lines: Mapping[date, int]) -> list[date]:
    """The days of `lines`, in order, but for stray ones at either end."""
    days = sorted(lines)
    gaps = [(later - earlier).days for earlier, later in pairwise(days)]
    if not gaps:
        return days
    total, usual = sum(lines.values()), median_low(gaps)
    first, end, before = 0, len(days), 0
    for at, gap in enumerate(gaps, start=1):
        before += lines[days[at - 1]]
        beyond = min(before, total - before)
        few = beyond <= total * STRAY_SHARE and gap > 2 * usual
        if gap <= WINDOW_DAYS or not (few or gap > YEARS_APART):
            continue
        if before * 2 < total:
            first = at
        elif few or days[at] > date.today() or beyond <= total * 0.25:
            end = at
            break
    return days[first:end]
