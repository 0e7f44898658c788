"""Commands and features used together."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from recsys import Recommender
from tests.generated import supermarket

SHOP = supermarket(customers=30, products=40, classes=6, lines=300)
FILES = ("--transactions", "sales.csv", "--products", "products.csv")
POPULAR = (*FILES, "--method", "popular")


@pytest.fixture(autouse=True)
def files(in_empty_directory):
    SHOP.write(Path())


def test_the_advice_for_an_audience_with_its_own_header_works(cli):
    Path("audience.csv").write_text("Card number\nC1\n")
    run = ("run", *POPULAR, "--customers", "audience.csv", "--set")
    advice = cli(*run, "columns.customer_id=Card number", status=2).err
    assert "1 of 1 served" in cli(*run, advice.split(" set ")[-1].rstrip(".\n")).out


def test_an_id_may_start_with_a_dash(cli):
    ids = {"C1": "-12", "P1": "-x5"}
    Recommender().run(SHOP.sales.replace(ids), SHOP.products.replace(ids), method="popular")
    assert cli("show", "-12", "--format", "csv").out.splitlines()[1].startswith("-12,1,")
    assert "Product 1 (-x5)" in cli("explain", "-12", "-x5").out
    assert "Product 1 (-x5)" in cli("related", "--top", "3", "-x5").out
    assert "--fromat" in cli("show", "-12", "--fromat", "csv", status=2).err


def test_other_methods_and_dialects_print_while_campaigns_rest(cli):
    cli("run", *POPULAR, "--as-of", "2024-06-20", "--campaign", "first")
    cli("run", *POPULAR, "--campaign", "second")
    for arguments in (("--method", "affinity"), ("--dialect", "postgres")):
        assert "resting_products" in cli("sql", *arguments).out
    assert "new_campaign" not in cli("sql", "--method", "usuals").out
    assert "Those that have: run." in cli("sql", "--job", "history", status=2).err


def test_a_date_with_no_room_for_windows_is_refused(cli):
    assert "run.as_of" in cli("run", *POPULAR, "--as-of", "0001-01-01", status=2).err


def test_no_output_replaces_the_database_or_any_jobs_input(cli):
    SHOP.sales.assign(rating=SHOP.sales.index % 5).to_csv("ratings.csv", index=False)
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


def test_a_relation_and_a_series_are_inputs():
    connection = duckdb.connect()
    shop, audience = Recommender(connection), pd.Series(["C1", "C2"], name="customer_id")
    shop.run(connection.sql("from 'sales.csv'"), customers=audience, method="popular")
    lists = shop.recommendations()
    assert set(lists["customer_id"].to_pylist()) == {"C1", "C2"}
    shop.run("sales.csv", customers=audience.to_frame(), method="popular")
    assert lists.equals(shop.recommendations())


def test_popular_is_not_said_to_be_filled_from_itself(cli):
    SHOP.sales[["customer_id", "product_id"]].to_csv("bare.csv", index=False)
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


def test_threads_may_share_a_database():
    Recommender().run("sales.csv", method="popular")
    with ThreadPoolExecutor(4) as pool:
        lists = list(pool.map(lambda _: Recommender().recommendations("C1"), range(8)))
    assert len(lists[0]) > 0
    assert all(rows.equals(lists[0]) for rows in lists)


def test_a_users_connection_keeps_its_own_limits():
    connection = duckdb.connect(config={"threads": 2, "memory_limit": "1GiB"})
    settings = {"engine.threads": 1, "engine.memory_limit": "300MB"}
    Recommender(connection, settings=settings).run("sales.csv", method="popular")
    limits = "select current_setting('threads'), current_setting('memory_limit')"
    assert connection.sql(limits).fetchall() == [(2, "1.0 GiB")]


def test_a_dropped_table_gets_a_message(cli):
    cli("run", *POPULAR)
    with duckdb.connect("recommendations.duckdb") as connection:
        connection.execute("drop table recsys.customers")
    assert "customers does not exist" in cli("show", "C1", status=1).err
