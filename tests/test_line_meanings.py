"""A header is believed only if its values behave like its role, and only sales count as sales."""

from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from recsys import InputError, Recommender
from tests.generated import supermarket
from tests.reading import CLEAN, LINES, read, refused, save, save_workbook
from tests.running import run

SALES = supermarket().sales


def rows(text, name="sales.csv"):
    return save(text.replace(" / ", "\n") + "\n", name)


def test_only_purchases_count_and_unknown_kinds_name_the_setting():
    log = rows(
        "event_type,product_id,price,user_id / view,A,1,u / Purchase,B,2,u"
        " / refund,B,2,u / zap,C,3,u"
    )
    assert "the column 'event_type' holds 'zap'" in refused(log)
    assert "input.sale_statuses" in refused(log)
    for setting, amounts in {"sale": [-2, 2, 3], "return": [-3, -2, 2], "other": [-2, 2]}.items():
        assert (
            sorted(read(log, None, {f"input.{setting}_statuses": "ZAP"}).column("amount"))
            == amounts
        )
    assert len(read(log, None, {"columns.statuses": ""}).sales) == 4


@pytest.mark.parametrize(
    ("header", "words", "left_out"),
    [
        (
            "order_status",
            "shipped,cancelled,Failed",
            {"order_status is cancelled", "order_status is Failed"},
        ),
        ("Status", "paid,,void", {"Status is void"}),
        ("is_cancelled", "0,false,1", {"the order was cancelled"}),
        ("status", "gold,new,new", set()),  # the customer's, by its words
        ("type", "cash,card,credit", set()),
    ],
)
def test_lines_that_are_no_sales_are_left_out_with_their_cause(header, words, left_out):
    sales = pd.DataFrame(
        {"customer_id": [*"abc"], "product_id": [*"ABA"], header: words.split(",")}
    )
    summary = Recommender(":memory:").run(sales, method="popular")
    assert (set(summary.lines_left_out), summary.lines_used) == (left_out, 3 - len(left_out))


@pytest.mark.parametrize(
    "column",
    [
        "discontinued / 1 / 0",
        "Active / no / yes",
        "status / Archived / live",
        "active / Inactive / Active",
        "discontinued / 2024-01-31 / no",
    ],
)
def test_a_withdrawn_product_is_ineligible(column):
    header, gone, sold = column.split(" / ")
    products = rows(f"product_id,{header} / P1,{gone} / 007,{sold}", "products.csv")
    assert read(save(CLEAN), products).products == {
        "P1": {"eligible": False},
        "007": {"eligible": True},
    }


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("order_id,customer_id,total,sku,quantity,item_cost / 1,a,10,A,1,4 / 1,a,10,B,1,6", [4, 6]),
        ("order_id,customer_id,total,sku / 1,a,10,A / 1,a,10,B / 2,a,3,A", [3, 5, 5]),
        ("order_id,customer_id,date,total,sku / 1,a,2024-01-31,8,A / 1,,,,B", [4, 4]),
        ("order_id,customer_id,total,sku / 1,a,1,A / 1,a,1,B / 2,b,1,A / 2,b,1,C", [1, 1, 1, 1]),
        ("order_id,customer_id,amount,sku / 1,a,2,A / 1,a,2,B", [2, 2]),
        ("order_id,customer_id,sku,total / 1,a,A,10 / 1,a,B,10 / 2,b,A,10", [10, 10, 10]),
        ("order_id,customer_id,sku,price,amount / 1,a,A,4,10 / 1,a,B,6,10", [4, 6]),
        ("order_id,customer_id,sku,qty,price,total / 1,a,A,3,12,18 / 1,a,B,1,6,18", [6, 12]),
        ("order_id,customer_id,sku,total / 1,a,A,8 / 1,,B,", [4, 4]),
        ("order_id,customer_id,sku,qty_ordered,amount / 1,a,A,2,20 / 2,b,B,1,7", [7, 20]),
        ("order_id,customer_id,sku,item_name,qty,item_cost,sales / 1,a,A,Tea,2,4,20", [20]),
        ("customer_id,sku,amount,status / a,A,10,completed / a,A,-4,refunded", [-4, 10]),
        ("customer_id,sku,amount,status / a,A,9,refunded / a,A,-9,refunded / a,B,1,paid", [1]),
        ("order_id,customer_id,status,sku,amount / 1,a,void,A,4 / 1,a,,B,6 / 2,b,paid,A,3", [3]),
        ("customer_id,sku,amount,cancelled / a,A,1,nein / a,B,2,- / a,C,3,ja", [1, 2]),
        ("customer_id,sku,qty,amount,qty_canceled,qty_refunded / a,A,4,8,1,1 / a,B,1,5,1,0", [4]),
        ("customer_id,sku,quantity,amount / a,A,1,3 / a,A,-1,3 / a,B,2 kg,5", [-3, 3, 5]),
    ],
)
def test_each_line_gets_its_own_amount(text, amounts):
    assert sorted(read(rows(text)).column("amount")) == amounts


