"""CSV and its relatives. Only the head is looked at here: DuckDB reads the rows, as text."""

import csv
import gzip
import re
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import IO, Any

from recsys.errors import InputError
from recsys.inputs.headers import HEADER_ROWS, Headers, Layout
from recsys.inputs.locations import unpatterned
from recsys.inputs.parts import Part, named_columns
from recsys.quoting import literal

DELIMITERS = (",", "\t", ";", "|", "::")
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BLOCK = 1 << 18
# Lines of spaces, DOS's end-of-file mark and SQL Server's footer.
NO_DATA = re.compile(r"^(?:[ \t\x1a]+|\(\d+ rows? affected\))$", re.MULTILINE)
# What to say for each kind of row that DuckDB rejects.
BROKEN_ROWS = {
    "TOO MANY COLUMNS": "has more fields than the header's {fields}."
    " A value that holds the delimiter needs double quotes around it",
    "MISSING COLUMNS": "has only {column_idx} of the header's {fields} fields."
    " Complete or remove it, and check that the file was not cut short",
    "UNQUOTED VALUE": 'has a stray quote. Inside a quoted value, write " as ""',
    "LINE SIZE OVER MAXIMUM": "is longer than 2 MB, which is the most that a row may be."
    " Export the file without its long text, and check that no quote is left open",
}


def opened(path: Path, mode: str, encoding: str | None = None) -> IO[Any]:
    opener: Any = gzip.open if path.suffix.lower() == ".gz" else open
    return opener(path, mode, encoding=encoding)  # type: ignore[no-any-return]


def encoding_of(path: Path) -> str:
    from charset_normalizer import from_bytes

    with opened(path, "rb") as file:
        fits = from_bytes(
            file.read(), cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False
        )
    if not fits:
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Set input.encoding."
        )
    return min((match.encoding for match in fits), key=ENCODINGS.index)


def copy_tidily(path: Path, encoding: str, copy: Path) -> str:
    """Writes the lines as UTF-8, with one kind of line end, and returns a sample of accents."""
    sample = ""
    with (
        opened(path, "rt", encoding) as text,
        copy.open("w", encoding="utf-8", newline="\n") as tidy,
    ):
        while block := text.read(BLOCK) + text.readline():
            tidy.write(NO_DATA.sub("", block.removeprefix("\ufeff")))
            if not (sample or block.isascii()):
                sample = "".join(re.findall(r"[\w ]{0,20}[^\0-~][^\0-\x1f,;|]{0,20}", block)[:1])
    return sample


def open_delimited(label: str, path: Path, headers: Headers, layout: Layout | None) -> Part:
    """`path` is in UTF-8."""
    with opened(path, "rt", "utf-8-sig") as text:
        lines = [line[:BLOCK] for line in islice(text, HEADER_ROWS * 2)]
    if lines and "\0" in lines[0]:
        raise InputError(f"{label} is not text in a known encoding. Set input.encoding.")
    # DuckDB's sniffer takes a file with one broken row, or a footer, for a single column.
    splits = {delimiter: _split(lines, delimiter) for delimiter in DELIMITERS}
    delimiter = max(splits, key=lambda delimiter: _merit(splits[delimiter], headers))
    names, above = headers.find(label, splits[delimiter], layout)
    data = [row for row in splits[delimiter][above:] if any(map(str.strip, row))]
    # Some exports end every row with a delimiter, but not the header, or the other way round.
    if data and all(len(row) == len(names) + 1 and not row[-1] for row in data):
        names.append("")
    elif data and not names[-1] and all(len(row) == len(names) - 1 for row in data):
        names.pop()
    columns = named_columns(names)
    types = ",\n".join(f"{literal(column.name)}: 'varchar'" for column in columns)
    compression = "gzip" if path.suffix.lower() == ".gz" else "none"
    # With its default nullstr, DuckDB would pass a row with an empty field too many.
    source = (
        f"read_csv([], auto_detect = false, header = false, skip = {above},"
        f" delim = {literal(delimiter)}, quote = '\"', escape = '\"', nullstr = '\\N',\n"
        f"compression = '{compression}', hive_partitioning = false, columns = {{\n{types}}})"
    )
    points = delimiter in (",", "::")
    return Part((label,), source, columns, (unpatterned(path),), grid=True, points=points)


def _split(lines: list[str], delimiter: str) -> list[list[str]]:
    if len(delimiter) > 1:
        return [line.rstrip("\n").split(delimiter) for line in lines]
    rows: list[list[str]] = []
    with suppress(csv.Error):  # an unclosed quote, for DuckDB to report with its line
        rows.extend(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    return rows


def _merit(rows: list[list[str]], headers: Headers) -> tuple[int, int]:
    """The right delimiter reveals headers or, failing that, cuts most rows to one width."""
    widths = [len(row) for row in rows if len(row) > 1]
    known = max((headers.known(row) for row in rows[:HEADER_ROWS] if len(row) > 1), default=0)
    return known, max(map(widths.count, set(widths)), default=0)


def broken_row(connection: Any, part: Part) -> str | None:
    """What is wrong with the first row of a delimited file that DuckDB cannot read."""
    scan = f"{part.scan.removesuffix(')')}, store_rejects = true, rejects_limit = 1000)"
    connection.execute(f"select count(columns(*)) from {scan}").fetchall()
    first = "select * from reject_errors order by line, column_idx limit 1"
    for row in connection.sql(first).to_arrow_table().to_pylist():
        problem = BROKEN_ROWS.get(row["error_type"], "cannot be read: {error_message}")
        problem = problem.format(fields=len(part.columns), **row)
        return f"Line {row['line']} of {part.labels[0]} {problem}."
    return None
