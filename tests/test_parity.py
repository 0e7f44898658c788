"""Every job gives DuckDB's results on Spark and PostgreSQL.

A job takes Spark a while however small the data, so each scenario tries many things at once.
"""

import dataclasses
import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from tests.dense_ratings import all_pairs, rated
from tests.engines import OTHERS
from tests.generated import supermarket

# Locales sort these unlike bytes, and each means something to one engine's parser.
AWKWARD = [
    "a b",
    "B",
    "_c",
    "É",
    "O'Brien\"; --",
    "back\\slash",
    "${java:version}",
    "50%s",
    "BIÈRE",
]
EARLIER = date(2024, 6, 3)


def awkward_shop():
    shop = supermarket(seed=3)
    names = {f"Class {number}": name for number, name in enumerate(AWKWARD)}
    products = shop.products.replace({"class": names}).drop(columns="eligible")
    products["introduced"] = np.where(products.index % 30, date(2020, 1, 1), date(2024, 5, 25))
    products.loc[5, ["name", "margin"]] = None
    products.loc[6, "name"] = 'two\n\\.\nlines, "quoted"'
    sales = shop.sales.replace({"customer_id": {"C1": "c1", "C2": "_2", "C3": "Ç3", "C4": "007"}})
    sales.loc[10:14, "customer_id"] = None
    sales.loc[15:19, "product_id"] = "unknown"
    return sales, products


def affinity_and_its_inspection(shop):
    shop.settings = shop.settings.changed(
        {
            "lists.top": 6,
            "lists.margin_exponent": 0.5,
            "lists.emphasis": {"é": 2, "${java:version}": 0.5},
            "filters.exclude_classes": ["back\\slash", "no such class"],
            "filters.exclude_products": ["P7"],
        }
    )
    yield shop.run(*awkward_shop(), method="affinity", out="lists.csv")
    yield Path("lists.csv").read_text()
    listed = shop.recommendations("Ç3")
    yield listed
    yield shop.habits("007")
    yield shop.explain("Ç3", listed["product_id"][0].as_py())
    yield shop.related("P1")
    yield shop.rules()
    yield shop.segments(out="members.csv")
    yield Path("members.csv").read_text()


def blend_from_parquet_and_its_report(shop):
    made = supermarket(seed=4, customers=200, lines=12_000)
    made.sales["customer_id"] = made.sales["customer_id"].str[1:].astype(int)
    made.sales.to_parquet("sales.parquet")
    made.products.to_parquet("products.parquet")
    yield shop.run("sales.parquet", "products.parquet", top=5, out="lists.parquet")
    lists = pd.read_parquet("lists.parquet")
    yield lists.to_dict("records")
    yield shop.explain(lists.customer_id[0], lists.product_id[0])
    yield "Class 1" in shop.report("report.html").read_text()


def campaigns_and_their_acceptance(shop):
    made = supermarket(seed=5)
    sales, products = made.sales, made.products
    shop.settings = shop.settings.changed({"lists.control_share": 0.25, "lists.top": 4})
    ranges = pd.DataFrame({"store_id": "S0", "product_id": products.product_id[:150]})
    yield shop.run(sales, products, method="popular", as_of=EARLIER, campaign="June's")
    yield shop.run(
        sales,
        products,
        method="popular",
        as_of="2024-06-17",
        campaign="second",
        customers=sales[["customer_id"]].drop_duplicates()[:80],
        withheld=sales[["customer_id"]][:50].assign(product_id="P3"),
        ranges=ranges,
        deliver="delivery.jsonl",
    )
    yield [json.loads(line) for line in Path("delivery.jsonl").read_text().splitlines()]
    yield shop.acceptance("June's", sales, products)
    yield shop.forget("C1", "nobody")
    yield shop.recommendations()


def evaluation(shop):
    made = supermarket(seed=6)
    yield shop.evaluate(made.sales, made.products, methods=["popular", "usuals"], dates=EARLIER)


def ratings(shop):
    given = rated(seed=7, customers=60)
    shop.settings = shop.settings.changed({"ratings.cluster_sample": 40})
    pairs = all_pairs(given)[::-7]
    yield shop.predict_ratings(given, pairs, method="pearson", clusters=3, out="predictions.csv")
    yield pd.read_csv("predictions.csv").to_dict("records")
    yield shop.recommend_from_ratings(given, top=3, out="lists.csv")
    yield pd.read_csv("lists.csv").to_dict("records")
    yield shop.evaluate_ratings(given, methods=["pearson"], clusters=[2], folds=1)


def other_settings_and_bare_columns(shop):
    made = supermarket(seed=8)
    sales, products = made.sales, made.products
    changes = {"lists.per_subclass": 2, "lists.per_class": 3, "segments.method": "condorcet"}
    shop.settings = shop.settings.changed(changes | {"affinity.pick": "popular"})
    for method in ("affinity", "blend"):
        yield shop.run(sales, products, method=method, as_of=EARLIER)
        yield shop.run(sales, products, method=method, reuse_model=True)
        yield shop.recommendations()
        yield [shop.explain("C1", f"P{number}") for number in range(4)]
        yield shop.run(sales[["customer_id", "product_id"]], method=method, as_of=EARLIER)
        yield shop.recommendations()
    yield shop.run(sales, products, method="usuals", out="usuals.csv")
    yield pd.read_csv("usuals.csv").to_dict("records")
    yield shop.evaluate(sales, products, dates=EARLIER)


SCENARIOS = [
    affinity_and_its_inspection,
    blend_from_parquet_and_its_report,
    campaigns_and_their_acceptance,
    evaluation,
    ratings,
]


@pytest.mark.parametrize("scenario", SCENARIOS)
@pytest.mark.parametrize("engine", OTHERS)
def test_results_equal_duckdbs(shop_on, engine, scenario):
    assert_same(scenario, shop_on(engine), shop_on("duckdb"))


def test_rarer_paths_equal_duckdbs_on_postgres(shop_on):
    assert_same(other_settings_and_bare_columns, shop_on("postgres"), shop_on("duckdb"))


def assert_same(scenario, shop, reference):
    expected = [dict(cells(result)) for result in scenario(reference)]
    assert all(expected)
    for wanted, result in zip(expected, scenario(shop), strict=True):
        found = dict(cells(result))
        assert found.keys() == wanted.keys()
        assert {
            path: (found[path], cell) for path, cell in wanted.items() if differ(found[path], cell)
        } == {}


def differ(one, other):
    if isinstance(one, float) and isinstance(other, float):
        # Engines' logarithms differ in the last bit, which can tip a score's ninth decimal.
        return one != pytest.approx(other, rel=1e-9, abs=2e-9, nan_ok=True)
    return one != other


def cells(value, path=""):
    """Each plain value inside `value`, by its path. Timings and table names are left out."""
    if isinstance(value, pa.Table):
        value = value.to_pylist()
    elif dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, list | tuple):
        value = dict(enumerate(value))
    if not isinstance(value, dict):
        yield path, float(value) if isinstance(value, Decimal) else value
        return
    for key, item in value.items():
        if key != "table" and "second" not in str(key) and "speed" not in str(key):
            yield from cells(item, f"{path}/{key}")
