"""`recsys sql`, and `sql.overrides`."""

import json
import re
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import sqlglot

from recsys import InputError, Recommender
from recsys.script.layout import reindented, terminated
from tests.engines import OTHERS
from tests.generated import supermarket

METHODS = ["affinity", "blend", "popular", "usuals"]


@pytest.fixture(scope="module")
def databases(shop_files, tmp_path_factory):
    directory = tmp_path_factory.mktemp("runs")
    for method in METHODS:
        Recommender(directory / f"{method}.duckdb").run(*shop_files, method=method)
    return {method: directory / f"{method}.duckdb" for method in METHODS}


def recorded(db):
    with duckdb.connect(db, read_only=True) as connection:
        return connection.sql("from recsys.statements order by position").df()


def tokens(sql):
    return [token.text for token in sqlglot.tokenize(sql, read="duckdb")]


def assert_replays(script, db, final):
    """Runs the script on a plain connection, and compares its tables with the published ones."""
    with duckdb.connect() as plain:
        plain.execute(script)
        listed = "select table_name from information_schema.tables where table_catalog = ?"
        made = {name for (name,) in plain.execute(listed, ["recsys_work"]).fetchall()}
        stored = {name for (name,) in plain.execute(listed, [Path(db).stem]).fetchall()}
        assert final in made & stored
        for table in made & stored:
            ours, theirs = f"recsys_work.{table}", f'"{Path(db).stem}".recsys.{table}'
            for one, other in [(ours, theirs), (theirs, ours)]:
                assert not plain.sql(f"from {one} except all from {other}").fetchall(), table


@pytest.mark.parametrize("method", METHODS)
def test_the_printed_script_makes_the_same_tables(cli, databases, method):
    script = cli("sql", "--db", databases[method]).out
    assert_replays(script, databases[method], "usuals" if method == "usuals" else "recommendations")


def test_the_script_replays_from_parquet_with_awkward_names_and_a_reused_model(cli):
    shop = supermarket()
    awkward = "O'Brien\"; drop (\n  -- {{ x }}"
    shop.products.loc[shop.products["class"] == "Class 3", "class"] = awkward
    shop.sales.to_parquet("sales.parquet")
    shop.products.to_parquet("products.parquet")
    recommender = Recommender("o'db.duckdb", settings={"filters.exclude_classes": [awkward]})
    for reuse in (False, True):
        recommender.run("sales.parquet", "products.parquet", method="affinity", reuse_model=reuse)
    assert_replays(cli("sql", "--db", "o'db.duckdb").out, "o'db.duckdb", "recommendations")


def test_a_run_from_another_database_replays_and_has_plans(cli):
    made = supermarket()
    with duckdb.connect("warehouse.duckdb") as warehouse:
        warehouse.from_df(made.sales).create("sales")
        warehouse.from_df(made.products).create("products")
    Recommender().run("warehouse.duckdb:sales", "warehouse.duckdb:products", method="popular")
    assert_replays(cli("sql").out, "recommendations.duckdb", "recommendations")
    assert "cpu ms" in cli("sql", "lines", "--explain").out
    assert "t_input_transactions --> t_history" in cli("sql", "--graph").out


def test_the_numbered_files_hold_the_executed_statements_token_for_token(cli, databases):
    cli("sql", "--db", databases["affinity"], "--out", "steps")
    setup, *files = sorted(Path("steps").iterdir())
    statements = recorded(databases["affinity"])
    assert setup.name == "000_setup.sql"
    for path, statement in zip(files, statements.itertuples(), strict=True):
        assert path.name == f"{statement.position:03}_{statement.table_name}.sql"
        text = path.read_text()
        if statement.kind == "python":
            reads = statement.reads.replace(" ", ", ")
            assert f"reads {reads} and writes {statement.table_name}" in text
        else:
            assert tokens(text) == [*tokens(statement.sql), ";"]
    assert (
        "-- Grain: customer, rank." in next(Path("steps").glob("*_recommendations.*")).read_text()
    )


def test_files_of_another_script_are_neither_mixed_in_nor_deleted(cli, databases):
    cli("sql", "--db", databases["affinity"], "--out", "steps")
    cli("sql", "--db", databases["affinity"], "--out", "steps")
    before = sorted(Path("steps").iterdir())
    refused = cli("sql", "--db", databases["popular"], "--out", "steps", status=2)
    assert "another script" in refused.err
    assert sorted(Path("steps").iterdir()) == before


