"""The file of one record a customer, and `--method usuals`, which shares its lists."""

import json
from pathlib import Path

import pandas as pd
import pytest

from recsys import InputError, Recommender
from tests.test_audiences import SHOP, every_method, pairs, stored

ITEM = ["rank", "product_id", "score", "name", "class", "subclass", "source", "reason"]


def read(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def by_customer(rows):
    lists = {}
    for row in rows:
        lists.setdefault(row["customer_id"], []).append({name: row[name] for name in ITEM})
    return lists


@every_method
def test_a_record_holds_a_customers_recommendations_and_usuals(method, monkeypatch):
    monkeypatch.setattr("recsys.engines.duckdb.BATCH_ROWS", 500)
    shop = Recommender(":memory:", settings={"lists.control_share": 0.2})
    products = SHOP.products.assign(name=SHOP.products.name + ' "crème"\n')
    files = {"out": "rows.jsonl", "deliver": "devices.jsonl"}
    shop.run(SHOP.sales, products, method=method, campaign="W27", **files)
    shop.run(SHOP.sales, products, method="usuals", out="usuals.jsonl")
    lists, usuals = by_customer(read("rows.jsonl")), by_customer(read("usuals.jsonl"))

    assert read("devices.jsonl") == [
        {"customer_id": customer, "campaign": "W27", "as_of": "2024-07-01"}
        | {"recommendations": lists.get(customer, []), "usuals": usuals.get(customer, [])}
        for customer in sorted(set(SHOP.sales.customer_id))
    ]
    control = set(stored(shop, "control_group").customer_id)
    assert control & usuals.keys()
    assert not control & lists.keys()


def test_a_customer_with_nothing_to_be_offered_still_has_a_record():
    sales = pd.DataFrame({"customer_id": ["A"], "product_id": ["P"]})
    Recommender(":memory:").run(sales, method="popular", withheld=sales, deliver="devices.jsonl")
    (record,) = read("devices.jsonl")
    assert (record["campaign"], record["recommendations"], record["usuals"]) == (None, [], [])


def test_usuals_obey_the_side_files_and_leave_the_last_run_alone():
    shop = Recommender(":memory:")
    shop.run(SHOP.sales, SHOP.products, method="affinity")
    recommendations = shop.recommendations()
    shop.run(SHOP.sales, SHOP.products, method="usuals")
    own = stored(shop, "usuals").query("customer_id == 'C0'")
    summary = shop.run(
        SHOP.sales,
        SHOP.products,
        method="usuals",
        customers=own[["customer_id"]],
        withheld=own[["customer_id", "product_id"]][:1],
        ranges=own[["product_id"]][:3].assign(store_id="S0"),
    )
    assert pairs(stored(shop, "usuals")) == pairs(own[1:3])
    assert (summary.table, summary.recommendations) == ("recsys.usuals", 2)
    assert shop.recommendations() == recommendations
    assert shop.run(SHOP.sales, SHOP.products, method="affinity", reuse_model=True).model_as_of


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"deliver": "devices.csv"}, "must end in .jsonl"),
        ({"deliver": "both.jsonl", "out": "./both.jsonl"}, "its own file"),
        ({"deliver": "devices.jsonl", "method": "usuals"}, "usuals alone with --out"),
        ({"campaign": "W27", "method": "usuals"}, "usuals are none"),
    ],
)
def test_options_that_cannot_work_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        Recommender(":memory:").run(SHOP.sales, SHOP.products, **options)
