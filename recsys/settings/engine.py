"""Where the SQL runs and where it comes from."""

from typing import Literal

from pydantic import Field

from recsys.settings.base import Count, Section


class EngineSettings(Section):
    name: Literal["duckdb", "spark", "postgres"] = "duckdb"
    """The database that runs the SQL (`--engine`)."""
    db: str = "recommendations.duckdb"
    """Where results are stored (`--db`): a DuckDB file, a Spark location or a PostgreSQL URL."""
    schema_name: str = Field("recsys", alias="schema", min_length=1)
    """The schema that holds the results. Nothing outside it is written."""
    threads: Count | None = None
    """The most threads that a run uses. By default it uses every core."""
    memory_limit: str | None = None
    """The database's memory, such as `"4GB"`. Past it, work spills to disk."""


class SqlSettings(Section):
    overrides: str | None = None
    """A directory of templates that replace the built-in ones of the same file name."""
