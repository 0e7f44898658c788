import math

import duckdb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recsys import InputError, Recommender
from recsys.jobs.rating_plan import clustering, stage
from tests import dense_ratings as dense
from tests.dense_ratings import all_pairs, matrix, rated

METHODS = ["pearson", "damped"]


def frame(rows):
    return pd.DataFrame(rows, columns=["customer_id", "product_id", "rating"][: len(rows[0])])


def predict(ratings, pairs=None, settings=None, **options):
    connection = duckdb.connect()
    pairs = all_pairs(ratings) if pairs is None else pairs
    Recommender(connection, settings=settings).predict_ratings(ratings, pairs, **options)
    return connection.sql("from recsys.predictions order by position").df()


def clusters_of(ratings, count=None, settings=None):
    shop = Recommender(":memory:", settings=settings)
    with shop.new_job(shop.settings) as pipeline:
        stage(pipeline, ratings, wanted="asked_pairs")
        members = pipeline.fetch("rating_clusters", "customer_key", **clustering(pipeline, count))
    return members["cluster"].to_numpy()


def test_eq_1_worked_out_on_paper():
    # Deviations from the means (all 3): Ann 2, -2; Bob 1, -2 and 1 for Z; Cat -1, 2 and -1 for Z;
    # Dan 2, 0 and -2 for Z. Eve shares one product with Ann, so is no neighbour.
    ratings = frame(
        [("Ann", "X", 5), ("Ann", "Y", 1), ("Eve", "X", 5), ("Eve", "Z", 1)]
        + [("Bob", product, stars) for product, stars in zip("XYZ", (4, 1, 4), strict=True)]
        + [("Cat", product, stars) for product, stars in zip("XYZ", (2, 5, 2), strict=True)]
        + [("Dan", product, stars) for product, stars in zip("XYZ", (5, 3, 1), strict=True)]
    )
    bob, cat, dan = 6 / math.sqrt(8 * 5), -6 / math.sqrt(8 * 5), 4 / math.sqrt(8 * 4)
    found = predict(ratings, frame([("Ann", "Z")]), method="pearson")
    assert found.prediction[0] == pytest.approx(3 + (bob - cat - 2 * dan) / (bob - cat + dan))
    assert found.source[0] == "neighbours"


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("count", "sample"), [(1, 5000), (3, 5000), (3, 20)])
def test_predictions_equal_the_dense_formula(method, count, sample):
    ratings, settings = rated(), {"ratings.cluster_sample": sample}
    labels = clusters_of(ratings, count, settings)
    assert len(set(labels)) == count
    expected = getattr(dense, method)(matrix(ratings), labels).to_numpy().ravel()
    found = predict(ratings, settings=settings, method=method, clusters=count)
    np.testing.assert_allclose(found.prediction, expected, atol=1e-7)


@pytest.mark.parametrize("kept", [0, 3])
def test_only_the_strongest_product_links_count(kept):
    ratings = rated(1)
    expected = dense.damped(matrix(ratings), product_neighbours=kept).to_numpy().ravel()
    found = predict(ratings, settings={"ratings.product_neighbours": kept})
    np.testing.assert_allclose(found.prediction, expected, atol=1e-7)


