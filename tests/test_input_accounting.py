"""Every line, product and rating is either used or counted."""

from datetime import date

import pandas as pd
import pytest

from recsys import Recommender
from recsys.errors import InputError
from recsys.inputs import read_ratings, read_table
from tests.reading import read, refused, save, with_column
from tests.running import lists_of, run, step

PRODUCTS = "product_id,class,subclass\nP1,Tea,Green\nP2,Jam,Plum\nP3,,\nP4,Oil,Olive\n"


def test_every_line_is_used_or_left_out_with_its_cause():
    rows = {
        "C1,P1,2024-01-30,1": None,
        "C2,P2,2024-01-30,": None,
        ",P1,2024-01-30,2": "no customer id",
        "NULL,P1,2024-01-30,3": "no customer id",
        "Total,,,4": "no product id",
        "C1,P2,,5": "no date",
        "C1,P2,2024-02-01,6": "on or after the as-of date",
        "C1,P9,2024-01-30,7": "product not in the catalogue",
        "C1,P3,2024-01-30,8": "product has no class or subclass",
    }
    sales = save("\n".join(["customer_id,product_id,date,amount", *rows]))
    shop = Recommender(":memory:")
    summary = shop.run(sales, save(PRODUCTS, "products.csv"), method="popular", as_of="2024-02-01")
    causes = [cause for cause in rows.values() if cause]
    assert (summary.lines_read, summary.lines_used, summary.customers) == (9, 2, 2)
    assert summary.lines_left_out == {cause: causes.count(cause) for cause in causes}
    assert list(step(shop, "left_out").sort_values("amount").cause) == causes


def test_returns_are_netted():
    rows = ["A,P1,5", "A,P1,(2)", "A,P2,1", "B,P1,-4", "C,P1,0", "D,P1,2", "D,P1,-3", "D,P2,6"]
    sales = save("\n".join(["customer_id,product_id,amount", *rows]))
    shop = run(sales, save(PRODUCTS, "products.csv"), method="affinity")
    shares = step(shop, "spend_shares").set_index(["customer_id", "subclass"]).share
    assert shares.to_dict() == {("A", "Green"): 0.75, ("A", "Plum"): 0.25, ("D", "Plum"): 1}
    lists = lists_of(shop)
    assert lists.score.between(0, 1).all()
    assert list(lists[lists.customer_id == "B"].product_id) == ["P2"]


def test_ids_are_written_back_exactly():
    ids = ["007", "7", "A7", "12345678901234567890", "12345678901234567891"]
    sales = save("customer_id,product_id\n" + "".join(f"{id},{id}\n" for id in ids))
    run(sales, method="popular", out="lists.csv")
    lists = pd.read_csv("lists.csv", dtype=str)
    pairs = sorted(zip(lists.customer_id, lists.product_id, strict=True))
    assert pairs == sorted((a, b) for a in ids for b in ids if a != b)


@pytest.mark.parametrize("order", [1, -1])
def test_a_product_listed_twice_is_one_product(order):
    rows = [
        "1,Tea,Zest,yes",
        "1,,Assam,no",
        "1,Tea,Zest,",
        "1,Tea,,",
        "2,Jam,B,",
        "2,Jam,A,",
        ",X,Y,",
    ]
    products = save("\n".join(["product_id,class,name,eligible", *rows[::order]]), "products.csv")
    result = read(with_column("product_id", ["1"]), products)
    assert result.products == {
        "1": {"class": "Tea", "name": "Zest", "eligible": False},
        "2": {"class": "Jam", "name": "A", "eligible": None},
    }
    assert result.notes == ["Rows of products.csv with no product id: 1."]


def test_conflicting_classes_are_refused():
    products = save(PRODUCTS + "P2,Jam,Fig\n", "products.csv")
    message = refused(with_column("product_id", ["P1"]), products)
    assert "product P2 has both 'Fig' and 'Plum' in the column 'subclass'" in message


