"""Changes to parsed DuckDB SQL that keep its meaning on another engine.

sqlglot changes the spelling. These cover what would otherwise fail or, worse, give another
result: number types, rounding, the order of text, and missing functions.
"""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import sqlglot
from sqlglot import exp

Rewrite = Callable[[Any], exp.Expr | None]
"""Returns the node's replacement, or None after changing it in place or not at all."""

REWRITES: dict[str, dict[type[exp.Expr], Rewrite]] = {"postgres": {}, "spark": {}}

# Plain names in DuckDB that one of the others reserves.
RESERVED = {"user", "grant", "minus", "current_role"}


def rewritten(tree: exp.Expr, dialect: str) -> exp.Expr:
    """Uses up `tree`."""
    # Children first, so that no rewrite takes another's result for DuckDB SQL.
    for node in reversed(list(tree.walk())):
        rewrite = REWRITES[dialect].get(type(node))
        if rewrite and (replacement := rewrite(node)) is not None:
            node.replace(replacement)
    return tree


def _rewrites(dialects: str, *kinds: type[exp.Expr]) -> Callable[[Rewrite], Rewrite]:
    def register(rewrite: Rewrite) -> Rewrite:
        for dialect in dialects.split():
            REWRITES[dialect].update(dict.fromkeys(kinds, rewrite))
        return rewrite

    return register


_pattern = cache(partial(sqlglot.parse_one, read="duckdb"))


def _like(pattern: str, **parts: exp.Expr) -> exp.Expr:
    """`pattern`, with copies of `parts` in place of the columns of those names."""
    tree: exp.Expr = _pattern(pattern).copy()
    for column in list(tree.find_all(exp.Column)):
        part = parts[column.name].copy()
        needs_brackets = isinstance(part, exp.Binary | exp.Predicate | exp.Not) and isinstance(
            column.parent, exp.Binary | exp.Unary
        )
        column.replace(exp.Paren(this=part) if needs_brackets else part)
    return tree


def _call(name: str, *arguments: exp.Expr) -> exp.Expr:
    return exp.Anonymous(this=name, expressions=[argument.copy() for argument in arguments])


def _is_double(node: exp.Expr) -> bool:
    """Whether that is plain without knowing the types of columns."""
    node = node.unnest()
    if isinstance(node, exp.Add | exp.Sub | exp.Mul):
        return _is_double(node.left) or _is_double(node.right)
    if isinstance(node, exp.Floor | exp.Sum | exp.Neg):
        return _is_double(node.this)
    if isinstance(node, exp.Cast):
        return node.is_type("double")
    return isinstance(node, exp.Div | exp.Ln | exp.Exp | exp.Sqrt | exp.Pow)


def _double(node: exp.Expr) -> exp.Expr:
    return node if _is_double(node) else _like("cast(x as double)", x=node.unnest())


@_rewrites("postgres spark", exp.Identifier)
def _quote_reserved(node: exp.Identifier) -> None:
    if node.name.lower() in RESERVED:
        node.set("quoted", True)


@_rewrites("postgres spark", exp.Div)
def _divide_as_doubles(node: exp.Div) -> None:
    """Elsewhere integers may divide to an integer, and decimals to a rounded decimal."""
    if not _is_double(node.right):
        node.set("this", _double(node.left))
    node.left.type = exp.DataType.build("double")  # or sqlglot adds a cast of its own


@_rewrites("postgres spark", exp.Avg, exp.Stddev, exp.StddevPop, exp.StddevSamp)
@_rewrites("postgres", exp.Ln, exp.Sqrt, exp.Pow, exp.Variance, exp.VariancePop)
def _compute_in_doubles(node: exp.Func) -> None:
    if not isinstance(node.this, exp.Distinct):
        node.set("this", _double(node.this))


@_rewrites("postgres spark", exp.Anonymous)
def _unknown_function(node: exp.Anonymous) -> exp.Expr | None:
    if node.name.lower() == "isfinite":
        return _like("(abs(x) < cast('Infinity' as double))", x=_double(node.expressions[0]))
    return None


@_rewrites("postgres spark", exp.IsNan)
def _is_nan(node: exp.IsNan) -> exp.Expr:
    return _like("(x = cast('NaN' as double))", x=_double(node.this))


@_rewrites("postgres spark", exp.RegexpFullMatch)
def _full_match(node: exp.RegexpFullMatch) -> exp.Expr:
    return _like("regexp_matches(x, ('^(?:' || y || ')$'))", x=node.this, y=node.expression)


# PostgreSQL


def _bytewise(text: exp.Expr) -> exp.Expr:
    """Callers pass a function, a cast, a constant or a `case`, which bind tighter than this."""
    return exp.Collate(this=text.copy(), expression=exp.to_identifier("C", True))