def test_one_step_comes_in_all_its_versions(databases):
    script = Recommender(databases["affinity"]).sql("level_rules")
    assert script.table()["step"].to_pylist() == ["level_rules", "level_rules_2"]
    assert "NOT EXECUTED" not in str(script)


@pytest.mark.parametrize(
    "arguments", [["--method", "affinity"], ["rules"], ["--set", "lists.top=3"]]
)
def test_what_the_run_did_not_execute_is_labelled(cli, databases, arguments):
    assert cli("sql", "--db", databases["popular"], *arguments).out.startswith("-- NOT EXECUTED")
    cli("sql", "--db", databases["popular"], "--explain", *arguments, status=2)


@pytest.mark.parametrize("method", METHODS)
def test_with_no_run_the_steps_are_those_of_a_real_one(databases, method):
    script = Recommender().sql(method=method)
    assert "NOT EXECUTED" in script.label and "standard columns" in script.label
    planned, executed = script.table()["step"].to_pylist(), recorded(databases[method]).table_name
    assert set(planned) <= set(executed)
    assert planned[-10:] == list(executed)[-10:]
    assert {"history", "lines"} <= set(planned)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("dialect", ["spark", "postgres"])
def test_other_dialects_parse_as_such(cli, databases, dialect):
    script = cli("sql", "--db", databases["affinity"], "--dialect", dialect).out
    assert script.startswith(f"-- NOT EXECUTED: the {dialect} statements of affinity")
    assert len(sqlglot.parse(script, read=dialect)) > 40
    assert "'0x'" not in script


@pytest.mark.parametrize("engine", OTHERS)
def test_a_dialect_is_what_that_engine_executes(databases, shop_files, shop_on, engine):
    shop = shop_on(engine)
    shop.run(*shop_files, method="popular")
    executed = {entry.statement.sql for entry in shop.sql().entries}
    printed = Recommender(databases["popular"]).sql(dialect=engine).entries
    assert len(printed) > 15 and {entry.statement.sql for entry in printed} <= executed
    (popularity,) = shop.sql("popularity", explain=True).entries
    assert "aggregate" in popularity.plan.lower()


def test_plans_give_rows_and_timings_and_change_nothing(databases):
    before = databases["affinity"].read_bytes()
    shop = Recommender(databases["affinity"])
    for entry in shop.sql(explain=True).entries:
        assert "No plan" not in entry.plan
        assert ("cpu ms" in entry.plan) == (entry.statement.kind == "table")
    (spend,) = shop.sql("subclass_spend", explain=True).entries
    assert re.search(rf"{spend.statement.rows:,} +[\d.]+ +\w*GROUP_BY", spend.plan)
    assert "JOIN" in shop.sql("interests", explain=True).entries[0].plan
    assert databases["affinity"].read_bytes() == before


@pytest.mark.parametrize("as_files", [True, False])
def test_plans_go_on_from_the_stored_tables_when_the_inputs_are_gone(tmp_path, as_files):
    made = supermarket()
    inputs = made.write(tmp_path) if as_files else (made.sales, made.products)
    shop = Recommender()
    shop.run(*inputs, method="popular")
    for path in tmp_path.glob("*.csv"):
        path.unlink()
    plans = {entry.statement.step: entry.plan for entry in shop.sql(explain=True).entries}
    assert plans["lines"].startswith("No plan")
    assert "cpu ms" in plans["popularity"] and "cpu ms" in plans["run_summary"]


def test_the_graph_has_every_edge_and_marks_python(cli, databases):
    db = databases["affinity"]
    graph = cli("sql", "--db", db, "--graph").out
    edges = {(a, row.table_name) for row in recorded(db).itertuples() for a in row.reads.split()}
    assert graph.startswith("flowchart")
    assert set(re.findall(r"t_(\w+) --> t_(\w+)", graph)) >= edges
    assert "t_typed_cells --> t_input_products" in graph
    assert '{{"Python: picks"}}' in graph
    partial = cli("sql", "--db", db, "--graph", "lines").out
    assert "t_customers --> t_lines" in partial and "picks" not in partial


