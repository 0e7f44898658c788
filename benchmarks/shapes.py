"""Data of other shapes than `store`, by the time for each line read plus row written."""

from collections.abc import Iterator

import pyarrow.parquet as pq

from benchmarks.data import Extract, extract, write_once
from benchmarks.timing import Result, run_on, scratch, side_by_side

METHODS = ["affinity", "blend"]
LIMIT = 3

BASKET = "(md5_number_lower(basket_id::text) >> 1)::bigint"
HALF = "if(md5_number_lower(class) % 2 = 0, 'HALF', class)"
LONG_CUSTOMER = "sha256(customer_id::text) as customer_id"
LONG_PRODUCT = "sha256(product_id::text) as product_id"

# For each shape, the queries that replace store's sales and its products.
SHAPES = {
    "500,000 products": (
        f"select * replace (product_id * 6 + {BASKET} % 6 as product_id) from SALES",
        "select p.* replace (product_id * 6 + n as product_id) from PRODUCTS p, range(6) t(n)",
    ),
    "one class holding half of the catalogue": (
        "",
        f"select * replace ({HALF} as class, class || subclass as subclass) from PRODUCTS",
    ),
    "no taxonomy": ("", None),
    "one customer with a million lines": (
        f"select * replace (if({BASKET} % 5 < 2, 0, customer_id) as customer_id) from SALES",
        "",
    ),
    "three years of history": (
        f"select * replace (date - 91 * ({BASKET} % 12)::integer as date) from SALES",
        "",
    ),
    "long text ids": (
        f"select * replace ({LONG_CUSTOMER}, {LONG_PRODUCT}) from SALES",
        f"select * replace ({LONG_PRODUCT}) from PRODUCTS",
    ),
    "a million customers with three lines each": (
        "select * exclude (n) replace (n // 3 as customer_id) from ("
        " select SALES.*, row_number() over (order by copy, basket_id, product_id) - 1 as n"
        " from SALES, range(2) as copies (copy)) where n < 3000000",
        "",
    ),
}


def reshaped(name: str) -> Extract:
    store, (sales, products) = extract("store"), SHAPES[name]
    tables = f"with SALES as (from '{store.transactions}'), PRODUCTS as (from '{store.products}')"
    stem = "-".join(name.replace(",", "").split())
    files = [store.transactions, None if products is None else store.products]
    for index, query in enumerate([sales, products]):
        if query:
            files[index] = write_once(f"{stem}-{index}.parquet", f"{tables} {query}")
    return Extract(*files)


def _cost(data: Extract, method: str) -> tuple[float, float]:
    [timing] = side_by_side(run_on(data, "--method", method, name="shape"))
    files = data.transactions, scratch("shape.parquet")
    return timing.seconds / sum(pq.read_metadata(path).num_rows for path in files), timing.seconds


def measure() -> Iterator[Result]:
    for method in METHODS:
        reference, _ = _cost(extract("store"), method)
        for name in SHAPES:
            cost, seconds = _cost(reshaped(name), method)
            ratio = cost / reference
            measured = f"{ratio:.2f} × store ({seconds:.1f} s)"
            yield Result(f"`{method}`, {name}", measured, f"at most {LIMIT} ×", ratio <= LIMIT)
