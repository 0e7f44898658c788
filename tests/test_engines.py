"""What every engine's adapter owes the driver, and the meaning that translation must keep."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import date
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pytest

import recsys.engines
from recsys import InputError
from recsys.engines import open_engine
from recsys.engines.base import Publication
from recsys.engines.translate import creation, parse_creation, translate
from recsys.quoting import literal
from tests.engines import OTHERS

TEXTS = [
    "",
    " ",
    "B",
    "a",
    "É",
    "O'Brien\"; --",
    "a\\b",
    "${java:version}",
    "\\.",
    "1\n2\r",
    "NULL",
]
SAMPLE = pa.table(
    {
        "n": pa.array(range(len(TEXTS) + 1), pa.int32()),
        "text": [*TEXTS, None],
        "big": [2**62, None, *range(len(TEXTS) - 1)],
        "real": [0.1 + 0.2, 1e-300, None, *[n + 0.5 for n in range(len(TEXTS) - 2)]],
        "money": pa.array([None, *[Decimal("1.2345")] * len(TEXTS)], pa.decimal128(18, 4)),
        "day": [None, *[date(2024, 3, 31)] * len(TEXTS)],
        "flag": [None, True, *[False] * (len(TEXTS) - 1)],
    }
)
CELLS = [
    "n / 8",
    "money / 7",
    "n // 5",
    "floor(real) / 3",
    "cast(real * 1 as integer)",
    "round(real)",
    "cast(1 as bigint) << (cast(n as bigint) + 50)",
    "n * 1e-9",
    "exp(-100 * n) < 1e-200",
    "isfinite(real)",
    "isnan(real)",
    "date_diff('day', day, cast('2024-11-03' as date))",
    "lower(text)",
    "text < 'a'",
    "contains(text, 'a')",
    f"text in ({literal(TEXTS[4:])})",
    "regexp_full_match(text, 'a|B')",
    "row_number() over (order by text)",
    "row_number() over (order by lower(text) desc, n)",
    "row_number() over (order by cast(big as varchar))",
]
TOTALS = ["avg(n)", "sum(big)", "sum(money)", "min(text)", "arg_min(n, real)", "arg_max(n, big)"]


@pytest.fixture(params=["duckdb", *OTHERS])
def opened(request, shop_on):
    settings = shop_on(request.param).settings.engine
    return lambda writes=True: closing(open_engine(settings, writes=writes))


def rows(engine, table):
    return engine.fetch(f"select * from {table} as t order by n").to_pylist()


def numbers(engine, name, *values):
    engine.load(name, pa.table({"n": pa.array(values, pa.int64())}))
    return engine.work_name(name)


def test_values_and_types_come_back_as_loaded(opened):
    with opened() as engine:
        assert engine.load("sample", SAMPLE.to_reader(5)) == len(SAMPLE)
        assert engine.load("nothing", SAMPLE[:0]) == 0
        sample = engine.work_name("sample")
        assert engine.fetch(f"select * from {sample} as t order by n") == SAMPLE
        assert engine.read(f"select * from {sample} as t order by n").read_all() == SAMPLE
        assert engine.fetch(f"select * from {engine.work_name('nothing')}") == SAMPLE[:0]
        assert engine.fetch(f"select text from {sample} order by n") == SAMPLE.select(["text"])


@pytest.mark.parametrize("name", OTHERS)
@pytest.mark.parametrize("expressions", [CELLS, TOTALS], ids=["cells", "totals"])
def test_translation_keeps_the_meaning(shop_on, name, expressions):
    cells = ", ".join(f"{cell} as c{number}" for number, cell in enumerate(expressions))
    results = []
    for settings in (shop_on(each).settings.engine for each in (name, "duckdb")):
        with closing(open_engine(settings, writes=True)) as engine:
            engine.load("sample", SAMPLE)
            table = engine.fetch(f"select {cells} from {engine.work_name('sample')} order by 1")
            results.append(dict(zip(expressions, table.to_pydict().values(), strict=True)))
    assert results[0] == results[1]


def test_a_sorted_table_is_read_in_order(opened):
    with opened() as engine:
        source = numbers(engine, "shuffled", *(n * 7919 % 50_000 for n in range(50_000)))
        _, count = engine.create("sorted", f"select n from {source} order by n desc", view=False)
        read = engine.read(f"select * from {engine.work_name('sorted')} as t").read_all()
    assert count == 50_000
    assert read["n"].to_pylist() == list(range(49_999, -1, -1))


def test_a_python_step_gets_whole_customers_in_order(opened):
    def best(batch):
        return batch.group_by("customer_key", use_threads=False).aggregate([("n", "first")])

    every = pa.array(range(300_000))
    with opened() as engine:
        engine.load("lines", pa.table({"customer_key": pc.bit_wise_and(every, 7), "n": every}))
        assert engine.map_customers("best", engine.work_name("lines"), ("n desc",), best) == 8
        found = engine.fetch(f"select * from {engine.work_name('best')}")["n_first"]
    assert sorted(found.to_pylist()) == list(range(299_992, 300_000))


def test_publishing_drops_replaces_deletes_and_appends(opened):
    with opened() as engine:
        old = numbers(engine, "old", 1, 2)
        engine.publish(Publication(replace={"a": old, "b": old}, append={"log": old}))
        assert len(rows(engine, old)) == 2
    with opened() as engine:
        new = numbers(engine, "new", 3)
        engine.publish(Publication({"b"}, {"a": new}, {"log": "n = 1", "x": "true"}, {"log": new}))
    with opened(writes=False) as engine:
        assert engine.stored_tables() == {"a", "log"}
        assert rows(engine, engine.stored_name("a")) == [{"n": 3}]
        assert rows(engine, engine.stored_name("log")) == [{"n": 2}, {"n": 3}]


def test_a_failed_publication_changes_nothing(opened):
    with opened() as engine:
        old = numbers(engine, "old", 1)
        engine.publish(Publication(replace={"a": old, "b": old}))
    with opened() as engine:
        tables = {"a": numbers(engine, "new", 2), "c": engine.work_name("absent")}
        with pytest.raises(engine.errors):
            engine.publish(Publication({"b"}, tables))
    with opened(writes=False) as engine:
        assert engine.stored_tables() == {"a", "b"}
        assert rows(engine, engine.stored_name("a")) == [{"n": 1}]


def test_a_recorded_statement_runs_again_with_its_plan(opened):
    with opened() as engine:
        select = f"select sum(n) as n from {numbers(engine, 'given', 1, 2)}"
        statement, _ = engine.create("total", select, view=False)
        assert statement == creation("total", select, engine.dialect, view=False)
        engine.drop("total", view=False)
        assert "scan" in engine.profile(statement).lower()
        assert rows(engine, engine.work_name("total")) == [{"n": 3}]


def test_a_running_step_can_be_interrupted(shop_on):
    # Not on Spark, whose cancelled task may spin on until its next batch and slow later tests.
    with closing(open_engine(shop_on("postgres").settings.engine, writes=True)) as engine:
        many = numbers(engine, "many", *range(5000))
        endless = f"select max(a.n * b.n % (c.n + 1)) as n from {many} a, {many} b, {many} c"
        with ThreadPoolExecutor(1) as pool:
            running = pool.submit(engine.create, "endless", endless, view=False)
            while wait([running], timeout=1).not_done:
                engine.interrupt()
        assert isinstance(running.exception(), engine.errors)


@pytest.mark.parametrize("dialect", ["duckdb", "postgres", "spark"])
@pytest.mark.parametrize("view", [False, True])
def test_a_creation_comes_apart_again(dialect, view):
    select = "select ' as\n' as\nx"
    made = parse_creation(creation("t", select, dialect, view=view))
    assert (made.name[-1], made.select, made.view) == ("t", translate(select, dialect), view)


def test_sql_that_cannot_be_translated_is_refused():
    with pytest.raises(InputError, match="for postgres"):
        translate("select try_cast(x as integer) from t", "postgres")


def test_an_engine_names_its_missing_extra():
    hidden = "import sys; sys.modules['psycopg'] = None; from recsys.cli import main; main()"
    command = [sys.executable, "-c", hidden, "rules", "--engine", "postgres"]
    root = Path(recsys.__file__).parent.parent
    done = subprocess.run(command, cwd=root, capture_output=True, text=True)
    assert done.returncode == 2
    assert "`postgres` extra" in done.stderr
