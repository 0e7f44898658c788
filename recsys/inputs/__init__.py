"""Turns users' files into the standard input tables."""

from datetime import date, timedelta
from pathlib import Path
from typing import Protocol

from recsys.errors import InputError
from recsys.pipeline import Pipeline
from recsys.quoting import identifier, literal


class Frame(Protocol):
    """A DataFrame or an Arrow table."""

    def __arrow_c_stream__(self, requested_schema: object = None) -> object: ...


Source = str | Path | Frame

SALES = {"customer_id": "", "product_id": "", "date": "date", "amount": "decimal(18, 4)"}
SALES |= {"basket_id": "", "store_id": ""}
PRODUCTS = dict.fromkeys(["product_id", "class", "subclass", "name", "brand"], "")
PRODUCTS |= {"eligible": "boolean", "margin": "double"}
PRODUCTS |= dict.fromkeys(["introduced", "available_from", "available_until"], "date")


RATINGS = {"customer_id": "", "product_id": "", "rating": "double", "date": "date"}
TABLES = {
    "pairs": ["customer_id", "product_id"],
    "customers": ["customer_id"],
    "withheld": ["customer_id", "product_id"],
    "ranges": ["store_id", "product_id"],
}


def read_ratings(pipeline: Pipeline, ratings: Source | None, products: Source | None) -> None:
    """Makes the steps `input_ratings` and `input_products`, and records the facts about them."""
    ratings = pipeline.settings.input.ratings if ratings is None else ratings
    if ratings is None:
        raise InputError("Name the ratings with --ratings.")
    columns = _open(pipeline, "given_ratings", ratings, RATINGS)
    pipeline.facts.update(columns=columns, has_catalogue=products is not None, as_of=date.today())
    pipeline.graph.given["input_ratings"] = pipeline.table("latest_ratings")
    listed = ratings if products is None else products
    columns = columns + _open(pipeline, "input_products", listed, PRODUCTS)
    pipeline.facts.update(columns=sorted(set(columns)))


def read_table(pipeline: Pipeline, kind: str, source: Source) -> None:
    """Makes the step `input_<kind>`, whose ids are text."""
    _open(pipeline, f"input_{kind}", source, dict.fromkeys(TABLES[kind], "varchar"))


def read_sales(pipeline: Pipeline, transactions: Source | None, products: Source | None) -> None:
    """Makes the steps `input_transactions` and `input_products`, and records the facts about them.

    Ids are integers or text, and `product_id` has one type in both. `amount` is always there.
    The facts are `columns` (the standard columns that the user has), `has_catalogue`,
    `first_date` and `last_date` (None without dates), and `as_of`.
    """
    transactions = pipeline.settings.input.transactions if transactions is None else transactions
    products = pipeline.settings.input.products if products is None else products
    if transactions is None:
        raise InputError("Name the sales lines with --transactions.")
    columns = _open(pipeline, "input_transactions", transactions, SALES)
    listed = transactions if products is None else products
    columns += _open(pipeline, "input_products", listed, PRODUCTS)
    first = last = None
    if "date" in columns:
        span = f"select min(date) as a, max(date) as z from {pipeline.table('input_transactions')}"
        first, last = pipeline.engine.fetch(span).to_pylist()[0].values()
    pipeline.facts.update(
        columns=sorted(set(columns)),
        has_catalogue=products is not None,
        first_date=first,
        last_date=last,
        as_of=pipeline.settings.run.as_of or (last + timedelta(1) if last else date.today()),
    )


def _open(pipeline: Pipeline, name: str, source: Source, types: dict[str, str]) -> list[str]:
    if not isinstance(source, str | Path):
        import pyarrow as pa

        pipeline.load(f"loaded_{name}", pa.table(source))
        scan = pipeline.engine.work_name(f"loaded_{name}")
    elif not Path(source).exists():
        raise InputError(f"There is no file {source}.")
    elif str(source).endswith(".parquet"):
        scan = literal(str(source))
    else:
        scan = f"read_csv({literal(str(source))}, all_varchar = true)"
    headers = pipeline.engine.fetch(f"select * from {scan} limit 0").column_names
    mapped = {role: pipeline.settings.columns.get(role, role) for role in types}
    cells = {
        role: f"cast({identifier(header)} as {types[role]})" if types[role] else identifier(header)
        for role, header in mapped.items()
        if header in headers
    }
    found = list(cells)
    if types is SALES:
        cells.setdefault("amount", "cast(1 as decimal(18, 4))")
    select = ", ".join(f"{cell} as {role}" for role, cell in cells.items())
    if name == "input_pairs":
        select += ", row_number() over () as position"
    distinct = "" if types in (SALES, RATINGS) else "distinct"
    pipeline.engine.create(name, f"select {distinct} {select} from {scan}", view=types is SALES)
    pipeline.graph.given[name] = pipeline.engine.work_name(name)
    return found
