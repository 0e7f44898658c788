"""Fixtures that give tests real Spark and PostgreSQL, or skip them where those are absent."""

import os
import warnings
from itertools import count

import pytest

from recsys import Recommender
from tests.servers import missing, spark_environment, temporary_postgres

OTHERS = ["postgres", "spark"]
# The tests' data is too small to repay the optimising compiler.
QUICK_JAVA = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:ReservedCodeCacheSize=240m"

_schemas = count()


def require(engine):
    if absent := missing(engine):
        note = f"The tests on {engine} need {absent}."
        if os.environ.get("RECSYS_REQUIRE_ENGINES") == "1":
            pytest.fail(note)
        warnings.warn(f"{note} They are skipped.", stacklevel=1)
        pytest.skip(note)


@pytest.fixture(scope="session")
def postgres_url():
    require("postgres")
    with temporary_postgres() as url:
        yield url


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """The session that jobs find running. It stays up, as Java starts once in a process."""
    require("spark")
    from pyspark.sql import SparkSession

    from recsys.engines.spark_session import new_session
    from recsys.settings.engine import EngineSettings

    settings = {
        "spark.master": "local[2]",
        "spark.driver.extraJavaOptions": QUICK_JAVA,
        "spark.sql.warehouse.dir": tmp_path_factory.mktemp("warehouse"),
    }
    with pytest.MonkeyPatch.context() as patch:
        for name, value in spark_environment(settings).items():
            patch.setenv(name, value)
        new_session(EngineSettings())
    return SparkSession.builder.getOrCreate()


@pytest.fixture
def shop_on(request, tmp_path):
    """Makes a `Recommender` with an empty results' schema on the named engine."""

    def open_shop(engine, settings=None):
        db = tmp_path / f"{engine}-results"
        if engine == "postgres":
            db = request.getfixturevalue("postgres_url")
        elif engine == "spark":
            request.getfixturevalue("spark")
        schema = {"engine.schema": f"results_{next(_schemas)}"} if engine == "postgres" else {}
        return Recommender(db, engine=engine, settings=schema | (settings or {}))

    return open_shop
