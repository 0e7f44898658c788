"""The inputs that are only ids."""

from recsys.errors import InputError
from recsys.inputs.casting import ask
from recsys.inputs.locations import Source
from recsys.inputs.reader import read_cells
from recsys.inputs.roles import Layout
from recsys.pipeline import Pipeline

PAIR = ("customer_id", "product_id")
LAYOUTS = {
    "pairs": Layout(PAIR, headerless=PAIR, ordered=True),
    "customers": Layout(("customer_id",), headerless=("customer_id",)),
    "withheld": Layout(PAIR, may_be_empty=True),
    "ranges": Layout(("store_id", "product_id")),
}


def read_table(pipeline: Pipeline, kind: str, source: Source) -> None:
    """Makes the step `input_<kind>`, whose ids are text.

    `pairs` keeps its rows and numbers them as `position`. The other kinds lose their repeats.
    """
    layout = LAYOUTS[kind]
    cells = read_cells(pipeline, kind, source, layout)
    (counts,) = ask(pipeline, "id_counts", cells=cells.table, ids=layout.required)
    wanted = " and a ".join(layout.required)
    if not counts["complete"] and (counts["given"] or not layout.may_be_empty):
        raise InputError(f"{cells.label} has no row with a {wanted}.")
    if blank := counts["given"] - counts["complete"]:
        pipeline.progress.note(f"Rows of {cells.label} left out for a blank id: {blank:,}.")
    pipeline.graph.given[f"input_{kind}"] = pipeline.table(
        "id_list", cells=cells.table, ids=layout.required, ordered=layout.ordered
    )
