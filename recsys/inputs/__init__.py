"""Turns users' files into the standard input tables."""

from datetime import date, timedelta
from pathlib import Path

from recsys.errors import InputError
from recsys.pipeline import Pipeline
from recsys.quoting import identifier, literal

Source = str | Path

SALES = {"customer_id": "", "product_id": "", "date": "date", "amount": "decimal(18, 4)"}
SALES |= {"basket_id": "", "store_id": ""}
PRODUCTS = dict.fromkeys(["product_id", "class", "subclass", "name", "brand"], "")
PRODUCTS |= {"eligible": "boolean", "margin": "double"}
PRODUCTS |= dict.fromkeys(["introduced", "available_from", "available_until"], "date")


def read_sales(pipeline: Pipeline, transactions: Source | None, products: Source | None) -> None:
    """Makes the steps `input_transactions` and `input_products`, and records the facts about them.

    Ids are integers or text, and `product_id` has one type in both. `amount` is always there.
    The facts are `columns` (the standard columns that the user has), `has_catalogue`,
    `first_date` and `last_date` (None without dates), and `as_of`.
    """
    transactions = transactions or pipeline.settings.input.transactions
    products = products or pipeline.settings.input.products
    if not transactions:
        raise InputError("Name the sales lines with --transactions.")
    columns = _open(pipeline, "input_transactions", transactions, SALES)
    columns += _open(pipeline, "input_products", products or transactions, PRODUCTS)
    first = last = None
    if "date" in columns:
        span = f"select min(date) as a, max(date) as z from {pipeline.table('input_transactions')}"
        first, last = pipeline.engine.fetch(span).to_pylist()[0].values()
    pipeline.facts.update(
        columns=sorted(set(columns)),
        has_catalogue=bool(products),
        first_date=first,
        last_date=last,
        as_of=pipeline.settings.run.as_of or (last + timedelta(1) if last else date.today()),
    )


def _open(pipeline: Pipeline, name: str, source: Source, types: dict[str, str]) -> list[str]:
    if not Path(source).exists():
        raise InputError(f"There is no file {source}.")
    path = literal(str(source))
    scan = path if str(source).endswith(".parquet") else f"read_csv({path}, all_varchar = true)"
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
    distinct = "" if types is SALES else "distinct"
    pipeline.engine.create(name, f"select {distinct} {select} from {scan}", view=types is SALES)
    pipeline.graph.given[name] = pipeline.engine.work_name(name)
    return found
