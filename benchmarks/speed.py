"""`run` beside implicit's ALS, its growth from `store` to `chain`, and its memory when limited."""

from collections.abc import Iterator

import duckdb

from benchmarks.data import extract
from benchmarks.timing import (
    Result,
    at_most,
    faster,
    python,
    run_on,
    scratch,
    side_by_side,
    time_once,
)

TARGETS = {"store": {"affinity": 2.5, "blend": 1.25}, "chain": {"affinity": 5, "blend": 2}}
METHODS = ["affinity", "blend"]
# The least that any recommender must do: read the file and total each customer and product.
FLOOR = """
import sys, duckdb
duckdb.sql("set threads = 3")
duckdb.execute(
    "create table spend as select customer_id, product_id, sum(amount)"
    " from read_parquet(?) group by all",
    [sys.argv[1]],
)
"""


def measure() -> Iterator[Result]:
    seconds = {}
    for size, targets in TARGETS.items():
        data = extract(size)
        ours = [run_on(data, "--method", method, name=f"{size}-{method}") for method in METHODS]
        als = python("benchmarks.peers.als", data.transactions, scratch("als.parquet"))
        *timings, peer, floor = side_by_side(
            *ours, als, [als[0], "-c", FLOOR, str(data.transactions)]
        )
        for method, timing in zip(METHODS, timings, strict=True):
            seconds[size, method] = timing.seconds
            yield faster(
                f"`{method}`, {size}, against ALS", timing.seconds, peer.seconds, targets[method]
            )
        yield Result(f"One scan and group-by, {size}", f"{floor.seconds:.2f} s", "")
        peaks = (
            f"{n} {t.gigabytes:.1f} GB"
            for n, t in zip([*METHODS, "ALS"], [*timings, peer], strict=True)
        )
        yield Result(f"Peak memory, {size}", ", ".join(peaks), "")
    for method in METHODS:
        job = f"`{method}`, 10 × the customers"
        yield at_most(job, seconds["chain", method], seconds["store", method], 11)
        yield _within_a_gigabyte(method)


def _within_a_gigabyte(method: str) -> Result:
    limit = ["--set", "engine.memory_limit=1GB"]
    timing = time_once(run_on(extract("chain"), "--method", method, *limit, name="limited"))
    limited, free = (str(scratch(f"{name}.parquet")) for name in ("limited", f"chain-{method}"))
    same = (
        duckdb.read_parquet(limited).to_arrow_table() == duckdb.read_parquet(free).to_arrow_table()
    )
    return Result(
        f"`{method}`, chain, 1 GB limit",
        f"{'same' if same else 'other'} lists, {timing.gigabytes:.2f} GB, {timing.seconds:.1f} s",
        "same lists, under 2 GB",
        same and timing.gigabytes < 2,
    )
