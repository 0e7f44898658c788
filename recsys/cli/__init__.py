"""The `recsys` command: the `commands` of every module here.

These modules import heavy libraries only inside a command, so that `--help` is instant.
"""

import atexit
import gc
import os
import pkgutil
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import recsys
from recsys.cli.group import Commands
from recsys.cli.terminal import printable, spell_out_unprintable
from recsys.errors import RecsysError
from recsys.interrupts import STOPS

app = typer.Typer(
    help="Recommends products that each customer has never bought, from a sales extract, in SQL.",
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(__path__):
    if commands := getattr(import_module(f"{__name__}.{module.name}"), "commands", None):
        app.add_typer(commands)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"recsys {recsys.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None: ...


class WithoutPandas:
    """Arrow and DuckDB import pandas if they can, which takes longer than a small run."""

    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> None:
        if name == "pandas" and "pyspark" not in sys.modules:
            raise ModuleNotFoundError(name=name)


def main() -> None:
    """The program. It owns its process, so it can skip start-up work that no command needs."""
    sys.meta_path.insert(0, WithoutPandas())
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the steps would not use more
    gc.set_threshold(200_000)  # imports and templates make many objects and little garbage
    atexit.register(gc.freeze)
    # As an exception, a request to stop lets the job remove its unfinished files.
    for stop in STOPS:
        if signal.getsignal(stop) is not signal.SIG_IGN:  # as under nohup
            signal.signal(stop, signal.default_int_handler)
    run_command()


def run_command() -> None:
    spell_out_unprintable()
    try:
        app(prog_name="recsys")
    except RecsysError as error:
        _fail(str(error), error.exit_status)
    except OSError as error:
        _fail(str(error), 1)


def _fail(message: str, status: int) -> None:
    print(f"Error: {printable(message, lines=True)}", file=sys.stderr)
    sys.exit(status)
