"""What it costs to give `chain` as CSV instead of Parquet."""

import sys
from collections.abc import Iterator

from benchmarks.data import extract
from benchmarks.timing import Result, at_most, run_on, side_by_side

# Every column, with the types that DuckDB's sniffer picks, into memory.
BARE_READ = (
    "import sys, duckdb;"
    "duckdb.execute('create table lines as select * from read_csv(?)', [sys.argv[1]])"
)


def measure() -> Iterator[Result]:
    text, typed = extract("chain", "csv"), extract("chain")
    bare_read = [sys.executable, "-c", BARE_READ, str(text.transactions)]
    for method in ("affinity", "blend"):
        from_csv, from_parquet, bare = side_by_side(
            run_on(text, "--method", method, name="csv"),
            run_on(typed, "--method", method),
            bare_read,
        )
        job = f"`{method}`, chain as CSV, against its Parquet run plus DuckDB's bare read"
        yield at_most(job, from_csv.seconds, from_parquet.seconds + bare.seconds, 1.5)
