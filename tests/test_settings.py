from pathlib import Path

import pandas as pd
import pytest

from recsys.settings import load_settings, parse_assignment


def test_flags_beat_set_which_beats_the_file(cli, shop_files):
    Path("recsys.toml").write_text(
        f"[input]\ntransactions = '{shop_files[0]}'\n"
        "[run]\nmethod = 'popular'\nout = 'lists.csv'\n[lists]\ntop = 2\n"
    )
    longest = []
    for arguments in ([], ["--set", "lists.top=3"], ["--top", 4, "--set", "lists.top=3"]):
        cli("run", *arguments)
        longest.append(pd.read_csv("lists.csv")["rank"].max())
    assert longest == [2, 3, 4]


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("lists.per_clas=1", "Did you mean lists.per_class?"),
        ("rule.min_lift=1", "Did you mean rules.min_lift?"),
        ("top=5", "Did you mean lists.top?"),
        ("rules.min_support=10", "it is a fraction"),
        ("rules.min_lift=nan", "rules.min_lift cannot be"),
        ("lists.top=0", "lists.top cannot be"),
        ("segments.method=magic", "'som'"),
        ("lists.top", "section.key=value"),
        ("filters.allow=[Beer", "A list looks like"),
        ("engine.memory_limit=lots", "engine.memory_limit cannot be"),
    ],
)
def test_a_bad_setting_gets_one_message(cli, shop_files, assignment, message):
    printed = cli("run", "--transactions", shop_files[0], "--set", assignment, status=2)
    assert message in printed.err
    assert not list(Path().iterdir())


def test_a_missing_or_broken_file_is_named(cli):
    assert "absent.toml" in cli("run", "--config", "absent.toml", status=2).err
    Path("recsys.toml").write_text("[lists\n")
    assert "line 1" in cli("run", status=2).err


def test_bare_values_keep_their_spelling():
    texts = [
        "filters.exclude_products=007",
        "lists.emphasis.MISC. DAIRY=2",
        'filters.allow=["a",1]',
    ]
    settings = load_settings(None, dict(map(parse_assignment, texts)))
    assert settings.filters.exclude_products == ("007",)
    assert settings.lists.emphasis == {"MISC. DAIRY": 2}
    assert settings.filters.allow == ("a", "1")
