"""A bad week, a trial or an interruption never replaces what a good campaign made."""

import os
import signal
from contextlib import chdir, nullcontext, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recsys import InputError, Recommender
from recsys.progress import Progress
from tests.generated import AS_OF, supermarket
from tests.reading import Notes
from tests.stored import files, frame, tables

SHOP = supermarket(customers=40, lines=2500)
SALES, PRODUCTS = SHOP.sales, SHOP.products
NINE = SALES[SALES.customer_id.isin(SALES.customer_id.unique()[:9])]
OUTBOX = '[run]\nout = "lists.csv"\ndeliver = "devices.jsonl"\n[lists]\ntop = 3\n'
RECENT = SALES.date >= AS_OF - timedelta(28)


@pytest.mark.parametrize(
    ("sales", "options", "message"),
    [
        (SALES.assign(amount=-SALES.amount.abs()), {}, "sign of the amounts"),
        (SALES.assign(amount=-SALES.amount), {}, "sign of the amounts"),
        (SALES.assign(amount=SALES.amount.mask(SALES.date > AS_OF - timedelta(8), -1)), {}, "sign"),
        (SALES[~RECENT | (SALES.date == AS_OF - timedelta(1))], {}, "are missing"),
        (SALES.assign(amount=0), {}, "0 have an amount above zero"),
        (SALES.assign(amount=SALES.amount.mask(RECENT, 0)), {}, "0 have an amount above zero"),
        (SALES, {"products": PRODUCTS.assign(eligible=False)}, "marks it as not eligible"),
        (SALES, {"withheld": SALES[["customer_id"]].merge(PRODUCTS, "cross")}, "would be empty"),
        (SALES, {"as_of": AS_OF + timedelta(15)}, "The sales end on 2024-06-30"),
    ],
)
def test_a_bad_week_is_refused_and_changes_nothing(sales, options, message):
    shop = Recommender(settings={"run.out": "lists.csv", "run.method": "popular"})
    shop.run(SALES, PRODUCTS, campaign="good")
    before = tables(), files()
    with pytest.raises(InputError, match=message):
        shop.run(sales, **{"products": PRODUCTS} | options, campaign="bad")
    assert (tables(), files()) == before


def test_the_sales_end_where_their_volume_does():
    stray = pd.concat([SALES, SALES[:1].assign(date=AS_OF + timedelta(26))])
    clean, shop = Recommender(":memory:"), Recommender(":memory:", progress=Notes())
    clean.run(SALES, PRODUCTS)
    summary = shop.run(stray, PRODUCTS)
    assert shop.recommendations() == clean.recommendations()
    assert summary.lines_left_out == {"on or after the as-of date": 1}
    assert "The sales end on 2024-06-30" in shop.progress.notes[0]
    with pytest.raises(InputError, match="The sales end on 2024-06-30"):
        shop.run(stray, PRODUCTS, as_of=AS_OF + timedelta(27))
    assert shop.run(SALES, PRODUCTS, method="popular", as_of=AS_OF + timedelta(14)).recommendations


@pytest.mark.parametrize("db", [[], ["--db", "trial.duckdb"]])
def test_a_trial_writes_a_campaigns_files_only_if_it_names_them(cli, db):
    SHOP.write(Path())
    Path("recsys.toml").write_text(OUTBOX)
    run = ["run", "--transactions", "sales.csv", "--products", "products.csv"]
    cli(*run, *db)
    assert Path("devices.jsonl").exists()  # with no campaign, the files are anybody's
    cli(*run, "--campaign", "W27")
    before = files()
    assert "belongs to the campaigns" in cli(*run, *db, "--top", 1).err
    cli(*run, *db, "--method", "usuals")
    assert files() == before
    cli(*run, *db, "--top", 1, "--out", "lists.csv", "--set", "run.deliver=devices.jsonl")
    assert {name for name in before if files()[name] != before[name]} == {
        "lists.csv",
        "devices.jsonl",
    }


