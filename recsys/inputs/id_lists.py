"""The inputs that are only ids."""

from recsys.checks import run_checks
from recsys.inputs.headers import Layout
from recsys.inputs.locations import Source
from recsys.inputs.reader import read_cells
from recsys.pipeline import Pipeline

PAIR = ("customer_id", "product_id")
LAYOUTS = {
    "pairs": Layout(PAIR, headerless=PAIR, ordered=True),
    "customers": Layout(("customer_id",), headerless=("customer_id",)),
    "withheld": Layout(PAIR),
    "ranges": Layout(("store_id", "product_id")),
}


def read_table(pipeline: Pipeline, kind: str, source: Source) -> None:
    """Makes the step `input_<kind>`, whose ids are text.

    `pairs` keeps its rows and numbers them as `position`. The other kinds lose their repeats.
    """
    layout = LAYOUTS[kind]
    cells = read_cells(pipeline, kind, source, layout)
    reading = {"cells": cells.table, "ids": layout.required, "ordered": layout.ordered}
    run_checks(pipeline, "ids", reading | {"may_be_empty": kind == "withheld"}, file=cells.label)
    pipeline.graph.given[f"input_{kind}"] = pipeline.table("id_list", **reading)
