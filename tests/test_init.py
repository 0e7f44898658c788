import re
import tomllib
from pathlib import Path

import pytest

from recsys import Recommender
from recsys.settings import load_settings
from tests.reading import CLEAN, save

PRODUCTS = "SKU;Category;Colour\nP1;Tea;green\n007;Beer and Wine;red\nP3;Jam;red\n"


def uncomment():
    """Switches on every setting that the file suggests."""
    text = Path("recsys.toml").read_text("utf-8")
    Path("recsys.toml").write_text(re.sub(r"(?m)^# (?![A-Z])", "", text), "utf-8")


def test_init_shows_what_it_understood_and_a_bare_run_follows(cli):
    sales = save(CLEAN.replace("-3.20", "3.20") + ",P1,13/02/2024,-1,\n")
    printed = cli("init", "--transactions", sales, "--products", save(PRODUCTS, "p.csv")).out
    for fact in [
        "date +date \\(day first\\)",
        "product_id +SKU",
        "not read +Colour",
        "2024-01-31 to 2024-02-13",
        "4, of which 1 are returns",
        "1 will be left out: no customer id",
        "3 customers, 3 products, 3 classes",
        "Not offered +Beer and Wine",
    ]:
        assert re.search(fact, printed)
    assert not Path("recommendations.duckdb").exists()
    assert "4 read, 3 used" in cli("run", "--method", "popular").out

    uncomment()
    cli("run", "--method", "popular")
    assert "007" in Recommender().recommendations()["product_id"].to_pylist()


def test_init_never_overwrites_unasked(cli):
    mine = "[lists]\ntop = 7\nemphasis = { 'A.b' = 2.0 }\n[run]\nas_of = 2024-02-10\n"
    save(mine, "recsys.toml")
    assert "--force" in cli("init", "--transactions", save(CLEAN), status=2).err
    assert Path("recsys.toml").read_text() == mine
    cli("init", "--transactions", "sales.csv", "--config", "other.toml")
    assert Path("recsys.toml").read_text() == mine

    cli("init", "--transactions", "sales.csv", "--force")
    written = tomllib.loads(Path("recsys.toml").read_text())
    assert {name: written[name] for name in ("lists", "run")} == tomllib.loads(mine)


def test_a_setting_that_settles_a_doubt_is_written_down(cli):
    sales = save("who,product_id,date\n1,1,01/02/2024\n")
    named = ("--transactions", sales, "--set", "columns.customer_id=who")
    assert "input.date_format" in cli("init", *named, status=2).err
    assert not Path("recsys.toml").exists()
    cli("init", *named, "--set", "input.date_format=%d/%m/%Y", "--db", "mine.duckdb")
    settings = load_settings(None, {})
    assert (settings.input.date_format, settings.engine.db) == ("%d/%m/%Y", "mine.duckdb")
    assert settings.columns.customer_id == ("who",)


def test_init_writes_the_joins_of_a_star_schema(cli):
    save("product_id,time_id,customer_id,store_sales\n1,5,1,2\n2,6,2,2\n", "fact.csv")
    save("time_id,the_date\n5,2024-01-30\n6,2024-01-31\n", "time.csv")
    save("product_class_id,product_id\n8,1\n9,2\n", "product.csv")
    save("product_class_id,Category,Sub-Category\n8,Tea,Green\n9,Beer,Ale\n", "kind.csv")
    save("", "empty.csv")
    printed = cli("init", "--transactions", "fact.csv", "--products", "product.csv").out
    assert "2024-01-30 to 2024-01-31" in printed
    assert re.search("Not offered +Beer", printed)
    assert "Problems" not in printed
    assert re.search("as of 2024-02-01.*Not offered +Beer", cli("run").out, re.S)


def test_init_finds_the_orders_and_the_catalogue_beside_the_lines(cli):
    save("order_id,sku,qty,price\n1,A,2,3\n1,B,1,4\n2,B,1,4\n3,A,1,3\n", "lines.csv")
    orders = "1,ann,2024-01-30,paid,10\n2,bob,2024-01-31,paid,4\n3,bob,2024-01-31,cancelled,3\n"
    save(f"id,customer_id,created_at,status,total\n{orders}", "orders.csv")
    save("order_id,created_at,carrier\n1,2024-02-05,A\n1,2024-02-06,B\n", "deliveries.csv")
    save("sku,category\nA,Tea\nB,Jam\n", "products.csv")
    cli("init", "--transactions", "lines.csv")
    printed = cli("run", "--method", "popular").out
    assert "as of 2024-02-01" in printed and "1 left out: status is cancelled" in printed
    assert Recommender().recommendations("bob")["class"].to_pylist() == ["Tea"]


def test_the_whole_working_directory_is_no_input(cli):
    save(CLEAN)
    assert "Name the file, or a glob" in cli("init", "--transactions", ".", status=2).err


@pytest.mark.parametrize("config", ["sales.csv", "gone/recsys.toml"])
def test_init_refuses_a_file_that_it_must_not_or_cannot_write(cli, config):
    cli("init", "--transactions", save(CLEAN), "--config", config, status=2)
    assert Path("sales.csv").read_text("utf-8") == CLEAN


def test_init_joins_the_orders_for_their_status_alone(cli):
    lines = "1,ann,2024-01-30,A,shipped\n2,bob,2024-01-31,B,shipped\n3,bob,2024-01-31,A,new\n"
    save(f"order_id,customer_id,date,sku,status\n{lines}", "lines.csv")
    save("order_id,status\n1,paid\n2,paid\n3,cancelled\n", "orders.csv")
    cli("init", "--transactions", "lines.csv")
    assert "1 left out: order_status is cancelled" in cli("run", "--method", "popular").out
