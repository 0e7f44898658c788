"""`related`, `rules` and `segments`, against pandas."""

import io
import json
from datetime import timedelta

import numpy as np
import pandas as pd
import pytest

from recsys import Recommender
from tests.generated import AS_OF, supermarket

MADE = supermarket()
PAID = MADE.sales[MADE.sales.amount > 0]
BEST_SELLER = PAID.product_id.value_counts().index[0]


@pytest.fixture(scope="module")
def runs(shop_files, tmp_path_factory):
    directory = tmp_path_factory.mktemp("patterns")
    methods = ["affinity", "blend", "popular", "usuals"]
    shops = {
        method: Recommender(directory / f"{method}.duckdb", settings={"rules.min_lift": 1.2})
        for method in methods
    }
    for method, shop in shops.items():
        shop.run(*shop_files, method=method)
    return shops


@pytest.fixture
def db(runs):
    return "--db", runs["affinity"].settings.engine.db


@pytest.mark.parametrize("method", ["blend", "popular", "usuals"])
def test_every_method_gives_the_same_patterns(runs, method):
    for look in (Recommender.rules, Recommender.segments, lambda shop: shop.related(BEST_SELLER)):
        assert len(look(runs[method])) and look(runs[method]) == look(runs["affinity"])


def companions(lines, unit):
    has = pd.crosstab([lines[name] for name in unit], lines.product_id) > 0
    own = has[has[BEST_SELLER]]
    found = pd.DataFrame({"together": own.sum(), "expected": has.mean() * len(own)})
    customers = own.groupby("customer_id").any().sum()
    found = found[(customers >= 2) & (found.together > found.expected)].drop(BEST_SELLER)
    found["lift"] = found.together / found.expected
    found["deviance"] = (found.together * (np.log(found.lift) - 1) + found.expected).round(9)
    return found.sort_values(["deviance", "product_id"], ascending=[False, True]), len(own)


def assert_related(shop, relation, lines, unit):
    found = shop.related(BEST_SELLER, top=5).to_pandas().query("relation == @relation")
    expected, own = companions(lines, unit)
    assert list(found.product_id) == list(expected.index[:5])
    assert list(found.together) == list(expected.together[:5])
    assert set(found.out_of) == {own}
    assert list(found.lift) == pytest.approx(list(expected.lift[:5]))


def test_related_counts_baskets_and_customers(runs):
    assert_related(runs["popular"], "same basket", PAID, ["customer_id", "basket_id"])
    assert_related(runs["popular"], "same customers", PAID, ["customer_id"])


def test_a_basket_number_that_tills_reuse_is_not_one_basket():
    sales = MADE.sales.assign(basket_id=np.arange(len(MADE.sales)) % 2)
    shop = Recommender(":memory:")
    shop.run(sales, MADE.products, method="popular")
    assert_related(
        shop, "same basket", sales[sales.amount > 0], ["customer_id", "date", "basket_id"]
    )


def test_without_basket_ids_a_day_is_a_basket_and_without_dates_there_is_none():
    shop = Recommender(":memory:")
    shop.run(MADE.sales.drop(columns="basket_id"), MADE.products, method="popular")
    assert_related(shop, "same basket", PAID, ["customer_id", "date"])
    shop.run(MADE.sales.drop(columns=["basket_id", "date"]), MADE.products, method="popular")
    assert set(shop.related(BEST_SELLER)["relation"].to_pylist()) == {"same customers"}


def test_a_rare_product_keeps_all_its_buyers_when_customers_are_sampled():
    shop = Recommender(":memory:", settings={"related.max_customers": 15})
    shop.run(MADE.sales, MADE.products, method="popular")
    buyers = PAID.groupby("product_id").customer_id.nunique()
    found = shop.related(buyers.index[buyers == 8][0]).to_pandas()
    assert set(found.out_of[found.relation == "same customers"]) == {8}


