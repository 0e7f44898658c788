"""Decides where a source is read: in place by the engine, or by DuckDB."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import duckdb

from recsys.engines import open_engine
from recsys.errors import InputError, RecsysError
from recsys.inputs.casting import Caster, Cells
from recsys.inputs.locations import Query, Source, files_of, format_of, is_table, paths_of
from recsys.inputs.parts import Part, typed_columns
from recsys.inputs.roles import Headers, Layout
from recsys.inputs.sources import Opener, gist
from recsys.pipeline import Pipeline

if TYPE_CHECKING:
    from recsys.engines.base import SourceKind

_MALFORMED = re.compile(r"CSV Error|CSV Parser|Malformed JSON|Byte Order Mark")


def read_cells(pipeline: Pipeline, name: str, source: Source | Query, layout: Layout) -> Cells:
    """Makes a work table, or a view, of the source's standard columns."""
    pipeline.progress.step(f"reading the {name}", 0, 1)
    headers = Headers(pipeline.settings.columns)
    verbatim = set(pipeline.facts.get("verbatim_ids", ()))
    if pipeline.engine.dialect == "duckdb":
        cells = _parse(pipeline, source, headers, layout, verbatim)
    else:
        cells = _transfer(pipeline, name, source, headers, layout, verbatim)
    verbatim.update(role for role, reading in cells.readings.items() if reading == "verbatim")
    sources = {*pipeline.facts.get("sources", ()), *paths_of(source)}
    pipeline.facts.update(verbatim_ids=sorted(verbatim), sources=sorted(sources))
    return cells


def _parse(
    pipeline: Pipeline,
    source: Source | Query,
    headers: Headers,
    layout: Layout,
    verbatim: set[str],
    *,
    tidy: bool = False,
) -> Cells:
    with Opener(pipeline, headers, tidy=tidy) as opener:
        try:
            return Caster(pipeline, opener.open(source, layout), headers, layout).cast(verbatim)
        except InputError:
            raise
        except (RecsysError, duckdb.Error) as error:
            cause = error.__cause__ if isinstance(error, RecsysError) else error
            if cause is None:
                raise
            if tidy or not _MALFORMED.search(str(cause)):
                raise refusal(_label(source), cause, opener.copies) from None
    return _parse(pipeline, source, headers, layout, verbatim, tidy=True)


def refusal(label: str, error: BaseException, copies: dict[str, str] | None = None) -> RecsysError:
    """What to tell the user when the database cannot read their data."""
    text = str(error)
    for copy, original in (copies or {}).items():
        text = text.replace(copy, original)
    if re.search("Out of Memory|No space left|Could not write", text):
        return RecsysError(f"Ran out of memory or disk while reading {label}: {gist(error)}")
    if "format specifier" in text:
        return InputError(f"Cannot use input.date_format: {gist(error)}")
    line = re.search(r"CSV Error on Line: (\d+)", text)
    if not line:
        return InputError(f"Cannot read {label}: {gist(Exception(text))}")
    file = re.search(r"^\s*file = (.+)$", text, re.MULTILINE)
    where = f"Line {line[1]} of {file[1] if file else label}"
    if fields := re.search(r"Expected Number of Columns: (\d+) Found: (\d+)", text):
        if int(fields[2]) > int(fields[1]):
            return InputError(
                f"{where} has more fields than the header's {fields[1]}."
                " A value that holds the delimiter needs double quotes around it."
            )
        return InputError(
            f"{where} has only {fields[2]} of the header's {fields[1]} fields."
            " Complete or remove it, and check that the file was not cut short."
        )
    if "unterminated quote" in text:
        return InputError(f'{where} has a stray quote. Inside a quoted value, write " as "".')
    return InputError(f"{where} cannot be read: {gist(Exception(text))}")


def _label(source: Source | Query) -> str:
    if isinstance(source, Query):
        return source.setting
    return str(source) if isinstance(source, str | Path) else f"the {type(source).__name__}"


def _transfer(
    pipeline: Pipeline,
    name: str,
    source: Source | Query,
    headers: Headers,
    layout: Layout,
    verbatim: set[str],
) -> Cells:
    """Leaves typed data where the engine can see it. DuckDB parses the rest and streams it in."""
    exposed = _expose(pipeline, f"exposed_{name}", source)
    if exposed:
        caster = Caster(pipeline, [exposed], headers, layout)
        # A file's ids may need mending, and only DuckDB keeps the order of its rows.
        is_file = isinstance(source, str | Path) and paths_of(source)
        if caster.is_portable and not (is_file and (layout.ordered or caster.has_ids_to_mend())):
            return caster.in_place()
    with _local(pipeline) as local:
        if exposed and not paths_of(source):
            with Opener(local, headers, tidy=False) as opener:
                rows = pipeline.engine.read(f"select * from {exposed.scan} as source")
                parts = [opener.load(exposed.label, rows)]
                cells = Caster(local, parts, headers, layout).cast(verbatim)
        else:
            cells = _parse(local, source, headers, layout, verbatim)
        try:
            pipeline.load(f"given_{name}", local.engine.read(f"select * from {cells.table}"))
        except local.engine.errors as error:
            raise refusal(cells.label, error) from None
    return replace(cells, table=pipeline.engine.work_name(f"given_{name}"))


def _expose(pipeline: Pipeline, table: str, source: Source | Query) -> Part | None:
    kind: SourceKind
    if isinstance(source, Query):
        if source.files:
            return None
        kind, text = "query", source.sql
    elif not isinstance(source, str | Path):
        return None
    elif is_table(source):
        kind, text = "table", str(source)
    elif "://" in str(source):
        kind, text = "parquet", str(source)
    elif format_of(source) in (None, "parquet") and all(
        format_of(file) == "parquet" for file in files_of(str(source))
    ):
        kind, text = "parquet", paths_of(source)[0]
    else:
        return None
    schema = pipeline.engine.expose(table, kind, text)
    if schema is None:
        return None
    return Part(_label(source), pipeline.engine.work_name(table), typed_columns(schema))


@contextmanager
def _local(pipeline: Pipeline) -> Iterator[Pipeline]:
    settings = pipeline.settings.changed({"engine.name": "duckdb", "engine.db": ":memory:"})
    with closing(open_engine(settings.engine, writes=False)) as engine:
        yield Pipeline(engine, settings, pipeline.progress)