def test_an_orders_total_is_known_under_any_header_unless_the_user_vouches_for_it():
    totals = SALES.assign(
        amount=SALES.amount.abs().groupby(SALES.basket_id).transform("sum").round(2)
    )
    spend = totals.drop_duplicates("basket_id").amount.sum()
    assert sum(read(totals).column("amount")) == pytest.approx(spend, abs=0.5)
    vouched = read(totals, None, {"columns.amount": "amount"})
    assert sum(vouched.column("amount")) == pytest.approx(totals.amount.sum())


@pytest.mark.parametrize("ids", ["901 902 903", "1 2 1"])
def test_a_lines_number_is_not_its_product(ids):
    lines = zip(["c1", "c1", "c2"], ids.split(), "ABA", strict=True)
    result = read(rows(" / ".join(["Customer ID,Item ID,SKU", *map(",".join, lines)])))
    assert result.column("product_id") == [*"ABA"]
    assert "'Item ID' only numbers the lines" in result.notes[0]
    assert read(rows("Customer ID,Item ID,SKU / c1,7,A / c1,9,B / c2,7,A")).column(
        "product_id"
    ) == [*"797"]


def test_line_numbers_with_no_product_beside_them_are_refused():
    numbered = SALES.drop(columns="product_id").assign(
        item_no=SALES.groupby("basket_id").cumcount() + 1
    )
    assert "'item_no' numbers the lines" in refused(numbered)
    assert read(numbered, None, {"columns.product_id": "item_no"}).sales


def test_an_amount_that_counts_units_is_one_question():
    file = rows(
        "CUSTOMER_ID,PRODUCT_ID,TRANSACTION_DT,AMOUNT,SALES_PRICE"
        " / 1,1,1/31/2001,2,30 / 2,2,2/1/2001,1,46"
    )
    assert "'AMOUNT' looks like a number of units" in refused(file)
    assert sorted(read(file, None, {"columns.amount": "SALES_PRICE"}).lines) == [
        ("1", "1", date(2001, 1, 31), 30),
        ("2", "2", date(2001, 2, 1), 46),
    ]
    assert read(file, None, {"columns.quantity": "AMOUNT"}).column("amount") == [60, 46]


def test_a_price_that_is_the_lines_total_is_not_multiplied_unasked():
    quantity = 1 + SALES.index % 3
    sales = SALES.drop(columns="amount").assign(quantity=quantity, price=2.5 * quantity)
    assert "'price' rises with 'quantity'" in refused(sales)
    assert max(read(sales.assign(price=2.5)).column("amount")) == 7.5


