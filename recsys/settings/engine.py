"""Where the SQL runs and where it comes from."""

import re
from typing import Literal, Self

from pydantic import ByteSize, Field, TypeAdapter, ValidationError, model_validator

from recsys.errors import InputError
from recsys.settings.base import Count, Location, Section

POSTGRES_SCHEMES = ("postgresql://", "postgres://")
# libpq's other form: "host=warehouse dbname=shop".
POSTGRES_KEYWORDS = re.compile(
    r"(?:[^;]*\s)?(?:host|hostaddr|port|dbname|user|password|passfile|service|sslmode)\s*=[^;]*$"
)


class EngineSettings(Section):
    name: Literal["duckdb", "spark", "postgres"] = "duckdb"
    """The database that runs the SQL (`--engine`). A PostgreSQL `db` implies `postgres`."""
    db: Location = "recommendations.duckdb"
    """Where results are stored (`--db`): a DuckDB file, a PostgreSQL URL, or for Spark a
    directory (by default `recommendations`) or `spark_catalog`."""
    schema_name: str = Field("recsys", alias="schema", min_length=1)
    """The schema that holds the results. Nothing outside it is written."""
    threads: Count | None = None
    """The most threads that a run uses. By default it uses every core."""
    memory_limit: str | None = None
    """The database's memory, such as `"4GB"`. Past it, work spills to disk."""

    @model_validator(mode="after")
    def _defaults_follow_each_other(self) -> Self:
        # Set behind pydantic's back, so that they still count as defaults in a changed copy.
        is_postgres = self.db.startswith(POSTGRES_SCHEMES) or POSTGRES_KEYWORDS.match(self.db)
        if "name" not in self.model_fields_set and is_postgres:
            self.__dict__["name"] = "postgres"
        if "db" not in self.model_fields_set and self.name == "spark":
            self.__dict__["db"] = "recommendations"
        return self

    def memory_bytes(self) -> int | None:
        try:
            return TypeAdapter(ByteSize | None).validate_python(self.memory_limit)
        except ValidationError:
            raise InputError(
                f'engine.memory_limit cannot be {self.memory_limit!r}: write a size such as "4GB".'
            ) from None


class SqlSettings(Section):
    overrides: Location | None = None
    """A directory of templates that replace the built-in ones of the same file name."""
