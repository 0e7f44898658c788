"""`recsys evaluate`, against worked examples and a plain Python back-test."""

import json
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

from recsys import Recommender
from recsys.errors import InputError
from recsys.jobs.evaluate import evaluate
from tests.generated import AS_OF, supermarket
from tests.running import lists_of, run

METRICS = ["ndcg", "precision", "recall", "hit_rate"]
DAY = date(2024, 3, 1)


def worked(before, after, method="popular", **options):
    """Judges one method. Each argument maps customers to the letters of what they bought."""
    rows = [
        (customer, product, day)
        for baskets, day in [(before, DAY - timedelta(1)), (after, DAY + timedelta(27))]
        for customer, basket in baskets.items()
        for product in basket
    ]
    sales = pd.DataFrame(rows, columns=["customer_id", "product_id", "date"])
    results = evaluate(Recommender(":memory:"), sales, methods=method, **options)
    return {row["method"]: row for row in results.to_pylist()}


def test_a_product_bought_twice_is_one_hit():
    row = worked({"ann": "X", "bob": "ABCX"}, {"ann": "AAX"})["popular"]
    assert [row[name] for name in METRICS] == pytest.approx([1, 1 / 3, 1, 1])
    assert (row["as_of"], row["customers"], row["products"], row["coverage"]) == (DAY, 1, 3, 0.75)


def test_a_customer_with_no_list_scores_zero_and_a_stranger_is_not_judged():
    row = worked({"ann": "X", "bob": "AX"}, {"ann": "A", "bob": "N", "new": "A"})["popular"]
    assert [row[name] for name in METRICS] == [0.5] * 4


def test_usuals_are_judged_on_repeat_purchases():
    rows = worked({"ann": "AAB", "bob": "C"}, {"ann": "BC"}, "usuals")
    assert rows["usuals"]["baseline"] == "frequent"
    assert rows["frequent"]["ndcg"] == pytest.approx(1 / np.log2(3))
    assert rows["popular"]["ndcg"] == 1


def plain_back_test(market, method, day):
    """Each judged customer's measures, for lists made from a file that ends before the day."""
    sales, eligible = market.sales, set(market.products.query("eligible")["product_id"])
    history = sales[sales["date"] < day]
    lists = lists_of(run(history, market.products, method=method, as_of=day, top=10))
    later = sales[sales["date"].between(day, day + timedelta(27)) & (sales["amount"] > 0)]
    discounts, measures = 1 / np.log2(np.arange(2, 12)), {}
    for customer, own in history.groupby("customer_id"):
        bought = set(later[later["customer_id"] == customer]["product_id"])
        if truth := bought & eligible - set(own["product_id"]):
            hits = lists[lists["customer_id"] == customer]["product_id"].isin(truth).to_numpy()
            gain = hits @ discounts[: len(hits)] / discounts[: len(truth)].sum()
            measures[customer] = [gain, hits.mean(), hits.sum() / len(truth), float(hits.any())]
    return pd.DataFrame.from_dict(measures, orient="index", columns=METRICS)


def test_results_equal_a_back_test_that_never_sees_the_future():
    market, days = supermarket(), [AS_OF - timedelta(60), AS_OF - timedelta(28)]
    shop, methods = Recommender(":memory:"), ["blend", "affinity"]
    rows = evaluate(shop, market.sales, market.products, methods=methods, dates=days).to_pylist()
    results = {(row["as_of"], row["method"]): row for row in rows}
    assert len(results) == 9
    popular = {day: plain_back_test(market, "popular", day) for day in days}
    for method in methods:
        gains = {}
        for day in days:
            expected, row = plain_back_test(market, method, day), results[day, method]
            gains[day] = expected - popular[day]
            assert row["customers"] == len(expected)
            for name in METRICS:
                gain, margin = gains[day][name].mean(), 1.96 * gains[day][name].sem()
                found = [row[name + part] for part in ("", "_gain_low", "_gain_high")]
                wanted = [expected[name].mean(), gain - margin, gain + margin]
                assert found == pytest.approx(wanted, abs=1e-7)

        ndcg = pd.DataFrame({day: gains[day]["ndcg"] for day in days})
        influence = ((ndcg - ndcg.mean()) / ndcg.count()).sum(axis=1) / len(days)
        high = ndcg.mean().mean() + 1.96 * influence.std() * len(influence) ** 0.5
        assert results[None, method]["ndcg_gain_high"] == pytest.approx(high, abs=1e-7)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dates": "2024-03-02"}, "last date that works is 2024-03-01"),
        ({"dates": "2024-02-29"}, "no history"),
        ({"dates": "soon"}, "soon"),
        ({"method": "guess"}, "guess"),
        ({"method": "usuals"}, "Nobody can be judged"),
    ],
)
def test_what_cannot_be_judged_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        worked({"ann": "X", "bob": "AX"}, {"ann": "A"}, **options)


@pytest.mark.parametrize(("extra", "message"), [({}, "date column"), ({"date": DAY}, "28 days")])
def test_a_file_without_enough_days_is_refused(extra, message):
    sales = pd.DataFrame({"customer_id": ["a"], "product_id": ["b"], **extra})
    with pytest.raises(InputError, match=message):
        evaluate(Recommender(":memory:"), sales)


def test_the_command_leaves_the_last_run_alone(cli, shop_files):
    files = ["--transactions", shop_files[0], "--products", shop_files[1]]
    cli("run", *files, "--method", "popular")
    before = cli("show", "C1").out
    printed = cli("evaluate", *files).out
    assert all(word in printed for word in ("blend", "popular", "95% interval", "2024-06-03"))
    (row,) = json.loads(cli("evaluate", *files, "--method", "popular", "--format", "json").out)
    assert row["ndcg_gain"] is None
    assert 0 < row["new_class_share"] < row["new_subclass_share"] < 1
    assert cli("show", "C1").out == before
