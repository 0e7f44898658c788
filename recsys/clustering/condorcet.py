"""Clustering by majority vote: the "demographic" clustering of Lawrence et al. (2001).

Each dimension holds a level, and votes for two records being together if their levels are equal.
"""

import numpy as np
from numpy.typing import NDArray

from recsys.clustering.kmeans import Labels

Levels = NDArray[np.intp]
Tallies = NDArray[np.int64]
"""How many members have each level: by cluster, dimension and level."""

LEVELS = 4
MAX_PASSES = 10


def condorcet(levels: Levels, count: int, similarity: float, rng: np.random.Generator) -> Labels:
    """Moves records, one at a time, to whichever of `count` clusters has most votes for them.

    This maximises, locally, the sum over pairs in one cluster of their agreement less
    `similarity`. An empty cluster has no votes, so it wins where all others are against.
    """
    cells = _cells(levels)
    width = levels.shape[1]
    tallies = np.zeros((width * LEVELS, count), np.int64)
    sizes = np.zeros(count, np.int64)
    labels: Labels = np.full(len(levels), -1)
    order = rng.permutation(len(levels))
    for _ in range(MAX_PASSES):
        before = labels.copy()
        for record in order:
            own = cells[record]
            if labels[record] >= 0:
                tallies[own, labels[record]] -= 1
                sizes[labels[record]] -= 1
            labels[record] = np.argmax(tallies[own].sum(axis=0) - similarity * width * sizes)
            tallies[own, labels[record]] += 1
            sizes[labels[record]] += 1
        if np.array_equal(labels, before):
            break
    return labels


def tally(levels: Levels, labels: Labels) -> Tallies:
    """The tallies of the clusters in use, in the order of their labels."""
    used, clusters = np.unique(labels, return_inverse=True)
    shape = (len(used), levels.shape[1], LEVELS)
    cells = clusters[:, None] * shape[1] * LEVELS + _cells(levels)
    return np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape)


def elected(levels: Levels, tallies: Tallies, similarity: float) -> Labels:
    """The index of the cluster with most votes for each record."""
    agreements = sum(
        (levels == level) @ tallies[:, :, level].T.astype(float) for level in range(LEVELS)
    )
    labels: Labels = np.argmax(agreements - similarity * tallies.sum(axis=(1, 2)), axis=1)
    return labels


def _cells(levels: Levels) -> Levels:
    return np.arange(levels.shape[1]) * LEVELS + levels
