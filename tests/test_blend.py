"""`blend` from sales lines to lists, against pandas."""

from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from recsys.errors import InputError
from recsys.inputs import read_sales
from recsys.jobs.evaluate import evaluate
from tests.generated import AS_OF, supermarket
from tests.running import Recommender, lists_of, mapping, run, step
from tests.wholesaler import wholesaler

PAIR = ["customer_id", "product_id"]


@pytest.fixture(scope="module")
def market():
    return supermarket(customers=200, lines=9000)


@pytest.fixture(scope="module")
def shop(market):
    return run(market.sales, market.products, {"lists.margin_exponent": 0.5})


@pytest.fixture(scope="module")
def lines(market):
    ages = [(AS_OF - day).days for day in market.sales["date"]]
    return market.sales.assign(age=ages, cents=(market.sales["amount"] * 100).round())


def purchases_of(lines):
    net = lines.groupby(PAIR)["cents"].transform("sum")
    ages = lines[(net > 0) & (lines["cents"] > 0)].groupby(PAIR)["age"]
    return ages.agg(first="max", last="min", times="size").reset_index()


def test_demand_signals_match_pandas(shop, market, lines):
    def by_week(rows, age):
        counts = pd.crosstab(rows["product_id"], (rows[age] - 1) // 7)
        return counts.reindex(index=market.products["product_id"], columns=range(22), fill_value=0)

    sold, tried = by_week(lines[lines["cents"] > 0], "age"), by_week(purchases_of(lines), "first")
    classes = sold.groupby(market.products["class"].to_numpy()).transform("sum")
    for row in step(shop, "demand_signals").query("week in (0, 5)").itertuples():
        own, trials, group = (t.loc[row.product_id].to_numpy() for t in (sold, tried, classes))
        assert row.week == 0 or row.next_trials == trials[1:5].sum()
        own, trials, group = own[row.week :], trials[row.week :], group[row.week :]
        level = np.log1p(own[:13]) - np.log1p(own[:13]).mean()
        trend = np.log1p(own[0]) - np.log1p(own[:4].mean()) + row.month_trend
        expected = {
            "trials": np.log1p(4 * trials[:13].mean()),
            "trial_trend": np.log1p(trials[:4].sum()) - row.trials,
            "older_trials": np.log1p(trials.sum()) - np.log1p(trials[:13].sum()),
            "repeat_sales": np.log1p(4 * own[:13].mean()) - row.trials,
            "month_trend": np.log1p(own[:4].sum()) - np.log1p(4 * own[:13].mean()),
            "lasting_trend": trend * (level[1:] @ level[:-1]) / (level @ level + 0.5),
            "arrival": trend * (own[:13] == 0).mean(),
            "steadiness": np.log1p(own[:4].min()) - np.log1p(own[:4].mean()),
            "class_trend": np.log1p(group[:4].sum()) - np.log1p(4 * group[:13].mean()),
        }
        assert {name: getattr(row, name) for name in expected} == pytest.approx(expected, abs=2e-3)


def test_scores_match_the_dense_formula(shop, market, lines):
    bought, catalogue = purchases_of(lines), market.products.set_index("product_id")
    factors = step(shop, "taste_factors").set_index("product_id")
    bought["weight"] = np.floor(64 * bought["times"] ** 0.35 * np.exp(-bought["last"] / 260) + 0.5)
    cells = bought.pivot(index="customer_id", columns="product_id", values="weight")
    cells = cells.reindex(columns=factors.index).fillna(0)
    tastes = (cells @ factors.filter(like="bought_")).div(cells @ factors["mass"] + 1, axis=0)
    lifts = np.floor(tastes + 0.5) @ factors.filter(like="offered_").T.to_numpy()
    lifts = lifts.set_axis(factors.index, axis=1).reindex(columns=catalogue.index, fill_value=0)

    forecast = step(shop, "demand_weights").set_index("signal")["weight"]
    demand = step(shop, "demand_signals").query("week == 0").set_index("product_id")
    demand = demand[forecast.index] @ forecast
    shelf = catalogue["class"] + "/" + catalogue["subclass"]
    buyers, breadth = bought["product_id"].value_counts(), bought["customer_id"].value_counts()
    shelf_buyers = buyers.groupby(shelf).sum()
    known = set(zip(bought["customer_id"], bought["product_id"].map(shelf), strict=True))
    sold = lines[lines["cents"] > 0]["product_id"].value_counts()
    weights = mapping(step(shop, "blend_weights"), "signal", "weight")

    lists = lists_of(shop).query("source == 'blend'")
    assert len(lists) > 3000
    for row in lists.sample(300, random_state=0).itertuples():
        who, what = row.customer_id, row.product_id
        lift = lifts.loc[who, what]
        loyalty = min(np.log((sold[what] + 1) / (buyers[what] + 1)), 2)
        signals = {
            "demand": demand[what] - demand.max(),
            "reach": -np.log(1 - buyers[what] / (len(breadth) + 10)),
            "loyalty": loyalty,
            "staple": (np.log(breadth[who]) - 5) * (loyalty - 0.5),
            "taste": np.log((max(1 + lift, 0) + 0.5) / 1.5),
            "leaning": lift / (abs(lift) + 0.3),
            "shelf_share": np.log((buyers[what] + 1) / (shelf_buyers[shelf[what]] + 1)),
            "shelf_known": (who, shelf[what]) in known,
        }
        variety = np.exp(-0.1 * weights["demand"] * signals["demand"])
        rho = (catalogue["margin"][what] / catalogue["margin"].mean()) ** 0.5
        score = rho * variety * np.exp(sum(weights[name] * signals[name] for name in signals))
        assert row.score == pytest.approx(score, abs=1e-7)
        if row.reason.startswith("Because"):
            assert signals["shelf_known"] and row.reason.endswith(row.subclass)
        elif row.reason.startswith("A favourite"):
            assert lift > 0
        elif row.reason[0].isdigit():
            triers = bought[(bought["product_id"] == what) & (bought["first"] <= 28)]
            assert int(row.reason.split()[0]) == len(triers)


def test_examples_are_unbought_four_weeks_ago_and_labelled_by_what_followed(shop, market, lines):
    first = mapping(purchases_of(lines), PAIR, "first")
    with shop.new_job(shop.settings) as pipeline:
        read_sales(pipeline, market.sales, market.products)
        examples = pipeline.fetch("blend_examples").to_pandas()
        for table, name in [("customers", "customer"), ("products", "product")]:
            ids = pipeline.fetch(table).select([f"{name}_key", f"{name}_id"])
            examples = examples.merge(ids.to_pandas())
    ages = np.array([first.get(pair, 0) for pair in zip(*examples[PAIR].T.values, strict=True)])
    assert ages.max() <= 28
    assert (examples["tried"] == (ages > 0)).all()
    assert set(step(shop, "blend_weights")["learned_from"]) == {examples["tried"].sum()} != {0}


@pytest.mark.parametrize("discovery", [0, 0.6])
def test_contributions_add_up_to_the_score(market, discovery):
    changes = {"blend.discovery": discovery, "lists.emphasis": {"Class 1": 3}}
    shop = run(market.sales, market.products, changes)
    for pick in step(shop, "picks").query("customer_key == 7 and rank <= 3").itertuples():
        parts = step(shop, "blend_contributions", customer_key=7, product_key=pick.product_key)
        assert parts["contribution"].sum() == pytest.approx(pick.score, abs=1e-8)
        assert parts["factor"].prod() == pytest.approx(pick.score, abs=1e-8)
        assert parts["is_candidate"].all()


def test_lines_from_the_date_on_change_nothing(market):
    day = AS_OF - timedelta(30)
    later = market.sales["date"] >= day
    other = market.sales[later].assign(product_id="P3", customer_id="A stranger", amount=99.0)
    versions = [market.sales, market.sales[~later], pd.concat([market.sales, other])]
    first, *rest = (run(sales, market.products, as_of=day).recommendations() for sales in versions)
    assert all(first.equals(lists) for lists in rest)


def test_a_bare_extract_is_enough_to_beat_best_sellers():
    results = evaluate(Recommender(":memory:"), wholesaler()).to_pandas().set_index("method")
    assert results["ndcg"]["blend"] > 1.25 * results["ndcg"]["popular"]
    assert results["ndcg_gain_low"]["blend"] > 0


@pytest.mark.parametrize("columns", [PAIR, [*PAIR, "date"]])
def test_fifty_lines_get_built_in_weights_and_one_note(cli, market, columns):
    market.sales[columns].head(50).to_csv("sales.csv", index=False)
    assert cli("run", "--transactions", "sales.csv").err.count("built-in weights") == 1
    shop = Recommender()
    weights = step(shop, "blend_weights")
    assert (weights["weight"] == weights["built_in"]).all()
    assert "shelf_known" not in set(weights["signal"])
    assert (lists_of(shop)["source"] == "blend").mean() > 0.9


def test_a_new_product_is_offered_before_it_has_sold(market):
    new = market.products.head(1).assign(product_id="new", eligible=True, introduced=AS_OF)
    lists = lists_of(run(market.sales, pd.concat([market.products, new])))
    assert set(lists.query("product_id == 'new'")["reason"]) == {"New in the range"}


def test_discovery_trades_best_sellers_for_variety(market, lines):
    sales = lines["product_id"].value_counts()

    def mean_sales(discovery):
        lists = lists_of(run(market.sales, market.products, {"blend.discovery": discovery}, top=3))
        return lists["product_id"].map(sales).mean()

    assert mean_sales(0) > mean_sales(0.5) > mean_sales(1)


def test_last_years_season_is_expected_again():
    rng = np.random.default_rng(0)
    ages, products = rng.integers(1, 400, 6000), rng.integers(30, size=6000).astype(str)
    products[(ages > 336) & (ages <= 364) & (rng.random(6000) < 0.5)] = "0"
    days = (np.datetime64(AS_OF) - ages).astype(object)
    buyers = rng.integers(900, size=6000)
    shop = run(pd.DataFrame({"customer_id": buyers, "product_id": products, "date": days}))
    assert step(shop, "blend_products").nlargest(1, "demand")["product_id"].item() == "0"


def test_a_lapsed_customer_gets_best_sellers(market):
    lapsed = market.sales.head(1).assign(customer_id="lapsed", date=AS_OF - timedelta(100))
    shop = run(pd.concat([market.sales, lapsed]), market.products, {"blend.days": 99})
    assert set(lists_of(shop).query("customer_id == 'lapsed'")["source"]) == {"popular"}


def test_signals_can_be_left_out_by_name(market):
    shop = run(market.sales, market.products, {"blend.without": ["taste", "leaning", "idle"]})
    assert "idle" not in set(step(shop, "demand_weights")["signal"])
    assert not lists_of(shop)["reason"].str.startswith("A favourite").any()
    few = {"blend.without": ["taste", "leaning"], "blend.candidates": 20}
    candidates = step(run(market.sales, market.products, few), "blend_candidates")
    of_groups = candidates.groupby("taste_group")["product_key"].agg(frozenset)
    assert len(of_groups) > 1 and of_groups.nunique() == 1
    with pytest.raises(InputError, match=r"blend\.without.*taste"):
        Recommender(":memory:", settings={"blend.without": "tastes"})