@pytest.mark.parametrize("placeholder", ["0", "-1", "GUEST", "999999", "Walk-in"])
def test_a_placeholder_is_no_customer(placeholder):
    sales = SALES.assign(customer_id=SALES.customer_id.mask(SALES.index % 3 == 0, placeholder))
    result = read(sales)
    assert result.column("customer_id").count(None) == len(sales) // 3
    assert f"id {placeholder!r} stands for no customer" in result.notes[0]
    assert None not in read(sales, None, {"input.real_customers": placeholder}).column(
        "customer_id"
    )


def test_a_real_customer_0_stays_and_another_giant_is_a_question():
    numbered = SALES.assign(customer_id=SALES.customer_id.str[1:].astype(int))
    assert "0" in read(numbered).column("customer_id")
    card = numbered.assign(customer_id=numbered.customer_id.mask(SALES.index % 2 == 0, 4711))
    assert "the customer '4711' has 50% of the lines" in refused(card)
    assert "4711" not in read(card, None, {"input.anonymous_customers": 4711}).column("customer_id")


@pytest.mark.parametrize("kind", ["csv", "parquet"])
def test_files_that_overlap_are_refused_and_those_of_stores_are_not(kind):
    def folder(name, parts):
        Path(name).mkdir()
        for stem, part in parts.items():
            getattr(part, f"to_{kind}")(f"{name}/{stem}.{kind}", index=False)
        return name

    day = SALES.date.sort_values().iloc[3000]
    early, late = SALES[SALES.date < day], SALES[SALES.date >= day]
    assert f"copy/a (1).{kind} and copy/a.{kind}" in refused(
        folder("copy", {"a": SALES, "a (1)": SALES})
    )
    cut = pd.concat([early, SALES[SALES.date == day][:10]])
    assert "would count twice" in refused(folder("cut", {"a": cut, "b": late}))
    assert len(read(folder("months", {"a": early, "b": late})).sales) == len(SALES)
    stores = dict(list(SALES.drop(columns=["store_id", "basket_id"]).groupby(SALES.store_id)))
    assert len(read(folder("stores", stores)).sales) == len(SALES)


def test_a_gap_in_the_sales_is_noted():
    sales = SALES[~SALES.date.between(date(2024, 3, 1), date(2024, 3, 20))]
    assert "no sales from 2024-02-29 to 2024-03-22" in read(sales).notes[0]
    assert read(SALES).notes == []


@pytest.mark.parametrize("stray", [45, -99, float("inf")])
def test_a_rating_off_the_scale_is_refused(stray):
    ratings = SALES[["customer_id", "product_id"]][:359].assign(rating=1.0 + np.arange(359) % 5)
    ratings.loc[7, "rating"] = stray
    with pytest.raises(InputError, match=f"'rating' is {stray} on 1 of the rows"):
        Recommender(":memory:").recommend_from_ratings(ratings)


def query(text):
    return read(None, None, {"input.transactions_query": text})


def test_a_query_compares_numbers_or_refuses_and_ids_stay_text():
    rows("customer_id,product_id,amount,cost / 007,1,10,9 / 7,1,100,20 / ,1,9,10")
    assert query("from 'sales.csv' where amount > cost").column("amount") == [10, 100]
    ids = query("select coalesce(customer_id, 0) as customer_id, product_id from 'sales.csv'")
    assert ids.column("customer_id") == ["007", "7", "0"]
    rows("customer_id;product_id;amount;cost / 1;1;10,5;9,5")
    with pytest.raises(InputError, match="would compare amount as text"):
        query("from 'sales.csv' where amount > cost")


def test_a_query_reads_a_directory():
    save(CLEAN, "raw/sales.csv")
    assert query("from 'raw/'").lines == query("select * from 'raw'").lines == LINES
    with pytest.raises(InputError, match="one of the inputs"):
        run(None, None, {"input.transactions_query": "from 'raw/'"}, out="raw/lists.csv")


def test_a_files_own_column_beats_its_folder():
    Path("exports/date=2024-04-08/store=007").mkdir(parents=True)
    frame = pd.DataFrame(LINES, columns=["customer_id", "product_id", "date", "amount"])
    frame.to_parquet("exports/date=2024-04-08/store=007/sales.parquet")
    result = read("exports")
    assert (result.lines, result.column("store_id")) == (LINES, ["007"] * 3)


