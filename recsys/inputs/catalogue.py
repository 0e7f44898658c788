"""One row for each product, from a catalogue or from the lines themselves."""

import math

from recsys.errors import InputError
from recsys.inputs.casting import Cells, ask
from recsys.inputs.roles import ATTRIBUTES, listed
from recsys.pipeline import Pipeline


def make_products(pipeline: Pipeline, lines: Cells, catalogue: Cells | None) -> list[str]:
    """Makes `input_products`, and returns the attributes that it has."""
    cells = catalogue or lines
    attributes = [role for role in ATTRIBUTES if role in cells.columns]
    repeated = catalogue is None
    if catalogue or attributes:
        (counts,) = ask(pipeline, "product_counts", cells=cells.table, attributes=attributes)
        if not counts["products"]:
            raise InputError(f"{cells.label} has no row with a product id.")
        if not math.isfinite(counts.get("largest_margin") or 0):
            header = cells.columns["margin"]
            raise InputError(f"In {cells.label}, {header!r} holds an infinite margin. Correct it.")
        attributes = [role for role in attributes if counts[f"with_{role}"]]
        repeated = repeated or counts["products"] < counts["with_id"]
        if catalogue and (nameless := counts["listed"] - counts["with_id"]):
            pipeline.progress.note(f"Rows of {cells.label} with no product id: {nameless:,}.")
    if repeated:
        _refuse_conflicts(pipeline, cells, attributes)
    as_text = ids_as_text(lines, catalogue)
    pipeline.graph.given["input_products"] = pipeline.table(
        "input_products",
        cells=cells.table,
        attributes=attributes,
        repeated=repeated,
        as_text=as_text,
    )
    if catalogue:
        _refuse_strangers(pipeline, lines, catalogue, as_text)
    return attributes


def ids_as_text(lines: Cells, catalogue: Cells | None) -> bool:
    """Product ids stay integers only if they are in both inputs."""
    return lines.is_text("product_id") or bool(catalogue and catalogue.is_text("product_id"))


def _refuse_conflicts(pipeline: Pipeline, cells: Cells, attributes: list[str]) -> None:
    for level in (role for role in attributes if role in ("class", "subclass")):
        for row in ask(pipeline, "product_conflicts", cells=cells.table, level=level):
            more = f", and {row['products'] - 1:,} more do likewise" if row["products"] > 1 else ""
            raise InputError(
                f"In {cells.label}, product {row['product_id']} has both {row['one']!r} and"
                f" {row['other']!r} in the column {cells.columns[level]!r}{more}. Give each"
                f" product one {level}, or choose its row with input.products_query."
            )


def _refuse_strangers(pipeline: Pipeline, lines: Cells, catalogue: Cells, as_text: bool) -> None:
    if ask(pipeline, "product_overlap", lines=lines.table, listed=catalogue.table, as_text=as_text):
        return
    samples = []
    for cells in (lines, catalogue):
        rows = ask(pipeline, "product_sample", cells=cells.table)
        ids = listed([row["product_id"] for row in rows]) or "nothing"
        samples.append(f"{cells.columns['product_id']!r} in {cells.label} holds {ids}")
    raise InputError(
        f"No product id is in the catalogue: {samples[0]}, and {samples[1]}."
        " Check the files, or name the right columns with columns.product_id."
    )
