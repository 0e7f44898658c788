"""The four stages of Lawrence et al.'s Figure 7, for a family buying nappies, wine and sweets."""

import pytest

from tests.conftest import FIXTURES
from tests.running import lists_of, run

CONTENT_ONLY = {
    "filters.guard": False,
    "affinity.profile": "fractional",
    "affinity.pick": "popular",
    "segments.method": "none",
    "rules.min_support": 0.25,
    "rules.class.min_lift": 99,
    "rules.subclass.min_lift": 99,
}
CLASS_RULES = CONTENT_ONLY | {"rules.class.min_lift": 2}
ALL_RULES = CLASS_RULES | {"rules.subclass.min_lift": 2}
CLUSTERED = ALL_RULES | {"segments.method": "kmeans", "segments.count": 4}


def family_list(settings):
    files = (FIXTURES / "figure7" / name for name in ("sales.csv", "products.csv"))
    lists = lists_of(run(*files, settings, method="affinity"))
    return lists.query("customer_id == 'family' and source == 'affinity'").set_index("product_id")


def test_content_alone_stays_in_the_familys_own_classes():
    assert list(family_list(CONTENT_ONLY).index) == ["nappy-b", "white-b", "choc-b", "red"]


def test_a_class_rule_brings_in_beer():
    offered = family_list(CLASS_RULES)
    assert offered.loc["lager", "reason"] == "Goes with Wine, which you buy"
    assert offered.loc["lager", "score"] < offered.loc["white-b", "score"]


def test_a_subclass_rule_lifts_childrens_yogurt_to_second_place():
    offered = family_list(ALL_RULES)
    assert list(offered.index[:2]) == ["nappy-b", "yogurt"]
    assert offered.loc["yogurt", "reason"] == "Goes with Nappies, which you buy"


def test_clustering_changes_the_chocolate_and_not_its_score():
    everyone, segment = family_list(ALL_RULES), family_list(CLUSTERED)
    assert "choc-c" not in everyone.index and "choc-b" not in segment.index
    assert segment.loc["choc-c", "score"] == pytest.approx(everyone.loc["choc-b", "score"])
