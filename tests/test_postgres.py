"""What a DBA relies on: the user's tables, rights, locks and passwords."""

from contextlib import closing
from importlib import import_module

import pandas as pd
import pytest

from recsys import InputError, Recommender, RecsysError
from recsys.engines import open_engine
from tests.generated import Supermarket, supermarket
from tests.servers import PASSWORD

OUTSIDE = """
    select nspname, relname from pg_class join pg_namespace on relnamespace = pg_namespace.oid
    where nspname <> %s and nspname !~ '^pg_' order by 1, 2
"""


@pytest.fixture(scope="module")
def warehouse(postgres_url):
    """A connection to a database that holds the supermarket, in types that warehouses use."""
    import psycopg

    made = supermarket()
    tables = {
        'shop."Sales" (customer_id char(8), product_id text, date timestamp, amount numeric)': (
            made.sales[["customer_id", "product_id", "date", "amount"]]
        ),
        "shop.products (product_id text, class text, subclass text, eligible boolean)": (
            made.products[["product_id", "class", "subclass", "eligible"]]
        ),
    }
    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute("create schema shop")
        for definition, frame in tables.items():
            connection.execute(f"create table {definition}")
            with connection.cursor().copy(f"copy {definition.split()[0]} from stdin csv") as copy:
                copy.write(frame.to_csv(index=False, header=False))
        yield connection, Supermarket(*tables.values())


@pytest.fixture
def shop(shop_on):
    return shop_on("postgres", {"run.method": "popular"})


def test_tables_and_queries_are_read_in_place(shop, warehouse, monkeypatch):
    connection, made = warehouse
    schema = shop.settings.engine.schema_name
    before = connection.execute(OUTSIDE, [schema]).fetchall()
    Recommender().run(made.sales, made.products, method="popular", out="expected.csv")
    loaded = []
    engine = import_module("recsys.engines.postgres").PostgresEngine
    load = engine.load
    monkeypatch.setattr(engine, "load", lambda *given: loaded.append(given[1]) or load(*given))

    shop.run('shop."Sales"', "shop.products", out="tables.csv")
    query = "select * from shop.\"Sales\" where product_id like 'P%'; "
    shop.settings = shop.settings.changed({"input.transactions_query": query})
    shop.run(None, "shop.products", out="query.csv")

    for out in ("tables.csv", "query.csv"):
        pd.testing.assert_frame_equal(pd.read_csv(out), pd.read_csv("expected.csv"))
    assert not [name for name in loaded if "transactions" in name]
    assert connection.execute(OUTSIDE, [schema]).fetchall() == before


@pytest.mark.parametrize(
    "query",
    [
        "select * from shop.absent",
        "delete from shop.products returning *",
        "with gone as (delete from shop.products returning *) select * from gone",
        "select 1) as a; delete from shop.products; select * from (select 1",
    ],
)
def test_a_query_that_fails_or_writes_is_refused(shop, warehouse, query):
    shop.settings = shop.settings.changed({"input.transactions_query": query})
    with pytest.raises(InputError):
        shop.run()
    assert warehouse[0].execute("select count(*) from shop.products").fetchone() == (240,)


def test_a_dbas_view_and_index_outlive_a_run(shop, warehouse, shop_files):
    connection, _ = warehouse
    schema = shop.settings.engine.schema_name
    shop.run(*shop_files, top=1)
    connection.execute(f"create view {schema}.mine as select * from {schema}.recommendations")
    connection.execute(f"create index by_customer on {schema}.recommendations (customer_id)")
    shop.run(*shop_files, top=2)
    assert connection.execute(f"select max(rank) from {schema}.mine").fetchone() == (2,)
    assert connection.execute(f"select to_regclass('{schema}.by_customer')").fetchone()[0]


def test_a_failed_run_leaves_the_earlier_results(shop, shop_files, tmp_path):
    shop.run(*shop_files, top=1, out="lists.csv")
    before = shop.recommendations(), (tmp_path / "lists.csv").read_text()
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "run_summary.sql").write_text("select * from nowhere")
    shop.settings = shop.settings.changed({"sql.overrides": "mine"})
    with pytest.raises(RecsysError, match="nowhere"):
        shop.run(*shop_files, top=2, out="lists.csv")
    assert (shop.recommendations(), (tmp_path / "lists.csv").read_text()) == before


def test_a_second_writer_is_refused(shop, shop_files):
    with closing(open_engine(shop.settings.engine, writes=True)):
        with pytest.raises(InputError, match="locked"):
            shop.run(*shop_files)
        open_engine(shop.settings.engine, writes=False).close()


def test_missing_rights_are_refused_before_any_work(shop_on, shop_files):
    with pytest.raises(InputError, match="CREATE privilege on the schema information_schema"):
        shop_on("postgres", {"engine.schema": "information_schema"}).run(*shop_files)


def test_the_password_is_never_printed_or_stored(cli, postgres_url, warehouse, shop_files):
    sales, products = shop_files
    run = "run", "--transactions", sales, "--products", products, "--method", "popular", "--db"
    printed = [cli(*run, postgres_url), cli("sql", "--db", postgres_url)]
    assert "pg_temp.recommendations" in printed[1].out
    for rest in ("x", "%zz", " x", "\"x'"):
        url = postgres_url.replace(PASSWORD, f"{PASSWORD}{rest}{PASSWORD}")
        printed.append(cli(*run, url, status=2))
    stored = warehouse[0].execute("select record from recsys.jobs").fetchall()
    assert PASSWORD not in repr([printed, stored])


@pytest.mark.parametrize("password", ["a@secret", "a/secret", "secret/a"])
def test_a_password_that_would_be_misread_is_refused_unsent(monkeypatch, password):
    monkeypatch.setattr(pytest.importorskip("psycopg"), "connect", pytest.fail)
    with pytest.raises(InputError, match="Percent-encode") as refusal:
        Recommender(f"postgresql://analyst:{password}@127.0.0.1/shop").rules()
    assert "secret" not in str(refusal.value)
