"""Who gets a list and what may be on it: audiences, withheld products, ranges, control groups."""

from typing import get_args

import pandas as pd
import pytest

from recsys import InputError, Recommender
from recsys.settings.methods import Method
from tests.generated import supermarket

METHODS = [method for method in get_args(Method) if method != "usuals"]
SHOP = supermarket()
every_method = pytest.mark.parametrize("method", METHODS)


def lists(sales=SHOP.sales, products=SHOP.products, settings=None, **options):
    shop = Recommender(":memory:", settings=settings)
    summary = shop.run(sales, products, **options)
    return shop.recommendations().to_pandas(), summary


def pairs(rows):
    return set(zip(rows.customer_id, rows.product_id, strict=True))


def stored(shop, table):
    with shop.last_job() as pipeline:
        select = f"select * from {pipeline.engine.stored_name(table)}"
        return pipeline.engine.fetch(select).to_pandas()


@every_method
def test_an_audience_gets_the_lists_of_a_full_run_and_strangers_get_best_sellers(method):
    everyone, _ = lists(method=method)
    wanted = pd.DataFrame({"customer_id": ["C7", "C30", "C7", "!first", "C31"]})
    some, summary = lists(method=method, customers=wanted)

    assert (summary.customers, summary.newcomers) == (4, 1)
    known = some[some.customer_id != "!first"].reset_index(drop=True)
    expected = everyone[everyone.customer_id.isin(wanted.customer_id)].reset_index(drop=True)
    pd.testing.assert_frame_equal(known, expected)
    stranger = some[some.customer_id == "!first"]
    assert len(stranger) == 20
    assert set(stranger.source) == {"popular"}


def test_an_audience_in_text_matches_ids_stored_as_numbers():
    sales = SHOP.sales.assign(customer_id=SHOP.sales.customer_id.str[1:].astype(int))
    rows, summary = lists(sales, customers=pd.DataFrame({"customer_id": ["7", "new"]}))
    assert set(rows.customer_id) == {"7", "new"}
    assert summary.newcomers == 1


@every_method
def test_withheld_products_are_kept_from_their_customer_alone(method):
    before, _ = lists(method=method)
    withheld = before[before.customer_id.isin(["C1", "C2"]) & (before["rank"] <= 8)]
    after, summary = lists(method=method, withheld=withheld[["customer_id", "product_id"]])

    assert summary.withheld == 16
    assert not pairs(after) & pairs(withheld)
    assert (after.customer_id == "C1").sum() == 20
    others = [pairs(rows[~rows.customer_id.isin(["C1", "C2"])]) for rows in (before, after)]
    assert others[0] == others[1]


@every_method
def test_a_customer_is_offered_what_their_usual_store_stocks(method):
    ids = SHOP.products.product_id
    stock = {"S0": set(ids[::2]), "S1": set(ids[1::2])}
    ranges = pd.DataFrame(
        [(store, product) for store in stock for product in stock[store]],
        columns=["store_id", "product_id"],
    )
    rows, _ = lists(method=method, ranges=ranges)
    store = rows.customer_id.map(SHOP.sales.groupby("customer_id").store_id.first())

    for name, products in stock.items():
        assert set(rows.product_id[store == name]) <= products
    assert rows.customer_id.nunique() == SHOP.sales.customer_id.nunique()
    unrestricted, _ = lists(method=method)
    elsewhere = rows[store == "S2"]
    assert pairs(elsewhere) == pairs(
        unrestricted[unrestricted.customer_id.isin(elsewhere.customer_id)]
    )


def test_the_usual_store_has_the_most_recent_visits_not_the_most_lines():
    visits = [("old", f"2024-02-{day:02}") for day in range(1, 10)]
    visits += [("big shop", "2024-06-29")] * 9 + [("usual", "2024-06-01"), ("usual", "2024-06-08")]
    mover = pd.DataFrame(visits, columns=["store_id", "date"])
    mover = mover.assign(customer_id="mover", product_id="P0", amount=1.0, basket_id="B")
    sales = pd.concat([SHOP.sales, mover.assign(date=pd.to_datetime(mover.date).dt.date)])
    sellers = lists(method="popular")[0].product_id.value_counts().index.drop("P0", "ignore")[:3]
    ranges = pd.DataFrame({"store_id": ["old", "big shop", "usual"], "product_id": sellers})
    rows, _ = lists(sales, method="popular", ranges=ranges)
    assert list(rows.product_id[rows.customer_id == "mover"]) == [sellers[2]]