@pytest.mark.parametrize("method", ["blend", "affinity"])
def test_campaigns_reuse_their_own_model_whatever_was_tried_since(method):
    def second_week(*trials):
        shop = Recommender(":memory:", settings={"run.method": method})
        shop.run(SALES, PRODUCTS, as_of=AS_OF - timedelta(7), campaign="first")
        for sales, other in trials:
            shop.run(sales, PRODUCTS, method=other)
        shop.run(SALES, PRODUCTS, campaign="second", reuse_model=True)
        first = shop.recommendations().to_pylist()[0]
        return shop.recommendations(), shop.explain(first["customer_id"], first["product_id"])

    assert second_week((NINE, method)) == second_week((SALES, "popular")) == second_week()


def test_with_no_model_of_their_own_campaigns_take_and_keep_the_last_runs():
    shop, fitted = Recommender(":memory:"), AS_OF - timedelta(14)
    shop.run(SALES, PRODUCTS.drop(columns="brand"), as_of=fitted)
    for name in ("first", "second"):
        assert shop.run(SALES, PRODUCTS, campaign=name, reuse_model=True).model_as_of == fitted
        shop.run(NINE, PRODUCTS)


class Interrupting(Progress):
    def __init__(self, steps):
        self.steps = steps

    def step(self, name, done, total):
        self.steps -= 1
        if self.steps < 0:
            raise KeyboardInterrupt


def interrupted_commit():
    commit = duckdb.DuckDBPyConnection.commit

    def signalled(connection):
        os.kill(os.getpid(), signal.SIGINT)
        commit(connection)

    return patch.object(duckdb.DuckDBPyConnection, "commit", signalled)


def test_ctrl_c_during_the_commit_leaves_tables_and_files_agreeing(cli, shop_files):
    run = ["run", "--transactions", shop_files[0], "--method", "popular", "--out", "lists.csv"]
    cli(*run, "--top", 1)
    with interrupted_commit():
        error = cli(*run, "--campaign", "W27", status=1).err
    assert "were stored first" in error and "Interrupted" in error
    assert len(pd.read_csv("lists.csv")) == len(frame("campaign_lists")) == 2400


def campaigns_own():
    """The campaigns' files, model and history."""
    return files(), {name: rows for name, rows in tables().items() if name.startswith("campaign")}


ACTIONS = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["campaign", "trial", "trial", "other database", "forged name"]),
        "method": st.sampled_from(["affinity", "affinity", "blend", "popular", "usuals"]),
        "reuse_model": st.booleans(),
        "sales": st.sampled_from(["all", "all", "nine", "negative"]),
        "stop": st.one_of(st.none(), st.none(), st.just("commit"), st.integers(0, 70)),
    }
)


@settings(max_examples=6)
@given(st.lists(ACTIONS, min_size=6, max_size=8))
def test_only_a_campaign_changes_the_campaigns_files_model_and_history(actions):
    extracts = {"all": SALES, "nine": NINE, "negative": SALES.assign(amount=-1)}
    with TemporaryDirectory() as directory, chdir(directory):
        Path("recsys.toml").write_text(OUTBOX + "control_share = 0.2\n")
        Recommender().run(SALES, PRODUCTS, method="affinity", campaign="0")
        for number, action in enumerate(actions, start=1):
            kind, stop, before = action["kind"], action["stop"], campaigns_own()
            name = {"campaign": str(number), "forged name": "0"}.get(kind)
            shop = Recommender(
                "other.duckdb" if kind == "other database" else None,
                progress=Interrupting(stop) if isinstance(stop, int) else None,
            )
            options = {key: action[key] for key in ("method", "reuse_model")}
            with (
                suppress(InputError, KeyboardInterrupt),
                interrupted_commit() if stop == "commit" else nullcontext(),
            ):
                shop.run(extracts[action["sales"]], PRODUCTS, campaign=name, **options)

            after = campaigns_own()
            if kind != "campaign" or name not in set(frame("campaigns").campaign):
                assert after == before
                continue
            assert after[0].keys() == before[0].keys()
            assert set(pd.read_json("devices.jsonl", lines=True, dtype=False).campaign) == {name}
            assert len(pd.read_csv("lists.csv")) == len(frame("recommendations"))
            for table, rows in before[1].items():
                is_its_model = table.startswith(f"campaign_{action['method']}_")
                if not is_its_model or action["reuse_model"]:
                    assert [row for row in after[1][table] if row[0] != name] == rows
