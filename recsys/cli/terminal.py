"""Progress and notes on stderr, and text made safe to print."""

import re
import sys
import time
from io import TextIOWrapper
from typing import Self

from recsys.progress import Progress

QUIET_SECONDS = 1  # shorter jobs show no progress
LOG_INTERVAL_SECONDS = 10

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str, *, lines: bool = False) -> str:
    """Spells out the characters that a terminal would obey. With `lines`, line breaks stay."""
    return _CONTROL.sub(lambda c: c[0] if lines and c[0] == "\n" else ascii(c[0])[1:-1], text)


def spell_out_unprintable() -> None:
    """A character that the terminal's encoding lacks is shown by its number."""
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def write_exactly() -> None:
    """Data that goes to a file or a pipe is in UTF-8, which lacks no character."""
    if isinstance(sys.stdout, TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")


def erase_progress() -> None:
    if sys.stderr.isatty():
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)


class TerminalProgress(Progress):
    """One line that rewrites itself on a terminal; an occasional line in a log."""

    def __enter__(self) -> Self:
        self._started = self._logged = time.monotonic()
        return self

    def __exit__(self, *error: object) -> None:
        erase_progress()

    def step(self, name: str, done: int, total: int) -> None:
        now = time.monotonic()
        count = f"step {done + 1} of {total}: " if total > 1 else ""
        line = f"{now - self._started:3.0f} s  {count}{name}"
        if sys.stderr.isatty():
            if now - self._started > QUIET_SECONDS:
                erase_progress()
                print(line, end="", file=sys.stderr, flush=True)
        elif now - self._logged > LOG_INTERVAL_SECONDS:
            self._logged = now
            print(line, file=sys.stderr)

    def note(self, text: str) -> None:
        erase_progress()
        print(f"Note: {printable(text)}", file=sys.stderr)
