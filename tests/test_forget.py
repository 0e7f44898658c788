"""`recsys forget`."""

import stat
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from recsys import InputError, Recommender
from tests.generated import supermarket
from tests.reading import Notes
from tests.stored import frame, tables

DB = "recommendations.duckdb"
GONE = ["zoe.quixote@example.org", "-12"]
SHOP = supermarket(customers=40, lines=2000)
SALES = SHOP.sales.replace({"customer_id": {"C1": GONE[0], "C2": GONE[1]}})
SALES.loc[SALES.index[SALES.customer_id == GONE[0]][0], "product_id"] = "not in the catalogue"


def use_every_job(shop):
    shop.run(SALES, SHOP.products, method="usuals")
    withheld = pd.DataFrame({"customer_id": GONE, "product_id": "P1"})
    for week in ("06-03", "06-10"):
        shop.run(SALES, SHOP.products, as_of=f"2024-{week}", campaign=week, withheld=withheld)
    ratings = SALES[["customer_id", "product_id"]].assign(rating=SALES.index % 5)
    shop.recommend_from_ratings(ratings)
    shop.predict_ratings(ratings, ratings)


def test_nothing_of_the_customer_is_left_and_the_rest_still_works(cli):
    shop = Recommender(settings={"lists.control_share": 0.3})
    use_every_job(shop)
    with duckdb.connect(DB) as connection:
        connection.execute("create table mine (id int primary key); insert into mine values (1)")
        connection.execute("create view my_lists as from recsys.recommendations")
    Path(DB).chmod(0o640)
    before = {table: frame(table) for table in tables()}
    assert GONE[0].encode() in Path(DB).read_bytes()

    Path("asked.csv").write_text(f"customer_id\n{GONE[0]}\nnobody\n")
    printed = cli("forget", GONE[1], "--customers", "asked.csv")
    assert "Customers erased  2" in printed.out and "nobody" in printed.out

    for table, rows in before.items():
        customers = before["usuals_customers" if table.startswith("usuals_") else "customers"]
        if "customer_id" in rows:
            rows = rows[~rows.customer_id.isin(GONE)]
        elif "customer_key" in rows:
            keys = customers.customer_key[customers.customer_id.isin(GONE)]
            rows = rows[~rows.customer_key.isin(keys)]
        pd.testing.assert_frame_equal(
            frame(table), rows.reset_index(drop=True), obj=table, check_dtype=False
        )
    assert b"quixote" not in Path(DB).read_bytes()
    assert sorted(path.name for path in Path().iterdir()) == ["asked.csv", DB]
    assert stat.S_IMODE(Path(DB).stat().st_mode) == 0o640
    assert len(frame("mine", schema="main")) == 1 and len(frame("my_lists", schema="main"))

    assert "knows no customer" in cli("show", GONE[0], status=2).err
    rest = SALES[~SALES.customer_id.isin(GONE)]
    assert shop.acceptance("06-03", rest).summary["customers"] == rest.customer_id.nunique()
    first = shop.recommendations().to_pylist()[0]
    assert shop.explain(first["customer_id"], first["product_id"]).verdict == "listed"
    shop.report(samples=2)
    assert shop.run(rest, SHOP.products, campaign="next", reuse_model=True).model_as_of


def test_an_id_in_a_stored_query_goes_too():
    SALES.to_csv("sales.csv", index=False)
    query = f"select * from 'sales.csv' where customer_id <> '{GONE[0]}'"
    Recommender(settings={"input.transactions_query": query}).run(method="popular")
    assert Recommender().forget(GONE[0]).found == GONE[:1]
    assert "quixote" not in str(tables())
    assert Recommender().sql().entries


def test_with_an_open_connection_it_says_how_to_rewrite_the_file():
    with duckdb.connect(DB) as connection:
        shop = Recommender(connection, progress=Notes())
        shop.run(SALES, method="popular")
        shop.forget(GONE)
    assert "cannot be rewritten while your connection is open" in " ".join(shop.progress.notes)
    assert Recommender().forget(GONE).not_found == sorted(GONE)
    assert b"quixote" not in Path(DB).read_bytes()


def test_it_needs_customers_and_results(cli):
    with pytest.raises(InputError, match="Name the customers"):
        Recommender().forget()
    assert "holds no results" in cli("forget", "C1", status=2).err
    assert "no option --custmers" in cli("forget", "--custmers", "a.csv", status=2).err
    assert not list(Path().iterdir())
