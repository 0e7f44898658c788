"""CSV and its relatives. Only the head is looked at here: DuckDB reads the rows, as text."""

import codecs
import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, cast

from recsys.errors import InputError
from recsys.inputs.parts import HEADER_ROWS, Part, find_header, named_columns
from recsys.inputs.roles import Headers, Layout
from recsys.quoting import literal

DELIMITERS = (",", "\t", ";", "|", "::")
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
BLOCK = 1 << 18
# Lines of spaces, DOS's end-of-file mark and SQL Server's footer.
NO_DATA = re.compile(r"^(?:[ \t\x1a]+|\(\d+ rows? affected\))$", re.MULTILINE)


@contextmanager
def _opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield cast(IO[bytes], file)
    except UnicodeError as error:
        raise InputError(f"Cannot read {path}: {error}. Set input.encoding.") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"Cannot read {path}: {error}") from None


@contextmanager
def _text(path: Path, encoding: str) -> Iterator[IO[str]]:
    with _opened(path) as file:
        yield io.TextIOWrapper(file, "utf-8-sig" if is_utf8(encoding) else encoding)


def is_utf8(encoding: str) -> bool:
    return encoding.replace("-", "_") == "utf_8"


def has_byte_order_mark(path: Path) -> bool:
    with _opened(path) as file:
        return file.read(3) == codecs.BOM_UTF8


def encoding_of(path: Path, *, thorough: bool) -> str:
    """Judged by the first block that is not ASCII. Unless `thorough`, only the head counts."""
    with _opened(path) as file:
        blocks = islice(iter(lambda: file.read(BLOCK), b""), None if thorough else 1)
        sample = next((block for block in blocks if not block.isascii()), b"")
        if not sample:
            return "utf_8"
        # Reads on to the end of a character, in UTF-8 and in UTF-16.
        while (sample[-1] > 127 or sample[-2:-1] > b"\x7f") and (more := file.read(2)):
            sample += more
    from charset_normalizer import from_bytes

    matches = from_bytes(sample, cp_isolation=ENCODINGS, threshold=1, preemptive_behaviour=False)
    if not matches:
        raise InputError(
            f"{path} is not text in UTF-8, UTF-16 or Windows-1252. Set input.encoding."
        )
    return min((match.encoding for match in matches), key=ENCODINGS.index)


def copy_tidily(path: Path, encoding: str, copy: Path) -> None:
    """Writes the same lines as UTF-8, with one kind of line end."""
    with copy.open("w", encoding="utf-8", newline="\n") as tidy:
        for block in _blocks(path, encoding):
            tidy.write(NO_DATA.sub("", block))


def _blocks(path: Path, encoding: str) -> Iterator[str]:
    with _text(path, encoding) as text:
        while block := text.read(BLOCK):
            yield block + text.readline()


def open_delimited(label: str, path: Path, headers: Headers, layout: Layout | None) -> Part:
    """`path` is in UTF-8."""
    with _opened(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", errors="replace")
        lines = [line[:BLOCK] for line in islice(text, HEADER_ROWS * 2)]
    if lines and "\0" in lines[0]:
        raise InputError(f"{label} is not text in a known encoding. Set input.encoding.")
    splits = {delimiter: _split(lines, delimiter) for delimiter in DELIMITERS}
    delimiter = max(splits, key=lambda delimiter: _merit(splits[delimiter], headers))
    rows = splits[delimiter]
    names, above = find_header(label, rows[:HEADER_ROWS], headers, layout)
    data = [row for row in rows[above:] if any(map(str.strip, row))]
    # Some exports end every row with a delimiter, but not the header, or the other way round.
    if data and all(len(row) == len(names) + 1 and not row[-1] for row in data):
        names.append("")
    elif data and not names[-1] and all(len(row) == len(names) - 1 for row in data):
        names.pop()
    columns = named_columns(names)
    types = ", ".join(f"{literal(column.name)}: 'varchar'" for column in columns)
    compression = "gzip" if path.suffix.lower() == ".gz" else "none"
    # With its default nullstr, DuckDB would pass a row with an empty field too many.
    where = file_literal(path)
    scan = (
        f"read_csv({where}, auto_detect = false, header = false, skip = {above},"
        f" delim = {literal(delimiter)}, quote = '\"', escape = '\"', nullstr = '\\N',"
        f" compression = '{compression}', hive_partitioning = false, columns = {{{types}}})"
    )
    return Part(label, scan, columns, grid=True, points=delimiter in (",", "::"), file=where)


def file_literal(path: Path) -> str:
    """A path as DuckDB wants it, which would take brackets for a pattern."""
    return literal(re.sub(r"[*?\[]", r"[\g<0>]", str(path.absolute())))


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
