"""Clusters a sample of raters, and assigns the rest. Sarwar et al. (2002), section 3.1."""

import numpy as np
import pyarrow as pa

from recsys.clustering import bisecting_kmeans
from recsys.numeric.arrays import column
from recsys.numeric.segments import nearest_segments
from recsys.settings import Settings
from recsys.steps import python_step


@python_step()
def sampled_clusters(rating_sample: pa.Table, clusters: int, settings: Settings) -> pa.Table:
    """Partitions the sample's unit-length rating vectors by bisecting k-means."""
    from scipy.sparse import csr_array

    keys, rows = np.unique(column(rating_sample, "customer_key"), return_inverse=True)
    dimensions = column(rating_sample, "dimension")
    values = column(rating_sample, "value").astype(float)
    vectors = csr_array((values, (rows, dimensions)), (len(keys), dimensions.max(initial=0) + 1))
    labels = bisecting_kmeans(vectors, clusters, np.random.default_rng(settings.run.seed))
    return pa.table({"customer_key": keys, "cluster": labels.astype(np.int32)})


@python_step(per_customer=True)
def nearest_clusters(unsampled_vectors: pa.Table, cluster_directions: pa.Table) -> pa.Table:
    """Assigns each customer outside the sample to the cluster at the smallest angle."""
    centres = cluster_directions.rename_columns({"cluster": "segment"})
    return nearest_segments(unsampled_vectors, centres).rename_columns({"segment": "cluster"})
