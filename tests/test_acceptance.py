"""`recsys acceptance`, against pandas and scipy."""

import json
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from recsys import InputError, Recommender
from tests.generated import AS_OF, supermarket
from tests.test_audiences import SHOP, pairs, stored

START = AS_OF - timedelta(35)
PAIR = ["customer_id", "product_id"]


def campaign(data=SHOP, control_share=0.3, method="affinity"):
    shop = Recommender(":memory:", settings={"lists.control_share": control_share})
    shop.run(data.sales, data.products, method=method, as_of=START, campaign="May")
    return shop


def spend(first, days):
    """Net spend by customer and product, with the taxonomy."""
    lines = SHOP.sales[SHOP.sales.date.between(first, first + timedelta(days - 1))]
    net = lines.groupby(PAIR).amount.sum().round(4).reset_index()
    return lines, net[net.amount > 0].merge(SHOP.products[["product_id", "class", "subclass"]])


@pytest.fixture(scope="module")
def shop():
    return campaign()


@pytest.fixture(scope="module")
def result(shop):
    return shop.acceptance("May", SHOP.sales, SHOP.products)


@pytest.fixture(scope="module")
def offers(shop):
    """The delivered rows, with the spend on those that were accepted."""
    return shop.recommendations().to_pandas().merge(spend(START, 28)[1], how="left")


def test_the_papers_figures(result, offers):
    lines, bought = spend(START, 28)
    bought = bought[bought.customer_id.isin(offers.customer_id)]
    accepted = offers.dropna(subset="amount")
    orders = lines[lines.amount > 0].merge(bought[PAIR])
    accepting = orders.merge(accepted[PAIR]).basket_id.nunique()
    expected = {
        "orders": orders.basket_id.nunique(),
        "order_share": accepting / orders.basket_id.nunique(),
        "accepted": len(accepted),
        "acceptance_rate": len(accepted) / len(offers),
        "revenue": bought.amount.sum(),
        "revenue_boost": accepted.amount.sum() / (bought.amount.sum() - accepted.amount.sum()),
    }
    earlier = spend(START - timedelta(91), 91)[1]
    for name, rows in {"accepted": accepted, "offered": offers}.items():
        for keys in (["customer_id", "class"], ["customer_id", "class", "subclass"]):
            known = rows[keys].merge(earlier[keys].drop_duplicates())
            expected[f"{name}_new_{keys[-1]}_share"] = 1 - len(known) / len(rows)
    assert len(accepted) > 30
    assert {name: result.summary[name] for name in expected} == pytest.approx(expected)
    assert result.summary["last_day"] == START + timedelta(27)

    mix = result.mix.to_pandas().set_index("class")
    taken = accepted.groupby("class").amount.sum().reindex(mix.index, fill_value=0)
    other = bought.groupby("class").amount.sum().reindex(mix.index, fill_value=0) - taken
    np.testing.assert_allclose(mix.accepted_share, taken / taken.sum())
    np.testing.assert_allclose(mix.other_share, other / other.sum(), atol=1e-12)


def test_scores_and_their_interval_agree_with_a_bootstrap_of_customers(result, offers):
    takers = offers.customer_id[offers.amount.notna()]
    rows = offers[offers.customer_id.isin(takers) & (offers.source == "affinity")]
    taken = rows.score.where(rows.amount.notna())
    found = result.scores.to_pandas().set_index("source").loc["affinity"]
    assert found.difference == pytest.approx(taken.mean() - rows.score.mean(), abs=1e-8)
    assert found.accepted_median == pytest.approx(taken.median())

    sums = rows.assign(taken=taken).groupby("customer_id")[["taken", "score"]].agg(["sum", "count"])
    draws = np.random.default_rng(0).choice(sums.to_numpy(), (4000, len(sums))).sum(axis=1)
    spread = np.std(draws[:, 0] / draws[:, 1] - draws[:, 2] / draws[:, 3])
    assert found.high - found.low == pytest.approx(2 * 1.96 * spread, rel=0.12)

    bins = result.score_bins.to_pandas().query("source == 'affinity'")
    counts, _ = np.histogram(taken.dropna(), 10, (0, rows.score.max()))
    np.testing.assert_allclose(bins.accepted_share, counts / counts.sum())


