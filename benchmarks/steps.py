"""Two steps beside the libraries that do only that: rule mining, and the self-organising map."""

import statistics
import time
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from minisom import MiniSom
from mlxtend.frequent_patterns import apriori, association_rules

from benchmarks.data import extract
from benchmarks.timing import REPEATS, Result, faster
from recsys import Recommender, clustering
from recsys.numeric.arrays import column, dense


def measure() -> Iterator[Result]:
    yield _rules()
    yield _map()


def _seconds(job: Callable[[], object]) -> float:
    started = time.perf_counter()
    job()
    return time.perf_counter() - started


def _after_a_run(size: str, settings: dict[str, object]) -> Recommender:
    shop, data = Recommender(":memory:", settings=settings), extract(size)
    shop.run(data.transactions, data.products, method="affinity")
    return shop


def _rules() -> Result:
    """Both start from who bought which subclass, and end with the rules."""
    shop, ours, theirs = _after_a_run("chain", {}), [], []
    for _ in range(REPEATS):
        with shop.last_job() as pipeline:
            words = pipeline.fetch("rule_purchases")
            ours.append(_seconds(lambda: pipeline.build("level_rules", level="subclass")))
        bits = column(words, "bits")[:, None] >> np.arange(63) & 1
        rows, offsets = np.nonzero(bits)
        customers = column(words, "word")[rows] * 63 + offsets
        subclasses, columns = np.unique(column(words, "subclass_key")[rows], return_inverse=True)
        bought = pd.DataFrame(dense(customers, columns, bits[rows, offsets], len(subclasses)) > 0)
        theirs.append(_seconds(lambda: _mlxtend(bought)))  # noqa: B023
    job = f"Subclass rules of {len(bought):,} customers, against mlxtend"
    return faster(job, statistics.median(ours), statistics.median(theirs), 20)


def _mlxtend(bought: pd.DataFrame) -> pd.DataFrame:
    rules = association_rules(apriori(bought, min_support=0.02, max_len=2), min_threshold=0.3)
    return rules[rules["lift"] >= 2].nlargest(100, "lift")


def _map() -> Result:
    """Both fit on, and label, every customer. A run fits on a sample, which is quicker still."""
    with _after_a_run("store", {"segments.sample": 100_000}).last_job() as pipeline:
        cells = pipeline.fetch("segment_sample")
    dimensions = column(cells, "dimension")
    vectors = dense(
        column(cells, "position"), dimensions, column(cells, "value"), dimensions.max() + 1
    )

    def minisom() -> None:
        som = MiniSom(3, 3, vectors.shape[1], random_seed=0)
        som.train(vectors / 1024, 10, use_epochs=True)

    jobs = (lambda: clustering.som(vectors, 3, 3, np.random.default_rng(0)), minisom)
    ours, theirs = (statistics.median(_seconds(job) for _ in range(REPEATS)) for job in jobs)
    return faster(
        "3 × 3 map of {:,} × {}, against MiniSom".format(*vectors.shape), ours, theirs, 20
    )
