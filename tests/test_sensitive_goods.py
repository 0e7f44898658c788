"""Sensitive goods and fees are never offered, and nothing that is shown gives them away."""

from pathlib import Path

import pandas as pd
import pytest

from recsys import InputError, Recommender
from tests.generated import supermarket
from tests.running import lists_of, run

SENSITIVE = """
CIGARETTES; Beers/Ales; Red wines; COUPON/MISC ITEMS; GASOLINE-REG UNLEADED; Cold Remedies;
Infant formula; FAMILY PLANNING; BWS; Rx; Cider; Scotch; E-Cigs; Lottery; Gift cards; Cannabis;
Ammunition; Fireworks; Adult diapers; Port; Wine & Glasses; Beer and alcohol-free drinks; Wine75cl;
Alcohol-free cough syrup; Tabak; Rotweine; Weißbier; Schwangerschaftstests; Bière; BIÈRES & CIDRES;
Préservatifs; Cervezas; Pañales para adultos; Superalcolici; Gratta e vinci; Sterke drank;
Rode wijn; Bebidas alcoólicas; Fórmula infantil
"""
HARMLESS = """
Ginger ale; ROOT BEER; Red wine vinegar; Kale; Original ginger; Drumsticks; Flour; Vodka sauce;
Alcohol-free beer; Beer (non-alcoholic); Sherry vinegar; Wine racks; Allergy friendly; Coffee;
Scotch eggs; Rum & raisin; Portable audio; Smoked salmon; Preserves; Water guns; Schweinefleisch;
Alkoholfreies Bier; Weintrauben; Bière sans alcool; Vinaigre de vin; Pain; Gibier; Aceto di vino;
Cerveza sin alcohol; Agua con gas; Vines
"""
FEES = "POSTAGE; Carriage; Bank charges; Discount; Manual; Bag charge; Postage & Packing; Versand"
LIKE_FEES = "Carriage clock; Manual toothbrush; Postage stamp album; Fast charge cable; Toffee"


def names(text):
    return [name.strip() for name in text.split(";")]


def offered(settings=None, **columns):
    """The rows of a catalogue that a customer who has bought none of it is offered."""
    products = pd.DataFrame(columns)
    if "product_id" not in products:
        products["product_id"] = [f"P{number}" for number in products.index]
    ids = list(products.product_id)
    sales = pd.DataFrame({"customer_id": ["a"] * len(ids) + ["b"], "product_id": [*ids, "other"]})
    roomy = {"lists.top": 200, "lists.per_class": 200, "lists.per_subclass": 200}
    lists = lists_of(run(sales, products, roomy | (settings or {}), method="popular"))
    return products[products.product_id.isin(lists.product_id)]


@pytest.mark.parametrize(
    "header", ["class", "subclass", "Department", "Catégorie", "category_3", "name"]
)
def test_sensitive_names_are_withheld_at_any_level_and_look_alikes_are_not(header):
    rest = {} if header == "name" else {"category": "Goods", "subcategory": "Sundry"}
    rest = {name: value for name, value in rest.items() if header not in ("class", "subclass")}
    found = offered(**rest, **{header: names(SENSITIVE) + names(HARMLESS)})
    assert list(found[header]) == names(HARMLESS)


def test_with_a_taxonomy_only_unmistakable_product_names_count():
    goods = ["Clearblue pregnancy test", "Smirnoff vodka", "Bourbon creams", "Cardigan, wine"]
    assert list(offered(category="Aisle one", name=goods).name) == goods[2:]
    for vague in ("1204", "Food & Drink"):
        assert list(offered(category=vague, name=goods).name) == goods[2:3]


def test_ids_are_screened_where_there_are_no_names():
    ids = ["Marlboro cigarettes", "POSTAGE", "Tea"]
    assert list(offered(product_id=ids).product_id) == ["Tea"]


def test_an_eligible_column_adds_to_the_guard():
    found = offered(category=["Tobacco", "Spirits", "Jam", "Tea"], eligible=[1, 1, 0, 1])
    assert list(found.category) == ["Tea"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, []),
        ({"filters.allow": "baby & pregnancy"}, ["Bibs"]),
        ({"filters.allow": ["Baby & Pregnancy", "Infant formula"]}, ["Bibs", "Infant formula"]),
        ({"filters.allow": "Cider"}, ["Cider"]),
        ({"filters.allow": "Alcohol"}, ["Mixers"]),
        ({"filters.allow": "P1"}, ["Infant formula"]),
        ({"filters.guard": False}, ["Bibs", "Infant formula", "Cider", "Mixers"]),
    ],
)
def test_allowing_a_name_allows_only_that_name(settings, expected):
    found = offered(
        settings,
        department=["Home", "Home", "Alcohol", "Alcohol", "Home", "Home"],
        category=["Baby & Pregnancy", "Baby & Pregnancy", "BWS", "Sundry", "Other", "Hot drinks"],
        subcategory=["Bibs", "Infant formula", "Cider", "Mixers", "Postage", "Tea"],
    )
    assert list(found.subcategory) == [*expected, "Tea"]


