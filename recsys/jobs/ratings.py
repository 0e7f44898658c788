"""Predicted ratings, and lists of the products that each customer should rate highest."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from recsys.checks import run_checks
from recsys.errors import InputError
from recsys.inputs import Source, input_paths, read_table
from recsys.jobs.rating_plan import clustering, stage, stand_in
from recsys.output import check_destination
from recsys.pipeline import Pipeline
from recsys.publishing import Changes
from recsys.session import Session
from recsys.settings.lists import RUN_FILES


@dataclass(frozen=True)
class RatingSummary:
    method: str
    ratings: int
    left_out: dict[str, int]
    """The other ratings that were read, by cause. They are in the table `<table>_left_out`."""
    customers: int
    products: int
    scale: tuple[float, float]
    clusters: int
    sources: dict[str, int]
    """The rows of the result, by `source`."""
    short_lists: int
    """The customers who got fewer than `lists.top` products, with nothing left to offer."""
    sensitive: list[str]
    """The names for which the guard keeps products out."""
    table: str
    out: str | None


def predict_ratings(
    session: Session,
    ratings: Source | None,
    pairs: Source,
    *,
    method: str | None = None,
    clusters: int | None = None,
    out: str | Path | None = None,
) -> RatingSummary:
    """Predicts a rating for each customer and product in `pairs`, as the table `predictions`."""
    settings = session.settings.changed({"ratings.method": method, "ratings.clusters": clusters})
    _check_options(session, out, ratings, pairs)
    with session.new_job(settings) as pipeline:
        stage(pipeline, ratings, wanted="asked_pairs")
        _plan(pipeline, "predictions")
        read_table(pipeline, "pairs", pairs)
        summary = _build(pipeline, out)
        select = "select customer_id, product_id, prediction, source from {} t order by position"
        _publish(pipeline, "ratings predict", select, out)
    return summary


def recommend_from_ratings(
    session: Session,
    ratings: Source | None = None,
    products: Source | None = None,
    *,
    method: str | None = None,
    clusters: int | None = None,
    top: int | None = None,
    out: str | Path | None = None,
) -> RatingSummary:
    """Lists each customer's best unrated products, as the table `rating_recommendations`."""
    flags = {"ratings.method": method, "ratings.clusters": clusters, "lists.top": top}
    # Ratings say nothing of this week's stock.
    settings = session.settings.changed(flags | {"filters.drop_collapsed": False})
    _check_options(session, out, ratings, products)
    with session.new_job(settings) as pipeline:
        stage(pipeline, ratings, products, wanted="unrated_candidates")
        _plan(pipeline, "rating_recommendations")
        _check_catalogue(pipeline)
        run_checks(pipeline, "catalogue")
        pipeline.facts["method"] = "rating"  # the caps read `rating_scores`
        stand_in(pipeline, audience="raters", blocked="known_ratings", popularity="best_rated")
        summary = replace(
            _build(pipeline, out),
            short_lists=pipeline.fetch("short_rating_lists")["customers"][0].as_py(),
            sensitive=_review_filters(pipeline),
        )
        _publish(pipeline, "ratings recommend", "select * from {} t", out)
    return summary


def _check_options(session: Session, out: str | Path | None, *inputs: Source | None) -> None:
    session.note_unused(session.changes.keys() & RUN_FILES, "it belongs to `recsys run`")
    if out:
        check_destination(out, input_paths(session.settings, *inputs))


def _check_catalogue(pipeline: Pipeline) -> None:
    if pipeline.settings.lists.margin_exponent and "margin" not in pipeline.facts["columns"]:
        raise InputError("lists.margin_exponent needs a margin column in the products.")
    if unlisted := pipeline.facts["unlisted_count"]:
        if unlisted == pipeline.facts["product_count"]:
            raise InputError("No product_id of the ratings is in the products.")
        pipeline.progress.note(
            f"Rated products that the catalogue lacks, and that are not offered: {unlisted:,}."
        )


def _review_filters(pipeline: Pipeline) -> list[str]:
    """Notes the settings that name nothing, and returns what is withheld as sensitive."""
    names: dict[str, list[str]] = defaultdict(list)
    for row in pipeline.fetch("filter_details", order="topic, name").to_pylist():
        names[row["topic"]].append(row["name"])
    sensitive = names.pop("sensitive", []) + names.pop("sensitive within", [])
    for setting, unknown in names.items():
        pipeline.progress.note(f"{setting} names what the catalogue lacks: {', '.join(unknown)}.")
    return sensitive


def _plan(pipeline: Pipeline, result: str) -> None:
    settings = pipeline.settings.ratings
    pipeline.facts.update(
        clustering(pipeline, settings.clusters),
        predictor=settings.method,
        result=result,
    )


def _build(pipeline: Pipeline, out: str | Path | None) -> RatingSummary:
    facts, settings = pipeline.facts, pipeline.settings
    pipeline.build(facts["result"], "rating_sources", "cluster_sizes")
    sources = pipeline.fetch("rating_sources", order="row_count desc, source").to_pylist()
    made, asked = len(pipeline.fetch("cluster_sizes")), settings.ratings.clusters
    if asked and made < asked:
        pipeline.progress.note(f"The customers fall into only {made:,} distinct clusters.")
    elif asked and made > asked:
        pipeline.progress.note(
            f"Clusters too large for ratings.max_work were divided, which makes {made:,}."
        )
    return RatingSummary(
        method=facts["predictor"],
        ratings=facts["rating_count"],
        left_out=facts["ratings_left_out"],
        customers=facts["customer_count"],
        products=facts["product_count"],
        scale=(facts["lowest"], facts["highest"]),
        clusters=made,
        sources={row["source"]: row["row_count"] for row in sources},
        short_lists=0,
        sensitive=[],
        table=f"{settings.engine.schema_name}.{facts['result']}",
        out=str(out) if out else None,
    )


def _publish(pipeline: Pipeline, job: str, select: str, out: str | Path | None) -> None:
    result = pipeline.facts["result"]
    tables = {
        result: pipeline.table(result),
        f"{result}_left_out": pipeline.table("left_out_ratings"),
    }
    changes = Changes(pipeline)
    changes.add_results(job, tables)
    changes.add_file(out, result, select)
    changes.commit()
