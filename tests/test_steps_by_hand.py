"""Each step on the corner shop, against values worked out on paper.

Net spend as of 1 April:

         Bread  Bakery/Other  Butter  Dairy/Other  Jam  Cigars  total
    ann    6                                        6            12
    bob    3                                        9            12
    cat                         6         3                3     12
    dan    1         1          2                                 4

Eve last came in June. The mean is 10, so rules are mined from Ann, Bob and Cat.
"""

from math import hypot, sqrt

import pytest
from pytest import approx

from recsys import Recommender
from tests.conftest import FIXTURES
from tests.running import lists_of, mapping, run, step

FILES = FIXTURES / "corner_shop/sales.csv", FIXTURES / "corner_shop/products.csv"
SETTINGS = {
    "segments.method": "none",
    "rules.min_lift": 1.5,
    "rules.min_support": 0.5,
    "affinity.pick": "popular",
}


@pytest.fixture(scope="module")
def shop():
    return run(*FILES, SETTINGS, method="affinity")


def list_of(shop, customer):
    rows = lists_of(shop).query("customer_id == @customer")
    return list(zip(rows["product_id"], rows["score"], rows["source"], strict=True))


def test_the_summary_accounts_for_every_line():
    summary = Recommender(":memory:", settings=SETTINGS).run(*FILES, method="affinity")
    assert (summary.lines_read, summary.lines_used, str(summary.as_of)) == (17, 14, "2024-04-01")
    assert summary.lines_left_out == {
        "no customer id": 1,
        "product has no class or subclass": 1,
        "product not in the catalogue": 1,
    }
    assert (summary.rules, summary.segments) == ({"class": 2, "subclass": 2}, 1)
    assert summary.sensitive == ["Tobacco"]


def test_a_subclass_is_a_class_and_a_name(shop):
    subclasses = step(shop, "subclasses")
    assert len(subclasses) == 6
    assert sorted(subclasses.query("subclass == 'Other'")["class"]) == ["Bakery", "Dairy"]


def test_spend_is_netted_and_ineligible_products_count(shop):
    spend = mapping(step(shop, "subclass_spend"), ["customer_id", "subclass"], "spend")
    assert spend == {
        **{("ann", "Bread"): 6, ("ann", "Jam"): 6, ("bob", "Bread"): 3, ("bob", "Jam"): 9},
        **{("cat", "Butter"): 6, ("cat", "Other"): 3, ("cat", "Cigars"): 3},
        **{("dan", "Bread"): 1, ("dan", "Other"): 1, ("dan", "Butter"): 2},
    }


def test_both_normalisations(shop):
    interests = step(shop, "interests").query("customer_id == 'bob'")
    assert mapping(interests, "subclass", "share") == approx({"Bread": 1 / 4, "Jam": 3 / 4})
    # The mean shares are (1/2 + 1/4 + 1/4) / 4 for bread and (1/2 + 3/4) / 4 for jam.
    assert mapping(interests, "subclass", "interest") == approx({"Bread": 1, "Jam": 2.4})


def test_rules_come_from_above_average_spenders(shop):
    assert sorted(step(shop, "rule_customers")["customer_id"]) == ["ann", "bob", "cat"]
    rules = step(shop, "rules").query("level == 'subclass'")
    assert mapping(rules, "body_subclass", "head_subclass") == {"Bread": "Jam", "Jam": "Bread"}
    assert rules[["support", "confidence", "lift"]].to_numpy().tolist() == [[2 / 3, 1, 1.5]] * 2


def test_product_vectors_take_the_highest_weight_that_applies(shop):
    norms = step(shop, "product_norms").sort_values("subclass_key")["norm"]
    bread, scones, butter, kefir, jam, cigars = norms
    assert bread == approx(sqrt(1 + 0.5**2 + 1))  # own, same class, associated jam
    assert scones == approx(sqrt(1 + 0.5**2 + 0.25**2))  # jam through the class rule only
    assert jam == approx(sqrt(1 + 1 + 0.25**2))
    assert (butter, kefir, cigars) == approx((hypot(1, 0.5), hypot(1, 0.5), 1))


def test_class_vectors_are_clipped():
    shop = run(*FILES, {"segments.clip": 3}, method="affinity")
    vector = step(shop, "class_vectors").query("customer_id == 'cat'").sort_values("dimension")
    # Dairy is (3/4) / (5/16), and tobacco (1/4) / (1/16).
    assert list(vector["value"] / 1024) == approx([2.4, 3], abs=1e-3)


def test_candidates_are_recent_sellers_and_new_products(shop):
    # Cat's butter is on the window's first day, her kefir a day earlier, and Ann's went back.
    expected = {"white", "rye", "spelt", "scone", "butter", "ghee", "jam", "curd"}
    assert set(step(shop, "candidates")["product_id"]) == expected


def test_cosines_and_filling(shop):
    length = hypot(1, 2.4)
    assert list_of(shop, "bob") == [
        ("jam", approx((1 + 2.4) / length / sqrt(2.0625)), "affinity"),
        ("white", approx((1 + 2.4) / length / 1.5), "affinity"),
        ("scone", approx((0.5 + 0.25 * 2.4) / length / sqrt(1.3125)), "affinity"),
        ("butter", 1 / 4, "popular"),
    ]


def test_a_lapsed_customer_gets_best_sellers_she_never_bought(shop):
    assert list_of(shop, "eve") == [
        (p, 1 / 4, "popular") for p in ("butter", "curd", "rye", "scone")
    ]


def test_reasons(shop):
    reasons = mapping(lists_of(shop), ["customer_id", "product_id"], "reason")
    assert reasons["bob", "jam"] == "Because you buy Jam"
    assert reasons["bob", "scone"] == "Because you shop for Bakery"
    assert reasons["dan", "curd"] == "Goes with Bread, which you buy"
    assert reasons["cat", "white"] == "Bought lately by 50% of shoppers"


def test_margin_and_emphasis_multiply_the_score(shop):
    changes = {"lists.margin_exponent": 0.5, "lists.emphasis.Bakery": 3}
    pushed = run(*FILES, SETTINGS | changes, method="affinity")
    plain = {product: score for product, score, _ in list_of(shop, "ann")}
    # The mean margin is 2, and rye's is 4.
    assert list_of(pushed, "ann")[0] == ("rye", approx(plain["rye"] * sqrt(2) * 3), "affinity")


def test_new_products_may_come_from_any_class():
    only = SETTINGS | {"filters.only_classes": "Spreads"}
    for any_class, expected in [(False, ["curd"]), (True, ["spelt", "curd"])]:
        shop = run(*FILES, only | {"filters.new_from_any_class": any_class}, method="affinity")
        assert {product for product, _, _ in list_of(shop, "ann")} == set(expected)


def test_only_lines_before_the_date_are_used():
    shop = run(*FILES, method="popular", as_of="2024-03-11")
    # Ann's jam counts in full, since the refund comes on the day itself.
    assert list_of(shop, "cat") == [("jam", 1 / 2, "popular")]
    assert set(lists_of(shop)["customer_id"]) == {"ann", "cat", "eve"}
