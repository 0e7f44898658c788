"""The databases that can run the steps."""

from importlib.util import find_spec
from typing import TYPE_CHECKING

from recsys.engines.base import Engine
from recsys.errors import InputError
from recsys.settings.engine import EngineSettings

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

CLIENTS = {"spark": "pyspark", "postgres": "psycopg"}


def open_engine(
    settings: EngineSettings, *, writes: bool, connection: "DuckDBPyConnection | None" = None
) -> Engine:
    if settings.name == "duckdb":
        from recsys.engines.duckdb import DuckDBEngine

        return DuckDBEngine(settings, writes=writes, connection=connection)
    if connection:
        raise InputError(f"--engine {settings.name} cannot store results in a DuckDB connection.")
    if not find_spec(CLIENTS[settings.name]):
        raise InputError(
            f"--engine {settings.name} needs {CLIENTS[settings.name]}."
            f" Install recsys with its `{settings.name}` extra."
        )
    if settings.name == "spark":
        from recsys.engines.spark import SparkEngine

        return SparkEngine(settings, writes=writes)
    from recsys.engines.postgres import PostgresEngine

    return PostgresEngine(settings, writes=writes)
