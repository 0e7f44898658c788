"""The grocery lists against the dense formula and the list rules that the tests use."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.data import extract
from benchmarks.timing import Result
from tests.dense import Dense, check_affinity, check_list_rules
from tests.running import lists_of, mapping, run, step


def measure() -> Iterator[Result]:
    data = extract("grocery")
    sales = pd.read_parquet(data.transactions).astype({"customer_id": str, "product_id": str})
    products = pd.read_parquet(data.products).astype({"product_id": str})
    for method in ("affinity", "popular", "blend"):
        settings = {"filters.drop_collapsed": False}
        shop = run(data.transactions, data.products, settings, method=method)
        lists = lists_of(shop)
        dense = Dense(sales, products, lists["as_of"][0], shop.settings)
        check_list_rules(dense, lists, method)
        yield Result(
            f"`{method}`, grocery: list rules", f"kept in {len(lists):,} rows", "kept", True
        )
        if method == "affinity":
            segments = mapping(step(shop, "customer_segments"), "customer_id", "segment")
            error = check_affinity(dense, lists, segments)
            job = "`affinity`, grocery: scores and order against dense numpy"
            yield Result(job, f"within {error:.0e}", "within 1e-06", error < 1e-6)