def test_in_the_sales_a_products_latest_class_stands():
    rows = ["1,P1,2024-01-01,Tea,Plum"] * 3 + ["2,P1,2024-01-13,Toast,Rye", "2,P1,2024-01-14,,"]
    result = read(save("\n".join(["customer_id,product_id,date,category,subcategory", *rows])))
    assert result.products == {"P1": {"class": "Toast", "subclass": "Rye"}}
    assert "product P1 has both" in result.notes[0] and "The latest stands" in result.notes[0]


def test_an_empty_eligible_column_leaves_the_default_exclusions_on():
    products = save("product_id,class,eligible\n1,Beer,\n", "products.csv")
    assert "eligible" not in read(with_column("product_id", ["1"]), products).facts["columns"]


def ratings_in(file, products=None):
    shop = Recommender(":memory:")
    with shop.new_job(shop.settings) as pipeline:
        read_ratings(pipeline, file, products)
        steps = ("input_ratings", "left_out_ratings", "input_products")
        tables = [pipeline.fetch(name, order="all").to_pylist() for name in steps]
    return [[tuple(row.values()) for row in rows] for rows in tables], pipeline.facts


@pytest.mark.parametrize(
    ("header", "latest", "earlier"),
    [
        ("date", "2024-02-01", "2024-01-31"),
        ("date", "2024-02-01", ""),
        ("timestamp", "1706745601", "1706745600"),
        ("date", "2024-01-31 10:00:01", "2024-01-31 10:00:00"),
        ("date", "1/31/2024 1:00 PM", "1/31/2024 11:00 AM"),
    ],
)
def test_the_latest_rating_wins_and_the_others_are_counted(header, latest, earlier):
    rows = f"1,1,2,{latest}\n1,1,5,{earlier}\n1,1,,{latest}\n,1,3,{latest}\n"
    (kept, left_out, _), facts = ratings_in(save(f"user,item,rating,{header}\n{rows}"))
    assert kept == [(1, 1, 2.0)]
    assert ("rated again later", "1", "1", 5.0) in left_out
    assert facts["ratings_left_out"] == {
        "no customer id": 1,
        "no rating": 1,
        "rated again later": 1,
    }


def test_without_dates_the_last_rating_wins():
    assert ratings_in(save("user;item;rating\n1;1;5\n1;1;2,5\n"))[0][0] == [(1, 1, 2.5)]


@pytest.mark.parametrize(
    ("name", "header", "delimiter"),
    [
        ("u.data", "", "\t"),
        ("ratings.dat", "", "::"),
        ("ratings.csv", "userId,movieId,rating,timestamp\n", ","),
        ("ml.inter", "user_id:token,item_id:token,rating:float,timestamp:float\n", "\t"),
    ],
)
def test_movielens_layouts(name, header, delimiter):
    text = (header + "1,20,3,881250949\n2,30,4.5,891717742\n").replace(",", delimiter)
    titles = save("20::Léon, the (1994)::Drama\n30::Up::Comedy|Drama\n".encode("cp1252"), "m.dat")
    (kept, _, products), facts = ratings_in(save(text, name), titles)
    assert kept == [(1, 20, 3.0), (2, 30, 4.5)]
    assert products == [("Léon, the (1994)", 20), ("Up", 30)]
    assert (facts["ratings_left_out"], facts["as_of"]) == ({}, date.today())


def table(kind, text):
    shop = Recommender(":memory:")
    with shop.new_job(shop.settings) as pipeline:
        read_table(pipeline, kind, save(text))
        rows = pipeline.fetch(f"input_{kind}", order="position" if kind == "pairs" else "all")
    return [tuple(row.values()) for row in rows.to_pylist()]


def test_lists_of_ids():
    assert table("pairs", "user,item\n9,1.0\n2,\n1,1\n9,1\n") == [
        ("9", "1", 1),
        ("1", "1", 2),
        ("9", "1", 3),
    ]
    for header in ("customer_id\n", "ID\n", ""):
        assert table("customers", f"{header}C1\n007\n\nC1\n") == [("007",), ("C1",)]
    assert table("withheld", "customer_id,product_id\n") == []
    with pytest.raises(InputError, match="no row with a store_id and a product_id"):
        table("ranges", "store_id,product_id\n")
    with pytest.raises(InputError, match="no column customer_id"):
        table("customers", "alice\nbob\n")