@pytest.mark.parametrize("log", ["_delta_log/0.json", "metadata/v1.metadata.json"])
@pytest.mark.parametrize("source", ["lake", "lake/data/*.parquet"])
def test_a_table_with_a_log_is_not_read_as_its_files(log, source):
    save("{}", f"lake/{log}")
    Path("lake/data").mkdir()
    SALES.to_parquet("lake/data/part.parquet")
    assert "also holds deleted rows" in refused(source)


def test_ids_that_a_float32_has_blurred_are_refused():
    sales = pd.DataFrame({"customer_id": np.float32(123_456_700 + np.arange(60)), "product_id": 1})
    assert "has lost digits" in refused(sales)
    assert (
        len(set(read(sales.assign(customer_id=np.float32(np.arange(60)))).column("customer_id")))
        == 60
    )


def test_a_workbooks_errors_and_its_old_limit_are_refused():
    book = save_workbook("products.xlsx", Range=[["sku", "eligible"], ["P1", ValueError("#REF!")]])
    assert "'#REF!' is neither true nor false" in refused(save(CLEAN), book)
    full = save_workbook("sales.xlsx", Sales=[["customer_id", "product_id"]] + [[1, 1]] * 65_535)
    assert "fills all 65,536 rows" in refused(full)


@pytest.mark.parametrize(
    ("data", "sample"),
    [("Żółty ser".encode("cp1250"), "¯ó³ty ser"), ("Bäckerei é".encode()[:-1], "BÃ¤ckerei")],
)
def test_an_assumed_encoding_is_shown_with_a_sample(data, sample):
    (note,) = read(save(b"customer_id,product_id,name\n1,1," + data + b"\n")).notes
    assert all(part in note for part in ("Windows-1252", sample, "input.encoding"))


def test_one_level_of_taxonomy_has_the_class_cap_and_the_summary_names_it(cli):
    lines = [f"c{n},P{n},{'Tea' if n % 2 else 'Jam'}" for n in range(30)]
    printed = cli("run", "--transactions", rows(" / ".join(["customer,sku,category", *lines])))
    assert len(Recommender().recommendations("c1")) == 4
    assert "30 short lists, cut by lists.per_class" in printed.out
    assert "no date column" in printed.err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("milk,bread,eggs / tea,jam", "a whole basket in each row"),
        ("customer,SKU,Item / c1,,Tea / c2,,Jam", "'SKU' that is empty in every row. Name another"),
        ("customer,sku,note / c1,A," + "x" * 3_000_000, "Line 2 of sales.csv is longer than 2 MB"),
    ],
    ids=["baskets", "blank SKU", "long row"],
)
def test_a_message_names_the_cause(text, cause):
    assert cause in refused(rows(text))


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("status / a,A,Posted / b,B,Posted / c,A,Cancelled", "Posted"),
        ("status / a,A,Delivered / b,B,Cancelled by customer", "Cancelled by customer"),
        ("action_type / a,A,0 / b,B,2", "0"),
        ("cancelled / a,A,maybe", "maybe"),
    ],
)
def test_an_unknown_word_does_not_switch_its_column_off(text, word):
    assert repr(word) in refused(rows(f"customer_id,sku,{text}"))


def test_a_shop_with_few_prices_keeps_its_lines_totals():
    tiers = SALES.assign(total=np.where(SALES.customer_id < "C3", 10, 12)).drop(columns="amount")
    assert sum(read(tiers).column("amount")) == tiers.total.sum()


@pytest.mark.parametrize(("first", "step"), [(0, 1), (10, 10)])
def test_lines_may_be_numbered_from_zero_or_in_tens(first, step):
    numbered = SALES.rename(columns={"product_id": "sku"}).assign(
        item_no=first + step * SALES.groupby("basket_id").cumcount()
    )
    assert set(read(numbered).column("product_id")) == set(SALES.product_id)