def test_the_list_says_what_each_step_is_for(cli, databases):
    steps = json.loads(cli("sql", "--db", databases["blend"], "--list", "--format", "json").out)
    assert [step["step"] for step in steps] == list(recorded(databases["blend"]).table_name)
    assert all(step["purpose"] for step in steps)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["intrests"], "Did you mean interests?"),
        (["intrests", "--template"], "Did you mean interests?"),
        (["customer_habits"], "not part of this run"),
        (["--template"], "needs a STEP"),
        (["--job", "evaluate"], "has not run"),
        (["--method", "magic"], "run.method cannot be"),
        (["--graph", "--explain"], "stand alone"),
    ],
)
def test_mistakes_get_a_clear_message(cli, databases, arguments, message):
    assert message in cli("sql", "--db", databases["affinity"], *arguments, status=2).err


def test_layout_indents_subqueries_and_leaves_text_alone():
    text = "'a (\n\n  b'"
    sql = f"select 1\nfrom (select\n    {text} as c  -- it's (\nfrom t) as s"
    laid_out = f"select 1\nfrom (\n    select\n        {text} as c  -- it's (\n    from t\n) as s"
    assert reindented(sql) == laid_out
    assert (
        len(duckdb.extract_statements(terminated("select 1 -- one") + terminated("select 2"))) == 2
    )


def override(name, text):
    Path("mine").mkdir(exist_ok=True)
    Path("mine", f"{name}.sql").write_text(text)
    return Recommender(settings={"sql.overrides": "mine"})


def test_an_override_is_executed_printed_and_replayed(cli, shop_files):
    built_in = cli("sql", "popular_reasons", "--template").out
    shop = override("popular_reasons", built_in.replace("Bought lately by", "Loved by"))
    shop.run(*shop_files, method="popular")
    assert all(
        reason.startswith("Loved by") for reason in shop.recommendations()["reason"].to_pylist()
    )
    assert "Loved by" in cli("sql", "popular_reasons").out
    assert_replays(cli("sql").out, "recommendations.duckdb", "recommendations")
    assert (
        "sql.overrides" in cli("sql", "--set", "sql.overrides=mine", "--out", "mine", status=2).err
    )


def test_explain_accounts_for_an_overridden_score(cli, shop_files):
    built_in = cli("sql", "popular_scores", "--template").out
    shop = override("popular_scores", f"select * replace (score * 2 as score) from ({built_in})")
    shop.run(*shop_files, method="popular")
    first = shop.recommendations("C1").to_pylist()[0]
    parts = shop.explain("C1", first["product_id"]).contributions.to_pandas()
    assert list(parts.signal) == ["popularity", "other"]
    assert parts.contribution.sum() == pytest.approx(first["score"])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("popularty", "select 1", "replaces no step"),
        ("popularity", "select nonsense", "popularity.sql failed"),
        ("popularity", "select {{ nonsense }}", "Cannot render"),
        ("popularity", "select * from {{ ref('popularity') }}", "reads itself"),
    ],
)
def test_a_broken_override_is_named_and_loses_nothing(shop_files, name, text, message):
    Recommender().run(*shop_files, method="popular")
    before = Recommender().recommendations().to_pandas()
    with pytest.raises(InputError, match=message):
        override(name, text).run(*shop_files, method="popular")
    pd.testing.assert_frame_equal(Recommender().recommendations().to_pandas(), before)


def test_other_methods_and_dialects_print_while_campaigns_rest(cli, small_shop):
    popular = ("--transactions", "sales.csv", "--products", "products.csv", "--method", "popular")
    cli("run", *popular, "--as-of", "2024-06-20", "--campaign", "first")
    cli("run", *popular, "--campaign", "second")
    for arguments in (("--method", "affinity"), ("--dialect", "postgres")):
        assert "resting_products" in cli("sql", *arguments).out
    assert "new_campaign" not in cli("sql", "--method", "usuals").out
    assert "Those that have: run." in cli("sql", "--job", "history", status=2).err


@pytest.mark.parametrize("method", ["blend", "affinity", "popular", "usuals"])
def test_no_printed_line_is_too_long_to_read(cli, small_shop, method):
    cli("run", "--transactions", "sales.csv", "--products", "products.csv", "--method", method)
    lines = cli("sql").out.splitlines()
    assert len(lines) > 300
    assert [line for line in lines if len(line.replace(str(Path.cwd()), "")) > 200] == []
