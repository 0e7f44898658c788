"""Clustering: vectors in, labels out.

Vectors hold whole numbers and centres are rounded to whole numbers, so every dot product is exact
and no BLAS, processor or thread count can change a label.
"""

from recsys.clustering.condorcet import condorcet
from recsys.clustering.kmeans import bisecting_kmeans, centres_of, kmeans, nearest
from recsys.clustering.som import som

__all__ = ["bisecting_kmeans", "centres_of", "condorcet", "kmeans", "nearest", "som"]
