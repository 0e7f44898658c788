"""Each command and the Python interface, on a tiny input and a large one."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.data import Extract, extract
from benchmarks.timing import (
    Command,
    Result,
    at_most,
    recsys,
    run_on,
    scratch,
    side_by_side,
    time_once,
)

CORNER_SHOP = Path(__file__).parent.parent / "fixtures" / "corner_shop"
IN_PYTHON = """
import sys, pyarrow.csv, pyarrow.parquet, recsys
read = pyarrow.csv.read_csv if sys.argv[1].endswith("csv") else pyarrow.parquet.read_table
shop = recsys.Recommender(":memory:")
shop.run(*map(read, sys.argv[1:]))
shop.recommendations()
"""


def _commands(name: str, data: Extract, customer: str, product: str) -> dict[str, Command]:
    db, files = ["--db", scratch(f"{name}.duckdb")], [data.transactions, data.products]
    inputs = ["--transactions", files[0], "--products", files[1]]
    return {
        "`run --method popular`": run_on(data, "--method", "popular", name="other"),
        "`run --method usuals`": run_on(data, "--method", "usuals", name="other"),
        "`run`": run_on(data, name=name),
        "`run --reuse-model`": run_on(data, "--reuse-model", name=name),
        "`Recommender.run` on Arrow tables": [sys.executable, "-c", IN_PYTHON, *map(str, files)],
        "`evaluate`": recsys("evaluate", *inputs, "--db", scratch("other.duckdb")),
        "`show`": recsys("show", customer, *db),
        "`explain`": recsys("explain", customer, product, *db),
        "`related`": recsys("related", product, *db),
        "`rules`": recsys("rules", *db),
        "`segments`": recsys("segments", *db),
        "`sql`": recsys("sql", *db),
        "`report`": recsys("report", "--out", scratch("report.html"), *db),
    }


def measure() -> Iterator[Result]:
    ours, typer = side_by_side(recsys("--help"), [sys.executable, "-c", "import typer"])
    yield at_most("`--help`, against importing typer", ours.seconds, typer.seconds, 3)

    corner_shop = Extract(CORNER_SHOP / "sales.csv", CORNER_SHOP / "products.csv")
    tiny = _commands("tiny", corner_shop, "bob", "jam")
    large = _commands("large", extract("chain"), "1430", "1082185")
    for job in tiny:
        small, big = time_once(tiny[job]), time_once(large[job])
        yield Result(job, f"{small.seconds:.1f} s on 17 lines, {big.seconds:.1f} s on chain", "")

    time_once(run_on(extract("grocery"), name="grocery"))
    on_grocery = recsys("show", "1430", "--db", scratch("grocery.duckdb"))
    chain, grocery = side_by_side(large["`show`"], on_grocery)
    yield at_most("`show` on chain, against grocery", chain.seconds, grocery.seconds, 1.5)
