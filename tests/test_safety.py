"""A run harms nothing: not its inputs, the user's tables, or the results before it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from recsys import Recommender
from recsys.inputs import read_sales
from tests.generated import supermarket
from tests.reading import CLEAN, save, save_workbook

ROOT = Path(__file__).parent.parent
SHOP = supermarket(customers=30, products=40, classes=6, lines=300)
POPULAR = ("--method", "popular")
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs fork and file limits")


def tables(db):
    """Every table's sorted rows, but for the timings."""
    with duckdb.connect(db) as connection:
        names = "select table_schema || '.' || table_name from information_schema.tables"
        return {
            name: connection.execute(
                f"select {'step' if name == 'recsys.statements' else '*'} from {name} order by all"
            ).fetchall()
            for (name,) in connection.execute(names).fetchall()
        }


def warehouse(db="warehouse.duckdb"):
    """A user's database, with tables that have the names of recsys's own."""
    with duckdb.connect(db) as connection:
        connection.from_df(SHOP.sales).create("sales")
        connection.from_df(SHOP.products).create("products")
        connection.execute("create table recommendations as select 'mine' as note")
        connection.execute("create schema recsys; create table recsys.notes as select 'mine' as a")
    return db


def state(directory):
    return tables(f"{directory}/warehouse.duckdb"), Path(directory, "lists.csv").read_text()