def test_the_words_can_be_extended():
    Path("words.toml").write_text(
        '[alcohol]\nwords = ["piwo, пиво"]\nexcept = ["cider doughnut"]\n[tools]\nwords = ["nóż*"]',
        encoding="utf-8",
    )
    classes = ["Piwo", "Пиво", "NOŻE", "Beer", "Cider doughnuts"]
    assert list(offered({"filters.words": "words.toml"}, category=classes).category) == classes[4:]
    Path("words.toml").write_text('words = ["piwo"]')
    with pytest.raises(InputError, match=r"filters\.words.*\[alcohol\]"):
        offered({"filters.words": "words.toml"}, category=classes)


@pytest.mark.parametrize("unsold", [[], ["Corkscrews"]])
def test_a_wine_merchant_is_told_the_setting(unsold):
    products = pd.DataFrame({"product_id": ["Red wine", "White wine", *unsold]})
    sales = pd.DataFrame({"customer_id": ["a", "b"], "product_id": products.product_id[:2]})
    with pytest.raises(InputError, match=r"filters\.guard = false"):
        run(sales, products)
    assert len(lists_of(run(sales, products, {"filters.guard": False}))) == 2


@pytest.mark.parametrize("taxonomy", [{}, {"category": "Gifts"}])
def test_fees_are_no_goods(taxonomy):
    found = offered({"filters.guard": False}, name=names(FEES) + names(LIKE_FEES), **taxonomy)
    assert list(found.name) == names(LIKE_FEES)


def shop_with_secrets(taxonomy):
    """The most bought class is sensitive in part, and every basket pays postage."""
    made = supermarket()
    products = made.products.drop(columns="eligible")
    top = made.sales.merge(products)["class"].value_counts().index
    secret = (products["class"] == top[0]) & (products.subclass < "Shelf 2")
    products.loc[products["class"] == top[0], "class"] = "Wellbeing"
    products.loc[secret, ["subclass", "name"]] = "Pregnancy tests"
    products.loc[products["class"] == top[1], ["class", "name"]] = "Cigarettes"
    postage = made.sales.drop_duplicates("basket_id").assign(product_id="POST", amount=9.0)
    postage = postage[postage.customer_id.str[-1] < "4"]
    fee = {"product_id": "POST", "name": "Postage", "class": "Postage", "subclass": "Postage"}
    products = pd.concat([products, pd.DataFrame([fee])])
    test = products.product_id[products.name == "Pregnancy tests"].iloc[0]
    only = made.sales[:1].assign(customer_id="discreet", product_id=test, amount=8.0)
    sales = pd.concat([made.sales, postage, only])
    return sales, products if taxonomy else products[["product_id", "name"]], test


def assert_discreet(*shown):
    text = " ".join(str(part.to_pylist() if hasattr(part, "to_pylist") else part) for part in shown)
    assert [word for word in ("Pregnancy", "Cigarettes", "Postage") if word in text] == []


@pytest.mark.parametrize("taxonomy", [True, False])
@pytest.mark.parametrize("method", ["affinity", "blend"])
def test_no_output_names_a_sensitive_purchase_or_a_fee(method, taxonomy):
    sales, products, _ = shop_with_secrets(taxonomy)
    shop = Recommender(":memory:", settings={"rules.min_lift": 1.1, "lists.control_share": 0.2})
    shop.run(sales, products, method=method, campaign="June", as_of="2024-06-03")
    shop.acceptance("June", sales)
    shop.run(sales, products, method=method, deliver="devices.jsonl")
    lists = shop.recommendations().to_pandas()
    first = lists.iloc[0]

    assert "Wellbeing" not in " ".join(lists.reason)
    assert "Postage" not in str(shop.rules().to_pylist())
    assert "Customer C" not in shop.report().read_text()
    assert_discreet(
        Path("devices.jsonl").read_text(),
        shop.report(samples=20).read_text(),
        shop.segments(top=20),
        shop.habits("discreet"),
        *(shop.related(product, top=300) for product in lists.product_id[:3]),
        shop.explain(first.customer_id, first.product_id).contributions,
    )


def test_reasons_from_ratings_name_nothing_withheld():
    sales, products, _ = shop_with_secrets(taxonomy=True)
    ratings = sales.drop_duplicates(["customer_id", "product_id"])[["customer_id", "product_id"]]
    ratings["rating"] = sales.drop_duplicates(["customer_id", "product_id"]).amount.abs() // 2 + 1
    excluded = products[products["class"] == "Class 3"]
    shop = Recommender(":memory:", settings={"filters.exclude_classes": "Class 3"})
    shop.recommend_from_ratings(ratings, products, out="lists.csv")
    reasons = pd.read_csv("lists.csv").reason
    named = set(reasons.str.extract("your rating of (.*)")[0].dropna())
    assert len(named) > 20
    assert len(excluded) and not named & set(excluded.name)
    assert_discreet(named)


def test_related_shows_no_ineligible_product():
    made = supermarket()
    shop = run(made.sales, made.products, {"filters.exclude_classes": "Class 1"}, method="popular")
    barred = made.products.product_id[
        ~made.products.eligible | (made.products["class"] == "Class 1")
    ]
    shown = {
        row for p in range(9) for row in shop.related(f"P{p}", top=99)["product_id"].to_pylist()
    }
    assert len(shown) > 50
    assert not shown & set(barred)
