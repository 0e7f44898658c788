"""`usuals`, against pandas."""

import numpy as np
import pandas as pd
import pytest

from recsys import Recommender
from tests.generated import AS_OF, supermarket

PAIR = ["customer_id", "product_id"]


def usuals(sales, products=None, **flags):
    Recommender(":memory:").run(sales, products, method="usuals", out="usuals.parquet", **flags)
    return pd.read_parquet("usuals.parquet")


def test_lists_match_pandas():
    market = supermarket()
    sales = market.sales.assign(cents=(market.sales["amount"] * 100).round())
    kept = sales[(sales.groupby(PAIR)["cents"].transform("sum") > 0) & (sales["cents"] > 0)]
    visits = kept[[*PAIR, "date"]].drop_duplicates()
    visits["recent"] = [0.5 ** (((AS_OF - day).days - 1) / 90) for day in visits["date"]]
    visits = visits.assign(lately=visits["recent"] ** 3, days=1).drop(columns="date")
    pairs = visits.groupby(PAIR).sum().reset_index()
    total = (
        pairs.assign(buyers=1).drop(columns="customer_id").groupby("product_id").transform("sum")
    )
    repeats = (total["days"] - total["buyers"] + 2) / (total["buyers"] + 5)
    trend = (total["lately"] + 2) / (total["recent"] + 4)
    once = np.where(pairs["days"] == 1, 0.7, 1)
    pairs["score"] = pairs["recent"] * once * repeats**0.25 * trend**0.5
    eligible = pairs[pairs["product_id"].isin(market.products.query("eligible")["product_id"])]
    best = eligible.sort_values(["customer_id", "score"], ascending=[True, False])
    best = best.groupby("customer_id").head(5)

    lists = usuals(market.sales, market.products, top=5)
    assert lists[PAIR].to_numpy().tolist() == best[PAIR].to_numpy().tolist()
    assert lists["score"].to_numpy() == pytest.approx(best["score"].to_numpy(), abs=1e-6)
    often = best["days"].to_numpy() > 1
    days = lists["reason"][often].str.extract(r"(\d+)")[0].astype(int)
    assert days.tolist() == best["days"][often].tolist()


def test_no_caps_no_refunded_products_and_no_need_for_dates():
    rows = [("tea", 2)] * 3 + [("jam", 1)] * 2 + [("oil", 1), ("nut", 4), ("nut", -4)]
    sales = pd.DataFrame(rows, columns=["product_id", "amount"])
    lists = usuals(sales.assign(customer_id="a", subclass="one shelf"))
    assert lists["product_id"].tolist() == ["tea", "jam", "oil"]
    assert lists["reason"][0] == "You have bought it 3 times"
