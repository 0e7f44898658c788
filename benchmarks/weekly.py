"""Weekly campaigns replayed on the grocery data, where nobody saw a list."""

import subprocess
from collections.abc import Iterator
from datetime import date, timedelta

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.data import UNGUARDED, extract
from benchmarks.timing import Result, faster, run_on, scratch, side_by_side, time_once
from recsys import Recommender
from recsys.inputs import read_sales
from recsys.jobs.campaigns import open_history
from recsys.numeric.acceptance import acceptance_uplift

WEEKS = {f"week {n + 1}": date(2017, 9, 3) + timedelta(weeks=n) for n in range(8)}
REFIT_EVERY, KILLED_WEEK = 4, "week 6"
CONTROL_SHARE = 0.2
DRAWS = 100
PLANTED_RATE, PLANTED_PRICE = 0.01, 3.0
# After Easter, Halloween and Thanksgiving, and three ordinary weeks.
JUDGED_ON = [f"2017-{day}" for day in ("04-24", "06-04", "08-06", "09-17", "11-08", "12-01")]
NEW_YEAR = date(2018, 1, 2)
CHRISTMAS = "(?i)christmas|xmas|seasonal|holiday|egg nog|poinsettia|hams-spiral"

# Dies with no clean-up once the history has been written, just before the commit.
DYING_RUN = """
import duckdb, os, signal
from recsys.cli import main

duckdb.DuckDBPyConnection.commit = lambda _: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


def measure() -> Iterator[Result]:
    yield from replay()
    yield from uplift()
    yield from christmas()
    yield from collapse_accuracy()
    yield from reuse()


def query(name: str, select: str) -> pd.DataFrame:
    with duckdb.connect(scratch(f"{name}.duckdb"), read_only=True) as connection:
        return connection.sql(select).df()


def replay() -> Iterator[Result]:
    scratch("weekly.duckdb").unlink(missing_ok=True)
    history = "select * from recsys.campaign_lists order by as_of, customer_id, rank"
    as_recorded = []
    for number, (name, day) in enumerate(WEEKS.items()):
        options = ["--as-of", day, "--campaign", name, f"--set=lists.control_share={CONTROL_SHARE}"]
        options += ["--reuse-model"] if number % REFIT_EVERY else []
        command = run_on(extract("grocery"), *options, name="weekly")
        if name == KILLED_WEEK:
            before, file = query("weekly", history), scratch("weekly.parquet").read_bytes()
            dying = subprocess.run([command[0], "-c", DYING_RUN, *command[3:]], capture_output=True)
            unharmed = before.equals(query("weekly", history)) and dying.returncode == -9
            unharmed &= file == scratch("weekly.parquet").read_bytes()
            measured = "unchanged" if unharmed else f"changed, or not killed ({dying.returncode})"
            yield Result("History and output after a killed run", measured, "unchanged", unharmed)
        time_once(command)
        as_recorded.append(query("weekly", history).query("campaign == @name"))

    rows = query("weekly", history)
    whole = rows.equals(pd.concat(as_recorded, ignore_index=True))
    measured = f"{rows.campaign.nunique()} campaigns, {len(rows):,} rows, "
    measured += "all as recorded" if whole else "changed"
    yield Result("History after eight weeks and a refit", measured, "all as recorded", whole)
    gaps = rows.groupby(["customer_id", "product_id"]).as_of.diff().dt.days
    early = int((gaps < 28).sum())
    measured = f"{early} ({gaps.count():,} came back after it)"
    yield Result("Products repeated within their rest", measured, "0", early == 0)


def uplift() -> Iterator[Result]:
    """Nobody saw the lists, so any group of customers is as good a control as the recorded one."""
    data, shop = extract("grocery"), Recommender(scratch("weekly.duckdb"))
    rng = np.random.default_rng(0)
    recorded, unseen = [], []
    for name in WEEKS:
        recorded += shop.acceptance(name, data.transactions, data.products).uplift.to_pylist()
        unseen += redrawn(shop, name, rng)
    for measure, rows in pd.DataFrame(unseen).groupby("measure", sort=False):
        share = ((rows.low <= 0) & (rows.high >= 0)).mean()
        measured = f"{share:.1%} of {len(rows)} control groups"
        yield Result(
            f"Zero in the interval: {measure}", measured, "93% to 97%", 0.93 <= share <= 0.97
        )
    covered = sum(row["low"] <= 0 <= row["high"] for row in recorded)
    yield Result(
        "Zero in the recorded groups' intervals", f"{covered} of {len(recorded)}", "about 95%"
    )

    name, day = next(iter(WEEKS.items()))
    sales = pd.read_parquet(data.transactions).astype({"customer_id": str, "product_id": str})
    shown = query(
        "weekly",
        "select customer_id, product_id from recsys.campaign_lists"
        " join recsys.campaign_customers using (campaign, customer_id)"
        f" where campaign = '{name}' and not in_control order by customer_id, rank",
    )
    extra = shown.sample(frac=PLANTED_RATE, random_state=0).assign(date=day, amount=PLANTED_PRICE)
    truth = extra.amount.sum() / shown.customer_id.nunique()
    with_extra = pd.concat([sales[list(extra.columns)], extra], ignore_index=True)
    found = shop.acceptance(name, with_extra).uplift.to_pylist()[1]
    measured = f"{found['uplift']:.3f} ({found['low']:.3f} to {found['high']:.3f})"
    met = found["low"] > 0 and found["low"] <= truth <= found["high"]
    yield Result("Planted spend on listed products, a customer", measured, f"{truth:.3f}", met)


def redrawn(shop: Recommender, name: str, rng: np.random.Generator) -> Iterator[dict]:
    """The campaign's uplifts, from the product's own steps, under other control groups."""
    day, data = WEEKS[name], extract("grocery")
    with shop.new_job(shop.settings.changed({"run.as_of": day + timedelta(28)})) as pipeline:
        open_history(pipeline)
        read_sales(pipeline, data.transactions, data.products)
        pipeline.facts.update(campaign=name, first_day=day)
        outcomes = pipeline.fetch("customer_outcomes", "customer_id").drop_columns("in_control")
        template = pipeline.scope.step("group_differences").sql
        select = pipeline.graph.fill(template, lambda step: step.name)
    with duckdb.connect(config={"threads": 1}) as connection:
        for _ in range(DRAWS):
            control = pa.array(rng.random(len(outcomes)) < CONTROL_SHARE)
            connection.register("customer_outcomes", outcomes.append_column("in_control", control))
            yield from acceptance_uplift(connection.sql(select).to_arrow_table()).to_pylist()


def christmas() -> Iterator[Result]:
    for method in ("blend", "affinity"):
        counts = []
        for drop in ("false", "true"):
            options = ["--method", method, f"--set=filters.drop_collapsed={drop}"]
            time_once(run_on(extract("grocery"), "--as-of", NEW_YEAR, *options))
            rows = pd.read_parquet(scratch("run.parquet"))
            counts.append(int((rows["class"] + " " + rows.subclass).str.contains(CHRISTMAS).sum()))
        measured = f"{counts[1]:,} of {len(rows):,} rows; {counts[0]:,} without the rule"
        job = f"`{method}`: Christmas and seasonal lines on 2 January"
        yield Result(job, measured, "fewer", counts[1] < counts[0])


def collapse_accuracy() -> Iterator[Result]:
    data, scores = extract("grocery"), {}
    for drop in (False, True):
        shop = Recommender(":memory:", settings={"filters.drop_collapsed": drop} | UNGUARDED)
        rows = shop.evaluate(data.transactions, data.products, methods="blend", dates=JUDGED_ON)
        scores[drop] = rows.to_pandas().query("method == 'blend'").dropna(subset="as_of").ndcg
    with_rule, without = scores[True].mean(), scores[False].mean()
    measured = f"{with_rule:.4f}; {without:.4f} without it"
    job = f"`blend` with the collapse rule: nDCG@10 over {len(JUDGED_ON)} dates"
    yield Result(job, measured, "at most 1% lower", bool(with_rule >= 0.99 * without))


def reuse() -> Iterator[Result]:
    for method in ("blend", "affinity"):
        command = run_on(extract("store"), "--method", method)
        again = [*command, "--reuse-model", "--out", str(scratch("reused.parquet"))]
        full, reused = side_by_side(command, again)
        yield faster(f"`{method}`, store: `--reuse-model`", reused.seconds, full.seconds, 1.1)
        lists = [pd.read_parquet(scratch(f"{name}.parquet")) for name in ("run", "reused")]
        same = lists[0].equals(lists[1])
        yield Result(
            f"`{method}`, store: its lists", "the same" if same else "differ", "the same", same
        )
