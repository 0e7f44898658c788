"""What the ratings jobs share: their staging, and the choice of clusters that the work allows."""

import math
from typing import Any

from recsys.errors import InputError
from recsys.inputs import Source, read_ratings
from recsys.pipeline import Pipeline
from recsys.settings.ratings import MOST_CLUSTERS

# With fewer sampled customers than this to a cluster, its centre says little about the others.
LEAST_SAMPLED = 50
# Clusters of like-minded customers overlap more than an even split would, and differ in size.
SLACK = 2


def stage(
    pipeline: Pipeline, ratings: Source | None, products: Source | None = None, *, wanted: str
) -> None:
    """Reads the ratings, keys their ids, and records their size and scale as facts.

    `wanted` is the step that holds the pairs of customer and product to predict.
    """
    # The large steps each use every core. Side by side they would only add up their memory, and
    # spoil the evaluation's timings.
    pipeline.engine.steps_at_once = 1
    read_ratings(pipeline, ratings, products)
    pipeline.facts["wanted"] = wanted
    stand_in(pipeline, history="input_ratings")
    pipeline.build("customers", "rated_products", "rating_facts")
    facts = pipeline.fetch("rating_facts").to_pylist()[0]
    if facts["lowest"] == facts["highest"]:
        raise InputError(
            f"Every rating is {facts['lowest']:g}, so none says what a customer prefers."
            " For purchases or likes, use `recsys run`."
        )
    settings = pipeline.settings.ratings
    budget = max(settings.work, round(settings.work_per_rating * facts["rating_count"]))
    pipeline.facts.update(facts, budget=budget, fold=0, classical=False)


def stand_in(pipeline: Pipeline, **steps: str) -> None:
    """Has the steps shared with `recsys run` read these steps in the place of those named."""
    pipeline.build(*steps.values())
    pipeline.graph.given.update({name: pipeline.table(step) for name, step in steps.items()})


def fewest_clusters(pipeline: Pipeline) -> int:
    """The least count that `ratings.max_work` allows. k clusters take about 1/k of the work."""
    return max(1, math.ceil(pipeline.facts["unclustered_work"] / _limit(pipeline)))


def clustering(pipeline: Pipeline, count: int | None) -> dict[str, Any]:
    """The variables of `rating_clusters` for this many clusters, or for the default number."""
    facts, settings = pipeline.facts, pipeline.settings.ratings
    if count is None:
        work = facts["budget"]
        needed = math.ceil(facts["unclustered_work"] / work)
        most = max(2, settings.cluster_sample // LEAST_SAMPLED)
        count = max(1, min(needed, most))
    elif count < (fewest := fewest_clusters(pipeline)):
        more = f", or ask for {fewest:,} or more" if fewest <= MOST_CLUSTERS else ""
        raise InputError(
            f"{facts['customer_count']:,} customers are too many for --clusters {count}:"
            f" correlating them would join about {facts['unclustered_work'] / count:,.0f} rows,"
            f" and ratings.max_work is {settings.max_work:,}. Leave out --clusters"
            f" (ratings.clusters){more}."
        )
    else:
        work = _limit(pipeline)
    return {"clusters": count, "allowance": SLACK * work / facts["rating_count"]}


def _limit(pipeline: Pipeline) -> int:
    return max(pipeline.settings.ratings.max_work, int(pipeline.facts["budget"]))
