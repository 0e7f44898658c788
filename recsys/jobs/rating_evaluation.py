"""The experiment of Sarwar et al. (2002), section 4.3: accuracy and speed by cluster count."""

import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, get_args

from recsys.errors import InputError
from recsys.inputs import Source, input_paths
from recsys.jobs.rating_plan import clustering, fewest_clusters, stage
from recsys.output import check_destination, replacing
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.settings.ratings import Predictor
from recsys.steps import Step

if TYPE_CHECKING:
    import pyarrow as pa

Trial = dict[str, Any]

PAPER_CLUSTERS = (10, 20)
PLOT_FORMATS = (".png", ".svg", ".pdf")
# Finding neighbours and predicting from them. As in the paper, clustering is done beforehand.
TIMED_STEPS = {"correlations", "product_links", "rating_corrections", "trial_errors"}


def evaluate_ratings(
    session: Session,
    ratings: Source | None = None,
    *,
    methods: Sequence[str] = (),
    clusters: Sequence[int] = (),
    folds: int | None = None,
    plot: str | Path | None = None,
) -> "pa.Table":
    """Errors and speed over random 80/20 splits, beside classical user-kNN. Stores nothing.

    By default it tries both methods, with the default number of clusters and with 10 and 20.
    """
    import pyarrow as pa

    settings = session.settings.changed({"ratings.folds": folds})
    methods = [settings.changed({"ratings.method": name}).ratings.method for name in methods]
    counts = [settings.changed({"ratings.clusters": n}).ratings.clusters for n in clusters]
    if plot:
        check_destination(plot, input_paths(settings, ratings), PLOT_FORMATS)
    with session.new_job(settings, writes=False) as pipeline:
        stage(pipeline, ratings, wanted="held_out_ratings")
        for cause, count in pipeline.facts["ratings_left_out"].items():
            pipeline.progress.note(f"Ratings left out ({cause}): {count:,}.")
        trials = list(_trials(pipeline, methods or get_args(Predictor), counts))
        by_fold = [_run(pipeline, trials, fold + 1) for fold in range(settings.ratings.folds)]
    by_trial = zip(trials, zip(*by_fold, strict=True), strict=True)
    span = pipeline.facts["highest"] - pipeline.facts["lowest"]
    results = pa.Table.from_pylist([_mean(trial, rows, span) for trial, rows in by_trial])
    if plot:
        from recsys.jobs.rating_plot import draw

        with replacing(plot) as partial:
            draw(results, partial, Path(plot).suffix[1:].lower())
    return results


def _trials(
    pipeline: Pipeline, methods: Iterable[str], counts: list[int | None]
) -> Iterator[Trial]:
    fewest = fewest_clusters(pipeline)
    if not counts:
        allowed = (count for count in PAPER_CLUSTERS if count >= fewest)
        counts = [pipeline.settings.ratings.clusters, *allowed]
    plans = {plan["clusters"]: plan for plan in (clustering(pipeline, count) for count in counts)}
    if fewest > 1:
        pipeline.progress.note("Classical user-kNN is left out: it would exceed ratings.max_work.")
    for method in dict.fromkeys(methods):
        for count, plan in sorted(plans.items()):
            trial = plan | {"predictor": method}
            yield trial | {"neighbourhood": "clustered"}
            if fewest == 1:
                # With one cluster the two are the same computation, which then runs once.
                yield trial | {"neighbourhood": "classical", "classical": count > 1}


def _run(pipeline: Pipeline, trials: list[Trial], fold: int) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = pipeline.fetch(
        "fold_errors", "trial", fold=fold, trials=trials
    ).to_pylist()
    seconds = {statement.table_name: statement.seconds for statement in pipeline.statements}
    scope = pipeline.scope.changed({"fold": fold, "trials": trials})
    for trial, row in zip(trials, rows, strict=True):
        steps = _with_inputs(scope.changed(trial).step("trial_errors"))
        row["seconds"] = sum(seconds[step.table] for step in steps if step.name in TIMED_STEPS)
    return rows


def _with_inputs(step: Step) -> set[Step]:
    steps = [step]
    for found in steps:
        steps.extend(source for source in found.inputs if source not in steps)
    return set(steps)


def _mean(trial: Trial, folds: Iterable[dict[str, Any]], span: float) -> dict[str, Any]:
    rows = [row for row in folds if row["predictions"]]
    if not rows:
        raise InputError("There are too few ratings to hold a fifth of them out.")
    predictions = sum(row["predictions"] for row in rows)
    return {
        "method": trial["predictor"],
        "clusters": round(fmean(row["clusters"] for row in rows)),
        "neighbourhood": trial["neighbourhood"],
        "mae": span * fmean(row["absolute_error"] / row["predictions"] for row in rows),
        "rmse": span * fmean(math.sqrt(row["squared_error"] / row["predictions"]) for row in rows),
        "from_neighbours": sum(row["from_neighbours"] for row in rows) / predictions,
        "per_second": round(predictions / sum(row["seconds"] for row in rows)),
    }
