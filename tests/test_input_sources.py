"""Every kind of source gives the same lines."""

import json
import re
from datetime import date
from decimal import Decimal
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pytest

from recsys import Recommender
from recsys.inputs import read_sales
from tests.reading import CLEAN, HEADER, LINES, ROWS, read, refused, save, save_workbook

NAMES = ["customer_id", "product_id", "date", "amount"]
FRAME = pd.DataFrame(LINES, columns=NAMES)


def warehouse(name="warehouse.duckdb"):
    with duckdb.connect(name) as connection:
        connection.from_df(FRAME).create("sales")
        connection.execute(
            "create schema dim; create view dim.products as select 'P1' as sku, 'Tea' as category"
        )
    return name


def test_parquet_json_and_frames():
    FRAME.to_parquet("sales.parquet")
    records = [dict(zip(NAMES, line, strict=True)) for line in LINES]
    save("".join(json.dumps(record, default=str) + "\n" for record in records), "sales.jsonl")
    save(json.dumps(records, default=str).encode("utf-8-sig"), "sales.json")
    frames = FRAME, FRAME.set_index("customer_id"), FRAME.astype({"product_id": "category"})
    for source in ("sales.parquet", Path("sales.jsonl"), "sales.json", *frames, pa.table(FRAME)):
        assert read(source).lines == LINES


def test_json_keeps_long_ids_and_late_keys():
    rows = ['{"customer_id": 12345678901234567890123, "product_id": 1}\n'] * 30_000
    result = read(save("".join(rows) + '{"customer_id":1,"product_id":1,"class":"A"}', "s.jsonl"))
    assert set(result.column("customer_id")) == {"12345678901234567890123", "1"}
    assert result.products == {"1": {"class": "A"}}


def test_a_frames_odd_types():
    sales = pd.DataFrame(
        {
            "customer_id": [7, "A7", None],
            "product_id": [1.0, float("nan"), 2.0],
            "date": pd.to_datetime(["2024-01-31 23:30"] * 3).tz_localize("America/New_York"),
            "amount": [Decimal("1.234"), Decimal(2), None],
        }
    )
    day = date(2024, 1, 31)
    assert read(sales).lines == [("7", "1", day, 1.234), ("A7", None, day, 2), (None, "2", day, 0)]
    assert "An input is a path" in refused(42)


def test_typed_parquet_stays_a_view_with_integer_ids():
    FRAME.assign(customer_id=[1, 2, 3], product_id=[4, 5, 6]).to_parquet("sales.parquet")
    shop = Recommender(":memory:")
    with shop.new_job(shop.settings) as pipeline:
        read_sales(pipeline, "sales.parquet", None)
        assert pipeline.fetch("input_transactions")["customer_id"].type == pa.int64()
        assert {s.kind for s in pipeline.statements if s.step == "typed_cells"} == {"view"}


def test_a_glob_may_mix_formats_and_column_orders():
    save(f"{HEADER}\n{ROWS[0]}\n", "parts/1.csv")
    save("Sales;Date;SKU;Customer;Name\n-3.20;2024-02-01;007;C2;Tea\n", "parts/2.csv")
    FRAME[2:].assign(name="Tea").to_parquet("parts/3.parquet")
    save(HEADER, "parts/4.csv")
    assert read("parts/*").lines == LINES
    save("", "parts/_SUCCESS")
    assert read("parts").lines == LINES
    save("customer_id,product_id,date,name\nC1,P1,2024-01-31,\n", "parts/5.csv")
    assert "parts/1.csv has a column for amount, and parts/5.csv has none" in refused("parts")


def test_daily_files_settle_one_anothers_dates():
    for day in range(1, 14):
        save(f"customer_id,product_id,date\n1,1,{day:02}/02/2024\n", f"days/{day:02}.csv")
    assert read("days/*.csv").column("date") == [date(2024, 2, day) for day in range(1, 14)]
    save("customer_id,product_id,date\n1,1,soon\n", "days/14.csv")
    assert "In days/14.csv, row 1" in refused("days/*.csv")
    save("customer_id,product_id,date\n1,1,14/02/2024\n1,1,14/02/2024,1\n", "days/14.csv")
    assert re.search(r"Line 3 of \S*days/14.csv", refused("days/*.csv"))


def test_partitioned_parquet():
    FRAME.assign(store_id="007").to_parquet("lake", partition_cols=["store_id", "date"])
    result = read("lake")
    assert (result.lines, result.column("store_id")) == (LINES, ["007"] * 3)


def test_a_path_is_not_a_pattern_or_sql():
    save(CLEAN.replace("C1", "other"), "it's 1/sales.csv")
    assert read(save(CLEAN, "it's [1]/sales.csv")).lines == LINES


