"""k-means and bisecting k-means. The vectors may also be the rows of a scipy `csr_array`."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float64]
Labels = NDArray[np.intp]

MAX_PASSES = 30


def nearest(vectors: Vectors, centres: Vectors) -> Labels:
    """The index of each vector's closest centre; the first, if several are as close."""
    closeness = vectors @ centres.T - (centres * centres).sum(axis=1) / 2
    labels: Labels = closeness.argmax(axis=1)
    return labels


class Clusters:
    """The members' sum and count for each cluster, updated only for the vectors that move."""

    def __init__(self, vectors: Vectors, count: int) -> None:
        self.vectors = vectors
        self.labels: Labels = np.full(vectors.shape[0], -1)
        self.sums = np.zeros((count, vectors.shape[1]))
        self.sizes = np.zeros(count)

    def assign(self, labels: Labels) -> int:
        """Returns how many vectors moved."""
        moved = np.flatnonzero(labels != self.labels)
        clusters = np.arange(len(self.sizes))[:, None]
        change = (labels[moved] == clusters).astype(float) - (self.labels[moved] == clusters)
        self.sums += change @ self.vectors[moved]
        self.sizes += change.sum(axis=1)
        self.labels = labels
        return len(moved)


def centres_of(vectors: Vectors, labels: Labels) -> tuple[Labels, Vectors]:
    """The labels in use, and the mean of each one's vectors."""
    used, dense = np.unique(labels, return_inverse=True)
    clusters = Clusters(vectors, len(used))
    clusters.assign(dense)
    return used, np.rint(clusters.sums / clusters.sizes[:, None])


def kmeans(vectors: Vectors, count: int, rng: np.random.Generator) -> Labels:
    """Lloyd's algorithm from a k-means++ start. Too few distinct vectors give fewer clusters."""
    centres = _spread_out(vectors, count, rng)
    clusters = Clusters(vectors, len(centres))
    for _ in range(MAX_PASSES):
        if not clusters.assign(nearest(vectors, centres)):
            break
        used = clusters.sizes > 0
        centres[used] = np.rint(clusters.sums[used] / clusters.sizes[used, None])
    return clusters.labels


def bisecting_kmeans(vectors: Vectors, count: int, rng: np.random.Generator) -> Labels:
    """Splits the largest cluster in two until there are `count`, or none can be split."""
    labels: Labels = np.zeros(vectors.shape[0], np.intp)
    splittable = [vectors.shape[0]]
    while len(splittable) < count and max(splittable) > 1:
        largest = int(np.argmax(splittable))
        members = np.flatnonzero(labels == largest)
        leaving = members[kmeans(vectors[members], 2, rng) == 1]
        if 0 < len(leaving) < len(members):
            labels[leaving] = len(splittable)
            splittable[largest] -= len(leaving)
            splittable.append(len(leaving))
        else:
            splittable[largest] = 0
    return labels


def _spread_out(vectors: Vectors, count: int, rng: np.random.Generator) -> Vectors:
    squares = (vectors * vectors).sum(axis=1)
    centres = []
    chosen = int(rng.integers(len(squares)))
    distances = np.full(len(squares), np.inf)
    while True:
        centres.append(vectors[[chosen]].sum(axis=0))  # dense, whatever `vectors` is
        distances = np.minimum(distances, squares - 2 * (vectors @ centres[-1]) + squares[chosen])
        distances = distances.clip(min=0)
        if len(centres) == count or not distances.any():
            return np.array(centres)
        chosen = rng.choice(len(squares), p=distances / distances.sum())
