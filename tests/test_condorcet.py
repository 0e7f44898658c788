"""Condorcet clustering and the measures of quality, against their definitions."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsys import Recommender
from recsys.clustering.condorcet import LEVELS, condorcet, elected, tally
from recsys.clustering.quality import condorcet_criterion, dunn_index

SEEDS = st.integers(0, 10_000)


def planted(rng, records=60, width=24, groups=3, noise=0.15):
    truth = np.arange(records) % groups
    levels = rng.integers(LEVELS, size=(groups, width))[truth]
    noisy = rng.random(levels.shape) < noise
    return np.where(noisy, rng.integers(LEVELS, size=levels.shape), levels), truth


def agreement(levels):
    return (levels[:, None] == levels[None]).mean(axis=2)


def test_it_finds_planted_groups_and_their_number():
    rng = np.random.default_rng(0)
    levels, truth = planted(rng)
    labels = condorcet(levels, 9, 0.5, rng)
    assert len(set(labels)) == len(set(zip(labels, truth, strict=True))) == 3


@given(SEEDS, st.sampled_from([0.25, 0.5]))
def test_no_single_move_wins_more_votes(seed, similarity):
    rng = np.random.default_rng(seed)
    levels, _ = planted(rng, records=30, noise=0.5)
    labels = condorcet(levels, 4, similarity, rng)
    for_pairs = (agreement(levels) - similarity) * (1 - np.eye(len(levels)))
    votes = for_pairs @ (labels[:, None] == np.arange(4))
    assert votes[np.arange(len(levels)), labels] == pytest.approx(votes.max(axis=1))


@given(SEEDS)
def test_newcomers_join_the_cluster_with_most_votes(seed):
    levels, truth = planted(np.random.default_rng(seed), noise=0.8)
    votes = (agreement(levels) - 0.5)[40:, :40] @ (truth[:40, None] == np.arange(3))
    chosen = elected(levels[40:], tally(levels[:40], truth[:40]), 0.5)
    assert votes[np.arange(20), chosen] == pytest.approx(votes.max(axis=1))


@given(SEEDS)
def test_the_measures_equal_their_definitions(seed):
    rng = np.random.default_rng(seed)
    levels, truth = planted(rng, records=31, noise=0.5)
    labels = truth * 2
    same, others = labels[:, None] == labels, ~np.eye(len(labels), dtype=bool)
    expected = agreement(levels)[same & others].mean() - agreement(levels)[~same].mean()
    assert condorcet_criterion(levels, labels) == pytest.approx(expected)

    def spread(members, around):
        return np.linalg.norm(members - around.mean(axis=0), axis=1)

    clusters = [levels[labels == label].astype(float) for label in set(labels)]
    apart = min(np.r_[spread(a, b), spread(b, a)].mean() for a, b in combinations(clusters, 2))
    wide = max(2 * spread(cluster, cluster).mean() for cluster in clusters)
    assert dunn_index(levels.astype(float), labels) == pytest.approx(apart / wide)


def test_perfect_clusters_score_one_and_a_single_cluster_has_no_score():
    levels = np.repeat([[0, 1], [2, 3]], 5, axis=0)
    assert condorcet_criterion(levels, np.repeat([0, 1], 5)) == 1
    assert condorcet_criterion(levels, np.zeros(10, int)) is None
    assert dunn_index(levels.astype(float), np.zeros(10, int)) is None


def test_a_run_finds_the_tastes_and_a_reused_model_keeps_them(shop_files):
    settings = {"segments.method": "condorcet", "segments.similarity": 0.55}
    shop = Recommender(":memory:", settings=settings)
    shop.run(*shop_files, method="affinity")
    members = shop.segment_members()
    found = members.to_pandas().dropna()
    tastes = found.customer_id.str[1:].astype(int) % 4

    def purity(segments):
        return tastes.groupby(segments).agg(lambda own: own.value_counts().max()).sum()

    rng = np.random.default_rng(0)
    by_chance = max(purity(rng.permutation(found.segment)) for _ in range(50))
    assert purity(found.segment) > by_chance
    shop.run(*shop_files, method="affinity", reuse_model=True)
    assert shop.segment_members() == members