@pytest.mark.parametrize(
    ("kind", "row", "message"),
    [
        ("withheld", {"customer_id": "C1", "product_id": "unknown"}, "No row of --withheld"),
        ("ranges", {"store_id": "unknown", "product_id": "P1"}, "No store_id of --ranges"),
        ("ranges", {"store_id": "S1", "product_id": "unknown"}, "No product_id of --ranges"),
    ],
)
def test_a_side_file_that_matches_nothing_is_refused(kind, row, message):
    with pytest.raises(InputError, match=message):
        lists(method="popular", **{kind: pd.DataFrame([row])})


def test_ranges_need_stores_in_the_sales():
    ranges = pd.DataFrame({"store_id": ["S1"], "product_id": ["P1"]})
    with pytest.raises(InputError, match="store_id column"):
        lists(SHOP.sales.drop(columns="store_id"), ranges=ranges)


@pytest.mark.parametrize("option", ["--customers", "--withheld", "--ranges"])
def test_the_output_may_not_overwrite_a_side_file(cli, shop_files, option):
    SHOP.sales.to_csv("side.csv", index=False)
    arguments = ["--transactions", shop_files[0], option, "side.csv", "--out", "side.csv"]
    assert "is one of the inputs" in cli("run", *arguments, status=2).err


@every_method
def test_the_control_group_is_stored_and_not_delivered(method):
    everyone, _ = lists(method=method)
    shop = Recommender(":memory:", settings={"lists.control_share": 0.25})
    summary = shop.run(SHOP.sales, SHOP.products, method=method, out="lists.csv")
    delivered, control = pd.read_csv("lists.csv"), stored(shop, "control_lists")

    assert 15 < control.customer_id.nunique() == summary.control_customers < 45
    assert not set(delivered.customer_id) & set(control.customer_id)
    assert pairs(delivered) | pairs(control) == pairs(everyone)
    assert pairs(delivered) == pairs(stored(shop, "recommendations"))
    assert summary.recommendations == len(delivered)


def test_the_control_group_depends_on_the_seed_and_the_id_alone():
    def group(share=0.3, seed=0, sales=SHOP.sales, **options):
        shop = Recommender(":memory:", settings={"lists.control_share": share, "run.seed": seed})
        shop.run(sales, SHOP.products, method="popular", **options)
        return set(stored(shop, "control_group").customer_id)

    usual = group()
    fewer = SHOP.sales[SHOP.sales.customer_id > "C3"]
    assert group(sales=fewer, as_of="2024-06-24") == usual & set(fewer.customer_id)
    assert group(share=0.1) < usual
    assert group(seed=1) != usual


def test_a_control_group_of_everyone_is_refused():
    with pytest.raises(InputError, match=r"lists\.control_share"):
        Recommender(":memory:", settings={"lists.control_share": 1})


@every_method
def test_what_narrowed_a_run_can_be_read_without_its_files(method):
    shop = Recommender(":memory:")
    shop.run(SHOP.sales, SHOP.products, method=method, campaign="first", as_of="2024-06-24")
    side_files = {
        "customers": pd.DataFrame({"customer_id": ["C0", "C1"]}),
        "withheld": pd.DataFrame({"customer_id": ["C0"], "product_id": ["P3"]}),
        "ranges": SHOP.products[:50].assign(store_id="S0")[["store_id", "product_id"]],
    }
    shop.run(SHOP.sales, SHOP.products, method=method, **side_files)
    with shop.last_job() as pipeline:
        assert sorted(pipeline.fetch("audience")["range_key"].to_pylist()) == [0, 1]
        assert 0 < pipeline.fetch("offers")["range_key"].to_pylist().count(1) <= 50
        narrowed = len(pipeline.fetch("resting_products")) + 1
        assert len(pipeline.fetch("blocked")) == len(pipeline.fetch("lines")) + narrowed
