"""`recsys ratings`: accuracy and speed on MovieLens 100K, and growth on generated ratings.

MovieLens may not be redistributed. Set RECSYS_MOVIELENS to the path of its `u.data`.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.data import DIRECTORY
from benchmarks.timing import (
    Command,
    Result,
    at_most,
    faster,
    python,
    recsys,
    scratch,
    side_by_side,
    time_once,
)
from recsys import Recommender
from recsys.jobs.rating_evaluation import evaluate_ratings

COLUMNS = ["customer_id", "product_id", "rating"]
SPLITS = 10
PAPER = {"clustered": 0.7665, "classical": 0.7455}
PRODUCTS, GENRES, FACTORS = 10_000, 20, 8
RATINGS_A_MILLION = {"customers": 7000, "ratings": 1_000_000, "pairs": 100_000}


def measure() -> Iterator[Result]:
    if path := os.environ.get("RECSYS_MOVIELENS"):
        movielens = pd.read_csv(path, sep="\t", names=COLUMNS, usecols=range(3))
        yield from beside_the_paper(path)
        yield from accuracy_beside_surprise(movielens)
        yield speed_beside_surprise(movielens)
    else:
        yield Result("`ratings` on MovieLens 100K", "not run", "set RECSYS_MOVIELENS")
    yield from growth()


def beside_the_paper(path: str) -> Iterator[Result]:
    results = evaluate_ratings(Recommender(":memory:"), path, clusters=[10]).to_pylist()
    mae = {(row["method"], row["neighbourhood"]): row["mae"] for row in results}
    for neighbourhood, paper in PAPER.items():
        ours = mae["pearson", neighbourhood]
        job = f"MAE of `pearson`, {neighbourhood}, 10 clusters"
        yield Result(job, f"{ours:.4f}", f"within 0.01 of {paper}", abs(ours - paper) <= 0.01)
    ours, paper = mae["damped", "clustered"], PAPER["classical"]
    yield Result("MAE of `damped`, 10 clusters", f"{ours:.4f}", f"below {paper}", ours < paper)


def accuracy_beside_surprise(movielens: pd.DataFrame) -> Iterator[Result]:
    errors = []
    for seed in range(SPLITS):
        known, hidden = split(movielens, seed)
        commands = predict(known, hidden), surprise("best", known, hidden)
        errors.append([mean_error(command, hidden) for command in commands])
    ours, theirs = np.array(errors).T
    yield Result(
        "MAE of the default, beside Surprise's item `KNNBaseline`",
        f"{ours.mean():.4f} against {theirs.mean():.4f}, lower on {sum(ours < theirs)} of {SPLITS}",
        "lower",
        bool(ours.mean() < theirs.mean()),
    )


def speed_beside_surprise(movielens: pd.DataFrame) -> Result:
    known, hidden = split(movielens, 0)
    ours, theirs = side_by_side(
        predict(known, hidden, "--method", "pearson", "--clusters", 1),
        surprise("pearson", known, hidden),
    )
    return faster("`ratings predict`, beside Surprise", ours.seconds, theirs.seconds, 3)


def growth() -> Iterator[Result]:
    sizes = generated(1), generated(10)
    jobs = {
        "predict": [predict(*files) for files in sizes],
        "recommend": [job("recommend", known, "--top", 10) for known, _ in sizes],
    }
    for name, commands in jobs.items():
        small, large = side_by_side(*commands)
        label = f"`ratings {name}`, 10 million ratings"
        yield at_most(f"{label} against 1 million", large.seconds, small.seconds, 12)
        yield Result(label, f"{large.gigabytes:.2f} GB", "under 4 GB", large.gigabytes < 4)


def job(name: str, known: Path, *arguments: object) -> Command:
    results = ["--db", scratch("ratings.duckdb"), "--out", scratch("ratings.csv")]
    return recsys("ratings", name, "--ratings", known, *results, *arguments)


def predict(known: Path, hidden: Path, *arguments: object) -> Command:
    return job("predict", known, "--pairs", hidden, *arguments)


def surprise(kind: str, known: Path, hidden: Path) -> Command:
    return python("benchmarks.peers.surprise_knn", kind, known, hidden, scratch("ratings.csv"))


def mean_error(command: Command, hidden: Path) -> float:
    time_once(command)
    both = pd.read_csv(hidden).merge(pd.read_csv(scratch("ratings.csv")), "left", COLUMNS[:2])
    return float((both["prediction"] - both["rating"]).abs().mean(skipna=False))


def split(ratings: pd.DataFrame, seed: int) -> tuple[Path, Path]:
    """Files of a random 80% of the ratings, and of the rest."""
    hidden = ratings.sample(frac=0.2, random_state=seed)
    paths = scratch("known.csv"), scratch("hidden.csv")
    ratings.drop(hidden.index).to_csv(paths[0], index=False)
    hidden.to_csv(paths[1], index=False)
    return paths


def generated(millions: int) -> tuple[Path, Path]:
    """Files of that many million ratings, and of a tenth as many more to predict."""
    paths = DIRECTORY / f"ratings-{millions}m.csv", DIRECTORY / f"pairs-{millions}m.csv"
    if not paths[1].exists():
        DIRECTORY.mkdir(parents=True, exist_ok=True)
        size = {name: count * millions for name, count in RATINGS_A_MILLION.items()}
        for rows, path in zip(generate(**size), paths, strict=True):
            rows.to_csv(path, index=False)
    return paths


def generate(customers: int, ratings: int, pairs: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Skewed like MovieLens. Everyone rates product 0, and customer 0 rates everything."""
    rng = np.random.default_rng(0)
    activity, appeal = rng.lognormal(size=customers), 1 / (30 + np.arange(PRODUCTS)) ** 1.2
    draws = 2 * ratings
    who = rng.choice(customers, draws, p=activity / activity.sum())
    what = rng.choice(PRODUCTS, draws, p=appeal / appeal.sum())
    what = np.where(rng.random(draws) < 0.3, what - what % GENRES + who % GENRES, what)
    always = [np.arange(customers) * PRODUCTS, np.arange(PRODUCTS)]
    cells = pd.unique(np.concatenate([*always, who * PRODUCTS + what]))[: ratings + pairs]
    assert len(cells) == ratings + pairs
    who, what = np.divmod(cells, PRODUCTS)
    stars = 3.5 + rng.normal(0, 0.4, customers)[who] + rng.normal(0, 0.5, PRODUCTS)[what]
    for _ in range(FACTORS):
        stars += rng.normal(0, 0.45, customers)[who] * rng.normal(0, 0.45, PRODUCTS)[what]
    stars = np.rint(rng.normal(stars, 0.6)).clip(1, 5).astype(int)
    rows = pd.DataFrame(dict(zip(COLUMNS, (who, what, stars), strict=True)))
    return rows[:ratings], rows[ratings:]
