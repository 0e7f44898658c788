"""The options that commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Literal

from typer import Argument, Option

from recsys.cli.terminal import TerminalProgress

Transactions = Annotated[str | None, Option(metavar="FILE", help="The sales lines.")]
Products = Annotated[str | None, Option(metavar="FILE", help="The catalogue.")]
Top = Annotated[int | None, Option(metavar="N", help="The length of a list.  [default: 20]")]
Out = Annotated[
    str | None, Option(metavar="FILE", help="A .csv, .parquet or .jsonl file to write.")
]
Customer = Annotated[str, Argument(metavar="CUSTOMER", help="A customer's id.")]
Format = Annotated[Literal["table", "csv", "json"], Option("--format", help="How to print.")]
# For commands that take ids, so that one such as -12 is not read as an option.
TAKES_IDS = {"ignore_unknown_options": True}


def _common_options(
    config: Annotated[
        str | None, Option(metavar="FILE", help="The settings file.  [default: recsys.toml]")
    ] = None,
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="SECTION.KEY=VALUE", help="Change a setting. Repeatable."),
    ] = None,
    db: Annotated[
        str | None,
        Option(
            metavar="WHERE", help="Where results are stored.  [default: recommendations.duckdb]"
        ),
    ] = None,
    engine: Annotated[
        str | None, Option(metavar="NAME", help="duckdb (the default), spark or postgres.")
    ] = None,
) -> None: ...


def with_recommender(
    command: Callable[..., None], default_config: str | None = None
) -> Callable[..., None]:
    """Replaces a command's first parameter, a `Recommender`, by the options that open one."""

    @wraps(command)
    def opened(
        config: str | None,
        changes: list[str] | None,
        db: str | None,
        engine: str | None,
        **own: str,
    ) -> None:
        from recsys.api import Recommender
        from recsys.settings import parse_assignment

        settings = dict(map(parse_assignment, changes or []))
        config = config or default_config
        with TerminalProgress() as progress:
            shop = Recommender(
                db, engine=engine, config=config, settings=settings, progress=progress
            )
            command(shop, **own)

    _, *own = inspect.signature(command).parameters.values()
    parameters = [*own, *inspect.signature(_common_options).parameters.values()]
    opened.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    opened.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return opened
