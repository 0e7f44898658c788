"""The history of campaigns, the rest between offers, and the reuse of a model."""

from datetime import timedelta
from pathlib import Path

import pandas as pd
import pytest

from recsys import InputError, Recommender, RecsysError
from recsys.engines.duckdb import DuckDBEngine
from tests.generated import AS_OF
from tests.test_audiences import METHODS, SHOP, every_method, pairs, stored

FITTING_METHODS = [method for method in METHODS if method != "popular"]


def run(shop, weeks_ago=0, sales=SHOP.sales, products=SHOP.products, method="popular", **options):
    as_of = AS_OF - timedelta(weeks=weeks_ago)
    shop.run(sales, products, method=method, as_of=as_of, top=5, **options)
    return shop.recommendations().to_pandas()


def history(shop):
    rows = stored(shop, "campaign_lists")
    return rows.sort_values(["campaign", "customer_id", "rank"], ignore_index=True)


@pytest.fixture
def shop():
    return Recommender(":memory:")


@every_method
def test_a_product_rests_for_exactly_its_weeks(method):
    shop = Recommender(":memory:", settings={"lists.rest_weeks": 2, "lists.control_share": 0.2})
    for week in range(3):
        run(shop, 2 - week, method=method, campaign=f"week {week}", reuse_model=week == 1)
    first, second, third = (pairs(rows) for _, rows in history(shop).groupby("campaign"))
    assert not first & second
    assert not second & third
    assert first & third
    members = stored(shop, "campaign_customers")
    control = set(members.customer_id[members.in_control])
    assert control
    assert control <= {customer for customer, _ in second}


def test_a_trial_previews_the_campaign_and_records_nothing(shop):
    first = run(shop, 1, campaign="first")
    recorded = history(shop)
    trial = run(shop)
    pd.testing.assert_frame_equal(history(shop), recorded)
    assert pairs(recorded) == pairs(first)
    assert not pairs(trial) & pairs(first)
    pd.testing.assert_frame_equal(run(shop, campaign="second"), trial)


def test_a_rest_of_zero_weeks_allows_repeats():
    shop = Recommender(":memory:", settings={"lists.rest_weeks": 0})
    pd.testing.assert_frame_equal(run(shop, campaign="first"), run(shop, campaign="second"))


def test_a_backdated_campaign_avoids_later_ones_and_a_backdated_trial_does_not_see_them(shop):
    before = run(shop, 1)
    later = run(shop, campaign="later")
    assert pairs(before) & pairs(later)
    pd.testing.assert_frame_equal(run(shop, 1), before)
    assert not pairs(run(shop, 1, campaign="earlier")) & pairs(later)


def test_a_name_is_reused_only_on_request(shop):
    name = "O'Brien\"; drop {{ x }}"
    run(shop, 1, campaign="other")
    first = run(shop, campaign=name)
    recorded = history(shop)
    with pytest.raises(InputError, match=r"already recorded.*--replace"):
        run(shop, campaign=name)
    pd.testing.assert_frame_equal(run(shop, campaign=name, replace=True), first)
    pd.testing.assert_frame_equal(history(shop), recorded)

    run(shop, campaign=name, replace=True, customers=pd.DataFrame({"customer_id": ["C1"]}))
    sizes = stored(shop, "campaigns").set_index("campaign").customers
    assert sizes.to_dict() == {"other": 120, name: 1}
    assert history(shop).campaign.value_counts().to_dict() == {"other": 600, name: 5}


@pytest.mark.parametrize("options", [{"replace": True}, {"campaign": " "}])
def test_a_campaign_needs_a_name(shop, options):
    with pytest.raises(InputError, match="--campaign"):
        run(shop, **options)


def test_a_replacement_that_fails_while_storing_loses_nothing(shop, monkeypatch):
    run(shop, 1, campaign="first", out="lists.csv")
    recorded, written = history(shop), Path("lists.csv").read_bytes()
    publish = DuckDBEngine.publish

    def fail_last(engine, publication):
        publication.append["broken"] = "no_such_table"
        publish(engine, publication)

    monkeypatch.setattr(DuckDBEngine, "publish", fail_last)
    with pytest.raises(RecsysError, match="earlier ones stand"):
        run(shop, campaign="first", replace=True, out="lists.csv")
    pd.testing.assert_frame_equal(history(shop), recorded)
    assert Path("lists.csv").read_bytes() == written


@every_method
def test_a_reused_model_gives_the_same_lists_and_fits_nothing(shop, method):
    full = run(shop, method=method)
    fitted = set(stored(shop, "statements").step)
    for _ in range(2):
        pd.testing.assert_frame_equal(run(shop, method=method, reuse_model=True), full)
    skipped = fitted - set(stored(shop, "statements").step)
    assert bool(skipped) == (method != "popular")


@pytest.mark.parametrize("method", FITTING_METHODS)
def test_a_reused_model_survives_ids_that_shift_every_key(shop, method):
    """The newcomers' names decide their keys and nothing else."""

    def with_newcomers(name):
        run(shop, 1, method=method)
        twin = SHOP.sales[SHOP.sales.customer_id == "C5"].assign(customer_id=name)
        launch = twin[:1].assign(product_id=name, amount=3.0)
        product = {"product_id": name, "class": name, "subclass": name, "eligible": True}
        products = pd.concat([SHOP.products, pd.DataFrame([product])])
        sales = pd.concat([SHOP.sales, twin, launch])
        rows = run(shop, sales=sales, products=products, method=method, reuse_model=True)
        assert method in set(rows.source[rows.customer_id == name])
        return rows[rows.customer_id != name].replace(name, "new").reset_index(drop=True)

    pd.testing.assert_frame_equal(with_newcomers("!first"), with_newcomers("~last"))


@every_method
def test_a_reused_model_follows_fresh_sales_and_a_fresh_catalogue(shop, method):
    before = run(shop, 1, method=method)
    dropped, withdrawn = before.product_id.value_counts().index[:2]
    products = SHOP.products[SHOP.products.product_id != dropped]
    products = products.assign(eligible=products.eligible & (products.product_id != withdrawn))
    after = run(shop, products=products, method=method, reuse_model=True)
    assert not {dropped, withdrawn} & set(after.product_id)
    assert pairs(before) & pairs(SHOP.sales)
    assert not pairs(after) & pairs(SHOP.sales)


def test_a_reused_model_keeps_the_settings_that_it_was_fitted_with(cli, shop_files):
    command = ["run", "--transactions", shop_files[0], "--products", shop_files[1]]
    command += ["--method", "affinity"]
    cli(*command, "--set", "segments.clip=2", "--out", "full.csv")
    printed = cli(*command, "--reuse-model", "--out", "reused.csv")
    assert "keeps its own segments.clip" in printed.err
    assert "reused, as fitted for 2024-07-01" in printed.out
    assert Path("reused.csv").read_bytes() == Path("full.csv").read_bytes()


def test_a_model_that_is_missing_or_does_not_fit_is_refused(shop):
    reuse = {"method": "affinity", "reuse_model": True}
    with pytest.raises(InputError, match="no model for affinity"):
        run(shop, **reuse)
    run(shop, method="affinity")
    with pytest.raises(InputError, match="has seen sales after"):
        run(shop, 1, **reuse)
    with pytest.raises(InputError, match=r"other columns \(subclass\)"):
        run(shop, products=SHOP.products.drop(columns="subclass"), **reuse)
