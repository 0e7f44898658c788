"""Fits customer segments on a sample, and assigns everyone. Lawrence et al. (2001), section 4.2."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa

from recsys import clustering
from recsys.clustering.condorcet import LEVELS, Levels, elected, tally
from recsys.clustering.kmeans import Labels, Vectors
from recsys.clustering.quality import condorcet_criterion, dunn_index
from recsys.numeric.arrays import column, dense, starts_run
from recsys.settings import Settings
from recsys.steps import python_step

CUSTOMERS_AT_ONCE = 1000  # keeps their dense vectors in the processor's cache
AVERAGE = 1024  # the average customer's interest, in the units of `class_vectors`
TALLIES = [f"at_level_{level}" for level in range(LEVELS)]


@python_step(model=True)
def segment_centres(
    segment_sample: pa.Table, segment_classes: pa.Table, settings: Settings
) -> pa.Table:
    """Clusters the sample's class vectors, and returns the mean of each segment.

    `condorcet` assigns by vote, so it also returns how many members are at each level.
    """
    width = len(segment_classes)
    vectors = _sample_vectors(segment_sample, width)
    labels = _cluster(vectors, settings) if len(vectors) else np.zeros(0, np.intp)
    segments, centres = clustering.centres_of(vectors, labels)
    columns = {
        "segment": np.repeat(segments, width).astype(np.int32),
        "dimension": np.tile(np.arange(width, dtype=np.int32), len(segments)),
        "value": centres.ravel(),
    }
    if settings.segments.method == "condorcet":
        tallies = tally(_levels(vectors), labels).reshape(-1, LEVELS)
        columns.update(zip(TALLIES, tallies.T, strict=True))
        columns["similarity"] = np.full(len(tallies), settings.segments.similarity)
    return pa.table(columns)


@python_step(per_customer=True)
def nearest_segments(class_vectors: pa.Table, segment_centres: pa.Table) -> pa.Table:
    """Assigns each customer to the segment with the nearest centre, or with the most votes."""
    assign, width = _assigner(segment_centres)
    keys = column(class_vectors, "customer_key")
    dimensions, values = column(class_vectors, "dimension"), column(class_vectors, "value")
    starts = starts_run(keys)
    customers = np.cumsum(starts) - 1
    bounds = [*np.flatnonzero(starts)[::CUSTOMERS_AT_ONCE], len(keys)]
    segments = [np.zeros(0, np.int32)]
    for part in map(slice, bounds, bounds[1:]):
        vectors = dense(customers[part] % CUSTOMERS_AT_ONCE, dimensions[part], values[part], width)
        segments.append(assign(vectors).astype(np.int32))
    return pa.table({"customer_key": keys[starts], "segment": np.concatenate(segments)})


@python_step()
def segment_quality(segment_sample: pa.Table, segment_centres: pa.Table) -> pa.Table:
    """The Condorcet criterion and the Dunn index of the sample, as it is assigned."""
    assign, width = _assigner(segment_centres)
    vectors = _sample_vectors(segment_sample, width)
    labels = assign(vectors) if len(vectors) else np.zeros(0, np.intp)
    measures = {
        "condorcet": condorcet_criterion(_levels(vectors), labels),
        "dunn": dunn_index(vectors, labels),
    }
    return pa.table({name: pa.array([value], pa.float64()) for name, value in measures.items()})


def _sample_vectors(sample: pa.Table, width: int) -> Vectors:
    positions, dimensions = column(sample, "position"), column(sample, "dimension")
    return dense(positions, dimensions, column(sample, "value"), width)


def _levels(vectors: Vectors) -> Levels:
    """No spend, up to the average share, up to twice that, or more."""
    return np.ceil(vectors / AVERAGE).clip(max=LEVELS - 1).astype(np.intp)


def _cluster(vectors: Vectors, settings: Settings) -> Labels:
    segments, rng = settings.segments, np.random.default_rng(settings.run.seed)
    count = segments.count or segments.rows * segments.columns
    if segments.method == "som":
        return clustering.som(vectors, segments.rows, segments.columns, rng)
    if segments.method == "condorcet":
        return clustering.condorcet(_levels(vectors), count, segments.similarity, rng)
    methods = {"kmeans": clustering.kmeans, "bisecting": clustering.bisecting_kmeans}
    return methods[segments.method](vectors, count, rng)


def _assigner(model: pa.Table) -> tuple[Callable[[Vectors], Labels], int]:
    """The function from vectors to their segments, and the vectors' width."""
    segments, rows = np.unique(column(model, "segment"), return_inverse=True)
    dimensions = column(model, "dimension")
    width = int(dimensions.max(initial=-1)) + 1
    if TALLIES[0] in model.column_names:
        by_level = [dense(rows, dimensions, column(model, name), width) for name in TALLIES]
        tallies = np.dstack(by_level).astype(np.int64)
        similarity = column(model, "similarity").max(initial=0)
        return lambda vectors: segments[elected(_levels(vectors), tallies, similarity)], width
    centres = dense(rows, dimensions, column(model, "value"), width)
    return lambda vectors: segments[clustering.nearest(vectors, centres)], width
