"""Runs every benchmark, or those named, and prints each result beside its target.

Usage: python -m benchmarks [NAME ...]
"""

import sys
from importlib import import_module
from pathlib import Path

MODULES = sorted(
    path.stem
    for path in Path(__file__).parent.glob("[a-z]*.py")
    if "def measure(" in path.read_text()
)
VERDICTS = {True: "met", False: "**missed**", None: ""}


def main(names: list[str]) -> None:
    if set(names) - set(MODULES):
        sys.exit(f"Choose from: {' '.join(MODULES)}")
    print("| Job | Measured | Target | |\n|---|---|---|---|")
    for name in names or MODULES:
        for result in import_module(f"benchmarks.{name}").measure():
            cells = [result.job, result.measured, result.target, VERDICTS[result.met]]
            print(f"| {' | '.join(cells)} |", flush=True)


main(sys.argv[1:])
