"""The uplift is true, or it is refused or marked."""

from datetime import timedelta

import pandas as pd
import pytest

from recsys import InputError, Recommender
from tests.generated import AS_OF, supermarket
from tests.reading import Notes
from tests.test_audiences import stored

SHOP = supermarket(customers=400, lines=40_000, days=240)
SALES = SHOP.sales
START = AS_OF - timedelta(28)
DAY = SALES.date.map(lambda day: (day - START).days)


def campaign(db, name, as_of, sales=SALES, **settings):
    """The notes of a campaign, and its control group."""
    changes = {"lists.control_share": settings.get("share"), "run.seed": settings.get("seed")}
    shop = Recommender(db, settings=changes, progress=Notes())
    shop.run(sales, SHOP.products, method="popular", campaign=name, as_of=as_of, top=3)
    members = stored(shop, "campaign_customers").query("campaign == @name and in_control")
    assert not set(members.customer_id) & set(shop.recommendations()["customer_id"].to_pylist())
    return " ".join(shop.progress.notes), set(members.customer_id)


@pytest.fixture(scope="module")
def june(tmp_path_factory):
    db = tmp_path_factory.mktemp("june") / "shop.duckdb"
    return Recommender(db), campaign(db, "June", START, share=0.5)[1]


def test_an_effect_that_began_with_an_earlier_campaign_is_not_adjusted_away():
    begun = START - timedelta(91)
    _, control = campaign("shop.duckdb", "March", begun, share=0.5)
    treated = ~SALES.customer_id.isin(control)
    raised = SALES.assign(
        amount=SALES.amount.mask(treated & (SALES.date >= begun), SALES.amount * 1.5)
    )
    campaign("shop.duckdb", "June", START, raised, share=0.5)
    extra = (raised.amount - SALES.amount)[DAY >= 0].sum()
    truth = extra / SALES.customer_id[treated].nunique()
    spend = Recommender("shop.duckdb").acceptance("June", raised).uplift.to_pylist()[2]
    assert 0 < spend["low"] < truth < spend["high"]


@pytest.mark.parametrize(("controls_kept", "from_day"), [(0, 0), (30, 0), (0, 7)])
def test_the_sales_of_the_recipients_alone_are_refused(june, controls_kept, from_day):
    shop, control = june
    absent = sorted(control)[controls_kept:]
    with pytest.raises(InputError, match="control group has next to no sales"):
        shop.acceptance("June", SALES[~SALES.customer_id.isin(absent) | (from_day > DAY)])


@pytest.mark.parametrize("missing", [(7, 20), (-5, 9)])
def test_a_gap_in_the_window_is_refused_unless_the_shop_was_closed(june, missing):
    shop, _ = june
    sales = pd.concat([SALES[~DAY.between(*missing)], SALES[DAY == 9][:1]])
    with pytest.raises(InputError, match=r"are missing.*input\.closed_days"):
        shop.acceptance("June", sales)
    closed = Recommender(shop.settings.engine.db, settings={"input.closed_days": 21})
    assert closed.acceptance("June", sales).summary["orders"]
    assert shop.acceptance("June", SALES[~DAY.between(-40, -20)]).summary["caveat"] is None


@pytest.mark.parametrize(("present", "days"), [(DAY < 8, 7), (DAY >= 20, 7)])
def test_a_short_window_is_labelled_in_the_result(june, present, days):
    result = june[0].acceptance("June", SALES[present])
    label = f"only {days} of the 28 days"
    assert label in dict(result.headlines())["Caution"]
    assert all(label in caveat for caveat in result.uplift["caveat"].to_pylist())


def test_the_control_group_is_kept_until_it_is_ended_aloud():
    def week(number, **settings):
        return campaign("shop.duckdb", f"W{number}", START + timedelta(7 * number), **settings)

    def caveat(name):
        return Recommender("shop.duckdb").acceptance(name, SALES, days=21).summary["caveat"]

    _, group = week(-3, share=0.3)
    assert week(-2, share=0.3, seed=1)[1] == group
    notes, kept = week(-1, seed=2)
    assert kept == group and "is kept" in notes
    few = SALES[SALES.customer_id.isin(sorted(set(SALES.customer_id) - group)[:5])]
    assert (
        "Check that the extract"
        in campaign("shop.duckdb", "few", START - timedelta(3), few, share=0)[0]
    )
    assert week(0)[1] - set(few.customer_id) == group
    notes, smaller = week(1, share=0.1, seed=3)
    assert len(group) / 5 < len(smaller) and smaller < group and "shrinks" in notes
    assert week(2, share=0.5, seed=4)[1] > group
    notes, nobody = week(3, share=0)
    assert not nobody and "ends with this campaign" in notes
    assert caveat("W-3") is caveat("W-2") is None
    assert f"W1 of 2024-06-10 sent lists to {len(group - smaller)} of" in caveat("W-1")


@pytest.mark.parametrize(
    ("factor", "verdict"), [(1, "no effect shown"), (0.4, "a loss of"), (2.5, "a gain of")]
)
def test_the_words_say_which_way_it_went(june, factor, verdict):
    shop, control = june
    changed = (DAY >= 0) & ~SALES.customer_id.isin(control)
    result = shop.acceptance(
        "June", SALES.assign(amount=SALES.amount.mask(changed, SALES.amount * factor))
    )
    lines = [line for _, line in result.headlines()]
    assert lines[-1].startswith(f"all spend, adjusted for earlier spend: {verdict}")
    assert "boost" not in " ".join(lines)
    figures = result.summary
    assert figures["revenue_share"] == pytest.approx(
        figures["accepted_revenue"] / figures["revenue"]
    )
