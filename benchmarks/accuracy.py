"""Accuracy on the grocery data, beside implicit's ALS and EASE.

`python -m benchmarks.accuracy [peers] [bare] [ablation] [candidates] [discovery]` prints tables.
The peers' scores enter the pipeline as methods, so they meet the same list rules and measures.
"""

import sys
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.sparse import csr_matrix

from benchmarks.data import GROCERY, INELIGIBLE, UNGUARDED, Extract, extract, write_once
from benchmarks.peers import als, ease
from benchmarks.timing import Result
from recsys import Recommender
from recsys.inputs import read_sales
from recsys.jobs.evaluate import back_test
from recsys.pipeline import Pipeline

DATES = [date(2017, 7, 2), date(2017, 10, 1), date(2017, 12, 3)]
PEERS = ["als", "ease"]
SHORTLIST = 300
ABLATIONS = {
    "taste": ["taste", "leaning"],
    "trends": [
        *("trial_trend", "week_trend", "month_trend", "lasting_trend"),
        *("idle", "arrival", "steadiness", "class_trend"),
    ],
    "subclass habits": ["shelf_known", "shelf_share"],
    "reach and loyalty": ["reach", "loyalty", "staple"],
}


def bare() -> Extract:
    """The eligible lines as customer, product and date, with no catalogue."""
    query = f"""
        select customer_id, product_id, date from ({GROCERY})
        where amount > 0 and product_id not in (
            select product_id from source_products where product_category in {INELIGIBLE}
        )
    """
    return Extract(write_once("bare.parquet", query), None)


def judge(
    data: Extract,
    methods: Sequence[str],
    settings: Mapping[str, object] = {},
    dates: Sequence[date] = DATES,
) -> pd.DataFrame:
    """A row for each method: nDCG@10 at each date, then the means of it and of the variety."""
    results = []
    for day in dates:
        shop = Recommender(
            ":memory:", settings={**settings, **UNGUARDED, "lists.top": 10, "run.as_of": day}
        )
        with shop.new_job(shop.settings) as pipeline:
            read_sales(pipeline, data.transactions, data.products)
            if set(PEERS) & set(methods):
                _add_peers(pipeline)
            results.append(back_test(pipeline, methods, [day]).to_pandas())
    rows = pd.concat(results)
    means = rows.groupby("method")[["ndcg", "products", "new_subclass_share"]].mean()
    table = rows.pivot(index="method", columns="as_of", values="ndcg").join(means)
    return table.sort_values("ndcg")


def _add_peers(pipeline: Pipeline) -> None:
    lines = pipeline.fetch("lines")
    pairs = lines["customer_key"].to_numpy(), lines["product_key"].to_numpy()
    eligible = pipeline.fetch("eligible_products")["product_key"].to_numpy()
    bought = csr_matrix((np.ones(len(lines), np.float32), pairs))
    bought.data[:] = 1
    sold = np.flatnonzero(bought.getnnz(axis=0))
    model = als.fit(bought[:, sold])
    scored = {"als": (sold, model.user_factors @ model.item_factors.T), "ease": ease.scores(bought)}
    for name, (products, scores) in scored.items():
        scores[bought[:, products].nonzero()] = -np.inf
        scores[:, ~np.isin(products, eligible)] = -np.inf
        best = np.argpartition(-scores, SHORTLIST, axis=1)[:, :SHORTLIST]
        shortlist = pd.DataFrame(
            {
                "customer_key": np.arange(len(scores), dtype=np.int32).repeat(SHORTLIST),
                "product_key": products[best.ravel()].astype(np.int32),
                "score": np.take_along_axis(scores, best, axis=1).ravel().astype(float),
                "reason_key": 0,
            }
        ).query("score > 0")
        pipeline.load(f"{name}_scores", pa.Table.from_pandas(shortlist, preserve_index=False))
        pipeline.load(f"{name}_reasons", pa.table({"reason_key": [0], "reason": [name]}))


def peers() -> pd.DataFrame:
    return judge(extract("grocery"), ["blend", "affinity", "usuals", *PEERS])


def bare_peers() -> pd.DataFrame:
    return judge(bare(), ["blend", *PEERS])


def ablation() -> pd.DataFrame:
    return _blend_with("blend.without", ABLATIONS)


def few_candidates() -> pd.DataFrame:
    """What a retailer with 15,000 customers or more gets by default."""
    return _blend_with("blend.candidates", {100: 100})


def discovery() -> pd.DataFrame:
    return _blend_with("blend.discovery", {value: value for value in (0.25, 0.5, 1)})


def _blend_with(setting: str, values: Mapping) -> pd.DataFrame:
    rows = {
        label: judge(extract("grocery"), ["blend"], {setting: value}).loc["blend"]
        for label, value in values.items()
    }
    return pd.DataFrame(rows).T.rename_axis(setting)


def _leads(job: str, table: pd.DataFrame, ours: str, others: list[str], target: float) -> Result:
    own, best = table.ndcg[ours], table.ndcg[others].idxmax()
    ratio = own / table.ndcg[best]
    measured = f"{ratio:.3f} × {best} ({own:.4f} against {table.ndcg[best]:.4f})"
    return Result(job, measured, f"{target:g} ×", bool(ratio >= target))


def measure() -> Iterator[Result]:
    table = peers()
    yield _leads("`blend`, nDCG@10 on grocery", table, "blend", PEERS, 1.2)
    products = float(table.products["blend"])
    yield Result("`blend`, products in the top tens", f"{products:.0f}", "300", products >= 300)
    yield _leads("`usuals`, nDCG@10 on grocery", table, "usuals", ["frequent"], 1.05)
    yield _leads("`blend`, nDCG@10 with no catalogue", bare_peers(), "blend", PEERS, 1.1)


if __name__ == "__main__":
    tables = {"peers": peers, "bare": bare_peers, "ablation": ablation}
    tables |= {"candidates": few_candidates, "discovery": discovery}
    for name in sys.argv[1:] or tables:
        print(tables[name]().round(4).to_string(), end="\n\n", flush=True)
