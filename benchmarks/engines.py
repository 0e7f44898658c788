"""Spark and PostgreSQL: the same lists, surviving failures, size, and speed beside MLlib's ALS."""

import hashlib
import shutil
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

import duckdb
import psycopg
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.cluster import Cluster, standalone_cluster, wait_until, with_spark
from benchmarks.data import extract
from benchmarks.timing import (
    Command,
    Result,
    faster,
    python,
    run_on,
    scratch,
    side_by_side,
    time_once,
)
from recsys.engines import open_engine
from recsys.settings.engine import EngineSettings
from tests.servers import temporary_postgres

METHODS = ("affinity", "blend")
JOBS_BEFORE_A_KILL = 40
SPARK_DB = "spark-results"


def measure() -> Iterator[Result]:
    with temporary_postgres() as url:
        for method in METHODS:
            yield from parity(method, url)
        yield postgres_size("affinity", url)
    with standalone_cluster() as cluster:
        yield against_als(cluster)
        yield spark_size("affinity", cluster)
        yield from failures(cluster)


def run(data: str, method: str, engine: str, db: object = None) -> Command:
    """Writes the scratch file `engine`.parquet."""
    place = ["--engine", engine, "--db", db or scratch(SPARK_DB)] if engine != "duckdb" else []
    return run_on(extract(data), "--method", method, *place, name=engine)


def identical_share(engine: str) -> float:
    """Of the rows of the longer output, those equal in every column to a row of DuckDB's."""
    ours, theirs = (duckdb.read_parquet(str(scratch(f"{n}.parquet"))) for n in (engine, "duckdb"))
    return len(ours.intersect(theirs)) / max(len(ours), len(theirs))


def parity(method: str, url: str) -> Iterator[Result]:
    time_once(run("grocery", method, "duckdb"))
    commands = {
        "postgres": run("grocery", method, "postgres", url),
        "spark": with_spark(run("grocery", method, "spark"), {}),
    }
    for engine, command in commands.items():
        seconds = time_once(command).seconds
        share = identical_share(engine)
        measured = f"{share:.3%} of rows as on DuckDB ({seconds:.0f} s)"
        yield Result(f"`{method}`, grocery, {engine}", measured, "99.9%", share >= 0.999)


def customers() -> int:
    lines = pq.read_table(extract("store").transactions, columns=["customer_id"])
    return len(lines["customer_id"].unique())


def rows_written(statements: pa.Table) -> int:
    return sum(row["row_count"] or 0 for row in statements.to_pylist() if row["job"] == "run")


def postgres_size(method: str, url: str) -> Result:
    with psycopg.connect(url, autocommit=True) as connection, ThreadPoolExecutor(1) as pool:

        def size() -> int:
            return connection.execute("select pg_database_size(current_database())").fetchone()[0]

        connection.execute("drop schema if exists recsys cascade")
        empty = peak = size()
        running = pool.submit(time_once, run("store", method, "postgres", url))
        while wait([running], timeout=0.5).not_done:
            peak = max(peak, size())
        seconds = running.result().seconds
        (stored,) = connection.execute(
            "select sum(pg_total_relation_size(oid)) from pg_class"
            " where relnamespace = to_regnamespace('recsys')"
        ).fetchone()
    with closing(open_engine(EngineSettings(db=url), writes=False)) as engine:
        rows = rows_written(engine.fetch(f"select * from {engine.stored_name('statements')}"))
    sizes = {"peak": peak - empty, "stored": int(stored)}
    return size_result(f"`{method}`, store, postgres", seconds, rows, sizes)


def spark_size(method: str, cluster: Cluster) -> Result:
    shutil.rmtree(scratch(SPARK_DB), ignore_errors=True)
    seconds = time_once(cluster.command(run("store", method, "spark"), logged=True)).seconds
    rows = rows_written(pq.read_table(scratch(SPARK_DB) / "recsys" / "statements"))
    stored = sum(path.stat().st_size for path in stored_files())
    sizes = {"shuffled": cluster.shuffled_bytes(), "stored": stored}
    return size_result(f"`{method}`, store, Spark cluster", seconds, rows, sizes)


def size_result(job: str, seconds: float, rows: int, sizes: dict[str, int]) -> Result:
    count = customers()
    each = ", ".join(f"{size / count / 1000:.2f} kB {name}" for name, size in sizes.items())
    return Result(job, f"{seconds:.0f} s; a customer: {rows / count:,.0f} rows written, {each}", "")


def stored_files() -> list[Path]:
    return sorted((scratch(SPARK_DB) / "recsys").glob("[!_]*/*.parquet"))


def against_als(cluster: Cluster) -> Result:
    als = python("benchmarks.peers.mllib", extract("store").transactions, scratch("mllib"))
    ours, theirs = side_by_side(*map(cluster.command, [run("store", "affinity", "spark"), als]))
    return faster("`affinity`, store, Spark cluster, MLlib ALS", ours.seconds, theirs.seconds, 2)


def failures(cluster: Cluster) -> Iterator[Result]:
    time_once(run("store", "affinity", "duckdb"))
    scratch("spark.parquet").unlink(missing_ok=True)
    with half_done(cluster) as driver:
        cluster.kill_an_executor()
    lost = len(cluster.logged("ExecutorRemoved"))
    share = 0 if driver.returncode else identical_share("spark")
    measured = f"{lost} lost, exit status {driver.returncode}, {share:.3%} of rows as on DuckDB"
    yield Result("store, an executor killed", measured, "completes", lost > 0 and share >= 0.999)

    before = fingerprint()
    with half_done(cluster) as driver:
        driver.kill()
    whole = fingerprint() == before
    measured = f"{len(before)} earlier files {'unchanged' if whole else 'changed'}"
    yield Result("store, the driver killed", measured, "earlier results whole", whole)


def half_done(cluster: Cluster) -> subprocess.Popen[bytes]:
    command = cluster.command(run("store", "affinity", "spark"), logged=True)
    with scratch("stderr.txt").open("w") as errors:
        driver = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
    wait_until(lambda: len(cluster.logged("JobEnd")) >= JOBS_BEFORE_A_KILL, driver)
    return driver


def fingerprint() -> dict[Path, str]:
    files = [*stored_files(), scratch("spark.parquet")]
    return {path: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}
