import io
import json
from collections import Counter
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from recsys import InputError, Recommender
from tests.generated import AS_OF, supermarket

MADE = supermarket()
SALES, PRODUCTS = MADE.sales, MADE.products.set_index("product_id")
LIGHT_SHOPPER = (SALES.customer_id.value_counts() <= 25).idxmax()
WEIGHTED = {"lists.margin_exponent": 0.5, "lists.emphasis.Class 2": 3, "rules.min_lift": 1.1}


def after_run(method, settings=None, **options):
    shop = Recommender(":memory:", settings={"lists.top": 6} | (settings or {}))
    shop.run(MADE.sales, MADE.products, method=method, **options)
    return shop


def bought_by(customer):
    return set(SALES.product_id[SALES.customer_id == customer])


def untried(customer):
    return [p for p in PRODUCTS.index[PRODUCTS.eligible] if p not in bought_by(customer)]


@pytest.mark.parametrize(
    ("method", "settings"),
    [
        ("affinity", WEIGHTED),
        ("affinity", {"affinity.profile": "fractional", "lists.top": 28}),
        ("popular", WEIGHTED),
        ("blend", WEIGHTED | {"blend.discovery": 0.3}),
        ("usuals", {}),
    ],
)
def test_contributions_add_up_to_the_listed_score(method, settings):
    shop = after_run(method, settings)
    for row in (
        shop.recommendations().to_pandas().groupby("source").sample(4, random_state=0).itertuples()
    ):
        found = shop.explain(row.customer_id, row.product_id)
        assert (found.verdict, found.rank, found.source) == ("listed", row.rank, row.source)
        parts = found.contributions.to_pandas()
        assert parts.contribution.sum() == pytest.approx(row.score, abs=1e-7)
        assert "other" not in set(parts.signal)


def test_each_affinity_contribution_is_a_term_of_the_dense_cosine():
    shop = after_run("affinity", {"rules.max_rules": 0})
    recent = SALES[SALES.date >= AS_OF - timedelta(91)]
    net = recent.groupby(["customer_id", "product_id"]).amount.sum().round(2).reset_index()
    net = net[net.amount > 0].join(PRODUCTS, on="product_id")
    spend = net.pivot_table("amount", "customer_id", ["class", "subclass"], "sum", fill_value=0)
    shares = spend.div(spend.sum(axis=1), axis=0)
    interest = (shares / shares.mean()).loc["C1"]

    first = shop.recommendations("C1").to_pylist()[0]
    shelves = PRODUCTS.subclass[PRODUCTS["class"] == first["class"]].unique()
    weights = {shelf: 1 if shelf == first["subclass"] else 0.5 for shelf in shelves}
    norms = np.linalg.norm(interest) * np.linalg.norm(list(weights.values()))
    expected = {
        f"{first['class']}: {shelf}": value * weights[shelf] / norms
        for shelf, value in interest[first["class"]].items()
        if value
    }
    parts = shop.explain("C1", first["product_id"]).contributions.to_pandas()
    assert dict(zip(parts.signal, parts.contribution, strict=True)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("method", "settings", "verdicts"),
    [
        ("affinity", {"candidates.per_subclass": 2}, {"capped", "too low", "not a candidate"}),
        ("popular", {}, {"capped", "too low", "not a candidate"}),
        ("blend", {"lists.emphasis.Class 1": 20}, {"capped", "too low"}),
    ],
)
def test_the_reason_for_an_absence_holds(method, settings, verdicts):
    shop = after_run(method, settings)
    listed = shop.recommendations(LIGHT_SHOPPER).to_pandas().set_index("product_id")
    absent = PRODUCTS.loc[[p for p in untried(LIGHT_SHOPPER) if p not in listed.index]]
    absent = absent.assign(sales=SALES.product_id.value_counts()).sort_values("sales")
    near = absent.index[absent["class"].isin(listed["class"])]
    seen = Counter()
    for product in [*near[-10:], *absent.index[-3:], *absent.index[:3], *absent.index[-1:]]:
        found = shop.explain(LIGHT_SHOPPER, product)
        seen[found.verdict] += 1
        rivals = listed.loc[found.rivals]
        if found.verdict == "capped":
            level = "subclass" if "per_subclass" in found.why else "class"
            assert len(rivals) == {"subclass": 1, "class": 2}[level]
            assert (rivals[["class", level]] == PRODUCTS.loc[product, ["class", level]]).all(
                axis=None
            )
            assert rivals.score.min() >= found.score - 1e-8
        elif found.verdict == "too low":
            assert list(rivals["rank"]) == [6] and found.score <= rivals.score.min() + 1e-8
    assert verdicts <= set(seen) <= {"capped", "too low", "not a candidate"}


