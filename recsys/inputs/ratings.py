"""The ratings and their catalogue."""

from dataclasses import replace
from datetime import date

from recsys.checks import run_checks
from recsys.errors import InputError
from recsys.inputs.catalogue import ATTRIBUTES, chosen, make_products, read_catalogue
from recsys.inputs.headers import Headers, Layout
from recsys.inputs.locations import Source
from recsys.inputs.reader import read_cells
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
    catalogue = read_catalogue(pipeline, products, "product_id", "name")
    layout = Layout(REQUIRED, () if catalogue else ATTRIBUTES, (*REQUIRED, "date"), ordered=True)
    cells = read_cells(pipeline, "ratings", source, layout)
    counts = pipeline.first("rating_counts", cells=cells.table)
    if counts["pairs"] < counts["complete"]:  # dates only tell which of two ratings is the later
        dated = replace(layout, optional=("date", *layout.optional))
        cells = read_cells(pipeline, "ratings", source, dated)
    Headers(pipeline.settings.columns).check_used(["rating"], cells.headers)
    reading = {
        "cells": cells.table,
        "is_clean": counts["pairs"] == counts["given"],
        "has_dates": "date" in cells.columns,
        "as_text": any("product_id" in own.text_ids for own in (cells, catalogue) if own),
    }
    run_checks(pipeline, "ratings", reading, file=cells.label, header=cells.columns)
    attributes = make_products(pipeline, "ratings_cells", cells, catalogue)
    for step in ("judged_ratings", "input_ratings"):
        pipeline.graph.given[step] = pipeline.table(step, **reading)
    causes = pipeline.fetch("rating_causes", "cause").to_pylist()
    pipeline.facts.update(
        columns=sorted([*REQUIRED, *attributes]),
        as_of=pipeline.settings.run.as_of or date.today(),
        ratings_left_out={row["cause"]: row["ratings"] for row in causes},
    )
