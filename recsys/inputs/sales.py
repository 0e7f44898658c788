"""The sales lines and their catalogue."""

from datetime import date, timedelta
from typing import Any

from recsys.checks import run_checks
from recsys.errors import InputError, RecsysError
from recsys.inputs.casting import Cells
from recsys.inputs.catalogue import ids_as_text, make_products
from recsys.inputs.locations import Query, Source, choose
from recsys.inputs.reader import read_cells, refusal
from recsys.inputs.roles import ATTRIBUTES, Headers, Layout
from recsys.pipeline import Pipeline

LINE = ("date", "amount", "quantity", "unit_price", "basket_id", "store_id")
MONEY = ("amount", "quantity", "unit_price")
PRODUCTS = Layout(("product_id",), ATTRIBUTES)
# Amounts are summed as decimal(18, 4).
LARGEST_AMOUNT = 10**12


def read_sales(
    pipeline: Pipeline,
    transactions: Source | None,
    products: Source | None,
    *,
    dated: bool = False,
) -> dict[str, Cells]:
    """Makes the steps `input_transactions` and `input_products`, and records the facts about them.

    Ids are integers or text, and `product_id` has one type in both. `amount` is always there.
    The facts are `columns` (the standard columns that the user has), `has_catalogue`,
    `first_date` and `last_date` (None without dates, and never a stray line's), `as_of`, and
    `sources` (the files read). A stray late line is refused, unless `run.as_of` is set or the job
    is `dated` by other means.
    """
    source = chosen(pipeline, "transactions", transactions)
    if source is None:
        raise InputError("Name the sales lines with --transactions, or run `recsys init`.")
    listing = chosen(pipeline, "products", products)
    catalogue = None if listing is None else read_cells(pipeline, "products", listing, PRODUCTS)
    layout = Layout(("customer_id", "product_id"), LINE if catalogue else LINE + ATTRIBUTES)
    lines = read_cells(pipeline, "transactions", source, layout)
    headers = lines.headers + (catalogue.headers if catalogue else [])
    Headers(pipeline.settings.columns).check_used(
        (*layout.required, *LINE, *ATTRIBUTES, "levels"), headers
    )

    columns = [role for role in ("date", "basket_id", "store_id") if role in lines.columns]
    try:
        daily = pipeline.table("sales_days", cells=lines.table, has_dates="date" in columns)
        pipeline.graph.given["sales_days"] = daily
        days = pipeline.engine.fetch(f"select * from {daily} as days").to_pylist()
    except RecsysError as error:
        raise refusal(lines.label, error.__cause__ or error) from None
    except OverflowError:
        raise InputError(f"{lines.label} has a date outside the years 1 to 9999.") from None
    _check_amounts(pipeline, lines, days)
    as_of = pipeline.settings.run.as_of
    period = _period(pipeline, lines, days)
    last = period["last_date"]
    attributes = make_products(pipeline, lines, catalogue)
    pipeline.graph.given["input_transactions"] = pipeline.table(
        "input_transactions",
        cells=lines.table,
        optional_columns=columns,
        as_text=ids_as_text(lines, catalogue),
    )
    priced = ["amount"] if lines.columns.keys() & {"amount", "unit_price"} else []
    pipeline.facts.update(
        columns=sorted([*layout.required, *columns, *priced, *attributes]),
        has_catalogue=catalogue is not None,
        first_date=period["first_date"],
        has_strays=bool(period["strays_from"]),
        last_date=last,
        as_of=as_of or (last + timedelta(1) if last else date.today()),
        is_dated=bool(as_of or dated),
    )
    run_checks(pipeline, "sales", file=lines.label, header=lines.columns, last_date=last)
    return {"transactions": lines} | ({"products": catalogue} if catalogue else {})


def chosen(pipeline: Pipeline, kind: str, given: Source | None) -> Source | Query | None:
    source = choose(pipeline.settings, kind, given)
    if getattr(pipeline.settings.input, f"{kind}_query") and not isinstance(source, Query):
        pipeline.progress.note(f"--{kind} takes the place of input.{kind}_query.")
    return source


def _check_amounts(pipeline: Pipeline, lines: Cells, days: list[dict[str, Any]]) -> None:
    total, priced = (sum(day[name] for day in days) for name in ("lines", "priced"))
    if not total:
        raise InputError(f"{lines.label} has a header but no rows.")
    header = " × ".join(repr(lines.columns[role]) for role in MONEY if role in lines.columns)
    if not priced:
        raise InputError(
            f"In {lines.label}, {header} is empty in every row. Name another column with"
            ' columns.amount, or set it to "" to count each line as 1.'
        )
    largest = max(day["largest"] or 0 for day in days)
    if largest >= LARGEST_AMOUNT:
        raise InputError(
            f"In {lines.label}, {header} reaches {largest:,.0f}, and an amount must be below"
            f" {LARGEST_AMOUNT:,}. Correct it, or name another column with columns.amount."
        )
    if priced < total:
        pipeline.progress.note(
            f"Lines with no amount, which count as bought but not as spend: {total - priced:,}."
        )


def _period(pipeline: Pipeline, lines: Cells, days: list[dict[str, Any]]) -> dict[str, Any]:
    if "date" not in lines.columns:
        return dict.fromkeys(["first_date", "last_date", "strays_from"])
    header = lines.columns["date"]
    if not any(day["date"] for day in days):
        raise InputError(
            f"In {lines.label}, {header!r} is empty in every row. Name another column with"
            ' columns.date, or set it to "" to do without dates.'
        )
    (period,) = pipeline.fetch("sales_period").to_pylist()
    if period["last_date"] == date.max:
        raise InputError(f"In {lines.label}, {header!r} holds {date.max}, which is no real day.")
    return dict(period)