def test_excel():
    sales = [
        ["Sales"],
        [],
        NAMES,
        LINES[0],
        [None] * 4,
        LINES[1],
        LINES[2],
        [17850, 7, 45322, 1.234],
    ]
    products = [["SKU", "Category"], ["007", "Tea"], [7, 10]]
    book = save_workbook(
        "shop.xlsx", Notes=[["Read me"]], Spare=[[" "]], Lines=sales, Range=products
    )
    result = read(book, book)
    assert result.lines == [*LINES, ("17850", "7", date(2024, 1, 31), 1.234)]
    assert result.products == {"007": {"class": "Tea"}, "7": {"class": "10"}}


def test_sheets_that_fit_alike_must_be_named():
    book = save_workbook("shop.xlsx", Y1=[NAMES, LINES[0]], Y2=[NAMES, *LINES[1:]])
    assert "holds 'Y1', 'Y2'. Name one, as in shop.xlsx:Y1" in refused(book)
    assert read("shop.xlsx:y2").lines == LINES[1:]
    assert read("shop.xlsx:*").lines == LINES
    assert "no sheet or table Y3" in refused("shop.xlsx:Y3")


@pytest.mark.parametrize(
    ("sales", "products", "db"),
    [
        ("warehouse.duckdb", "warehouse.duckdb", ":memory:"),
        ("warehouse.duckdb:main.sales", "warehouse.duckdb:dim.products", "warehouse.duckdb"),
        ("sales", "dim.products", "warehouse.duckdb"),
    ],
)
def test_tables_in_a_duckdb_file(sales, products, db):
    warehouse()
    result = read(sales, products, db=db)
    assert (result.lines, result.products) == (LINES, {"P1": {"class": "Tea"}})


def test_a_star_schema():
    save("who;item;time_id;units;price\nC1;007;1;2;1.5\nC1;7;2;1;4\nC2;7;2;10;4\n", "fact.csv")
    save("time_id,the_date\n1,31/01/2024\n2,01/02/2024\n".encode("utf-16"), "time.csv")
    pd.DataFrame({"sku": ["007", "7"], "kind": [1, 2]}).to_parquet("item.parquet")
    save_workbook("kinds.xlsx", Kinds=[["kind", "label"], [1, "Tea"], [2, "Rum"]])
    queries = {
        "input.transactions_query": """
            with small as (from 'fact.csv' where units < 9)  -- not the trade
            select who as customer, item, time.the_date, units * price as amount
            from small join 'time.csv' using (time_id) order by the_date desc;""",
        "input.products_query": "select sku, label as class"
        " from 'item.parquet' as i join \"kinds.xlsx\" as k on i.kind = k.kind",
    }
    result = read(None, None, queries)
    assert result.lines == [("C1", "007", date(2024, 1, 31), 3), ("C1", "7", date(2024, 2, 1), 4)]
    assert result.products == {"007": {"class": "Tea"}, "7": {"class": "Rum"}}
    assert len(result.facts["sources"]) == 4


def test_a_query_over_tables():
    query = {"input.transactions_query": "select * from sales where amount > 0"}
    assert read(warehouse(), None, query).lines == LINES[::2]
    assert read(None, None, query, db="warehouse.duckdb").lines == LINES[::2]


def test_a_flag_beats_a_query_that_does_not_read_it():
    query = {"input.transactions_query": f"from '{save(CLEAN)}' where amount > 0"}
    assert read("sales.csv", None, query).lines == LINES[::2]
    result = read(save(CLEAN, "other.csv"), None, query)
    assert result.lines == LINES
    assert result.notes == ["--transactions takes the place of input.transactions_query."]


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("select from where", "input.transactions_query"),
        ("select nothing from sales", "nothing"),
        ("select * from 'gone.csv'", "There is no file gone.csv"),
        ("select customer_id, cast(product_id as int) as sku from sales", "'P1'"),
        ("drop table sales", "must be one SELECT"),
        ("select * from sales; drop table sales", "must be one SELECT"),
        ("select * from sales where false", "no rows"),
    ],
)
def test_a_faulty_query_is_the_users_error(query, problem):
    assert problem in refused(None, None, {"input.transactions_query": query}, db=warehouse())
    assert read("sales", db="warehouse.duckdb").lines == LINES


def test_a_table_whose_name_looks_like_a_files():
    with duckdb.connect(warehouse()) as connection:
        connection.execute("create table dim.item as from sales")
    query = {"input.transactions_query": "from dim.item"}
    assert read("dim.item", None, db="warehouse.duckdb").lines == LINES
    assert read(None, None, query, db="warehouse.duckdb").lines == LINES


@pytest.mark.parametrize("day", ["'infinity'", "'12024-01-31'", "'0001-01-01 (BC)'"])
def test_a_typed_date_beyond_the_calendar_is_refused(day):
    rows = f"select 1 as customer_id, 1 as product_id, cast({day} as date) as date"
    assert "outside the years 1 to 9999" in refused(None, None, {"input.transactions_query": rows})
