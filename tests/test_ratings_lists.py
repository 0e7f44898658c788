import duckdb
import numpy as np
import pandas as pd
import pytest

from recsys import Recommender
from tests import dense_ratings as dense
from tests.dense_ratings import matrix, rated

METHODS = ["pearson", "damped"]
PAIR = ["customer_id", "product_id"]
LITTLE_WORK = {"ratings.work": 20_000, "ratings.work_per_rating": 0, "ratings.cluster_sample": 30}


def recommend(ratings, products=None, settings=None, **options):
    connection = duckdb.connect()
    shop = Recommender(connection, settings=settings)
    summary = shop.recommend_from_ratings(ratings, products, **options)
    return connection.sql("from recsys.rating_recommendations").df(), summary


def rows(customers, products, rating):
    return pd.DataFrame({"customer_id": customers, "product_id": products, "rating": rating})


def catalogue(size=30):
    numbers = range(size)
    return pd.DataFrame(
        {
            "product_id": [f"P{number:03}" for number in numbers],
            "class": [["Drama", "Comedy", "Horror", "Wine", "Noir"][n % 5] for n in numbers],
            "subclass": [f"Decade {number % 3}" for number in numbers],
            "name": [f"Film {number}" for number in numbers],
        }
    )


@pytest.mark.parametrize("method", METHODS)
def test_a_list_is_the_highest_predictions_of_unrated_products(method):
    ratings = rated()
    lists, summary = recommend(ratings, method=method, top=5)
    table = matrix(ratings)
    expected = getattr(dense, method)(table).where(table.isna())
    assert (summary.sources, summary.short_lists) == ({method: 200}, 0)
    for customer, own in lists.groupby("customer_id"):
        assert list(own["rank"]) == [1, 2, 3, 4, 5]
        np.testing.assert_allclose(own.score, expected.loc[customer].nlargest(5), atol=1e-7)
        np.testing.assert_allclose(own.score, expected.loc[customer, own.product_id], atol=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_bounded_lists_are_full_unrated_and_scored_as_predict_scores(method):
    ratings, connection = rated(2, 90, 120, 0.3), duckdb.connect()
    settings = LITTLE_WORK | {"ratings.work": 30_000}
    lists, summary = recommend(ratings, settings=settings, method=method, top=4)
    assert summary.clusters > 1
    assert len(lists.drop_duplicates(PAIR)) == 360
    assert lists.merge(ratings, on=PAIR).empty
    predicted = lists[lists.source == method]
    Recommender(connection, settings=settings).predict_ratings(
        ratings, predicted[PAIR], method=method
    )
    expected = connection.sql("from recsys.predictions order by position").df().prediction
    np.testing.assert_allclose(predicted.score, expected, atol=1e-7)


@pytest.mark.parametrize("method", METHODS)
def test_products_with_one_rater_come_last(method):
    fans = rows([f"C{number:03}" for number in range(10)], [f"A{n}" for n in range(10)], 5)
    lists, _ = recommend(pd.concat([rated(), fans]), method=method, top=40)
    obscure = lists.product_id.str.startswith("A")
    assert obscure.groupby(lists.customer_id).is_monotonic_increasing.all()
    assert set(lists.reason[obscure]) == {"Rated 5.00 by 1 customer"}
    assert set(lists.source[obscure]) == {"popular"}
    strict, _ = recommend(pd.concat([rated(), fans]), settings={"ratings.min_raters": 2}, top=40)
    assert not strict.product_id.str.startswith("A").any()


def test_filters_and_caps_hold_for_picks_and_fills():
    ratings = pd.concat([rated(), rows("flat", ["P001", "P002"], 3.7)])
    settings = {"filters.exclude_classes": ["Horror"], "filters.exclude_products": ["P000"]}
    lists, summary = recommend(ratings, catalogue(28), settings, method="pearson")
    assert set(lists.source) == {"pearson", "popular"}
    assert set(lists["class"]) == {"Drama", "Comedy", "Noir"}
    assert not {"P000", "P028", "P029"} & set(lists.product_id)
    assert lists.groupby(["customer_id", "class"]).size().max() == 2
    assert lists.groupby(["customer_id", "class", "subclass"]).size().max() == 1
    assert lists.merge(ratings, on=PAIR).empty
    assert (summary.sensitive, summary.short_lists) == (["Wine"], 41)


def test_products_outside_the_catalogue_still_shape_the_scores():
    everything, _ = recommend(rated(), top=30)
    some, _ = recommend(rated(), catalogue(10)[["product_id"]], top=30)
    both = some.merge(everything, "left", PAIR)
    np.testing.assert_allclose(both.score_x, both.score_y, atol=1e-7)


def test_emphasis_lifts_a_class_on_a_negative_scale():
    ratings = rated().assign(rating=lambda given: given.rating - 10)
    plain, _ = recommend(ratings, catalogue(), top=1)
    lifted, _ = recommend(ratings, catalogue(), {"lists.emphasis": {"Noir": 5}}, top=1)
    assert (plain["class"] == "Noir").mean() < 0.6 < 0.9 < (lifted["class"] == "Noir").mean()


def test_a_reason_names_a_product_that_the_customer_liked():
    ratings = rated()
    lists, _ = recommend(ratings, catalogue(), top=3)
    assert lists.reason.str.match(r"Predicted from the ratings? of \d+ comparable").all()
    named = lists.assign(name=lists.reason.str.extract("your rating of (.*)")[0]).dropna()
    cited = named[["customer_id", "name"]].merge(catalogue()).merge(ratings, on=PAIR)
    assert len(cited) == len(named) > 100
    assert cited.rating.mean() > ratings.rating.mean() + 0.5


def test_a_rater_of_everything_gets_nothing_and_others_are_served():
    ratings = pd.concat([rated(), rows("all", catalogue().product_id, np.arange(30) % 5 + 1)])
    lists, summary = recommend(ratings, top=3)
    assert set(lists.customer_id) == set(rated().customer_id)
    assert summary.short_lists == 1


def test_row_order_and_threads_change_nothing():
    ratings = rated(3, 90, 60)
    one, summary = recommend(ratings, settings=LITTLE_WORK | {"engine.threads": 1})
    shuffled = ratings.sample(frac=1, random_state=0)
    four, _ = recommend(shuffled, settings=LITTLE_WORK | {"engine.threads": 4})
    assert summary.clusters > 2
    assert one.equals(four)