def test_the_related_command(cli, db):
    printed = cli("related", BEST_SELLER, *db).out
    assert "Bought together with" in printed and "Bought by the same customers" in printed
    assert (
        len(json.loads(cli("related", BEST_SELLER, "--top", 2, "--format", "json", *db).out)) == 4
    )
    unsold = min(set(MADE.products.product_id) - set(PAID.product_id))
    assert "nothing" in cli("related", unsold, *db).out
    assert "no product with the id 'P999'" in cli("related", "P999", *db, status=2).err
    assert "--top" in cli("related", BEST_SELLER, "--top", 0, *db, status=2).err


def test_rules_filter_by_class_and_level(cli, runs, db):
    every = runs["affinity"].rules().to_pandas()
    name = every.body_class[0]
    printed = cli("rules", "--class", name.upper(), "--level", "subclass", "--format", "csv", *db)
    found = pd.read_csv(io.StringIO(printed.out))
    wanted = every.query("level == 'subclass' and (body_class == @name or head_class == @name)")
    assert 0 < len(found) < len(every)
    assert list(found.lift) == pytest.approx(list(wanted.lift))
    assert found.lift.is_monotonic_decreasing
    assert f"{found.body_class[0]}: {found.body_subclass[0]}" in cli("rules", *db).out
    assert "Did you mean 'Class 7'" in cli("rules", "--class", "Clas 7", *db, status=2).err


def test_other_thresholds_are_a_preview_that_stores_nothing(cli, runs, db):
    before = runs["affinity"].rules()
    printed = cli("rules", "--set", "rules.min_lift=900", *db)
    assert "none" in printed.out and "preview" in printed.err
    assert runs["affinity"].rules() == before
    assert not cli("rules", *db).err


def test_segments_shares_follow_equation_11(runs):
    members = runs["affinity"].segment_members().to_pandas().dropna().set_index("customer_id")
    recent = MADE.sales[MADE.sales.date >= AS_OF - timedelta(91)]
    net = recent.groupby(["customer_id", "product_id"]).amount.sum().round(2).reset_index()
    net = net[net.amount > 0].merge(MADE.products).join(members, on="customer_id")
    spend = net.pivot_table("amount", "segment", "class", "sum", fill_value=0)
    expected = np.outer(spend.sum(axis=1), spend.sum()) / spend.sum().sum()
    fractions = members.segment.value_counts(normalize=True)

    table = runs["affinity"].segments().to_pandas()
    assert set(table.segment) == set(fractions.index)
    for row in table.to_dict("records"):
        cell = row["segment"], row["class"]
        residuals = ((spend - expected) / np.sqrt(expected)).loc[row["segment"]]
        assert row["class"] == residuals.nlargest(3).index[row["rank"] - 1]
        assert row["fraction"] == pytest.approx(fractions[row["segment"]])
        assert row["share"] == pytest.approx((spend / spend.sum()).loc[cell])
        assert row["enrichment"] == pytest.approx(row["share"] / row["fraction"])
        assert row["wallet_index"] == pytest.approx((spend / expected).loc[cell])


def test_membership_is_exported_and_never_over_an_input(cli, runs, db, tmp_path):
    assert "Condorcet criterion" in cli("segments", "--out", "members.csv", *db).out
    exported = pd.read_csv("members.csv")
    assert set(exported.customer_id) == set(MADE.sales.customer_id)
    sizes = runs["affinity"].segments().to_pandas().groupby("segment").customers.first()
    assert dict(exported.segment.value_counts()) == dict(sizes)
    Recommender().run(*MADE.write(tmp_path), method="popular")
    assert "one of the inputs" in cli("segments", "--out", "sales.csv", status=2).err


@pytest.mark.parametrize("method", ["kmeans", "condorcet", "none"])
def test_previewing_a_clustering_equals_running_with_it(runs, shop_files, method):
    shop = Recommender(":memory:", settings={"segments.method": method})
    shop.run(*shop_files, method="affinity")
    assert runs["affinity"].segments(method=method) == shop.segments()
    assert runs["affinity"].segment_members(method=method) == shop.segment_members()
    assert shop.segments() != runs["affinity"].segments()
