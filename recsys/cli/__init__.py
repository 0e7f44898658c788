"""The `recsys` command: the `commands` of every module here.

These modules import heavy libraries only inside a command, so that `--help` is instant.
"""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

import recsys
from recsys.cli.terminal import printable
from recsys.errors import RecsysError

app = typer.Typer(
    help="Recommends products that each customer has never bought, from a sales extract, in SQL.",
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
    run_command()


def run_command() -> None:
    try:
        app(prog_name="recsys")
    except RecsysError as error:
        print(f"Error: {printable(str(error), lines=True)}", file=sys.stderr)
        sys.exit(error.exit_status)
