"""Spark's own ground: catalog tables, and results that are directories."""

import os
from contextlib import closing

import pandas as pd
import pyarrow as pa
import pytest

from recsys import InputError, Recommender
from recsys.engines import open_engine
from recsys.engines.base import Publication
from recsys.settings import load_settings
from tests.generated import supermarket


@pytest.fixture
def opened(shop_on):
    settings = shop_on("spark").settings.engine
    return lambda writes=True: closing(open_engine(settings, writes=writes))


def publish(engine, value, tables, drop=()):
    for table in tables:
        engine.load(table, pa.table({"n": [value]}))
    engine.publish(Publication(set(drop), {table: engine.work_name(table) for table in tables}))


def published(engine):
    return {
        table: engine.fetch(f"select * from {engine.stored_name(table)}")["n"].to_pylist()
        for table in engine.stored_tables()
    }


def test_a_run_reads_and_writes_catalog_tables(spark):
    made = supermarket()
    spark.sql("create database shop")
    for name, frame in {"sales": made.sales, "products": made.products}.items():
        spark.createDataFrame(pa.table(frame)).write.saveAsTable(f"shop.{name}")
    Recommender().run(made.sales, made.products, method="popular", out="expected.csv")
    shop = Recommender("spark_catalog", engine="spark")
    shop.run("shop.sales", "shop.products", method="popular", out="lists.csv")

    pd.testing.assert_frame_equal(pd.read_csv("lists.csv"), pd.read_csv("expected.csv"))
    assert spark.table("recsys.recommendations").count() == len(pd.read_csv("expected.csv"))
    with closing(open_engine(shop.settings.engine, writes=True)) as engine:
        with pytest.raises(InputError):
            engine.expose("sales", "query", "drop table shop.sales")
        engine.load("short", pa.table({"n": [1]}))
        engine.publish(Publication({"lines"}, {"recommendations": engine.work_name("short")}))
    spark.catalog.refreshTable("recsys.recommendations")
    assert spark.table("recsys.recommendations").count() == 1
    assert not spark.catalog.tableExists("recsys.lines")
    assert spark.table("shop.sales").count() == len(made.sales)


@pytest.mark.parametrize("moves", range(5))
def test_publishing_that_stops_at_any_move_is_whole_or_nothing(opened, monkeypatch, moves):
    from recsys.engines.spark_files import Files

    with opened() as engine:
        publish(engine, 1, "abc")
    move, left = Files.move, iter(range(moves))

    def move_until_killed(*arguments):
        if next(left, None) is None:
            raise KeyboardInterrupt
        move(*arguments)

    with monkeypatch.context() as patch, opened() as engine, pytest.raises(KeyboardInterrupt):
        patch.setattr(Files, "move", move_until_killed)
        publish(engine, 2, "ab", drop="c")
    # Two moves gather the tables, and the third commits them.
    expected = {"a": [2], "b": [2]} if moves >= 3 else {"a": [1], "b": [1], "c": [1]}
    for writes in (False, True):
        with opened(writes) as engine:
            assert published(engine) == expected


@pytest.mark.parametrize("files", [["a", "more/b"], ["x/a", "y/b"], ["year=1/a", "year=2/b"]])
def test_every_parquet_file_under_a_directory_is_read(opened, tmp_path, files):
    for number, name in enumerate(files):
        path = tmp_path / "sales" / f"{name}.parquet"
        path.parent.mkdir(parents=True, exist_ok=True)
        pd.DataFrame({"n": [number]}).to_parquet(path)
    with opened() as engine:
        schema = engine.expose("sales", "parquet", str(tmp_path / "sales"))
        read = engine.fetch(f"select n from {engine.work_name('sales')} order by n")
    assert read["n"].to_pylist() == [0, 1]
    assert ("year" in schema.names) == ("=" in files[0])


def test_only_abandoned_work_is_swept(opened, tmp_path):
    work = tmp_path / "spark-results" / "recsys" / "_work"
    for name in ("abandoned", "running"):
        (work / name).mkdir(parents=True)
    os.utime(work / "abandoned", (0, 0))
    with opened() as engine:
        publish(engine, 1, "a")
    assert [path.name for path in work.iterdir()] == ["running"]


def test_a_location_that_is_a_file_is_refused(opened, tmp_path):
    (tmp_path / "spark-results").write_text("mine")
    with pytest.raises(InputError, match="--db"):
        opened()
    assert (tmp_path / "spark-results").read_text() == "mine"


def test_the_default_location_follows_the_engine():
    settings = load_settings(None, {"engine.name": "spark"})
    assert settings.engine.db == "recommendations"
    assert settings.changed({"engine.name": "duckdb"}).engine.db == "recommendations.duckdb"
