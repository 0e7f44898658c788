"""Text files as people save them, and their headers."""

import gzip
from pathlib import Path

import pytest

from tests.reading import CLEAN, HEADER, LINES, ROWS, read, refused, save

SAVED = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
    "UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n,,,,\n  \n"),
    "title": 'Sales, by customer\n"Exported\ntoday",,,,\n\n' + CLEAN,
    "title in CRLF": ("Sales\n\n\n" + CLEAN).replace("\n", "\r\n"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "all quoted": "".join('"' + row.replace(",", '","') + '"\n' for row in [HEADER, *ROWS]),
    "padded": CLEAN.replace(",", " , "),
    "delimiter after every row": CLEAN.replace("\n", ",\n"),
    "delimiter after the data only": "\n".join([HEADER, *(row + "," for row in ROWS)]),
    "delimiter after the header only": CLEAN.replace("\n", ",\n", 1),
    "two exports joined": "\n".join([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
    "separate accents and hard spaces": CLEAN.replace("é ", "e\u0301\u00a0"),
    "footer": CLEAN + "\n(3 rows affected)\n\x1a",
}


@pytest.mark.parametrize("case", SAVED)
def test_a_file_as_saved_reads_as_the_clean_one(case):
    result = read(save(SAVED[case]))
    assert result.lines == LINES
    assert result.products == {"P1": {"name": "Café £"}, "007": {"name": "Tea"}}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("name", ["sales.csv", "sales.CSV.gz"])
def test_the_first_accent_may_come_late(encoding, name):
    text = (HEADER + "\n" + f"{ROWS[1]}\n" * 20_000 + ROWS[0]).encode(encoding)
    result = read(save(gzip.compress(text) if name.endswith("gz") else text, name))
    assert (len(result.sales), result.products["P1"]["name"]) == (20_001, "Café £")


@pytest.mark.parametrize("shift", range(3))
def test_a_character_across_two_blocks_does_not_change_the_encoding(shift):
    text = "x" * shift + "\ncustomer_id,product_id,name\n" + f"1,1,{'牛' * 500}\n" * 200
    assert read(save(text)).products["1"]["name"] == "牛" * 500


def test_another_encoding_can_be_named():
    file = save(CLEAN.replace("Café £", "牛乳、あ").encode("shift_jis"))
    assert "input.encoding" in refused(file)
    assert read(file, None, {"input.encoding": "shift_jis"}).products["P1"]["name"] == "牛乳、あ"
    assert "no such encoding" in refused(file, None, {"input.encoding": "klingon"})


@pytest.mark.parametrize(
    "header",
    [
        "Customer ID,Product ID,Date,Sales,Product Name",
        "CUSTOMER_ID,PRODUCT_ID,ORDER_DATE,AMOUNT (EUR),NAME",
        "household_id,StockCode,transaction_timestamp,sales_value,Description",
    ],
)
def test_usual_headers_are_recognised(header):
    result = read(save(CLEAN.replace(HEADER, header)))
    assert (result.lines, result.products["007"]) == (LINES, {"name": "Tea"})


def test_online_retail_needs_no_mapping():
    file = save(
        "InvoiceNo,StockCode,Description,Quantity,InvoiceDate,UnitPrice,CustomerID,Country\n"
        "1,85123A,LANTERN,6,12/1/2010 8:26,2.55,17850.0,France\n"
        "C2,85123A,LANTERN,-1,12/13/2010 9:41,2.55,17850.0,France\n"
        "3,85123A,damaged,-2,12/14/2010 9:41,-1,,France\n"
    )
    result = read(file)
    assert result.column("amount") == [15.3, -2.55, -2]
    assert result.column("customer_id") == ["17850", "17850", None]
    assert result.column("basket_id") == ["1", "C2", "3"]
    assert result.products == {"85123A": {"name": "LANTERN"}}


def test_the_more_specific_header_wins():
    products = save(
        "SKU,product_id,manufacturer_id,department,brand,product_category,product_type,Sub-Category\n"
        "9,P1,2,GROCERY,Own,TEA,type,GREEN\n",
        "products.csv",
    )
    found = read(save(CLEAN), products).products
    levels = {"level_1": "GROCERY", "level_2": "type"}
    assert found == {"P1": {"class": "TEA", "subclass": "GREEN", "brand": "Own"} | levels}


@pytest.mark.parametrize("rival", ["household_id", "customer_id"])
def test_rivals_for_a_role_are_both_named(rival):
    file = save(f"Customer ID,{rival},product_id\n1,2,3\n")
    assert f"'Customer ID' and '{rival}' could each be customer_id" in refused(file)
    assert read(file, None, {"columns.customer_id": rival}).column("customer_id") == ["2"]


def test_a_mapping_takes_a_header_away_from_its_usual_role():
    file = save("who,product_id,category,Sales,Price,Qty\n1,2,Tea,9,2,3\n")
    settings = {"columns.customer_id": "WHO", "columns.subclass": "category"}
    result = read(file, None, settings | {"columns.unit_price": "Price"})
    assert (result.products, result.column("amount")) == ({"2": {"subclass": "Tea"}}, [6])


def test_a_mapping_may_differ_between_files_or_leave_a_column_unread():
    settings = {"columns.product_id": ["what", "code"], "columns.date": ""}
    sales = save("customer_id,what,date\n1,2,soon\n")
    result = read(sales, save("code,class\n2,Tea\n", "products.csv"), settings)
    assert result.facts["columns"] == ["class", "customer_id", "product_id"]


def test_a_mapping_to_no_header_is_refused():
    assert "columns.amount names 'Netto'" in refused(save(CLEAN), None, {"columns.amount": "Netto"})
    assert "columns.customer_id?" in refused("sales.csv", None, {"columns.customer": "x"})


@pytest.mark.parametrize("above", [3, 40_000])
@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("C1,P1,2024-01-31,3,Nuts, salted", "more fields"),
        ("C1,P1,2024-01-31,3,50,", "more fields"),
        ("C1,P1,2024-01", "only 3 of the header's 5"),
        ('C1,P1,2024-01-31,3,"12 inch', "stray quote"),
    ],
)
def test_a_broken_row_is_named_by_its_line(above, row, problem):
    message = refused(
        save("Title\n" + HEADER + "\n" + f"{ROWS[1]}\n" * above + f"{row}\n{ROWS[1]}\n")
    )
    assert f"Line {above + 3} of sales.csv" in message
    assert problem in message


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("sales.csv", None, "There is no file sales.csv"),
        ("sales", None, "There is no file sales"),
        ("*.csv", None, "There is no file *.csv"),
        ("sales.csv", "", "sales.csv is empty"),
        ("sales.csv", "\n \n", "sales.csv is empty"),
        ("sales.csv", HEADER, "sales.csv has a header but no rows"),
        ("sales.csv", "who,product_id\n1,2\n", "no column customer_id. Its headers are 'who'"),
        ("sales.csv", bytes(range(256)), "input.encoding"),
        ("sales.csv.gz", gzip.compress(CLEAN.encode())[:-20], "Cannot read sales.csv.gz"),
        ("sales.parquet", CLEAN, "Cannot read sales.parquet"),
        ("sales.xlsx", CLEAN, "Cannot read the workbook sales.xlsx"),
        ("sales.duckdb", CLEAN, "Cannot open the database sales.duckdb"),
        ("sales.jsonl", "", "sales.jsonl is empty"),
        ("sales.jsonl", '{"customer_id": 1, "product_id": 2}\n{"cust', "Cannot read sales.jsonl"),
    ],
)
def test_an_unusable_file_gets_one_message(cli, name, content, problem):
    if content is not None:
        save(content, name)
    error = cli("run", "--transactions", name, status=2).err
    assert problem in error
    assert error.count("\n") == 1
    assert not Path("recommendations.duckdb").exists()


def test_an_id_that_equals_its_header_is_still_a_line():
    assert read(save("customer,product\ncustomer,1\n")).column("customer_id") == ["customer"]
