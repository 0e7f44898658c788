import numpy as np
import pytest

from recsys import clustering

METHODS = {
    "som": lambda vectors, rng: clustering.som(vectors, 2, 2, rng),
    "kmeans": lambda vectors, rng: clustering.kmeans(vectors, 4, rng),
    "bisecting": lambda vectors, rng: clustering.bisecting_kmeans(vectors, 4, rng),
}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("method", METHODS)
def test_four_separate_groups_are_found(method, seed):
    rng = np.random.default_rng(seed)
    truth = np.arange(400) % 4
    corners = np.array([[0, 0], [0, 3000], [4000, 0], [4000, 3000]])
    labels = METHODS[method](np.rint(corners[truth] + rng.normal(0, 99, (400, 2))), rng)
    assert len(set(labels)) == len(set(zip(truth, labels, strict=True))) == 4


@pytest.mark.parametrize("method", METHODS)
def test_identical_vectors_make_one_cluster(method):
    assert len(set(METHODS[method](np.full((3, 5), 7.0), np.random.default_rng(0)))) == 1


def test_the_map_keeps_neighbours_together():
    line = np.arange(500.0)[:, None] * [8, 4]
    steps = np.diff(clustering.som(line, 1, 5, np.random.default_rng(0)))
    assert abs(steps.sum()) == np.abs(steps).sum() == 4


def test_bisecting_splits_the_largest_cluster():
    vectors = np.array([[0.0]] * 4 + [[10.0]] * 4 + [[5000.0], [5400.0]])
    labels = clustering.bisecting_kmeans(vectors, 3, np.random.default_rng(0))
    assert sorted(np.bincount(labels)) == [2, 4, 4]


def test_centres_are_the_members_means():
    used, centres = clustering.centres_of(np.array([[0.0], [4], [9]]), np.array([5, 5, 2]))
    assert (used.tolist(), centres.tolist()) == ([2, 5], [[9], [2]])
