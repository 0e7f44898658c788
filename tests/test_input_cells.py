"""Ids, numbers, dates and flags, however they are written."""

from datetime import date, timedelta

import pandas as pd
import pytest

from tests.reading import read, refused, save, with_column

LATE = 31_000
DAYS = [date(2024, 1, 31), date(2024, 2, 1)]


@pytest.mark.parametrize(
    "ids",
    [
        ["007", "7", "A7", "+7", "-7", "7e2", "1_000", "0x10", "O'Brien", "nobody"],
        ["12345678901234567890", "12345678901234567891", "9007199254740993"],
        ["9007199254740993", "9007199254740992", "0", "-12"],
        ["1", "1.0", "1.1", "1.10"],
    ],
)
def test_ids_stay_as_given(ids):
    assert read(with_column("customer_id", ids)).column("customer_id") == ids


def test_ids_that_a_tool_took_for_numbers_are_mended():
    cells = ["17850.0", "17850", " 17850 ", "1e+05", '="007"', "NULL", "nan", ""]
    expected = ["17850", "17850", "17850", "100000", "007", None, None, None]
    assert read(with_column("customer_id", cells)).column("customer_id") == expected


@pytest.mark.parametrize("damaged", ["1.23457E+11", "1,23457E+11", "6331740012345670.0"])
def test_an_id_that_has_lost_digits_is_refused(damaged):
    message = refused(with_column("customer_id", ["1", damaged]))
    assert f"row 2 of the data, column 'customer_id': '{damaged}'" in message


@pytest.mark.parametrize("sold", [[17850, 7], [17850.0, 7.0], ["17850", "7"], ["17850.0", "7.0"]])
@pytest.mark.parametrize("listed", [[17850, 7], ["17850", "007", "7", "A7"]])
def test_ids_match_across_types(sold, listed):
    pd.DataFrame({"customer_id": 1, "product_id": sold}).to_parquet("sales.parquet")
    result = read("sales.parquet", pd.DataFrame({"product_id": listed}))
    assert sorted(result.column("product_id")) == ["17850", "7"]
    assert set(result.products) == set(map(str, listed))


def test_ids_with_decimals_in_the_catalogue_stay_so_in_the_sales():
    products = save("product_id\n1.0\n1.5\n", "products.csv")
    assert read(with_column("product_id", ["1.0"]), products).column("product_id") == ["1.0"]


def test_no_overlap_with_the_catalogue_is_refused():
    message = refused(with_column("product_id", ["7"]), save("sku\n007\n", "products.csv"))
    assert "'product_id' in sales.csv holds '7', and 'sku' in products.csv holds '007'" in message


@pytest.mark.parametrize(
    "amounts",
    [
        {"1,234.50": 1234.5, "£3.20": 3.2, "(3.20)": -3.2, "1,234": 1234, "1.234": 1.234},
        {"1.234,50": 1234.5, "3,20 €": 3.2, "3,20-": -3.2, "1,234": 1.234, "1.234": 1234},
        {"-$3.20": -3.2, "$-3.20": -3.2, "($3.20)": -3.2, "$(3.20)": -3.2, "−3.2": -3.2, ".5": 0.5},
        {"1 234,5": 1234.5, "1\u00a0234,5": 1234.5, "EUR 3,2": 3.2, "1.234.567": 1234567},
        {"1'234.50": 1234.5, "1,23,456.00": 123456, "1.5e3": 1500, "25E-2": 0.25, "+3": 3},
        {"0,125": 0.125, "1,250": 1.25},
    ],
)
def test_numbers(amounts):
    assert read(with_column("amount", amounts)).column("amount") == list(amounts.values())


@pytest.mark.parametrize(
    ("cell", "point", "comma"), [("1.234", 1.234, 1234), ("1,234", 1234, 1.234)]
)
def test_a_mark_that_could_be_either_is_refused(cell, point, comma):
    file = with_column("amount", ["5", cell])
    message = refused(file)
    assert all(part in message for part in ("sales.csv", "'amount'", cell, "input.decimal_mark"))
    for mark, value in {".": point, ",": comma}.items():
        assert read(file, None, {"input.decimal_mark": mark}).column("amount") == [5, value]


def test_a_point_between_commas_is_a_decimal_point():
    assert read(with_column("amount", ["1.234"], ",")).column("amount") == [1.234]


@pytest.mark.parametrize("cell", ["3,20", "about 3", "3 kg", "1.2.3", "inf", "#DIV/0!", "-", "5%"])
def test_a_cell_that_is_no_number_is_named(cell):
    message = refused(with_column("amount", ["3.20", "4.10", cell]))
    assert f"row 3 of the data, column 'amount': '{cell}' is not a number" in message


@pytest.mark.parametrize("amount", [5e12, float("inf"), -float("inf")])
def test_an_amount_past_the_limit_is_refused(amount):
    sales = pd.DataFrame({"customer_id": 1, "product_id": 1, "amount": [1, amount]})
    assert "must be below 1,000,000,000,000" in refused(sales)


def test_a_line_without_an_amount_is_bought_but_not_spend():
    result = read(with_column("amount", ["3", "", "NaN"]))
    assert result.column("amount") == [3, 0, 0]
    assert result.notes == ["Lines with no amount, which count as bought but not as spend: 2."]
    assert "empty in every row" in refused(with_column("amount", [""]))


def test_without_money_a_sale_counts_one():
    assert read(with_column("quantity", ["5", "-2"])).column("amount") == [1, -1]