def test_a_candidates_stated_score_is_the_one_it_gets_without_caps():
    loose = {"lists.top": 200, "lists.per_class": 200, "lists.per_subclass": 200}
    everything = after_run("affinity", loose).recommendations("C1").to_pandas()
    candidates = everything[everything.source == "affinity"].set_index("product_id").score
    shop = after_run("affinity")
    for product in untried("C1")[:20]:
        found = shop.explain("C1", product)
        assert (found.verdict != "not a candidate") == (product in candidates)
        if product in candidates:
            assert found.score == pytest.approx(candidates[product], abs=1e-7)


def test_each_obstacle_is_named():
    withheld, unstocked, excluded, _ = untried("C1")[-4:]
    shop = after_run("popular", campaign="Spring")
    rested = shop.recommendations("C1")["product_id"][0].as_py()
    shop.settings = shop.settings.changed({"filters.exclude_products": [excluded]})
    shop.run(
        MADE.sales,
        MADE.products,
        method="popular",
        customers=pd.DataFrame({"customer_id": ["C1", "newcomer"]}),
        withheld=pd.DataFrame({"customer_id": ["C1"], "product_id": [withheld]}),
        ranges=pd.DataFrame({"store_id": "S1", "product_id": PRODUCTS.index.drop(unstocked)}),
    )
    last = SALES[SALES.customer_id == "C1"].sort_values("date").iloc[-1]
    ineligible = next(p for p in PRODUCTS.index[~PRODUCTS.eligible] if p not in bought_by("C1"))
    for customer, product, verdict, words in [
        ("C1", last.product_id, "bought", f"most recently on {last.date}"),
        ("C1", ineligible, "ineligible", "catalogue marks it"),
        ("C1", excluded, "ineligible", "exclude_products"),
        ("C1", withheld, "withheld", "--withheld"),
        ("C1", rested, "resting", "campaign Spring"),
        ("C1", unstocked, "not stocked", "S1"),
        ("C2", rested, "not in the audience", "--customers"),
    ]:
        found = shop.explain(customer, product)
        assert (found.verdict, len(found.contributions)) == (verdict, 0)
        assert words in found.why


@pytest.mark.parametrize("method", ["affinity", "blend"])
def test_a_customer_with_no_history_is_explained_by_the_filling(method):
    shop = after_run(method, customers=pd.DataFrame({"customer_id": ["newcomer"]}))
    listed = shop.recommendations("newcomer")["product_id"].to_pylist()
    assert "best-sellers filled it" in shop.explain("newcomer", listed[0]).why
    lately = SALES[(SALES.date == SALES.date.max()) & (SALES.amount > 0)]
    other = next(p for p in lately.product_id if PRODUCTS.eligible[p] and p not in listed)
    found = shop.explain("newcomer", other)
    assert found.source == "popular" and found.verdict in ("capped", "too low")


def test_the_control_group_is_told_apart(cli, shop_files):
    shop = Recommender(settings={"lists.control_share": 0.5})
    shop.run(*shop_files, method="popular")
    unseen = min(set(SALES.customer_id) - set(shop.recommendations()["customer_id"].to_pylist()))
    assert "control group" in cli("show", unseen).err
    assert "control group" in shop.explain(unseen, "P1").why


def test_usuals_explain_what_is_missing_from_them():
    shop = after_run("usuals", {"lists.top": 2})
    listed = shop.recommendations("C1")["product_id"].to_pylist()
    net = SALES[SALES.customer_id == "C1"].groupby("product_id").amount.sum()
    other = next(p for p in net.index[net > 0] if PRODUCTS.eligible[p] and p not in listed)
    assert shop.explain("C1", other).verdict == "too low"
    assert "has not bought it" in shop.explain("C1", untried("C1")[0]).why


def test_the_command_prints_every_format_and_names_unknown_ids(cli, shop_files):
    with pytest.raises(InputError, match="holds no results of `recsys run`"):
        Recommender().explain("C1", "P1")
    shop = Recommender()
    shop.run(*shop_files, method="affinity")
    first = shop.recommendations("C1").to_pylist()[0]
    pair = ("explain", "C1", first["product_id"])
    assert first["reason"] in cli(*pair).out
    assert json.loads(cli(*pair, "--format", "json").out)["score"] == first["score"]
    parts = pd.read_csv(io.StringIO(cli(*pair, "--format", "csv").out))
    assert parts.contribution.sum() == pytest.approx(first["score"])
    assert ",bought," in cli("explain", "C1", min(bought_by("C1")), "--format", "csv").out
    assert 'no customer with the id "O\'X"' in cli("explain", "O'X", "P1", status=2).err
    assert "no product with the id 'P999'" in cli("explain", "C1", "P999", status=2).err
