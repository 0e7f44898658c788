"""Kohonen's self-organising map, in its batch form."""

import numpy as np

from recsys.clustering.kmeans import Clusters, Labels, Vectors, nearest

EPOCHS = 15
FINAL_RADIUS = 0.3


def som(vectors: Vectors, rows: int, columns: int, rng: np.random.Generator) -> Labels:
    """Each vector's cell, numbered row by row. Neighbouring cells hold similar vectors."""
    cells = np.indices((rows, columns)).reshape(2, -1).T
    map_distances = ((cells[:, None] - cells[None]) ** 2).sum(axis=2)
    clusters = Clusters(vectors, len(cells))
    clusters.assign(rng.permutation(len(vectors)) % len(cells))
    centres = np.zeros_like(clusters.sums)
    for radius in np.geomspace(max(rows, columns) / 3, FINAL_RADIUS, EPOCHS):
        pull = np.rint(1024 * np.exp(-map_distances / (2 * radius**2)))
        weights = pull @ clusters.sizes
        pulled = weights > 0
        centres[pulled] = np.rint((pull @ clusters.sums)[pulled] / weights[pulled, None])
        clusters.assign(nearest(vectors, centres))
    return clusters.labels
