import hashlib
import json
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

from recsys import Recommender
from recsys.jobs.rating_plan import clustering, stage
from tests import dense_ratings as dense
from tests.dense_ratings import all_pairs, matrix, rated

RATINGS = "--ratings", "ratings.csv"


@pytest.fixture(autouse=True)
def files(in_empty_directory):
    rated().to_csv("ratings.csv", index=False)
    all_pairs(rated()).to_csv("pairs.csv", index=False)


def held_out(ratings, fold):
    texts = f"0/fold {fold}/" + ratings.customer_id + "/" + ratings.product_id
    return texts.map(lambda text: int(hashlib.md5(text.encode()).hexdigest()[:7], 16) % 5 == 0)


def errors(predicted, hidden):
    pairs = zip(hidden.customer_id, hidden.product_id, strict=True)
    return np.array([predicted.loc[pair] for pair in pairs]) - hidden.rating


def test_evaluation_equals_the_dense_experiment():
    ratings, shop = rated(), Recommender(":memory:")
    results = shop.evaluate_ratings(ratings, clusters=[1, 4], folds=2).to_pandas()
    results = results.set_index(["method", "clusters", "neighbourhood"])
    assert len(results) == 8
    expected = []
    for fold in (1, 2):
        hidden = held_out(ratings, fold)
        assert 0.15 < hidden.mean() < 0.25
        table = matrix(ratings[~hidden])
        # Clustered on the known ratings alone: a leak of the hidden ones would show.
        with shop.new_job(shop.settings) as pipeline:
            stage(pipeline, ratings[~hidden], wanted="asked_pairs")
            members = pipeline.fetch("rating_clusters", "customer_key", **clustering(pipeline, 4))
        labels = members["cluster"].to_numpy()
        trials = {
            ("pearson", 1, "clustered"): dense.pearson(table),
            ("pearson", 1, "classical"): dense.pearson(table),
            ("pearson", 4, "clustered"): dense.pearson(table, labels),
            ("pearson", 4, "classical"): dense.pearson(
                table, quotas=np.bincount(labels)[labels] - 1
            ),
            ("damped", 1, "clustered"): dense.damped(table),
            ("damped", 4, "clustered"): dense.damped(table, labels),
        }
        missed = (errors(predicted, ratings[hidden]) for predicted in trials.values())
        expected.append([[abs(error).mean(), np.sqrt((error**2).mean())] for error in missed])
    found = results.loc[list(trials), ["mae", "rmse"]]
    np.testing.assert_allclose(found, np.mean(expected, axis=0), atol=1e-6)
    assert results.from_neighbours.between(0.5, 1).all()


def test_evaluate_prints_and_plots_and_stores_nothing(cli):
    options = "--clusters", "1,3", "--folds", 1, "--method", "pearson", "--format", "json"
    printed = cli("ratings", "evaluate", *RATINGS, *options, "--plot", "figures.svg")
    assert [row["clusters"] for row in json.loads(printed.out)] == [1, 1, 3, 3]
    for text in ("Mean absolute error", "Predictions a second", "pearson, classical"):
        assert text in Path("figures.svg").read_text()
    assert not Path("recommendations.duckdb").exists()


def test_evaluate_leaves_out_a_classical_run_that_is_too_large(cli):
    limits = [f"--set=ratings.{name}" for name in ("work=9000", "max_work=1", "work_per_rating=0")]
    printed = cli("ratings", "evaluate", *RATINGS, "--folds=1", "--method=pearson", *limits)
    assert "clustered" in printed.out
    assert "classical" not in printed.out
    assert "left out" in printed.err


def test_ratings_jobs_leave_a_run_and_each_other_alone(cli, shop_files):
    def tables():
        with duckdb.connect("recommendations.duckdb") as db:
            names = {name for (name,) in db.sql("show tables from recsys").fetchall()}
            return {
                n: db.sql(f"from recsys.{n}").fetchall() for n in names - {"jobs", "statements"}
            }

    cli("run", "--transactions", shop_files[0], "--products", shop_files[1], "--method", "popular")
    before, shown = tables(), cli("show", "C1").out
    cli("ratings", "predict", *RATINGS, "--pairs", "pairs.csv", "--out", "predictions.csv")
    cli("ratings", "recommend", *RATINGS, "--clusters", 2, "--top", 3, "--out", "lists.parquet")
    after = tables()
    assert len(after.pop("predictions")) == 1200
    assert len(after.pop("rating_recommendations")) == len(pd.read_parquet("lists.parquet")) == 120
    assert after.pop("predictions_left_out") == after.pop("rating_recommendations_left_out") == []
    assert after == before
    assert cli("show", "C1").out == shown
    written = pd.read_csv("predictions.csv")
    assert list(written) == ["customer_id", "product_id", "prediction", "source"]
    assert written.iloc[:, :2].equals(pd.read_csv("pairs.csv"))


@pytest.mark.parametrize(
    ("name", "separator", "header"),
    [
        ("u.data", "\t", ""),
        ("ratings.dat", "::", ""),
        ("ml.csv", ",", "userId,movieId,rating,timestamp\n"),
    ],
)
def test_movielens_files_are_read_as_they_come(cli, name, separator, header):
    ratings = rated()
    for column in ("customer_id", "product_id"):
        ratings[column] = ratings[column].str[1:].astype(int) + 1
    lines = (
        f"{who} {what} {stars:g} 881250949\n" for who, what, stars in ratings.itertuples(False)
    )
    Path(name).write_text(header + "".join(lines).replace(" ", separator))
    cli("ratings", "predict", "--ratings", name, "--pairs", name, "--out", "found.csv")
    expected = errors(dense.damped(matrix(ratings)), ratings) + ratings.rating
    np.testing.assert_allclose(pd.read_csv("found.csv").prediction, expected, atol=1e-7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "--pairs", "pairs.csv", "--out", "pairs.csv"], "one of the inputs"),
        (["recommend", "--out", "ratings.csv"], "one of the inputs"),
        (["recommend", "--method", "cosine"], "'damped' or 'pearson'"),
        (["recommend", "--clusters", "0"], "ratings.clusters"),
        (["recommend", "--set", "lists.margin_exponent=1"], "margin column"),
        (["evaluate", "--clusters", "1,ten"], "such as 1,10,20"),
        (["evaluate", "--plot", "figures.txt"], ".png"),
    ],
)
def test_bad_requests_get_one_message(cli, arguments, message):
    assert message in cli("ratings", *arguments, *RATINGS, status=2).err


def test_repeated_ratings_are_counted_and_stored(cli):
    pd.concat([rated()[:7].assign(rating=2), rated()]).to_csv("ratings.csv", index=False)
    assert "7 more left out: rated again later" in cli("ratings", "recommend", *RATINGS).out
    with duckdb.connect("recommendations.duckdb") as db:
        stored = db.sql("select rating from recsys.rating_recommendations_left_out").fetchall()
    assert stored == [(2,)] * 7


def test_a_filter_that_names_nothing_is_noted(cli):
    printed = cli("ratings", "recommend", *RATINGS, "--set", "filters.exclude_products=P999")
    assert "filters.exclude_products names what the catalogue lacks: P999" in printed.err
