"""One row for each product, from a catalogue or from the lines themselves."""

from typing import Any

from recsys.checks import run_checks
from recsys.inputs.cells import Cells
from recsys.inputs.headers import Layout
from recsys.inputs.locations import Query, Source, choose
from recsys.inputs.reader import read_cells
from recsys.pipeline import Pipeline
from recsys.settings.inputs import OTHER_LEVELS

DESCRIBING = ("class", "subclass", "name", "brand", "margin")
DATES = ("introduced", "available_from", "available_until")
ATTRIBUTES = (*DESCRIBING, *DATES, "eligible", "discontinued", "levels")
"""What a file of lines may say about a product. Its `active` or `status` could be anything's."""
FLAGS = ("eligible", "discontinued", "active", "product_status")


def chosen(pipeline: Pipeline, kind: str, given: Source | None) -> Source | Query | None:
    source = choose(pipeline.settings, kind, given)
    if getattr(pipeline.settings.input, f"{kind}_query") and not isinstance(source, Query):
        pipeline.progress.note(f"--{kind} takes the place of input.{kind}_query.")
    return source


def read_catalogue(pipeline: Pipeline, given: Source | None, *headerless: str) -> Cells | None:
    source = chosen(pipeline, "products", given)
    pipeline.facts["has_catalogue"] = source is not None
    layout = Layout(("product_id",), (*ATTRIBUTES, "active", "product_status"), headerless)
    return None if source is None else read_cells(pipeline, "products", source, layout)


def make_products(
    pipeline: Pipeline, step: str, lines: Cells, catalogue: Cells | None
) -> list[str]:
    """Makes `input_products` for the lines in `step`, and returns the attributes that it has."""
    cells = catalogue or lines
    given = [role for role in (*DESCRIBING, *DATES, *OTHER_LEVELS, *FLAGS) if role in cells.columns]
    reading: dict[str, Any] = {
        "lines": pipeline.table(step),
        "header": cells.columns,
        "cells": cells.table if catalogue else pipeline.table(step),
        "attributes": given,
        "has_dates": not catalogue and "date" in lines.columns,
        "as_text": "product_id" in lines.text_ids | cells.text_ids,
        "withdrawn": dict(cells.export.meanings())["withdrawn"],
    }
    counts = pipeline.first("product_counts", **reading) if catalogue or given else {}
    given = reading["attributes"] = [role for role in given if counts[f"with_{role}"]]
    reading["repeated"] = not catalogue or counts["products"] < counts["with_id"]
    words = {"file": cells.label, "header": cells.columns, "sales": lines.label}
    run_checks(pipeline, "products", reading, **words, sales_header=lines.columns)
    pipeline.graph.given["input_products"] = pipeline.table("input_products", **reading)

    lists = pipeline.settings.lists
    if len({"class", "subclass"} & {*given}) == 1 and "per_subclass" not in lists.model_fields_set:
        # One level of taxonomy is a class, so only the class cap applies.
        pipeline.settings = pipeline.settings.changed({"lists.per_subclass": lists.per_class})
    return sorted({"eligible" if role in FLAGS else role for role in given})