def disasters(*arguments):
    """The states before and after a run, and each attempt's exit status and state."""
    Path("before").mkdir()
    shop = Recommender(warehouse("before/warehouse.duckdb"))
    shop.run("sales", "products", method="popular", top=2, out="before/lists.csv")
    command = [sys.executable, "-m", "tests.disasters", *map(str, arguments)]
    subprocess.run(command, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    lines = map(str.split, Path("statuses.txt").read_text().splitlines())
    return state("before"), state("after"), [(int(s), state(f"attempt-{n}")) for n, s in lines]


@posix_only
def test_a_run_killed_at_any_step_leaves_whole_results():
    before, after, attempts = disasters("kill")
    *killed, finished = attempts
    assert before[0] != after[0] and before[1] != after[1]
    assert finished == (0, after)
    assert len(killed) > 30
    # Only the last moment follows the commit.
    assert killed == [(-9, before)] * (len(killed) - 1) + [(-9, after)]


@posix_only
def test_a_full_disk_leaves_whole_results():
    """The first limit stops the output file, and the second the database's log."""
    before, _, attempts = disasters("disk", 1000, 20_000)
    assert attempts == [(1, before), (1, before)]


def test_a_run_in_the_users_warehouse_writes_only_to_its_schema(cli):
    theirs = tables(warehouse())
    arguments = ("--transactions", "sales", "--products", "products", "--db", "warehouse.duckdb")
    cli("run", *arguments, *POPULAR)
    found = tables("warehouse.duckdb")
    assert {name: found[name] for name in theirs} == theirs
    assert all(name.startswith("recsys.") for name in found.keys() - theirs.keys())
    assert os.listdir() == ["warehouse.duckdb"]  # noqa: PTH208

    error = cli("run", *arguments, *POPULAR, "--set", "engine.schema=main", status=2).err
    assert "that recsys did not make" in error
    assert tables("warehouse.duckdb") == found


def test_inputs_are_not_altered(cli):
    before = Path(warehouse()).read_bytes()
    cli("run", "--transactions", "warehouse.duckdb:sales", *POPULAR)
    assert Path("warehouse.duckdb").read_bytes() == before
    cli("run", "--transactions", save(CLEAN), "--db", "sales.csv", *POPULAR, status=2)
    assert Path("sales.csv").read_text("utf-8") == CLEAN


@pytest.mark.parametrize(
    "source",
    [
        ("--transactions", "data/../data/sales.csv"),
        ("--transactions", "data/*.csv"),
        ("--transactions", "data"),
        ("--transactions", "data/**/*.csv"),
        ("--transactions", "d?ta"),
        ("--transactions", "l*.csv"),
        ("--transactions", "link.csv"),
        ("--transactions", "other.csv", "--products", "data/sales.csv"),
        ("--set", "input.transactions_query=select * from 'data/sales.csv'"),
    ],
)
def test_an_output_that_is_an_input_is_refused(cli, source):
    Path("link.csv").symlink_to(save(CLEAN, "data/sales.csv"))
    assert "one of the inputs" in cli("run", *source, "--out", "data/sales.csv", status=2).err
    assert Path("data/sales.csv").read_text("utf-8") == CLEAN


@pytest.mark.parametrize("use", ["--db", "--transactions"])
def test_a_locked_database_gets_a_clear_message(cli, use):
    hold = f"import duckdb; c = duckdb.connect({warehouse()!r}); print(flush=True); input()"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", hold], **pipes) as holder:
        holder.stdout.readline()
        sales = ["--transactions", save(CLEAN)] * (use == "--db")
        error = cli("run", *sales, use, "warehouse.duckdb", status=2).err
        holder.communicate(b"\n")
    assert "warehouse.duckdb is locked" in error


def test_a_database_from_a_newer_version_is_left_alone(cli):
    cli("run", "--transactions", save(CLEAN), *POPULAR)
    with duckdb.connect("recommendations.duckdb") as connection:
        connection.execute("update recsys.jobs set format_version = 999")
    before = tables("recommendations.duckdb")
    for command in (("run", "--transactions", "sales.csv"), ("show", "C1")):
        assert "format version 999" in cli(*command, status=2).err
    assert tables("recommendations.duckdb") == before


TEXTS = ["O'Brien\"; drop table x; --", "{{ x }} {% y %}", "=1+1", "@SUM(A1)", "\x1b[2J[b]a", "a\\"]


def test_text_stays_text(cli):
    ids = [*TEXTS, "+4471", "-12"]
    frame = pd.DataFrame({"customer_id": ids, "product_id": ids, TEXTS[0]: ids, TEXTS[1]: ids})
    frame.to_csv("{{ it's }}.csv", index=False)
    mapping = (
        "--set",
        f"columns.class={TEXTS[0]}",
        "--set",
        f"columns.name={json.dumps(TEXTS[1])}",
    )
    printed = cli("init", "--transactions", "{{ it's }}.csv", *mapping).out
    cli("run", *POPULAR, "--out", "lists.csv")

    stored = Recommender().recommendations().to_pandas()
    written = pd.read_csv("lists.csv", dtype=str)
    guarded = {"=1+1": "'=1+1", "@SUM(A1)": "'@SUM(A1)"}
    for column in ("customer_id", "product_id", "name", "class"):
        assert set(stored[column]) == set(ids)
        assert set(written[column]) == {guarded.get(text, text) for text in ids}
    printed += cli("show", TEXTS[0]).out
    assert "\x1b" not in printed
    assert "\\x1b[2J[b]a" in printed
    assert TEXTS[1] in printed


def test_messages_show_a_files_text_without_obeying_it(cli):
    book = save_workbook("sales.xlsx", Sales=[["customer_id", "product_id"], ["1", "\u202eP"]])
    products = save("product_id\n\x1b[2J\n", "products.csv")
    error = cli("run", "--transactions", book, "--products", products, status=2).err
    assert "\x1b" not in error
    assert "\u202e" not in error


def test_passwords_are_neither_printed_nor_stored(cli):
    url = "postgresql://me:hunter2@db.invalid/shop"
    error = cli("run", "--transactions", url, status=2).err
    assert "me:***@" in error
    query = f"input.transactions_query=from '{save(CLEAN)}' where name is distinct from '{url}'"
    cli("init", "--set", query)
    cli("run", "--set", query, *POPULAR)
    assert "hunter2" not in Path("recsys.toml").read_text() + str(tables("recommendations.duckdb"))


def test_memory_and_thread_limits_reach_the_database_and_change_no_list():
    limited = Recommender(
        ":memory:", settings={"engine.memory_limit": "96MiB", "engine.threads": 1}
    )
    with limited.new_job(limited.settings) as pipeline:
        values = "select current_setting('memory_limit') as a, current_setting('threads') as b"
        assert pipeline.engine.fetch(values).to_pylist() == [{"a": "96.0 MiB", "b": 1}]
    free = Recommender(":memory:")
    for shop in (limited, free):
        shop.run(*SHOP.write(Path()), method="affinity")
    assert limited.recommendations() == free.recommendations()


def test_a_file_larger_than_the_memory_limit_spills():
    rows = "select md5(range::text) as customer_id, range % 9 as product_id from range(1500000)"
    duckdb.execute(f"copy ({rows}) to 'sales.csv'")
    shop = Recommender("work.duckdb", settings={"engine.memory_limit": "64MB", "engine.threads": 1})
    with shop.new_job(shop.settings) as pipeline:
        read_sales(pipeline, "sales.csv", None)
        count = f"select count(*) as n from {pipeline.table('input_transactions')}"
        assert pipeline.engine.fetch(count).to_pylist() == [{"n": 1_500_000}]
