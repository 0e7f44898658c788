"""The ratings and their catalogue."""

import math
from dataclasses import replace
from datetime import date

from recsys.errors import InputError
from recsys.inputs.casting import ask
from recsys.inputs.catalogue import ids_as_text, make_products
from recsys.inputs.locations import Source
from recsys.inputs.reader import read_cells
from recsys.inputs.roles import ATTRIBUTES, Headers, Layout
from recsys.inputs.sales import PRODUCTS, chosen
from recsys.pipeline import Pipeline

REQUIRED = ("customer_id", "product_id", "rating")


def read_ratings(pipeline: Pipeline, ratings: Source | None, products: Source | None) -> None:
    """Makes the steps `input_ratings` and `input_products`, and records the facts about them.

    `input_ratings` has one row for each customer and product, and the step `left_out_ratings` has
    the rest. The facts are `columns`, `has_catalogue`, `as_of`, `sources` and `ratings_left_out`,
    which counts by cause.
    """
    source = chosen(pipeline, "ratings", ratings)
    if source is None:
        raise InputError("Name the ratings with --ratings.")
    listing = chosen(pipeline, "products", products)
    titles = replace(PRODUCTS, headerless=("product_id", "name"))
    catalogue = None if listing is None else read_cells(pipeline, "products", listing, titles)
    optional = ("date",) if catalogue else ("date", *ATTRIBUTES)
    layout = Layout(REQUIRED, optional, headerless=(*REQUIRED, "date"), ordered=True)
    cells = read_cells(pipeline, "ratings", source, layout)
    Headers(pipeline.settings.columns).check_used(["rating"], cells.headers)

    (counts,) = ask(pipeline, "rating_counts", cells=cells.table)
    if not counts["pairs"]:
        raise InputError(f"{cells.label} has no row with a customer, a product and a rating.")
    if not math.isfinite(counts["largest"]):
        header = cells.columns["rating"]
        raise InputError(f"In {cells.label}, {header!r} holds an infinite rating. Correct it.")
    attributes = make_products(pipeline, cells, catalogue)
    is_clean = counts["pairs"] == counts["given"]
    judged = pipeline.graph.given["judged_ratings"] = pipeline.table(
        "judged_ratings", cells=cells.table, is_clean=is_clean, has_dates="date" in cells.columns
    )
    pipeline.graph.given["input_ratings"] = pipeline.table(
        "input_ratings", as_text=ids_as_text(cells, catalogue)
    )
    causes = [] if is_clean else ask(pipeline, "rating_causes", judged=judged)
    pipeline.facts.update(
        columns=sorted([*REQUIRED, *attributes]),
        has_catalogue=catalogue is not None,
        as_of=pipeline.settings.run.as_of or date.today(),
        ratings_left_out={row["cause"]: row["ratings"] for row in causes},
    )
