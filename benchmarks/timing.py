"""Times whole processes side by side, and states each result beside its target."""

import os
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from benchmarks.data import DIRECTORY, Extract

REPEATS = int(os.environ.get("RECSYS_BENCHMARK_REPEATS", "3"))
SCRATCH = DIRECTORY / "scratch"

# A child's peak memory starts from its parent's, so a small process starts each command.
LAUNCHER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""

Command = list[str]


@dataclass(frozen=True)
class Result:
    """A row of the report. Each benchmark module has a `measure()` that yields these."""

    job: str
    measured: str
    target: str
    met: bool | None = None


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float


def scratch(name: str) -> Path:
    SCRATCH.mkdir(parents=True, exist_ok=True)
    return SCRATCH / name


def python(module: str, *arguments: object) -> Command:
    return [sys.executable, "-m", module, *map(str, arguments)]


def recsys(*arguments: object) -> Command:
    return python("recsys", *arguments)


def run_on(data: Extract, *arguments: object, name: str = "run") -> Command:
    """`recsys run`, from files to the scratch files `name.duckdb` and `name.parquet`."""
    products = ["--products", data.products] if data.products else []
    results = ["--db", scratch(f"{name}.duckdb"), "--out", scratch(f"{name}.parquet")]
    return recsys("run", "--transactions", data.transactions, *products, *results, *arguments)


def time_once(command: Command) -> Timing:
    done = subprocess.run(
        [sys.executable, "-c", LAUNCHER, *command], capture_output=True, text=True
    )
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr}")
    seconds, kilobytes = map(float, done.stdout.split())
    return Timing(seconds, kilobytes * 1024 / 1e9)


def side_by_side(*commands: Command) -> list[Timing]:
    """Each command's median time and peak memory, taking turns so that noise falls on all."""
    rounds = [[time_once(command) for command in commands] for _ in range(REPEATS)]
    return [
        Timing(statistics.median(t.seconds for t in own), max(t.gigabytes for t in own))
        for own in zip(*rounds, strict=True)
    ]


def faster(job: str, ours: float, theirs: float, target: float) -> Result:
    measured = f"{theirs / ours:.2f} × faster ({ours:.2f} s against {theirs:.2f} s)"
    return Result(job, measured, f"{target:g} × faster", theirs / ours >= target)


def at_most(job: str, ours: float, reference: float, target: float) -> Result:
    measured = f"{ours / reference:.2f} × ({ours:.2f} s against {reference:.2f} s)"
    return Result(job, measured, f"at most {target:g} ×", ours / reference <= target)