def _outcomes(node: exp.Expr) -> Iterator[exp.Expr]:
    if isinstance(node, exp.Case):
        yield from (branch.args["true"] for branch in node.args["ifs"])
    else:
        yield node


@_rewrites("postgres", exp.Cast)
def _cast_text_bytewise(node: exp.Cast) -> exp.Expr | None:
    """All text carries the collation "C", so that it sorts alike in every locale."""
    if node.is_type("int128"):
        node.set("to", exp.DataType.build("decimal(38, 0)"))
    return _bytewise(node) if node.is_type(*exp.DataType.TEXT_TYPES) else None


@_rewrites("postgres", exp.Alias)
def _constant_text_bytewise(node: exp.Alias) -> None:
    if any(outcome.is_string for outcome in _outcomes(node.this)):
        node.set("this", _bytewise(node.this))


@_rewrites("postgres", exp.Lower, exp.Upper)
def _change_case_beyond_ascii(node: exp.Func) -> exp.Expr:
    locale = exp.to_identifier("default", True)
    node.set("this", exp.Collate(this=exp.Paren(this=node.this), expression=locale))
    return _bytewise(node)


@_rewrites("postgres", exp.Literal)
def _exponent_makes_a_double(node: exp.Literal) -> exp.Expr | None:
    typed = isinstance(node.parent, exp.Cast)
    return _double(node) if node.is_number and "e" in node.name.lower() and not typed else None


@_rewrites("postgres", exp.Exp)
def _exp_without_underflow(node: exp.Exp) -> exp.Expr:
    return _like("case when x < -700 then 0 else exp(x) end", x=_double(node.this))


@_rewrites("postgres", exp.IntDiv)
def _whole_division(node: exp.IntDiv) -> exp.Expr:
    return exp.Div(this=_like("cast(x as bigint)", x=node.left), expression=node.right, typed=True)


@_rewrites("postgres", exp.Round)
def _round_to_places(node: exp.Round) -> exp.Expr:
    # PostgreSQL rounds a double's halves to even, and only a numeric to places.
    numeric = exp.Cast(this=node.this, to=exp.DataType(this=exp.DataType.Type.DECIMAL))
    return _double(_call("round", numeric, *filter(None, [node.args.get("decimals")])))


@_rewrites("postgres", exp.BitwiseLeftShift, exp.BitwiseRightShift)
def _shift_by_an_integer(node: exp.Binary) -> None:
    node.set("expression", _like("cast(x as integer)", x=node.right.unnest()))


@_rewrites("postgres", exp.ArgMin, exp.ArgMax)
def _first_in_order(node: exp.Func) -> exp.Expr:
    direction = "desc" if isinstance(node, exp.ArgMax) else "asc"
    present = "filter (where x is not null and y is not null)"
    pattern = f"(array_agg(x order by y {direction}) {present})[1]"
    return _like(pattern, x=node.this, y=node.expression)


@_rewrites("postgres", exp.IgnoreNulls)
def _any_value(node: exp.IgnoreNulls) -> exp.Expr | None:
    return exp.Min(this=node.this.this) if isinstance(node.this, exp.AnyValue) else None


@_rewrites("postgres", exp.Contains)
def _contains(node: exp.Contains) -> exp.Expr:
    return _like("(strpos(x, y) > 0)", x=node.this, y=node.expression)


# Spark


@_rewrites("spark", exp.Floor, exp.Ceil)
def _floor_stays_a_double(node: exp.Func) -> exp.Expr | None:
    cast_already = isinstance(node.parent, exp.Cast)
    return None if cast_already else _like("cast(x as double)", x=node)


@_rewrites("spark", exp.Cast)
def _cast_rounds(node: exp.Cast) -> None:
    """Spark cuts the fraction off. DuckDB and PostgreSQL round, halves to even."""
    value = node.this.unnest()
    if node.is_type("int128"):
        node.set("to", exp.DataType.build("decimal(38, 0)"))
    elif node.is_type(*exp.DataType.INTEGER_TYPES) and (
        isinstance(value, exp.Mul) or (_is_double(value) and not isinstance(value, exp.Floor))
    ):
        node.set("this", _call("bround", value))


@_rewrites("spark", exp.DateDiff)
def _days_between(node: exp.DateDiff) -> exp.Expr | None:
    # With a unit, Spark goes by way of timestamps in the session's time zone.
    days = node.text("unit").lower() == "day"
    return _call("datediff", node.this, node.expression) if days else None


@_rewrites("spark", exp.CTE)
def _no_materialisation_hint(node: exp.CTE) -> None:
    node.set("materialized", None)
