"""What holds for every command: no option is dropped unseen, and an interruption is one line."""

import sys
from collections import Counter
from typing import Any

from typer.core import TyperGroup

from recsys.cli.terminal import TerminalProgress
from recsys.errors import InputError, RecsysError

# Given twice, these can only mean that the later one is to count. Any other might mean both.
OVERRIDABLE = {"--db", "--engine", "--out", "--deliver", "--as-of", "--top", "--days", "--format"}


class Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, own = super().resolve_command(ctx, args)
        if command and not isinstance(command, TyperGroup):
            _check_repeats(command, own)
        return name, command, own

    def invoke(self, ctx: Any) -> Any:
        try:
            result = super().invoke(ctx)
        except BaseException as error:
            if _is_interruption(error):
                raise RecsysError(
                    "Interrupted. The stored tables and the files are whole."
                ) from None
            raise
        sys.stdout.flush()  # here a full disk can still be reported
        return result


def _check_repeats(command: Any, args: list[str]) -> None:
    context = command.context_class(command, **command.context_settings)
    values, _, given = command.make_parser(context).parse_args(list(args))
    settings = Counter(change.partition("=")[0].strip() for change in values.get("changes", ()))
    for key in (key for key, count in settings.items() if count > 1):
        TerminalProgress().note(
            f'--set {key} is given again. The last counts: a list is ["A", "B"].'
        )
    for option, count in Counter(given).items():
        name = option.opts[0]
        if count == 1 or option.multiple or getattr(option, "is_flag", False):
            continue
        if name not in OVERRIDABLE:
            raise InputError(
                f"{name} is given {count} times, and `recsys {command.name}` takes one."
            )
        TerminalProgress().note(f"{name} is given {count} times. The last one counts.")


def _is_interruption(error: BaseException | None) -> bool:
    """DuckDB turns an interruption into an error of its own."""
    chain: list[BaseException] = []
    while error and error not in chain:  # an error that is raised again can close the chain
        chain.append(error)
        error = error.__cause__ or error.__context__
    return any(isinstance(link, KeyboardInterrupt) for link in chain)
