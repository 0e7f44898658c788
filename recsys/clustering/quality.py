"""How compact and how distinct clusters are. Lawrence et al. (2001), footnotes 4 and 5."""

import numpy as np

from recsys.clustering.condorcet import Levels, tally
from recsys.clustering.kmeans import Labels, Vectors


def condorcet_criterion(levels: Levels, labels: Labels) -> float | None:
    """The mean agreement of two records in one cluster, less that of two in different clusters.

    It is 1 if each cluster's records are all alike and share no level with any other's.
    """
    records, width = levels.shape
    sizes = np.bincount(labels)
    pairs_within, pairs_between = (sizes**2).sum() - records, records**2 - (sizes**2).sum()
    if not (pairs_within and pairs_between):
        return None
    tallies = tally(levels, labels)
    within = (tallies**2).sum() - records * width
    between = (tallies.sum(axis=0) ** 2).sum() - (tallies**2).sum()
    return float(within / pairs_within - between / pairs_between) / int(width)


def dunn_index(vectors: Vectors, labels: Labels) -> float | None:
    """The least distance between two clusters over the largest diameter, in the form ν53.

    The distance is the mean, over both clusters' members, to the other cluster's centre. The
    diameter is twice the members' mean distance to their own.
    """
    used, sizes = np.unique(labels, return_counts=True)
    if len(used) < 2:
        return None
    centres = np.array([vectors[labels == label].mean(axis=0) for label in used])
    squares = (centres**2).sum(axis=1)
    totals = np.zeros((len(used), len(used)))
    for row, label in enumerate(used):
        members = vectors[labels == label]
        squared = (members**2).sum(axis=1)[:, None] - 2 * members @ centres.T + squares
        totals[row] = np.sqrt(squared.clip(min=0)).sum(axis=0)
    diameter = (2 * totals.diagonal() / sizes).max()
    distances = (totals + totals.T) / (sizes[:, None] + sizes)
    np.fill_diagonal(distances, np.inf)
    return float(distances.min() / diameter) if diameter else None
