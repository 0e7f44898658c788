"""The errors that recsys raises on purpose."""

import re
from collections.abc import Sequence

_PASSWORD = re.compile(
    r"(://[^/:@\s]*:)\S*(?=@)|((?:password|pwd)\s*=\s*)(?:'[^']*'|[^&\s]+)", re.I
)


def without_passwords(text: str) -> str:
    return _PASSWORD.sub(lambda match: f"{match[1] or match[2]}***", text)


class RecsysError(Exception):
    """Something went wrong, and the message says what."""

    exit_status = 1

    def __init__(self, message: str) -> None:
        super().__init__(without_passwords(message))


class InputError(RecsysError):
    """The user's files, ids or settings need changing."""

    exit_status = 2


def listed(values: Sequence[object], most: int = 30) -> str:
    """Some of a user's values, for a message."""
    shown = ", ".join(repr(str(value)[:60]) for value in values[:most])
    return shown + (f" and {len(values) - most} more" if len(values) > most else "")
