"""The databases that can run the steps."""

from typing import TYPE_CHECKING

from recsys.engines.base import Engine
from recsys.settings.engine import EngineSettings

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection


def open_engine(
    settings: EngineSettings, *, writes: bool, connection: "DuckDBPyConnection | None" = None
) -> Engine:
    from recsys.engines.duckdb import DuckDBEngine

    return DuckDBEngine(settings, writes=writes, connection=connection)
