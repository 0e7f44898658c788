"""Looks at a retailer's files, and writes the settings for them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from recsys.errors import InputError
from recsys.inputs import input_paths, read_sales
from recsys.inputs.casting import Cells
from recsys.inputs.locations import Query, choose
from recsys.output import check_destination, replacing
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.settings import DEFAULT_FILE


@dataclass(frozen=True)
class Overview:
    """What recsys understood."""

    inputs: dict[str, Cells]
    """The columns and readings of `transactions` and, if there is a catalogue, `products`."""
    first_date: date | None
    last_date: date | None
    sizes: dict[str, int]
    """The numbers of lines, returns, customers, products, classes and subclasses."""
    lines_left_out: dict[str, int]
    sensitive: list[str]
    """The names for which the guard keeps products out."""
    sensitive_within: list[str]
    """The subclasses within those that it would keep out by their own names."""
    problems: list[str]
    queries: dict[str, str]
    """Suggestions for `input.transactions_query` and `input.products_query`."""


def init(
    session: Session,
    transactions: str | Path | None = None,
    products: str | Path | None = None,
    *,
    config: str | Path = DEFAULT_FILE,
    force: bool = False,
) -> Overview:
    """Reads the files and writes commented settings to `config`, which only `force` replaces."""
    from recsys.inputs.starter import starter_file

    settings = session.settings
    check_destination(config, input_paths(settings, transactions, products), [".toml"])
    if (Path(config).exists() or Path(config).is_symlink()) and not force:
        raise InputError(f"{config} exists. Write it again with --force, or use another --config.")
    with session.new_job(settings, writes=False) as pipeline:
        overview = _look(pipeline, read_sales(pipeline, transactions, products))
    chosen = settings.model_dump(exclude_unset=True, exclude_none=True)
    inputs = chosen.setdefault("input", {})
    for kind, given in {"transactions": transactions, "products": products}.items():
        if given is not None:
            inputs[kind] = str(given)
            if not isinstance(choose(settings, kind, given), Query):
                inputs.pop(f"{kind}_query", None)
    with replacing(config) as partial:
        partial.write_text(starter_file(chosen, overview), encoding="utf-8")
    return overview


def _look(pipeline: Pipeline, inputs: dict[str, Cells]) -> Overview:
    from recsys.inputs.star import joining_query

    found: dict[str, dict[str, int]] = defaultdict(dict)
    for row in pipeline.fetch("input_overview", order="topic, name").to_pylist():
        found[row["topic"]][row["name"]] = row["number"]
    columns, facts = set(pipeline.facts["columns"]), pipeline.facts
    problems: list[str] = []
    queries: dict[str, str] = {}
    catalogue = "products" if "products" in inputs else "transactions"
    for roles, kind, effect in [
        (("date",), "transactions", "old sales count as much as new ones"),
        (("amount",), "transactions", "each line counts 1"),
        (("class", "subclass"), catalogue, "nothing is withheld by its kind, and lists vary less"),
    ]:
        if columns.isdisjoint(roles):
            remedy = f"If there is one, name it with columns.{roles[0]}."
            if query := joining_query(pipeline, inputs[kind], roles):
                queries.setdefault(f"{kind}_query", query)
                remedy = f"A file nearby has one: uncomment input.{kind}_query."
            problems.append(f"No {roles[0]} column, so {effect}. {remedy}")
    if sum(found["left out"].values()) == found["size"]["lines"]:
        problems.append("Every line would be left out, so a run will be refused.")
    if columns.isdisjoint({"class", "subclass"}):
        del found["size"]["classes"], found["size"]["subclasses"]
    return Overview(
        inputs=inputs,
        first_date=facts["first_date"],
        last_date=facts["last_date"],
        sizes=found["size"],
        lines_left_out=found["left out"],
        sensitive=list(found["sensitive"]),
        sensitive_within=list(found["sensitive within"]),
        problems=problems,
        queries=queries,
    )
