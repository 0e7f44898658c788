"""However an extract is saved, it gives the clean file's lists or exit status 2."""

import csv
import gzip
import io
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import given, settings
from hypothesis import strategies as st

from recsys import Recommender
from recsys.errors import InputError
from tests.generated import supermarket
from tests.reading import read, save

SHOP = supermarket(customers=25, products=40, classes=6, lines=250)
SALES = SHOP.sales[["customer_id", "product_id", "date", "amount"]].assign(
    customer_id=lambda sales: sales.customer_id.str[1:], amount=lambda sales: sales.amount * 300
)
SALES["amount"] = SALES.amount.round(2)
PRODUCTS = SHOP.products[["product_id", "class", "subclass"]].assign(name='Crème, 6" €1')
HEADERS = [
    ["customer_id", "product_id", "date", "amount"],
    ["Customer ID", "StockCode", "Invoice Date", "Sales"],
    ["HOUSEHOLD_ID", "ITEM_ID", "TIMESTAMP", "REVENUE (£)"],
]
DATES = ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%d/%m/%y", "%Y%m%d", "%d-%b-%Y", "%Y-%m-%d 23:59:59"]
SWAPPED = str.maketrans(",.", ".,")
AMOUNTS = [
    str,
    "{:,.2f}".format,
    lambda amount: f"{amount:,.2f} €".translate(SWAPPED),
    lambda amount: f"(£{-amount:,.2f})" if amount < 0 else f"£{abs(amount):.2f}",
]
IDS = [str, "{}.0".format, " {} ".format]


@st.composite
def saved(draw, name, header, rows):
    """A file's name and bytes."""
    order = draw(st.permutations(range(len(header))))
    rows = list(rows)
    draw(st.randoms(use_true_random=True)).shuffle(rows)
    rows = [[row[at] for at in order] for row in [header, *rows]]
    for at in draw(st.lists(st.integers(1, len(rows)), max_size=2)):
        rows.insert(at, draw(st.sampled_from([[], [""] * len(header)])))
    text = io.StringIO(newline="")
    csv.writer(
        text,
        delimiter=draw(st.sampled_from(",;\t|")),
        lineterminator=draw(st.sampled_from(["\n", "\r\n"])),
        quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
    ).writerows(draw(st.sampled_from([[], [["Export"], []], [["Run on", "Monday"]]])) + rows)
    data = text.getvalue().encode(draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"])))
    return (f"{name}.csv.gz", gzip.compress(data)) if draw(st.booleans()) else (f"{name}.csv", data)


@st.composite
def sales_files(draw):
    id, day, amount = (draw(st.sampled_from(options)) for options in (IDS, DATES, AMOUNTS))
    rows = [(id(c), p, d.strftime(day), amount(a)) for c, p, d, a in SALES.itertuples(index=False)]
    return draw(saved("sales", draw(st.sampled_from(HEADERS)), rows))


product_files = saved("products", ["SKU", "Category", "Sub-Category", "Name"], PRODUCTS.values)


def lists(sales, products):
    shop = Recommender(":memory:")
    shop.run(sales, products, method="affinity")
    return shop.recommendations()


@cache
def clean_lists():
    return lists(SALES, PRODUCTS)


@cache
def clean_lines():
    return sorted(read(SALES).lines)


@settings(max_examples=8)
@given(sales_files(), product_files)
def test_any_way_of_saving_gives_the_clean_lists(sales, products):
    with TemporaryDirectory() as directory:
        paths = [save(data, Path(directory, name)) for name, data in (sales, products)]
        assert lists(*paths) == clean_lists()


@settings(max_examples=20)
@given(st.integers(1, len(SALES)), st.integers(2, 3), st.text("ab '\",;/()€\n\0", min_size=1))
def test_a_spoiled_date_or_amount_is_refused_or_read_right(row, column, junk):
    rows = [line.split(",") for line in SALES.to_csv(index=False).splitlines()]
    rows[row][column] += junk.replace("(", "x")
    try:
        result = read(save("\n".join(map(",".join, rows))))
    except InputError as error:
        assert "sales.csv" in str(error)
    else:
        assert sorted(result.lines) == clean_lines()


@settings(max_examples=20)
@given(sales_files(), st.floats(0, 1), st.integers(0, 3000), st.binary(max_size=8))
def test_damaged_bytes_never_end_in_a_traceback(sales, place, lost, added):
    name, data = sales
    at = int(place * len(data))
    try:
        result = read(save(data[:at] + added + data[at + lost :], name))
    except InputError as error:
        assert name in str(error)
    else:
        assert 0 < len(result.sales) <= len(SALES) + 1
