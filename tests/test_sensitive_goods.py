import pandas as pd
import pytest

from tests.running import lists_of, run

SENSITIVE = [
    ("CIGARETTES", "KING SIZE"),
    ("Beers/Ales", "Bottles"),
    ("Drinks", "Red wines"),
    ("COUPON/MISC ITEMS", "MISC"),
    ("Forecourt", "GASOLINE-REG UNLEADED"),
    ("Health", "Cold Remedies"),
    ("Baby", "Infant formula"),
    ("FAMILY PLANNING", "TESTS"),
]
HARMLESS = [
    ("Soft drinks", "Ginger ale"),
    ("Pop", "ROOT BEER"),
    ("Condiments", "Red wine vinegar"),
    ("Vegetables", "Kale"),
    ("Biscuits", "Original ginger"),
    ("Chicken", "Drumsticks"),
    ("Baking", "Flour"),
]


def offered(settings=None, **columns):
    products = pd.DataFrame(SENSITIVE + HARMLESS, columns=["class", "subclass"]).assign(**columns)
    products["product_id"] = products["class"]
    sales = pd.DataFrame({"customer_id": "a", "product_id": [*products["product_id"], "other"]})
    sales.loc[len(products), "customer_id"] = "b"
    return set(lists_of(run(sales, products, settings, method="popular"))["class"])


def test_sensitive_names_are_withheld_and_look_alikes_are_not():
    assert offered() == {name for name, _ in HARMLESS}


@pytest.mark.parametrize(
    ("name", "lets_in"), [("beers/ales", "Beers/Ales"), ("Red wines", "Drinks")]
)
def test_allow_lets_one_back_in(name, lets_in):
    assert offered({"filters.allow": name}) - offered() == {lets_in}


def test_an_eligible_column_has_the_last_word():
    assert len(offered(eligible=True)) == len(SENSITIVE + HARMLESS)
