"""A database that commit c3e811a wrote opens whole, and its campaigns go on."""

import gzip
import shutil
from pathlib import Path

import pandas as pd
import pytest

from recsys import Recommender
from tests.conftest import FIXTURES
from tests.reading import Notes
from tests.stored import frame, tables
from tests.test_audiences import pairs

DB, INPUTS = "shop.duckdb", ("sales.csv", "products.csv")
HISTORY = ("campaigns", "campaign_customers", "campaign_lists")
# `weekly` ends with a campaign that reused its model. In `recsys` every other job followed.
both_schemas = pytest.mark.parametrize("schema", ["recsys", "weekly"])


@pytest.fixture(autouse=True)
def old_database(in_empty_directory):
    shutil.copytree(FIXTURES / "format_1", ".", dirs_exist_ok=True)
    Path(DB).write_bytes(gzip.decompress(Path(f"{DB}.gz").read_bytes()))


def opened(schema, **settings):
    return Recommender(DB, settings={"engine.schema": schema} | settings, progress=Notes())


@both_schemas
def test_every_command_reads_it_and_changes_nothing(schema):
    before, shop = Path(DB).read_bytes(), opened(schema)
    lists = shop.recommendations().to_pandas()
    assert pairs(lists) == pairs(frame("recommendations", DB, schema))
    for row in lists[:5].itertuples():
        found = shop.explain(row.customer_id, row.product_id)
        assert (found.verdict, found.rank) == ("listed", row.rank)
        assert sum(found.contributions["contribution"].to_pylist()) == pytest.approx(row.score)
        assert "other" not in found.contributions["signal"].to_pylist()
    assert len(shop.rules()) and len(shop.habits(lists.customer_id[0]))
    assert "create table recsys_work.lines" in str(shop.sql())
    # That run offered tobacco, which today's guard keeps out of what it works out afresh.
    related = [shop.related(product).to_pandas() for product in lists.product_id[:5]]
    for shown in (pd.concat(related), shop.segments().to_pandas()):
        assert len(shown) and "Tobacco" not in set(shown["class"])
    assert ("Run `recsys acceptance` again" in shop.report().read_text()) == (schema == "recsys")
    assert Path(DB).read_bytes() == before


def test_acceptance_judges_its_campaigns_as_before():
    stored = frame("acceptance_uplift", DB)
    for products in INPUTS[1], None:
        result = opened("recsys").acceptance("W22", INPUTS[0], products)
        pd.testing.assert_frame_equal(result.uplift.to_pandas()[stored.columns], stored)
        assert result.summary["caveat"] is None
    assert len(opened("recsys").acceptance("W23", *INPUTS).uplift) == 3
    assert opened("recsys").explain("C1", "P1").verdict


@both_schemas
def test_the_next_campaign_has_the_same_control_group_and_rests(schema):
    before, shop = tables(DB, schema), opened(schema)
    summary = shop.run(*INPUTS, as_of="2024-06-10", campaign="W24", reuse_model=True, top=5)

    members, lists = (frame(table, DB, schema) for table in HISTORY[1:])
    control = members[members.in_control].groupby("campaign").customer_id.agg(set)
    assert control["W24"] == control["W23"] == control["W22"] != set()
    assert not control["W24"] & set(shop.recommendations()["customer_id"].to_pylist())
    new = lists.campaign == "W24"
    assert new.sum() > 100 and not pairs(lists[new]) & pairs(lists[~new])

    after = tables(DB, schema)
    for table in HISTORY:
        assert [row for row in after[table] if row[0] != "W24"] == before[table]
    others = ("usuals", "evaluation", "predictions", "rating_recommendations", "acceptance_uplift")
    assert {name: after.get(name) for name in others} == {name: before.get(name) for name in others}
    assert max(frame("jobs", DB, schema).format_version) == 2

    # Where a trial had replaced the campaigns' model, it is fitted once more.
    refitted = any("fitted anew" in note for note in shop.progress.notes)
    assert refitted == (summary.model_as_of is None) == (schema == "recsys")
    assert shop.run(*INPUTS, as_of="2024-06-17", campaign="W25", reuse_model=True).model_as_of


def test_a_trial_spares_the_last_campaigns_model_and_file():
    model = frame("taste_factors", DB, "weekly")
    Path("devices.jsonl").write_text("the campaign's")
    shop = opened("weekly", **{"run.deliver": "devices.jsonl"})
    shop.run(*INPUTS)
    assert Path("devices.jsonl").read_text() == "the campaign's"
    shop.run(*INPUTS, as_of="2024-06-10", campaign="W24", reuse_model=True)
    pd.testing.assert_frame_equal(frame("taste_factors", DB, "weekly"), model)


def test_a_customer_can_be_forgotten_in_it():
    weekly = tables(DB, "weekly")
    assert opened("recsys").forget("C1").rows.keys() > {"lines", "usuals", "campaign_lists"}
    assert "'C1'" not in str(tables(DB))
    assert tables(DB, "weekly") == weekly
    assert "Evaluation" in opened("recsys").report().read_text()
