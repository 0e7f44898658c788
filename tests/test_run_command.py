import json
import subprocess
import sys
from itertools import chain
from pathlib import Path

import duckdb
import pandas as pd
import pytest

import recsys
from tests.conftest import FIXTURES
from tests.running import run, step

SHOP = FIXTURES / "corner_shop"
RUN = ["run", "--transactions", SHOP / "sales.csv", "--products", SHOP / "products.csv"]
RUN += ["--method", "affinity"]
COLUMNS = "customer_id rank product_id score name class subclass source reason as_of"


def stored():
    with duckdb.connect("recommendations.duckdb", read_only=True) as db:
        return db.sql("from recsys.recommendations").df()


@pytest.mark.parametrize("extension", ["csv", "parquet", "jsonl"])
def test_the_output_file_holds_the_stored_table(cli, extension):
    printed = cli(*RUN, "--out", f"lists.{extension}")
    written = duckdb.sql(f"from 'lists.{extension}'").df()
    assert " ".join(written.columns) == COLUMNS
    pd.testing.assert_frame_equal(written, stored(), check_dtype=False)
    for fact in (
        "17 read",
        "5 of 5 served",
        "Tobacco",
        "new to the customer",
        f"lists.{extension}",
    ):
        assert fact in printed.out


def test_show_prints_one_list(cli):
    cli(*RUN)
    rows = json.loads(cli("show", "bob", "--format", "json").out)
    assert [row["product_id"] for row in rows] == list(
        stored().query("customer_id == 'bob'").product_id
    )
    assert rows[0]["reason"] in cli("show", "bob").out
    assert cli("show", "bob", "--format", "csv").out.startswith("customer_id,rank,")
    assert "'zed'" in cli("show", "zed", status=2).err


def test_show_before_any_run_says_so_and_makes_no_file(cli):
    assert "recsys run" in cli("show", "bob", status=2).err
    assert not list(Path().iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--transactions", "absent.csv"], "absent.csv"),
        (["--transactions", SHOP / "products.csv"], "customer_id"),
        (["--as-of", "2001-01-01"], "2001-01-01"),
        (["--as-of", "soon"], "as_of"),
        (["--method", "magic"], "'popular'"),
        (["--db", "recsys_work.duckdb"], "work area"),
        (["--out", "lists.txt"], ".parquet"),
        (["--out", "absent/lists.csv"], "directory"),
    ],
)
def test_bad_input_leaves_the_earlier_results_whole(cli, arguments, message):
    cli(*RUN, "--out", "lists.csv")
    before = stored(), Path("lists.csv").read_bytes()
    given = [*RUN[1:], "--out", "lists.csv", *arguments]
    options = dict(zip(given[::2], given[1::2], strict=True))
    assert message in cli("run", *chain(*options.items()), status=2).err
    assert stored().equals(before[0]) and Path("lists.csv").read_bytes() == before[1]


def test_when_no_rule_passes_the_run_names_the_threshold(cli):
    passing_support = ["--set", "rules.min_support=0.9", "--set", "rules.min_lift=0"]
    assert "rules.min_support" in cli(*RUN, *passing_support).err
    assert len(stored())


def test_a_misspelt_filter_is_pointed_out(cli):
    assert "Bakry" in cli(*RUN, "--set", "filters.exclude_classes=Bakry").err


def test_a_rule_exactly_on_the_support_is_kept():
    rows = [(n, p, 5) for n in range(25) for p in (["a", "b"] if n < 7 else ["c", "d"])]
    rows += [(n, "e", 1) for n in range(25, 30)]
    sales = pd.DataFrame(rows, columns=["customer_id", "product_id", "amount"])
    rules = step(run(sales, None, {"rules.min_support": 0.28}, method="affinity"), "rules")
    assert set(zip(rules["body_class"], rules["support"], strict=True)) == {
        ("a", 0.28),
        ("b", 0.28),
    }


def test_the_version_is_printed(cli):
    assert cli("--version").out == f"recsys {recsys.__version__}\n"


def test_help_loads_no_heavy_library():
    probe = "import sys, recsys.cli; print(*{'duckdb', 'numpy', 'pydantic'} & sys.modules.keys())"
    loaded = subprocess.check_output([sys.executable, "-c", probe], cwd=FIXTURES.parent, text=True)
    assert not loaded.strip()
