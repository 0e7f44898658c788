"""Lays out statements for reading. Only white space changes, and where the header stands."""

import re
from itertools import pairwise

INDENT = 4

_HEADER = re.compile(r"(create [^\n]* as\n)((?:--[^\n]*\n)*)")
# Text in which a bracket or a line break is not part of the statement's structure.
_OPAQUE = r"""'[^']*'|"[^"]*"|\$\$.*?\$\$|--[^\n]*|/\*.*?\*/"""
_LINE = re.compile(rf"(?:{_OPAQUE}|[^\n])*\n?", re.DOTALL)
_BRACKET = re.compile(rf"{_OPAQUE}|([()])", re.DOTALL)


def commented(text: str) -> str:
    return "".join(f"-- {line}".rstrip() + "\n" for line in text.splitlines())


def terminated(statement: str) -> str:
    may_end_in_comment = "--" in statement.rpartition("\n")[2]
    return statement + "\n" * may_end_in_comment + ";\n"


def split_header(statement: str) -> tuple[str, str]:
    """The comment that opens a `create` statement's query, and the statement without it."""
    found = _HEADER.match(statement)
    return (found[2], found[1] + statement[found.end() :]) if found else ("", statement)


def reindented(sql: str) -> str:
    """Indents what macros left at the margin, so that each line is inside its brackets."""
    lines: list[str] = []
    openers: list[int] = []  # the indentation of the line that holds each open bracket
    shifts = [0]  # how far lines have had to move, at each depth
    for line in _LINE.findall(_subqueries_opened(sql)):
        text, indent = line.strip(), len(line) - len(line.lstrip(" "))
        if not text:
            if len(lines) > 1 and lines[-1] and not openers:
                lines.append("")
            continue
        if openers and text.startswith(")"):
            indent = openers[-1]
        elif openers:
            shifts[-1] = max(shifts[-1], openers[-1] + INDENT - indent)
            indent += shifts[-1]
        lines.append(" " * indent + text)
        for bracket in _BRACKET.findall(text):
            if bracket == "(":
                openers.append(indent)
                shifts.append(0)
            elif bracket and openers:
                del openers[-1], shifts[-1]
    return "\n".join(lines).rstrip()


def _subqueries_opened(sql: str) -> str:
    """Puts a query of several lines below its opening bracket, and above its closing one."""
    breaks, opened = set(), []
    for match in _BRACKET.finditer(sql):
        if match[1] == "(":
            opened.append(match.end())
        elif match[1] and opened:
            start, end = opened.pop(), match.start()
            if sql.startswith(("select\n", "select distinct\n", "with "), start):
                breaks |= {start, end}
    cuts = [0, *sorted(breaks), len(sql)]
    return "\n".join(sql[start:end] for start, end in pairwise(cuts))
