"""One page about the last run, for people who do not write SQL."""

from pathlib import Path
from typing import Any

from recsys.errors import InputError
from recsys.jobs.acceptance import Acceptance
from recsys.jobs.last_run import inputs_of, last_run
from recsys.jobs.rules import rule_table, side
from recsys.jobs.segments import quality, segment_table
from recsys.jobs.show import described, habits_of, list_of
from recsys.output import check_destination, replacing
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.store import stored_jobs

MOST_SAMPLES = 100


def report(session: Session, out: str | Path = "report.html", *, samples: int = 0) -> Path:
    """Writes one HTML file that works offline. It names no customer but the `samples`.

    The last evaluation and the last acceptance are included, where there are any.
    """
    from recsys.report import render

    if not 0 <= samples <= MOST_SAMPLES:
        raise InputError(f"--samples must be from 0 to {MOST_SAMPLES}, not {samples}.")
    with last_run(session) as pipeline:
        check_destination(out, inputs_of(session, pipeline), [".html", ".htm"])
        contents = _run(pipeline) | {"samples": _samples(pipeline, samples)}
        jobs = stored_jobs(pipeline.engine)
    contents["evaluation"] = _evaluation(session) if "evaluate" in jobs else None
    contents["acceptance"] = _acceptance(session) if "acceptance" in jobs else None
    session.progress.step("drawing the charts", 1, 1)
    page = render(contents, described=described, side=side)
    with replacing(out) as draft:
        draft.write_text(page, encoding="utf-8")
    return Path(out)


def _run(pipeline: Pipeline) -> dict[str, Any]:
    orders = {
        "favourites": ("segment_favourites", "segment, excess desc, product_id"),
        "mix": ("class_mix", "listed_share desc, class"),
        "products": ("listed_products", "lists desc, product_id"),
        "scores": ("score_bins", "source, score_from"),
    }
    if "blend_weights" in pipeline.graph.given:
        orders["weights"] = ("blend_weights", "position")
    # Built together, they share the steps that they read.
    pipeline.build("segment_shares", *(step for step, _ in orders.values()))
    segments = segment_table(pipeline)
    return {
        "settings": pipeline.settings,
        "method": pipeline.facts["method"],
        "as_of": pipeline.facts["as_of"],
        "dated": "date" in pipeline.facts["columns"],
        "summary": pipeline.fetch("run_summary").to_pylist()[0],
        "segments": segments.to_pylist(),
        "quality": list(quality(segments)),
        "rules": rule_table(pipeline, discreet=True).to_pylist(),
        "weights": [],
    } | {name: pipeline.fetch(*source).to_pylist() for name, source in orders.items()}


def _samples(pipeline: Pipeline, size: int) -> list[dict[str, Any]]:
    return [
        customer
        | {"habits": habits_of(pipeline, customer["customer_key"]).to_pylist()}
        | {"list": list_of(pipeline, customer["customer_id"]).to_pylist()}
        for customer in pipeline.fetch("sample_shoppers", "customer_key", size=size).to_pylist()
    ]


def _evaluation(session: Session) -> dict[str, Any]:
    with session.last_job("evaluate") as pipeline:
        order = "as_of nulls last, baseline desc, ndcg desc, method"
        rows = pipeline.fetch("evaluation", order).to_pylist()
    # The last rows are the mean of the dates, or the only date.
    overall = [row for row in rows if row["as_of"] == rows[-1]["as_of"]]
    return {"rows": rows, "overall": overall, "settings": pipeline.settings.evaluation}


def _acceptance(session: Session) -> Acceptance:
    with session.last_job("acceptance") as pipeline:
        return Acceptance.stored(pipeline)