@pytest.mark.parametrize(
    ("role", "early", "late", "expected"),
    [
        ("amount", "3", "3.25", (3, 3.25)),
        ("amount", "1.250", "3,25", (1250, 3.25)),
        ("customer_id", "7", "007", ("7", "007")),
        ("customer_id", "7", "3000000000", ("7", "3000000000")),
        ("customer_id", "7.0", "7.5", ("7.0", "7.5")),
        ("date", "01/02/2024", "13/02/2024", (date(2024, 2, 1), date(2024, 2, 13))),
        ("date", "01/02/2024", "01/13/2024", (date(2024, 1, 2), date(2024, 1, 13))),
    ],
)
def test_a_late_cell_settles_the_whole_column(role, early, late, expected):
    cells = read(with_column(role, [early] * LATE + [late])).column(role)
    assert (cells[0], cells[-1], len(cells)) == (*expected, LATE + 1)


@pytest.mark.parametrize(
    "cells",
    [
        ("31.01.2024", "01.02.2024"),
        ("01/31/2024", "2/1/2024 1:05 PM"),
        ("31/01/24", "1/2/24"),
        ("31-01-2024 23:59:59", "2024-02-01"),
        ("20240131", "20240201.0", "20240131235959", "202402011030"),
        ("2024-01-31T23:30:00-05:00", "2024-02-01 00:00:00.0", "2024/01/31", "2024.2.1"),
        ("45322", "45323.99"),
        ("1706745599", "1706745600000", "1706745599000000", "1706745600000000000"),
        ("31 Jan 2024", "01-FEB-24", "January 31, 2024", "Thu, 1st February 2024", "31JAN2024"),
    ],
)
def test_dates(cells):
    assert read(with_column("date", cells)).column("date") == (DAYS * 3)[: len(cells)]


def test_a_two_digit_year_may_come_first():
    cells = ["24-01-31", "24-02-01"]
    assert read(with_column("date", cells)).column("date") == DAYS


@pytest.mark.parametrize("mark", "/.-")
def test_days_that_could_be_months_are_refused(mark):
    file = with_column("date", [f"01{mark}02{mark}2024 10:30", f"03{mark}03{mark}2024"])
    day_first, month_first = f"%d{mark}%m{mark}%Y", f"%m{mark}%d{mark}%Y"
    message = refused(file)
    assert f"sales.csv, row 1 of the data, column 'date': '01{mark}02{mark}2024 10:30'" in message
    assert f'input.date_format to "{day_first}" or "{month_first}"' in message
    for pattern, day in {day_first: date(2024, 2, 1), month_first: date(2024, 1, 2)}.items():
        assert read(file, None, {"input.date_format": pattern}).column("date")[0] == day


@pytest.mark.parametrize(
    "cell", ["01/31/2024", "30/02/2024", "2024-02-30", "soon", "17", "infinity"]
)
def test_a_cell_that_is_no_date_is_named(cell):
    message = refused(with_column("date", ["31/01/2024", "30/01/2024", cell]))
    assert f"row 3 of the data, column 'date': '{cell}' is not a date" in message


@pytest.mark.parametrize("pattern", ["dd/mm/yyyy", "%d/%Q/%Y", "%m/%d/%Y"])
def test_a_wrong_date_format_is_named(pattern):
    file = with_column("date", ["31/01/2024"])
    assert "input.date_format" in refused(file, None, {"input.date_format": pattern})


@pytest.mark.parametrize("stray", ["2099-01-01", "9999-12-31"])
def test_a_stray_late_line_is_refused_unless_the_date_is_given(stray):
    file = with_column("date", ["2024-01-31", "2024-02-01", stray])
    message = refused(file)
    assert f"dated {stray}" in message
    assert "--as-of 2024-02-02" in message
    assert read(file, None, {"run.as_of": "2024-02-02"}).facts["last_date"] == DAYS[1]


def test_only_few_and_distant_lines_are_strays():
    def period(lines):
        days = [date(2020, 1, 1) + timedelta(n) for n, count in lines.items() for _ in range(count)]
        sales = pd.DataFrame({"customer_id": 1, "product_id": 1, "date": days})
        facts = read(sales, None, {"run.as_of": "2030-01-01"}).facts
        return [(facts[end] - date(2020, 1, 1)).days for end in ("first_date", "last_date")]

    daily = dict.fromkeys(range(100), 50)
    assert period(daily | {-40_000: 1, 190: 2, 465: 1}) == [0, 99]
    assert period(daily | {120: 1}) == [0, 99]
    assert period(daily | dict.fromkeys(range(100, 120), 2)) == [0, 99]
    assert period(daily | {100: 1}) == [0, 100]  # an extract taken early in the morning
    assert period(daily | {113: 45}) == [0, 113]  # the shop was closed for a while
    weekdays = {day: 50 for day in range(103) if day % 7 < 5}
    assert period(weekdays | {103: 1, 104: 1}) == [0, 104]
    assert period(daily | {300: 500}) == [0, 300]
    assert period(dict.fromkeys(range(0, 6000, 30), 1)) == [0, 5970]


def test_the_catalogues_flags_margins_and_dates():
    products = save(
        "product_id;eligible;margin;available_until\n"
        "1;Y;12,5%;31.12.9999\n2;no;0,3;0000-00-00\n3;;;\n4;0;;\n5;WAHR;;\n",
        "products.csv",
    )
    found = read(with_column("product_id", ["1"]), products).products.values()
    assert [row["eligible"] for row in found] == [True, False, None, False, True]
    assert [row["margin"] for row in found][:3] == [0.125, 0.3, None]
    assert [row["available_until"] for row in found][:2] == [date.max, None]
    products = save("product_id,eligible\n1,maybe\n", "products.csv")
    assert "'maybe' is neither true nor false" in refused("sales.csv", products)
