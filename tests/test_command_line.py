"""Arguments as users type them, and the messages that answer them."""

from pathlib import Path

import duckdb
import pandas as pd
import pytest

from recsys import Recommender

POPULAR = ("--transactions", "sales.csv", "--products", "products.csv", "--method", "popular")
pytestmark = pytest.mark.usefixtures("small_shop")


def test_the_advice_for_an_audience_with_its_own_header_works(cli):
    Path("audience.csv").write_text("Card number\nC1\n")
    run = ("run", *POPULAR, "--customers", "audience.csv", "--set")
    advice = cli(*run, "columns.customer_id=Card number", status=2).err
    assert "1 of 1 served" in cli(*run, advice.split(" set ")[-1].rstrip(".\n")).out


def test_an_id_may_start_with_a_dash(cli, small_shop):
    ids = {"C1": "-12", "P1": "-x5"}
    Recommender().run(
        small_shop.sales.replace(ids), small_shop.products.replace(ids), method="popular"
    )
    assert cli("show", "-12", "--format", "csv").out.splitlines()[1].startswith("-12,1,")
    assert "Product 1 (-x5)" in cli("explain", "-12", "-x5").out
    assert "Product 1 (-x5)" in cli("related", "--top", "3", "-x5").out
    assert "--fromat" in cli("show", "-12", "--fromat", "csv", status=2).err


def test_a_date_with_no_room_for_windows_is_refused(cli):
    assert "run.as_of" in cli("run", *POPULAR, "--as-of", "0001-01-01", status=2).err


def test_no_output_replaces_the_database_or_any_jobs_input(cli, small_shop):
    small_shop.sales.assign(rating=small_shop.sales.index % 5).to_csv("ratings.csv", index=False)
    Path("queried.csv").write_text("product_id\nP1\n")
    Path("withheld.csv").write_text("customer_id,product_id\nC1,P1\n")
    Path("recsys.toml").write_text('[engine]\ndb = "shop.html"\n')
    cli("run", *POPULAR)
    cli("ratings", "recommend", "--ratings", "ratings.csv")
    for arguments in [
        ("report", "--out", "shop.html"),
        ("segments", "--out", "ratings.csv"),
        ("segments", "--out", "withheld.csv", "--set", "run.withheld=withheld.csv"),
        ("segments", "--out", "queried.csv", "--set", "input.products_query=from 'queried.csv'"),
    ]:
        assert "is one of the inputs" in cli(*arguments, status=2).err


def test_a_date_may_be_written_without_dashes(cli):
    assert "as of 2024-06-01" in cli("run", *POPULAR, "--as-of", "20240601").out
    assert "such as 2024-06-30" in cli("run", *POPULAR, "--as-of", "86400", status=2).err


def test_popular_is_not_said_to_be_filled_from_itself(cli, small_shop):
    small_shop.sales[["customer_id", "product_id"]].to_csv("bare.csv", index=False)
    assert "filled" not in cli("run", "--transactions", "bare.csv", "--method", "popular").out


def test_an_empty_out_writes_nothing_and_an_empty_db_is_refused(cli):
    cli("run", *POPULAR, "--out", "")
    assert "--db is empty" in cli("run", *POPULAR, "--db", "", status=2).err


def test_a_tilde_in_a_setting_is_the_home_directory(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    Path("recsys.toml").write_text('engine.db = "~/shop.duckdb"\nrun.out = "~/lists.csv"\n')
    cli("run", *POPULAR)
    assert cli("show", "C1", "--format", "csv").out.splitlines()[1][:5] == "C1,1,"
    assert len(pd.read_csv("lists.csv")) > 0


def test_a_dropped_table_gets_a_message(cli):
    cli("run", *POPULAR)
    with duckdb.connect("recommendations.duckdb") as connection:
        connection.execute("drop table recsys.customers")
    assert "customers does not exist" in cli("show", "C1", status=1).err
