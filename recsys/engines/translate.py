"""DuckDB SQL as another engine executes it. Needs neither the engine nor its client."""

from typing import NamedTuple

import sqlglot
from sqlglot.errors import ErrorLevel, SqlglotError

from recsys.engines.duckdb import WORK
from recsys.engines.rewrites import REWRITES, rewritten
from recsys.errors import InputError

# Spark's temporary views have no schema, so a prefix keeps them from hiding the user's tables.
WORK_PREFIXES = {"duckdb": f"{WORK}.", "postgres": "pg_temp.", "spark": f"{WORK}_"}
STORED_BY_SPARK = "-- The rows are written to Parquet once, and the view then reads those files.\n"


def translate(sql: str, dialect: str) -> str:
    """A query or statement in `dialect`, formatted, with the same meaning."""
    if dialect == "duckdb":
        return sql
    if dialect not in REWRITES:
        raise InputError(f"There is no dialect {dialect}. Choose duckdb, spark or postgres.")
    try:
        tree = rewritten(sqlglot.parse_one(sql, read="duckdb"), dialect)
        return tree.sql(dialect, copy=False, pretty=True, unsupported_level=ErrorLevel.RAISE)
    except SqlglotError as error:
        raise InputError(f"Cannot translate a query for {dialect}: {error}") from None


def work_name(table: str, dialect: str) -> str:
    return WORK_PREFIXES[dialect] + table


def creation(table: str, select: str, dialect: str, *, view: bool) -> str:
    """The statement that makes a work table from a query in DuckDB's dialect."""
    if dialect == "spark":
        start = f"{'' if view else STORED_BY_SPARK}create temporary view"
    else:
        start = f"create {'view' if view else 'table'}"
    return f"{start} {work_name(table, dialect)} as\n{translate(select, dialect)}"


class Creation(NamedTuple):
    name: str
    select: str
    view: bool


def parse_creation(statement: str) -> Creation:
    """Takes apart what `creation` made."""
    start, _, select = statement.partition(" as\n")
    *_, kind, name = start.split()
    return Creation(name, select, kind == "view" and not start.startswith(STORED_BY_SPARK))
