"""Decides where a source is read: in place by the engine, or by DuckDB."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace

import duckdb

from recsys.engines import open_engine
from recsys.errors import InputError, RecsysError
from recsys.inputs.cells import Caster, Cells
from recsys.inputs.headers import Layout
from recsys.inputs.locations import Query, Source, in_place, label_of, paths_of
from recsys.inputs.opener import Opener, gist
from recsys.inputs.parts import Part, typed_columns
from recsys.inputs.text_files import broken_row
from recsys.pipeline import Pipeline


def read_cells(pipeline: Pipeline, name: str, source: Source | Query, layout: Layout) -> Cells:
    """Makes the step `<name>_cells`, which holds the source's standard columns."""
    pipeline.progress.step(f"reading the {name}", 0, 1)
    if pipeline.engine.dialect == "duckdb":
        cells = _parse(pipeline, source, layout)
    else:
        cells = _transfer(pipeline, source, layout)
    pipeline.graph.given[f"{name}_cells"] = cells.table
    verbatim = {role for role, reading in cells.readings.items() if reading == "verbatim"}
    for fact, found in {"verbatim_ids": verbatim, "sources": paths_of(source)}.items():
        pipeline.facts[fact] = sorted({*pipeline.facts.get(fact, ()), *found})
    return cells


def _parse(pipeline: Pipeline, source: Source | Query, layout: Layout) -> Cells:
    """Most text is UTF-8 that DuckDB can read where it lies. The rest is read from a tidy copy."""
    with suppress(duckdb.InvalidInputException, UnicodeError), Opener(pipeline) as opener:
        return _cast(opener, source, layout)
    with Opener(pipeline, tidy=True) as opener:
        try:
            return _cast(opener, source, layout)
        except UnicodeError as error:
            raise InputError(
                f"Cannot read {label_of(source)}: {error}. Set input.encoding."
            ) from None
        except duckdb.InvalidInputException as error:
            with closing(opener.engine.connection.cursor()) as cursor, suppress(duckdb.Error):
                for problem in filter(
                    None, (broken_row(cursor, part) for part in opener.delimited)
                ):
                    raise InputError(problem) from None
            raise refusal(label_of(source), error) from None


def _cast(opener: Opener, source: Source | Query, layout: Layout) -> Cells:
    try:
        return Caster(opener.pipeline, opener.open(source, layout), layout).cast()
    except (RecsysError, duckdb.Error) as error:
        cause = error.__cause__ if isinstance(error, RecsysError) else error
        if isinstance(cause, duckdb.InvalidInputException):
            raise cause from None
        if isinstance(error, InputError) or cause is None:
            raise
        raise refusal(label_of(source), cause) from None


def refusal(label: str, error: BaseException) -> RecsysError:
    """What to tell the user when the database cannot read their data."""
    kind = RecsysError if isinstance(error, duckdb.OutOfMemoryException) else InputError
    return kind(f"Cannot read {label}: {gist(error)}")


def _transfer(pipeline: Pipeline, source: Source | Query, layout: Layout) -> Cells:
    """Leaves typed data where the engine can see it. DuckDB parses the rest and streams it in."""
    engine, number = pipeline.engine, len(pipeline.graph.steps)
    place, exposed = in_place(source), None
    if place and (schema := engine.expose(f"exposed_{number}", *place)):
        exposed = Part(
            (label_of(source),), engine.work_name(f"exposed_{number}"), typed_columns(schema)
        )
        if cells := Caster(pipeline, [exposed], layout).in_place(is_file=bool(paths_of(source))):
            return cells
    with _local(pipeline) as local:
        if exposed and not paths_of(source):
            with Opener(local) as opener:
                rows = engine.read(f"select * from {exposed.scan} as source")
                cells = Caster(local, [opener.load(label_of(source), rows)], layout).cast()
        else:
            cells = _parse(local, source, layout)
        table = f"given_{number}_{len(pipeline.graph.given)}"
        try:
            pipeline.load(table, local.engine.read(f"select * from {cells.table}"))
        except local.engine.errors as error:
            raise refusal(cells.label, error) from None
    return replace(cells, table=engine.work_name(table))


@contextmanager
def _local(pipeline: Pipeline) -> Iterator[Pipeline]:
    settings = pipeline.settings.changed({"engine.name": "duckdb", "engine.db": ":memory:"})
    with closing(open_engine(settings.engine, writes=False)) as engine:
        yield Pipeline(engine, settings, pipeline.progress, pipeline.facts)
