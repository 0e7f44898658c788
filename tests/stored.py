"""What a database and its directory hold, for comparing before and after."""

from pathlib import Path

import duckdb


def tables(db="recommendations.duckdb", schema="recsys"):
    """Each table's sorted rows."""
    with duckdb.connect(db, read_only=True) as connection:
        names = "select table_name from information_schema.tables where table_schema = ?"
        return {
            name: connection.execute(f"from {schema}.{name} order by all").fetchall()
            for (name,) in connection.execute(names, [schema]).fetchall()
        }


def frame(table, db="recommendations.duckdb", schema="recsys"):
    with duckdb.connect(db, read_only=True) as connection:
        return connection.execute(f"from {schema}.{table} order by all").df()


def files(directory="."):
    """The bytes of all but the databases."""
    found = (path for path in Path(directory).rglob("*") if path.is_file())
    return {str(path): path.read_bytes() for path in found if path.suffix != ".duckdb"}
