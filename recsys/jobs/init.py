"""Looks at a retailer's files, and writes the settings for them."""

import os
from collections import defaultdict
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from recsys.checks import run_checks
from recsys.errors import InputError
from recsys.inputs import input_paths, read_sales
from recsys.inputs.cells import Cells
from recsys.inputs.locations import Query, choose
from recsys.inputs.star import catalogue_beside, joining_query
from recsys.output import check_destination, replacing
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.settings import DEFAULT_FILE, Settings

LACKING = {
    ("date",): "old sales count as much as new ones",
    ("amount",): "each line counts 1",
    ("class", "subclass"): "the guard has only names to go by, and lists vary less",
}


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
    """The joins that were found, as `transactions_query` and `products_query`."""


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
    for kind, given in {"transactions": transactions, "products": products}.items():
        if given is not None:
            if not isinstance(choose(settings, kind, given), Query):
                settings = settings.without(f"input.{kind}_query")
            settings = settings.changed({f"input.{kind}": str(given)})
            if Path(given).resolve() in Path(config).resolve().parents:
                raise InputError(
                    f"--{kind} {given} would read every file of the directory that is to hold the"
                    f" settings and the results. Name the file, or a glob such as '{kind}-*.csv'."
                )
    check_destination(config, input_paths(settings), [".toml"])
    if (Path(config).exists() or Path(config).is_symlink()) and not force:
        raise InputError(f"{config} exists. Write it again with --force, or use another --config.")
    settings, queries = _with_neighbours(settings)
    with session.new_job(settings, writes=False) as pipeline:
        overview = _look(pipeline, read_sales(pipeline, None, None), queries)
    chosen = settings.model_dump(exclude_unset=True, exclude_none=True)
    guarded = overview.sensitive + overview.sensitive_within
    with replacing(config) as draft:
        draft.write_text(starter_file(chosen, overview.inputs.values(), guarded), encoding="utf-8")
    return overview


def _with_neighbours(settings: Settings) -> tuple[Settings, dict[str, str]]:
    """The settings with the catalogue and the joins that lie beside the files, and those joins."""
    inputs, queries = settings.input, {}
    if inputs.transactions and not (
        inputs.products or inputs.products_query or inputs.transactions_query
    ):
        settings = settings.changed({"input.products": catalogue_beside(Path(inputs.transactions))})
    with Session(":memory:", config=os.devnull).new_job(settings, writes=False) as pipeline:
        for kind in ("transactions", "products"):
            file = choose(settings, kind, None)
            if isinstance(file, str) and (query := joining_query(pipeline, kind, Path(file))):
                queries[f"{kind}_query"] = query
    return settings.changed({f"input.{key}": query for key, query in queries.items()}), queries


def _look(pipeline: Pipeline, inputs: dict[str, Cells], queries: dict[str, str]) -> Overview:
    found: dict[str, dict[str, int]] = defaultdict(dict)
    for row in pipeline.fetch("input_overview", order="topic, name").to_pylist():
        found[row["topic"]][row["name"]] = row["number"]
    columns, facts = set(pipeline.facts["columns"]), pipeline.facts
    problems = [
        f"No {roles[0]} column, so {effect}. If there is one, name it with columns.{roles[0]}."
        for roles, effect in LACKING.items()
        if columns.isdisjoint(roles)
    ]
    if sum(found["left out"].values()) == found["size"]["lines"]:
        problems.append("Every line would be left out, so a run will be refused.")
    else:
        facts["method"] = pipeline.settings.run.method
        for folder in ("run", "catalogue"):
            try:
                run_checks(pipeline, folder)
            except InputError as error:
                problems.append(f"A run will be refused. {error}")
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
