"""Availability dates, and products whose sales have just collapsed."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from recsys import InputError, Recommender
from tests.generated import AS_OF
from tests.test_audiences import SHOP, every_method, lists, stored

SEASON = [0] * 9 + [20, 40, 80]
STEADY = [30] * 13


def weekly_sales(courses, seed=0):
    """Each product's lines a week, the last week last, over a background of 2,000."""
    rng = np.random.default_rng(seed)
    rows = [
        (product, 7 * weeks_ago + 1 + line % 7)
        for product, course in ({"bread": [2000] * 13} | courses).items()
        for weeks_ago, count in enumerate(reversed(course))
        for line in range(count)
    ]
    sales = pd.DataFrame(rows, columns=["product_id", "age"])
    return sales.assign(
        customer_id=rng.integers(3000, size=len(sales)),
        date=[AS_OF - timedelta(age) for age in sales.pop("age")],
    )


def collapsed(sales, products=None):
    shop = Recommender(":memory:", settings={"filters.drop_collapsed": True})
    shop.run(sales, products, method="popular", top=1)
    return set(stored(shop, "collapsed_products").merge(stored(shop, "products")).product_id)


@every_method
def test_a_product_is_offered_from_its_first_day_to_its_last(method):
    best = list(lists(method=method)[0].product_id.value_counts().index[:4])
    ids, day = SHOP.products.product_id, timedelta(1)
    products = SHOP.products.assign(
        available_from=ids.map({best[0]: AS_OF + day, best[2]: AS_OF}.get),
        available_until=ids.map({best[1]: AS_OF - day, best[3]: AS_OF}.get),
    )
    offered = set(lists(products=products, method=method)[0].product_id)
    assert offered & set(best) == set(best[2:])


def test_ended_seasons_and_stopped_sales_are_collapses_and_other_falls_are_not():
    courses = {
        "season over": [*SEASON, 10],
        "season over for two weeks": [*SEASON[1:], 10, 2],
        "stopped": [*STEADY[1:], 0],
        "in season": [*SEASON, 90],
        "promotion over": [*STEADY[4:], 300, 300, 300, 30],
        "steady": STEADY,
        "too few to tell": [0] * 11 + [4, 0],
    }
    expected = {"season over", "season over for two weeks", "stopped"}
    assert collapsed(weekly_sales(courses)) == expected


def test_a_quiet_week_or_a_rush_on_something_else_is_no_collapse():
    launched = [0] * 9 + [80, 80, 80]
    assert not collapsed(weekly_sales({"bread": [2000] * 12 + [200], "new": [*launched, 8]}))
    assert not collapsed(weekly_sales({"bread": [500] * 12 + [9000], "new": [*launched, 80]}))


def test_one_large_order_is_no_season():
    sales = weekly_sales({"steady": [3] * 13})
    order = {"customer_id": 1, "product_id": "steady", "date": AS_OF - timedelta(10)}
    assert not collapsed(pd.concat([sales, pd.DataFrame([order] * 200)]))


def test_slow_sellers_fall_with_their_subclass_unless_they_sell_all_year():
    courses = {f"bauble {number}": [0] * 10 + [1, 3, 0] for number in range(40)}
    sales = weekly_sales(courses | {"string": [2] * 13})
    products = pd.DataFrame({"product_id": [*courses, "string", "bread"], "class": "all"})
    products["subclass"] = ["decorations"] * 41 + ["bread"]
    assert collapsed(sales, products) == set(courses)


def test_a_holiday_takes_a_whole_subclass_but_a_like_promotion_takes_no_single_product():
    course = [6] * 11 + [60, 6]
    courses = dict.fromkeys(["ham", "sauce", "stuffing", "soap"], course)
    products = pd.DataFrame({"product_id": [*courses, "bread"], "class": "all"})
    products["subclass"] = ["feast"] * 3 + ["soap", "bread"]
    assert collapsed(weekly_sales(courses), products) == {"ham", "sauce", "stuffing"}


def test_chance_removes_none_of_two_thousand_steady_products():
    rng = np.random.default_rng(1)
    rates = rng.lognormal(0.8, 1.2, size=2000)
    courses = {f"P{number}": rng.poisson(rate, 13) for number, rate in enumerate(rates)}
    assert not collapsed(weekly_sales(courses))


@every_method
def test_only_blend_drops_collapsed_products_unless_told_otherwise(method):
    sales = weekly_sales({"bread": [200] * 13, "eggnog": [*SEASON, 5], "milk": STEADY})
    products = pd.DataFrame({"product_id": ["bread", "eggnog", "milk"], "class": "food"})
    products["subclass"] = products.product_id

    def offered(setting):
        settings = {"filters.drop_collapsed": setting, "lists.per_class": 3}
        return "eggnog" in set(lists(sales, products, settings, method=method)[0].product_id)

    assert offered(False)
    assert not offered(True)
    assert offered(None) == (method != "blend")


def test_collapses_cannot_be_told_without_dates():
    with pytest.raises(InputError, match="needs a date column"):
        collapsed(SHOP.sales.drop(columns="date"))