def test_a_running_number_is_no_product_though_a_return_repeats_it():
    numbered = SALES.rename(columns={"product_id": "sku"}).assign(item_id=range(len(SALES)))
    lines = pd.concat([numbered.head(300), numbered.head(1)])
    assert set(read(lines).column("product_id")) == set(lines.sku)


def test_a_reused_receipt_number_gives_no_cash_sale_a_customer():
    lines = rows("receipt_no,date,customer_id,sku / 1,2024-01-30,a,A / 1,2024-01-31,,B")
    assert sorted(read(lines).column("customer_id"), key=str) == [None, "a"]


def test_an_address_is_one_customer_in_any_case():
    lines = rows("email,sku / Ann@x.test,A / ann@x.test,B / Bob@x.test,A")
    assert set(read(lines).column("customer_id")) == {"ann@x.test", "Bob@x.test"}


def test_exports_overlap_though_a_status_has_moved_on_or_a_query_reads_them():
    Path("exports").mkdir()
    for name, status in {"a": "processing", "b": "completed"}.items():
        SALES.head(200).assign(order_status=status).to_csv(f"exports/{name}.csv", index=False)
    assert "some of the same sales" in refused("exports")
    query = "select {} customer_id, product_id, date, amount from 'exports/'"
    with pytest.raises(InputError, match="some of the same sales"):
        read(None, None, {"input.transactions_query": query.format("")})
    assert read(None, None, {"input.transactions_query": query.format("distinct")}).sales


def test_a_list_of_customers_may_have_a_title():
    save("# Exported: 2024-07-12\ncustomer_id\nC1\n", "audience.csv")
    shop = run(SALES, None, method="popular", customers="audience.csv")
    assert set(shop.recommendations()["customer_id"].to_pylist()) == {"C1"}


@pytest.mark.parametrize(
    ("select", "amounts"),
    [
        ("qty * price_paid as amount from 'sales.csv'", [1, 20]),
        ("price_paid - coalesce(discount, 0) as amount from 'sales.csv'", [0.5, 10]),
        ("qty as amount from 'sales.csv' where week_no > 9 and gl like '4%'", [2]),
        ("qty as amount from 'sales.csv' where price_paid != 0", [2, 2]),
        ("a as amount from (select *, qty as a, week_no as b from 'sales.csv') where b > a", [2]),
    ],
)
def test_a_query_has_numbers_where_it_reckons_and_text_elsewhere(select, amounts):
    rows(
        "customer_id,Artikel,qty,price_paid,discount,week_no,gl"
        " / a,1.1,002,.5,,1,4000 / a,1.10,2,1e1,,10,4100"
    )
    result = query(f"select customer_id, Artikel as product_id, {select} order by Artikel")
    assert sorted(result.column("amount")) == amounts
    assert "1.10" in result.column("product_id")


@pytest.mark.parametrize("text", ["id,email / C1,a@x.test", "C1,gold / C1,Member", "C1,email"])
def test_a_list_of_customers_goes_by_their_ids(text):
    shop = run(SALES, None, method="popular", customers=rows(text, "audience.csv"))
    assert set(shop.recommendations()["customer_id"].to_pylist()) == {"C1"}


def test_a_file_that_resembles_an_export_keeps_its_product_ids():
    lines = rows("customer_id,order_id,item_id,item_name,item_cost / a,1,104,Tea,2 / b,2,104,Tea,2")
    assert read(lines).column("product_id") == ["104", "104"]
    lines = rows("customer_id,product_id,sku,qty_ordered,row_total / a,104,TEA,1,2")
    assert read(lines, rows("product_id / 104", "p.csv")).column("product_id") == ["104"]
    assert read(lines, rows("product_id / TEA", "p.csv")).column("product_id") == ["TEA"]