@given(st.integers(0, 999), st.sampled_from(METHODS), st.sampled_from([0.08, 0.2, 1]))
def test_sparse_and_full_matrices_equal_the_dense_formula(seed, method, density):
    ratings = rated(seed, 14, 12, density)
    expected = getattr(dense, method)(matrix(ratings)).to_numpy().ravel()
    np.testing.assert_allclose(predict(ratings, method=method).prediction, expected, atol=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_another_scale_gives_the_same_predictions_on_that_scale(method):
    ratings = rated()
    stars = predict(ratings, method=method, clusters=3).prediction
    rescaled = predict(ratings.assign(rating=ratings.rating * 5 - 15), method=method, clusters=3)
    np.testing.assert_allclose(rescaled.prediction, stars * 5 - 15, atol=1e-7)


@pytest.mark.parametrize(("method", "word"), [("pearson", "mean"), ("damped", "bias")])
def test_unknown_ids_fall_back_and_every_pair_keeps_its_row(method, word):
    ratings = rated()
    known = ("C001", "P002")
    pairs = frame([("new", "new"), known, ("C001", "new"), ("new", "P002"), known])
    found = predict(ratings, pairs, method=method)
    sources = ["overall mean", "neighbours", f"customer {word}", f"product {word}", "neighbours"]
    assert list(found.source) == sources
    assert found[list(pairs)].to_numpy().tolist() == pairs.to_numpy().tolist()
    table, mean = matrix(ratings), ratings.rating.mean()
    assert found.prediction[0] == pytest.approx(mean)
    expected = getattr(dense, method)(table).loc[known]
    assert list(found.prediction[[1, 4]]) == pytest.approx([expected] * 2)
    if method == "pearson":
        means = [table.loc["C001"].mean(), table["P002"].mean()]
        assert list(found.prediction[2:4]) == pytest.approx(means)


@pytest.mark.parametrize("method", METHODS)
def test_a_constant_rater_is_nobodys_nan(method):
    flat = frame([("flat", f"P{number:03}", 3.7) for number in range(21)])
    found = predict(pd.concat([rated(), flat]), method=method)
    assert found.prediction.between(1, 5).all()
    if method == "pearson":
        own = found[found.customer_id == "flat"]
        assert set(own.prediction) == {3.7}
        assert set(own.source) == {"customer mean"}


def test_the_latest_of_repeated_ratings_wins():
    ratings = rated().assign(date="2024-06-01")
    earlier = ratings[:50].assign(rating=6 - ratings.rating[:50], date="2024-01-31")
    assert predict(pd.concat([ratings, earlier]), all_pairs(ratings)).equals(predict(ratings))


def test_equal_ratings_point_to_run():
    with pytest.raises(InputError, match="recsys run"):
        predict(rated().assign(rating=1))


def test_one_customer_is_enough():
    found = predict(frame([("A", "X", 1), ("A", "Y", 5)]), clusters=4, method="pearson")
    assert list(found.prediction) == [3, 3]


@pytest.mark.parametrize("sample", [5000, 20])
def test_clusters_follow_what_customers_rate(sample):
    halves = rated(0, density=0.8), rated(1, density=0.8)
    other = halves[1].assign(
        customer_id="D" + halves[1].customer_id, product_id="Q" + halves[1].product_id
    )
    labels = clusters_of(pd.concat([halves[0], other]), 2, {"ratings.cluster_sample": sample})
    assert list(labels) == [labels[0]] * 40 + [1 - labels[0]] * 40


def test_small_data_is_one_cluster_by_default():
    assert set(clusters_of(rated())) == {0}


def test_identical_raters_of_one_product_are_dealt_into_bounded_clusters():
    crowd = frame([(f"C{number}", "hit", 1 + number % 5) for number in range(5000)])
    sizes = np.bincount(clusters_of(crowd, settings={"ratings.work": 1_000_000}))
    assert sizes.sum() == 5000
    assert 500_000 < (21 * sizes * (sizes - 1) / 2).sum() <= 2_000_000


def test_a_cluster_that_cannot_finish_is_refused():
    crowd = frame([(f"C{number}", "hit", 1 + number % 5) for number in range(40_000)])
    with pytest.raises(InputError, match=r"40,000 customers .* --clusters 1.* 4 or more"):
        predict(crowd, frame([("C1", "hit")]), clusters=1)


def test_products_are_correlated_on_a_bounded_sample():
    settings = {"ratings.work": 300, "ratings.work_per_rating": 0, "ratings.linked_products": 20}
    shop = Recommender(":memory:", settings=settings)
    with shop.new_job(shop.settings) as pipeline:
        stage(pipeline, rated(density=1), wanted="asked_pairs")
        sample = pipeline.fetch("sampled_residuals", predictor="damped").to_pandas()
    assert sample.product_key.nunique() == 20
    assert sample.meeting_key.nunique() == 2  # each costs 190 pairs, and the last may run over
