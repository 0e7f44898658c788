"""The whole pipeline against the dense formula."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from tests.dense import Dense, check_affinity
from tests.generated import AS_OF, supermarket
from tests.running import lists_of, mapping, run, step

MANY_RULES = {"rules.min_lift": 1.2, "rules.min_support": 0.1, "rules.max_rules": 25}


def both(market, settings):
    shop = run(market.sales, market.products, MANY_RULES | settings, method="affinity")
    return shop, Dense(market.sales, market.products, AS_OF, shop.settings)


def segments_of(shop):
    return mapping(step(shop, "customer_segments"), "customer_id", "segment")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"lists.top": 4},
        {"affinity.profile": "fractional", "segments.method": "none", "lists.top": 5},
        {"affinity.rule_direction": "reverse", "segments.method": "kmeans", "lists.top": 7},
        {"lists.margin_exponent": 0.7, "lists.emphasis": {"Class 3": 2.5}, "lists.top": 6},
        {"lists.per_subclass": 2, "lists.per_class": 3, "segments.method": "bisecting"},
        {"affinity.same_class": 0, "affinity.associated_class": 0.6, "lists.top": 5},
        {"affinity.own_subclass": 0.3, "affinity.associated_subclass": 0.4, "lists.top": 5},
    ],
    ids=lambda settings: " ".join(settings) or "defaults",
)
def test_scores_and_order_equal_the_formula(settings):
    shop, dense = both(supermarket(), settings)
    assert dense.rules("class") and dense.rules("shelf")
    assert check_affinity(dense, lists_of(shop), segments_of(shop)) < 1e-6


@given(
    seed=st.integers(1, 999),
    top=st.integers(1, 8),
    per_class=st.integers(1, 4),
    per_subclass=st.integers(1, 2),
    candidates=st.integers(1, 4),
    exponent=st.sampled_from([0, 1]),
)
def test_pruning_never_changes_a_list(seed, top, per_class, per_subclass, candidates, exponent):
    settings = {
        "lists.top": top,
        "lists.per_class": per_class,
        "lists.per_subclass": per_subclass,
        "lists.margin_exponent": exponent,
        "candidates.per_subclass": candidates,
    }
    shop, dense = both(
        supermarket(seed, customers=40, products=90, classes=9, lines=1500), settings
    )
    assert check_affinity(dense, lists_of(shop), segments_of(shop)) < 1e-6


def test_rules_equal_exact_counting_across_bitmap_blocks():
    shop, dense = both(supermarket(customers=9000, lines=60_000, days=54), {"rules.min_lift": 1.1})
    assert len(step(shop, "rule_customers")) > 32 * 63
    mined = {
        ((r.body_class, r.body_subclass), (r.head_class, r.head_subclass))
        if r.level == "subclass"
        else (r.body_class, r.head_class): (r.support, r.confidence, r.lift)
        for r in step(shop, "rules").itertuples()
    }
    assert len(mined) > 25
    assert mined == dense.rules("class") | dense.rules("shelf")


def test_everyone_is_assigned_to_the_nearest_centre_of_a_sample():
    shop, dense = both(supermarket(), {"segments.sample": 50})
    customers, _, vectors = dense.customer_vectors("class")
    centres = step(shop, "segment_centres").pivot(index="segment", columns="dimension")
    gaps = np.linalg.norm(vectors.clip(max=5)[:, None] - centres.to_numpy() / 1024, axis=2)
    assert step(shop, "segment_sample")["position"].nunique() == 50
    assert segments_of(shop) == dict(
        zip(customers, centres.index[gaps.argmin(axis=1)], strict=True)
    )


def test_the_popular_pick_is_the_first_unbought_candidate():
    market = supermarket()
    shop, dense = both(market, {"affinity.pick": "popular", "segments.method": "none"})
    candidates = dense.candidates(set(market.sales["customer_id"]))
    for row in lists_of(shop).query("source == 'affinity'").itertuples():
        left = (p for p in candidates if p not in dense.bought[row.customer_id])
        shelf = dense.shelf_of[row.product_id]
        assert row.product_id == next(p for p in left if dense.shelf_of[p] == shelf)


def test_the_random_pick_is_even_and_follows_the_seed():
    market = supermarket(customers=1500, products=1500, classes=3, lines=9000, days=27)
    market.sales["product_id"] = np.random.default_rng(0).choice(market.products.product_id, 9000)
    shop, dense = both(market, {"segments.method": "none"})
    reseeded, _ = both(market, {"segments.method": "none", "run.seed": 1})
    # Subclasses reached only through their class tie, and there the lower id wins.
    lists = lists_of(shop).query("reason.str.startswith('Because you buy')")
    offered = lists.groupby(["class", "subclass"])["product_id"].value_counts()
    assert len(offered) == 5 * len(dense.shelves)
    assert chisquare(offered.to_numpy().reshape(-1, 5), axis=1).pvalue.min() > 0.001
    assert (lists_of(shop)["product_id"] != lists_of(reseeded)["product_id"]).mean() > 0.5
