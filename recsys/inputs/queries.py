"""A user's query, with the files that it names read as recsys reads any file."""

from collections.abc import Callable

import sqlglot
from sqlglot import exp

from recsys.errors import InputError
from recsys.inputs.locations import Query, format_of, is_table
from recsys.inputs.parts import Part
from recsys.quoting import identifier

ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Sum, exp.Avg, exp.Abs, exp.Round)
COMPARISONS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between, exp.Coalesce)


def over_parts(query: Query, catalog: str | None, open_file: Callable[[str], list[Part]]) -> str:
    """The query's SQL. `catalog` is the database of its tables, if that is not the default."""
    tree = _parse(query)
    own = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    files: dict[str, list[Part]] = {}
    for table in list(tree.find_all(exp.Table)):
        if not isinstance(table.this, exp.Identifier) or table.name.lower() in own:
            continue
        name = ".".join(part.name for part in table.parts)
        if format_of(name) and not is_table(name):
            files[f"recsys_file_{len(files) + 1}"] = open_file(name)
            # As in DuckDB, a file without an alias goes by its stem.
            stem = name.replace(":", "/").split("/")[-1].split(".")[0]
            table.set("alias", table.args.get("alias") or exp.TableAlias(this=_quoted(stem)))
            table.set("this", exp.to_identifier(f"recsys_file_{len(files)}"))
            table.set("db", None)
            table.set("catalog", None)
        elif catalog and not table.catalog:
            table.set("db", table.args.get("db") or exp.to_identifier("main"))
            table.set("catalog", _quoted(catalog))
    parts = [part for own_parts in files.values() for part in own_parts]
    _cast_operands(tree, {c.name.lower() for p in parts for c in p.columns if c.type == "text"})
    sql = tree.sql("duckdb", comments=False)
    if not files:
        return sql
    readers = (f"{name} as not materialized ({_union(parts)})" for name, parts in files.items())
    return f"with {', '.join(readers)} select * from ({sql})"


def _parse(query: Query) -> exp.Query:
    try:
        trees = [tree for tree in sqlglot.parse(query.sql, "duckdb") if tree]
    except sqlglot.errors.SqlglotError as error:
        raise InputError(f"Cannot parse {query.setting}: {str(error).splitlines()[0]}") from None
    if len(trees) != 1 or not isinstance(trees[0], exp.Query) or trees[0].find(exp.DML, exp.Into):
        raise InputError(f"{query.setting} must be one SELECT.")
    return trees[0]


def _quoted(name: str) -> exp.Identifier:
    return exp.to_identifier(name, quoted=True)


def _union(parts: list[Part]) -> str:
    selects = []
    for part in parts:
        names = [(identifier(column.name), column.type) for column in part.columns]
        cells = (f"nullif({n}, '') as {n}" if part.grid and t == "text" else n for n, t in names)
        selects.append(f"select {', '.join(cells)} from {part.scan}")
    return " union all by name ".join(selects)


def _cast_operands(tree: exp.Query, texts: set[str]) -> None:
    """Cells stay text, so that ids keep their zeros, except where the query computes with them."""
    for column in list(tree.find_all(exp.Column)):
        parent = column.parent
        if column.name.lower() not in texts or parent is None:
            continue
        compared = isinstance(parent, COMPARISONS) and any(
            operand.is_number for operand in parent.iter_expressions()
        )
        if compared or isinstance(parent, ARITHMETIC):
            column.replace(exp.cast(column.copy(), "double"))
