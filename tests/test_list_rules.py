"""What must hold for the lists of every method."""

from typing import get_args

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys.settings.methods import Method
from tests.dense import Dense, check_list_rules
from tests.generated import AS_OF, supermarket
from tests.running import lists_of, run

pytestmark = pytest.mark.parametrize("method", [m for m in get_args(Method) if m != "usuals"])


@settings(max_examples=6)
@given(
    seed=st.integers(0, 999),
    classes=st.sampled_from([2, 12]),
    top=st.sampled_from([3, 20]),
    per_class=st.integers(1, 5),
    per_subclass=st.integers(1, 3),
    exponent=st.sampled_from([0, 0.5]),
)
def test_lists_obey_the_rules(method, seed, classes, top, per_class, per_subclass, exponent):
    market = supermarket(seed, customers=40, products=120, classes=classes, lines=1800)
    changes = {
        "lists.top": top,
        "lists.per_class": per_class,
        "lists.per_subclass": per_subclass,
        "lists.margin_exponent": exponent,
    }
    shop = run(market.sales, market.products, changes, method=method)
    dense = Dense(market.sales, market.products, AS_OF, shop.settings)
    check_list_rules(dense, lists_of(shop), method)


def test_row_order_and_threads_change_nothing(method):
    market = supermarket(1)
    shuffled = [rows.sample(frac=1, random_state=0) for rows in (market.sales, market.products)]
    one = run(market.sales, market.products, {"engine.threads": 1}, method=method)
    four = run(*shuffled, {"engine.threads": 4}, method=method)
    assert one.recommendations().equals(four.recommendations())


def test_a_customer_who_bought_everything_gets_nothing(method):
    market = supermarket(2, customers=30, products=60, lines=500)
    everything = market.sales.head(60).assign(
        customer_id="glutton", product_id=market.products["product_id"]
    )
    lists = lists_of(run(pd.concat([market.sales, everything]), market.products, method=method))
    assert set(lists["customer_id"]) == set(market.sales["customer_id"])


def test_three_candidates_give_three_rows(method):
    sales = pd.DataFrame({"customer_id": list("abbbb"), "product_id": list("wwxyz")})
    lists = lists_of(run(sales, method=method, top=10))
    assert sorted(lists["product_id"]) == ["x", "y", "z"]
    assert set(lists["customer_id"]) == {"a"}


def test_filters_hold_on_every_path(method):
    market = supermarket(3)
    filters = {
        "filters.only_classes": ["Class 1", "class 2", "Class 3"],
        "filters.exclude_classes": "Class 3",
        "filters.exclude_subclasses": "Shelf 0",
        "filters.exclude_products": [f"P{number}" for number in range(80)],
    }
    lists = lists_of(run(market.sales, market.products, filters, method=method))
    assert set(lists["class"]) == {"Class 1", "Class 2"}
    assert "Shelf 0" not in set(lists["subclass"])
    assert lists["product_id"].str[1:].astype(int).min() >= 80


def test_identical_customers_and_pure_refunds_give_finite_scores(method):
    rows = [(who, "tea", 2.0) for who in "abc"] + [("d", "jam", -3.0), ("e", "jam", 0.0)]
    sales = pd.DataFrame(rows, columns=["customer_id", "product_id", "amount"])
    lists = lists_of(run(sales, method=method))
    assert list(zip(lists["customer_id"], lists["product_id"], strict=True)) == [
        ("d", "tea"),
        ("e", "tea"),
    ]
    assert lists["score"].between(0, 1).all()
