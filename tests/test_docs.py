"""The manual says what the product does."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs.make_reference import PAGE, reference
from recsys.settings import all_fields
from recsys.templates import DIRECTORY
from tests.generated import supermarket

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def examples(page):
    return re.findall(r"^```(sh|python)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=lambda page: page.name)
def test_the_examples_run(page):
    market = supermarket()
    market.write(Path())
    ratings = market.sales.drop_duplicates(["customer_id", "product_id"])
    ratings = ratings[["customer_id", "product_id"]].assign(rating=ratings["amount"].abs() // 2 + 1)
    ratings.to_csv("ratings.csv", index=False)
    recsys = f'recsys() {{ "{sys.executable}" -m recsys "$@"; }}\n'
    earlier_python = ""
    for language, code in examples(page):
        if language == "python":
            earlier_python += code
        command = (
            ["bash", "-ec", recsys + code]
            if language == "sh"
            else [sys.executable, "-c", earlier_python]
        )
        done = subprocess.run(
            command, env=os.environ | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{code}\n{done.stderr}"


def test_the_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "run: python -m docs.make_reference"


@each_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target


@each_page
def test_the_settings_that_it_names_exist(page):
    known = {name for name, _ in all_fields()}
    sections = "|".join({name.split(".")[0] for name in known} - {"columns"})
    named = re.findall(rf"(?:`|--set )((?:{sections})\.[a-z_.]+)[`= ]", page.read_text("utf-8"))
    files = (".csv", ".sql", ".py", ".md", ".dat", ".parquet", ".png", ".jsonl", ".xlsx")
    assert {name for name in named if not name.endswith(files)} <= known


def test_every_step_states_its_grain():
    steps = [path for path in DIRECTORY.rglob("*.sql") if path.parent.name != "macros"]
    assert len({path.stem for path in steps}) == len(steps)
    assert [path.name for path in steps if "-- Grain: " not in path.read_text("utf-8")] == []
