import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from recsys.cli import run_command
from tests.generated import supermarket

pytest_plugins = ["tests.engines"]

FIXTURES = Path(__file__).parent.parent / "fixtures"

settings.register_profile(
    "quick", max_examples=10, derandomize=True, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("quick")
# A shell starts its background jobs deaf to Ctrl-C, which some tests send.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def in_empty_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shop_files(tmp_path_factory):
    """The sales and products of the standard made-up supermarket."""
    return supermarket().write(tmp_path_factory.mktemp("supermarket"))


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `recsys` in this process, checks its exit status, and returns `.out` and `.err`."""

    def run(*arguments, status=0):
        monkeypatch.setattr("sys.argv", ["recsys", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            run_command()
        printed = capsys.readouterr()
        assert (stopped.value.code or 0) == status, printed.err
        return printed

    return run


@pytest.fixture
def small_shop(in_empty_directory):
    """A shop whose sales.csv and products.csv are in the working directory."""
    shop = supermarket(customers=30, products=40, classes=6, lines=300)
    shop.write(Path())
    return shop
