"""A user's query, with the files that it names read as recsys reads any file."""

from collections.abc import Callable

import sqlglot
from sqlglot import exp

from recsys.errors import InputError
from recsys.inputs.cells import Caster
from recsys.inputs.headers import Headers, Layout
from recsys.inputs.locations import Query
from recsys.inputs.parts import Part
from recsys.inputs.vocabulary import BLANKS
from recsys.pipeline import Pipeline

ORDERINGS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.IntDiv, exp.Mod, exp.Neg, exp.Abs, exp.Round)
SUMMARIES = (exp.Sum, exp.Avg, exp.Min, exp.Max, exp.Greatest, exp.Least, exp.Ordered)
# These pass a value on as it is.
WRAPPERS = (exp.Paren, exp.Coalesce, exp.Nullif, exp.Case, exp.If)
IDS = ("customer_id", "product_id", "basket_id", "store_id")
DEDUPLICATIONS = (exp.Distinct, exp.Qualify, exp.Group, exp.RowNumber)
SALES = Layout(
    ("customer_id", "product_id"), ("date", "amount", "basket_id", "statuses", "store_id")
)


def over_parts(
    pipeline: Pipeline, query: Query, catalog: str | None, open_file: Callable[[str], list[Part]]
) -> str:
    """The query's SQL. `catalog` is the database of its tables, if that is not the default."""
    tree = _parse(query)
    own = {cte.alias.lower() for cte in tree.find_all(exp.CTE)}
    readers: dict[str, str] = {}
    for table in list(tree.find_all(exp.Table)):
        if not isinstance(table.this, exp.Identifier) or table.name.lower() in own:
            continue
        name = ".".join(part.name for part in table.parts)
        if name in query.files:
            reader = f"recsys_file_{len(readers) + 1}"
            parts = open_file(name)
            readers[reader] = _file_rows(pipeline, query, tree, parts)
            if query.setting == "input.transactions_query" and not tree.find(*DEDUPLICATIONS):
                _check_overlap(pipeline, parts)
            # As in DuckDB, a file without an alias goes by its stem.
            stem = name.replace(":", "/").rstrip("/").split("/")[-1].split(".")[0] or reader
            alias = table.args.get("alias") or exp.TableAlias(this=exp.to_identifier(stem, True))
            for key, value in {
                "this": exp.to_identifier(reader),
                "alias": alias,
                "db": None,
            }.items():
                table.set(key, value)
        elif catalog and not table.catalog:
            table.set("db", table.args.get("db") or exp.to_identifier("main"))
            table.set("catalog", exp.to_identifier(catalog, True))
    # As text, a whole number takes the type of its neighbour: coalesce(id, 0) leaves 007 as it is.
    for default in [d for coalesce in tree.find_all(exp.Coalesce) for d in coalesce.expressions]:
        if default.is_int:
            default.replace(exp.Literal.string(default.sql()))
    sql = tree.sql("duckdb", comments=False, pretty=True)
    tables = ",\n".join(
        f"{name} as not materialized (\n{rows}\n)" for name, rows in readers.items()
    )
    return f"with {tables}\nselect * from ({sql})" if readers else sql


def _parse(query: Query) -> exp.Query:
    try:
        trees = [tree for tree in sqlglot.parse(query.sql, "duckdb") if tree]
    except sqlglot.errors.SqlglotError as error:
        raise InputError(f"Cannot parse {query.setting}: {str(error).splitlines()[0]}") from None
    if len(trees) != 1 or not isinstance(trees[0], exp.Query) or trees[0].find(exp.DML, exp.Into):
        raise InputError(f"{query.setting} must be one SELECT.")
    return trees[0]


def _check_overlap(pipeline: Pipeline, parts: list[Part]) -> None:
    try:
        caster = Caster(pipeline, parts, SALES)
    except InputError:  # these files are no sales lines until the query has made them so
        return
    if len(caster.labels) > 1:
        caster.check_overlap()


def _file_rows(pipeline: Pipeline, query: Query, tree: exp.Query, parts: list[Part]) -> str:
    """A file's rows. A column that the query reckons with is a number, if all its cells are."""
    render, uses = pipeline.graph.templates.render, _numeric_uses(tree)
    texts = {c.name for part in parts for c in part.columns if c.type == "text"}
    figures = sorted(name for name in texts if name.lower() in uses)
    variables = {"parts": parts, "blanks": BLANKS, "figures": figures, "types": {}}
    if figures:
        names = {*figures, *(alias.alias for alias in tree.find_all(exp.Alias))}
        headers = Headers(pipeline.settings.columns)
        ids = {n.lower() for n in names if any(headers.matching(role, [n]) for role in IDS)}
        for alias in (alias for alias in tree.find_all(exp.Alias) if alias.alias.lower() in ids):
            ids.update(column.name.lower() for column in alias.find_all(exp.Column))
        looking = variables | {"rows": render("file_rows", variables), "ids": ids}
        [types] = pipeline.engine.fetch(render("figure_types", looking)).to_pylist()
        for name, kind in types.items():
            if kind == "written" and any(isinstance(use, ORDERINGS) for use in uses[name.lower()]):
                raise InputError(
                    f"{query.setting} would compare {name} as text, since it holds more than"
                    " plain numbers (1234.5) or dates (2024-01-31). Convert it in the query."
                )
        variables["types"] = {n: kind for n, kind in types.items() if kind in ("bigint", "double")}
    return render("file_rows", variables)


def _numeric_uses(tree: exp.Query) -> dict[str, list[exp.Expr]]:
    """For each column, what the query does with it that text would get wrong."""
    uses: dict[str, list[exp.Expr]] = {}
    aliases = []
    for column in tree.find_all(exp.Column):
        use = column.parent
        while isinstance(use, WRAPPERS):
            use = use.parent
        is_test = isinstance(use, exp.EQ | exp.NEQ | exp.In)
        if isinstance(use, exp.Alias):
            aliases.append((use.alias.lower(), column.name.lower()))
        elif isinstance(use, ORDERINGS + ARITHMETIC + SUMMARIES) or (
            use and is_test and any(side.is_number for side in use.iter_expressions())
        ):
            uses.setdefault(column.name.lower(), []).append(use)
    for alias, name in aliases * len(aliases):  # an alias may have an alias
        if alias in uses:
            uses.setdefault(name, uses[alias])
    return uses
