"""The customer segments of the last run. Lawrence et al. (2001), Table II."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from recsys.errors import InputError
from recsys.jobs.last_run import inputs_of, last_run, preview
from recsys.output import check_destination, export, replacing
from recsys.pipeline import Pipeline
from recsys.session import Session

if TYPE_CHECKING:
    import pyarrow as pa

FITTED = ("segment_classes", "segment_centres", "nearest_segments", "customer_segments")


def segments(
    session: Session, *, method: str | None = None, top: int = 3, out: str | Path | None = None
) -> "pa.Table":
    """Each segment's size and its `top` distinguishing classes, with the clustering's quality.

    Another `method` than the run's clusters afresh. `out` gets each customer's segment.
    """
    if top < 1:
        raise InputError(f"--top must be at least 1, not {top}.")
    with _segmented(session, method) as pipeline:
        if out:
            check_destination(out, inputs_of(session, pipeline))
        table = segment_table(pipeline, top)
        if out:
            with replacing(out) as draft:
                export(pipeline.engine, _members(pipeline), draft, out)
        return table


def members(session: Session, *, method: str | None = None) -> "pa.Table":
    """Each customer's segment. One with no recent spend has none."""
    with _segmented(session, method) as pipeline:
        return pipeline.engine.fetch(_members(pipeline))


def segment_table(pipeline: Pipeline, top: int = 3) -> "pa.Table":
    return pipeline.fetch("segment_table", "segment, rank", top=top)


def quality(table: "pa.Table") -> Iterator[tuple[str, str]]:
    """The two measures in `segment_table`, labelled and explained."""
    for name, label, scale in [
        ("condorcet", "Condorcet criterion", "0 is no better than chance, 1 is perfect"),
        ("dunn", "Dunn index", "above 1, clusters are further apart than they are wide"),
    ]:
        value = table[name][0].as_py() if len(table) else None
        yield label, "not defined for these segments" if value is None else f"{value:.2f} ({scale})"


@contextmanager
def _segmented(session: Session, method: str | None) -> Iterator[Pipeline]:
    changes = session.settings.as_set() | ({"segments.method": method} if method else {})
    with last_run(session, previews="segments.") as pipeline:
        preview(pipeline, changes, "segments", FITTED)
        yield pipeline


def _members(pipeline: Pipeline) -> str:
    return f"select * from {pipeline.table('segment_members')} as members order by customer_id"
