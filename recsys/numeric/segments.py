"""Fits customer segments on a sample, and assigns everyone. Lawrence et al. (2001), section 4.2."""

import numpy as np
import pyarrow as pa

from recsys import clustering
from recsys.clustering.kmeans import Labels, Vectors
from recsys.numeric.arrays import column, dense, starts_run
from recsys.settings import Settings
from recsys.steps import python_step

CUSTOMERS_AT_ONCE = 1000  # keeps their dense vectors in the processor's cache


@python_step(model=True)
def segment_centres(
    segment_sample: pa.Table, segment_classes: pa.Table, settings: Settings
) -> pa.Table:
    """Clusters the sample's class vectors, and returns the mean of each segment."""
    width = len(segment_classes)
    cells = (column(segment_sample, name) for name in ("position", "dimension", "value"))
    vectors = dense(*cells, width=width)
    labels = _cluster(vectors, settings) if len(vectors) else np.zeros(0, np.intp)
    segments, centres = clustering.centres_of(vectors, labels)
    return pa.table(
        {
            "segment": np.repeat(segments, width).astype(np.int32),
            "dimension": np.tile(np.arange(width, dtype=np.int32), len(segments)),
            "value": centres.ravel(),
        }
    )


@python_step(per_customer=True)
def nearest_segments(class_vectors: pa.Table, segment_centres: pa.Table) -> pa.Table:
    """Assigns each customer to the segment with the nearest centre."""
    segments, rows = np.unique(column(segment_centres, "segment"), return_inverse=True)
    centre_dimensions = column(segment_centres, "dimension")
    width = centre_dimensions.max(initial=-1) + 1
    centres = dense(rows, centre_dimensions, column(segment_centres, "value"), width)

    keys = column(class_vectors, "customer_key")
    dimensions, values = column(class_vectors, "dimension"), column(class_vectors, "value")
    starts = starts_run(keys)
    customers = np.cumsum(starts) - 1
    bounds = [*np.flatnonzero(starts)[::CUSTOMERS_AT_ONCE], len(keys)]
    labels = [np.zeros(0, np.intp)]
    for part in map(slice, bounds, bounds[1:]):
        vectors = dense(customers[part] % CUSTOMERS_AT_ONCE, dimensions[part], values[part], width)
        labels.append(clustering.nearest(vectors, centres))
    return pa.table({"customer_key": keys[starts], "segment": segments[np.concatenate(labels)]})


def _cluster(vectors: Vectors, settings: Settings) -> Labels:
    segments, rng = settings.segments, np.random.default_rng(settings.run.seed)
    if segments.method == "som":
        return clustering.som(vectors, segments.rows, segments.columns, rng)
    methods = {"kmeans": clustering.kmeans, "bisecting": clustering.bisecting_kmeans}
    return methods[segments.method](
        vectors, segments.count or segments.rows * segments.columns, rng
    )
