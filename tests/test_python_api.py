"""`Recommender` among a program's own frames, connections and threads."""

from concurrent.futures import ThreadPoolExecutor

import duckdb
import pandas as pd
import pytest

from recsys import Recommender

pytestmark = pytest.mark.usefixtures("small_shop")


def test_a_relation_and_a_series_are_inputs():
    connection = duckdb.connect()
    shop, audience = Recommender(connection), pd.Series(["C1", "C2"], name="customer_id")
    shop.run(connection.sql("from 'sales.csv'"), customers=audience, method="popular")
    lists = shop.recommendations()
    assert set(lists["customer_id"].to_pylist()) == {"C1", "C2"}
    shop.run("sales.csv", customers=audience.to_frame(), method="popular")
    assert lists.equals(shop.recommendations())


def test_threads_may_share_a_database():
    Recommender().run("sales.csv", method="popular")
    with ThreadPoolExecutor(4) as pool:
        lists = list(pool.map(lambda _: Recommender().recommendations("C1"), range(8)))
    assert len(lists[0]) > 0
    assert all(rows.equals(lists[0]) for rows in lists)


def test_a_users_connection_keeps_its_own_limits():
    connection = duckdb.connect(config={"threads": 2, "memory_limit": "1GiB"})
    settings = {"engine.threads": 1, "engine.memory_limit": "300MB"}
    Recommender(connection, settings=settings).run("sales.csv", method="popular")
    limits = "select current_setting('threads'), current_setting('memory_limit')"
    assert connection.sql(limits).fetchall() == [(2, "1.0 GiB")]