def test_the_uplift_is_a_difference_of_means_over_all_customers(shop, result):
    members = stored(shop, "campaign_customers").set_index("customer_id")
    bought = spend(START, 28)[1]
    accepted = stored(shop, "campaign_lists")[PAIR].merge(bought).groupby("customer_id").amount
    control = members.in_control.to_numpy()
    earlier = spend(START - timedelta(91), 91)[1].groupby("customer_id").amount.sum()
    counts, listed, total, earlier = (
        values.reindex(members.index, fill_value=0).to_numpy()
        for values in (
            accepted.size(),
            accepted.sum(),
            bought.groupby("customer_id").amount.sum(),
            earlier,
        )
    )
    slope = np.linalg.lstsq(np.column_stack([earlier, control, ~control]), total)[0][0]
    outcomes = [counts, listed, total - slope * earlier]
    for row, values in zip(result.uplift.to_pylist(), outcomes, strict=True):
        difference = values[~control].mean() - values[control].mean()
        tests = [stats.ttest_ind(values[~control], values[control], equal_var=v) for v in (0, 1)]
        error = max(difference / test.statistic for test in tests)
        interval = stats.t.interval(0.95, control.sum() - 1, difference, error)
        assert (row["uplift"], row["low"], row["high"]) == pytest.approx(
            (difference, *interval), abs=1e-6
        )


def test_a_planted_uplift_is_found():
    data = supermarket(customers=3000, lines=60_000)
    shop = campaign(data, method="popular")
    lists = shop.recommendations().to_pandas()[PAIR]
    unbought = lists[
        [
            pair not in bought
            for bought in [pairs(data.sales)]
            for pair in lists.itertuples(index=False)
        ]
    ]
    planted = unbought.sample(frac=0.02, random_state=0).assign(date=START, amount=4.0)
    truth = len(planted) / lists.customer_id.nunique()

    before = shop.acceptance("May", data.sales).uplift.to_pylist()
    after = shop.acceptance("May", pd.concat([data.sales, planted])).uplift.to_pylist()
    for none, some, size in zip(before, after, [truth, 4 * truth, 4 * truth], strict=True):
        assert none["low"] < 0 < none["high"]
        assert 0 < some["low"] < size < some["high"]


def test_the_sales_since_are_enough(shop, result):
    alone = shop.acceptance("May", SHOP.sales[SHOP.sales.date >= START])
    assert alone == result


def test_without_baskets_an_order_is_a_customers_day(shop, result):
    assert shop.acceptance("May", SHOP.sales.drop(columns="basket_id")).summary == result.summary


def test_a_product_that_was_returned_is_not_accepted(shop, offers):
    line = offers[PAIR][:1].assign(date=START, amount=5.0)
    other = line.assign(product_id="not in the catalogue", amount=2.0)
    kept = shop.acceptance("May", pd.concat([line, other])).summary
    assert (kept["accepted"], kept["revenue_boost"]) == (1, 2.5)
    returned = shop.acceptance("May", pd.concat([line, other, line.assign(amount=-5.0)]))
    assert (returned.summary["accepted"], returned.summary["revenue"]) == (0, 2)
    assert "n/a of accepted" in dict(returned.headlines())["New class"]


@pytest.mark.parametrize(
    ("name", "sales", "days", "message"),
    [
        ("June", SHOP.sales, 28, "no campaign 'June'.*May"),
        ("May", SHOP.sales[SHOP.sales.date < START], 28, "no purchase from 2024-05-27"),
        ("May", SHOP.sales, 0, "--days"),
    ],
)
def test_what_cannot_be_judged_is_refused(shop, name, sales, days, message):
    with pytest.raises(InputError, match=message):
        shop.acceptance(name, sales, days=days)


def test_without_a_control_group_every_format_says_that_nothing_is_causal(cli, shop_files):
    files = ["--transactions", shop_files[0], "--products", shop_files[1], "--campaign", "May"]
    assert "No campaign is recorded" in cli("acceptance", *files, status=2).err
    cli("run", *files, "--as-of", START, "--method", "popular")
    assert "not causal" in cli("acceptance", *files).out

    printed = cli("acceptance", *files, "--format", "json", "--days", 7)
    assert "not causal" in printed.err
    figures = json.loads(printed.out)
    assert (figures["summary"]["last_day"], figures["uplift"]) == ("2024-06-02", [])
    printed = cli("acceptance", *files, "--format", "csv", "--part", "mix")
    assert printed.out.startswith("class,offered_share,accepted_share,other_share\n")
    assert len(Recommender().recommendations())
