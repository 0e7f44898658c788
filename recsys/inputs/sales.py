"""The sales lines, and what each of them means."""

from datetime import date, timedelta
from typing import Any

from recsys.checks import run_checks
from recsys.errors import InputError, RecsysError, listed
from recsys.inputs.catalogue import ATTRIBUTES, chosen, make_products, read_catalogue
from recsys.inputs.cells import Cells
from recsys.inputs.headers import Headers, Layout
from recsys.inputs.locations import Query, Source
from recsys.inputs.reader import read_cells, refusal
from recsys.inputs.vocabulary import SEVERAL, STATUSES, plain
from recsys.pipeline import Pipeline

IDS = ("customer_id", "product_id")
LINE = ("date", "amount", "quantity", "unit_price", "discount", "basket_id", "store_id")
KIND_OF_LINE = ("cancelled", "cancelled_quantity", "returned_quantity", "parent_line", "statuses")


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
    catalogue = read_catalogue(pipeline, products)
    layout = Layout(IDS, LINE + KIND_OF_LINE + (() if catalogue else ATTRIBUTES))
    try:
        lines = _read_lines(pipeline, source, layout, catalogue)
    except RecsysError as error:  # a source that is read in place shows its faults only now
        if isinstance(error, InputError) or not error.__cause__:
            raise
        raise refusal("the transactions", error.__cause__) from None
    headers = lines.headers + (catalogue.headers if catalogue else [])
    Headers(pipeline.settings.columns).check_used(
        (*IDS, *LINE, *KIND_OF_LINE, *ATTRIBUTES), headers
    )

    columns = [role for role in ("date", "basket_id", "store_id") if role in lines.columns]
    priced = ["amount"] if lines.columns.keys() & {"amount", "unit_price"} else []
    attributes = make_products(pipeline, "input_lines", lines, catalogue)
    period = pipeline.first("sales_period") if "date" in columns else {}
    last, as_of = period.get("last_date"), pipeline.settings.run.as_of
    pipeline.facts.update(
        columns=sorted([*IDS, *columns, *priced, *attributes]),
        first_date=period.get("first_date"),
        last_date=last,
        has_strays=bool(period.get("strays_from")),
        as_of=as_of or (last + timedelta(1) if last else date.today()),
        is_dated=bool(as_of or dated),
    )
    if last:
        pipeline.build("missing_days")  # the job's own checks read it too
    run_checks(pipeline, "sales", file=lines.label, header=lines.columns, last_date=last)
    return {"transactions": lines} | ({"products": catalogue} if catalogue else {})


def _read_lines(
    pipeline: Pipeline, source: Source | Query, layout: Layout, catalogue: Cells | None
) -> Cells:
    """Makes the step `input_lines`. What is certainly amiss is put right, and said."""
    lines, note = read_cells(pipeline, "transactions", source, layout), pipeline.progress.note
    header, mapped = lines.columns, Headers(pipeline.settings.columns).mapped
    named = {plain(name) for name in mapped.get("statuses", ())}
    reading: dict[str, Any] = {
        "header": header,
        "mapped": list(mapped),
        "export": lines.export,
        "as_text": any("product_id" in cells.text_ids for cells in (lines, catalogue) if cells),
        "statuses": {
            role: plain(own) in named or bool(SEVERAL["statuses"].fullmatch(plain(own)))
            for role, own in header.items()
            if role in STATUSES
        },
        "cells": lines.table,
        "catalogue": catalogue and catalogue.table,
    }
    continued = pipeline.first("continued_columns", **reading) if "basket_id" in header else {}
    reading["continued"] = [role for role, is_continued in continued.items() if is_continued]
    pipeline.build("whole_lines", "first_lines", "product_findings", "amount_findings", **reading)
    found = pipeline.first("product_findings", **reading)
    found |= pipeline.first("amount_findings", **reading)
    if found["other_is_listed"] or (found["numbers_lines"] and "other_product_id" in header):
        wrong, right = header["product_id"], header["other_product_id"]
        fault = "only numbers the lines" if found["numbers_lines"] else "is not in the catalogue"
        note(f"In {lines.label}, {wrong!r} {fault}, so {right!r} is the product.")
        pipeline.settings = pipeline.settings.changed({"columns.product_id": [right]})
        return _read_lines(pipeline, source, layout, catalogue)
    if found["order_totals"]:
        instead = "their prices" if "unit_price" in header else "equal parts of it"
        note(
            f"In {lines.label}, {header['amount']!r} is each order's total, so its lines count"
            f" {instead}. If it is the line's own amount, say so with columns.amount."
        )
    placeholders = pipeline.fetch("placeholder_customers", "customer_id", **reading).to_pylist()
    anonymous = [row["customer_id"] for row in placeholders if row["is_certain"]]
    if anonymous:
        note(
            f"The customer id {listed(anonymous)} stands for no customer, so its lines are left"
            " out. If it is a real customer's, name it in input.real_customers."
        )
    reading |= {"found": found, "anonymous": anonymous}
    steps = ("input_lines", "input_transactions", "sales_days")
    pipeline.build(*steps, **reading)
    run_checks(pipeline, "lines", reading, file=lines.label, header=header)
    pipeline.graph.given.update({step: pipeline.table(step, **reading) for step in steps})
    return lines
