"""Output files, terminals, damaged databases, and options that would otherwise be dropped."""

import os
import resource
import signal
import stat
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from recsys import Recommender
from recsys.output import replacing
from tests.reading import save
from tests.stored import files

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs signals, groups and file limits")
POLISH = "customer_id,product_id,class\na,1,Żywność\nb,2,Napoje\n"


def recsys(*arguments, before="", **options):
    program = f"{before}\nfrom recsys.cli import main\nmain()"
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parent.parent)}
    environment |= options.pop("env", {})
    command = [sys.executable, "-c", program, *arguments]
    return subprocess.run(command, capture_output=True, env=environment, **options)


def test_two_writers_of_one_file_each_have_their_own_draft():
    with replacing("lists.csv") as first:
        first.write_text("first")
        with replacing("lists.csv") as second:
            second.write_text("second")
    assert files() == {"lists.csv": b"first"}


@posix_only
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGINT"])
def test_a_stopped_run_leaves_no_draft(stop):
    before = f"""
import os, signal
from recsys import publishing
def export(*arguments, write=publishing.export):
    write(*arguments)
    os.kill(os.getpid(), {getattr(signal, stop)})
publishing.export = export
"""
    done = recsys("run", "--transactions", save(POLISH), "--out", "lists.csv", before=before)
    assert (done.returncode, b"Interrupted" in done.stderr) == (1, True)
    assert [path.name for path in Path().iterdir()] == ["sales.csv"]


@posix_only
@pytest.mark.parametrize("name", ["lists.csv", "lists.parquet"])
def test_mode_and_group_are_kept_throughout(name, monkeypatch):
    def access(path):
        return stat.S_IMODE(Path(path).stat().st_mode), Path(path).stat().st_gid

    from recsys import publishing

    def export(engine, select, draft, out, write=publishing.export):
        seen.append(access(draft))
        write(engine, select, draft, out)
        seen.append(access(draft))

    group = 8 if os.geteuid() == 0 else os.getgroups()[-1]
    os.chown(save("old", name), -1, group)
    Path(name).chmod(0o640)
    seen = []
    monkeypatch.setattr(publishing, "export", export)
    Recommender(":memory:").run(save(POLISH), method="popular", out=name)
    assert [*seen, access(name)] == [(0o640, group)] * 3


@pytest.mark.parametrize(
    "db",
    ["host=h user=u password=secret", "dbname = shop", "postgresql://u:secret@h/shop"],
)
def test_a_connection_string_is_postgresql(db):
    assert Recommender(db).settings.engine.name == "postgres"


@pytest.mark.parametrize(
    "options",
    [
        ["--db", "host=h user=u password=secret dbname=d", "--engine", "duckdb"],
        ["--db", "Server=h;Uid=u;Pwd=secret"],
        ["--db", "postgresql+psycopg://u:secret@h/shop"],
    ],
)
def test_no_file_is_named_after_a_password(cli, options):
    error = cli("run", "--transactions", save(POLISH), *options, status=2).err
    assert "not the name of a DuckDB file" in error and "secret" not in error
    assert [path.name for path in Path().iterdir()] == ["sales.csv"]


@pytest.mark.parametrize("harm", ["every block", "the later blocks", "cut short"])
def test_a_damaged_database_is_called_damaged(cli, shop_files, harm):
    Recommender().run(*shop_files, method="popular")
    db = Path("recommendations.duckdb")
    data = bytearray(db.read_bytes())
    for at in range(20_000 if harm == "every block" else 300_000, len(data), 100_000):
        data[at] ^= 0xFF
    db.write_bytes(data[:20_000] if harm == "cut short" else data)
    assert "is damaged" in cli("show", "C1", status=2).err


def test_a_terminal_that_lacks_a_letter_still_gets_the_list():
    Recommender().run(save(POLISH), method="popular")
    narrow = {"PYTHONIOENCODING": "cp1252"}
    assert rb"\u017bywno\u015b\u0107" in recsys("show", "b", env=narrow).stdout
    assert "Żywność".encode() in recsys("show", "b", "--format", "csv", env=narrow).stdout


@posix_only
def test_a_full_disk_and_an_unsafe_template_cache_end_in_no_traceback(tmp_path):
    Path("elsewhere").mkdir(0o750)
    Path(f"recsys-templates-{os.getuid()}").symlink_to("elsewhere")
    arguments, cache = ("init", "--transactions", save(POLISH)), {"TMPDIR": str(tmp_path)}
    full = recsys(*arguments, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9)))
    assert full.stderr.startswith(b"Error: Could not write recsys.toml")
    assert not Path("recsys.toml").exists()
    assert recsys(*arguments, env=cache).returncode == 0
    assert stat.S_IMODE(Path("elsewhere").stat().st_mode) == 0o750 and not files("elsewhere")


def test_rules_and_segments_preview_a_settings_file(cli, shop_files):
    Recommender().run(*shop_files, method="affinity")
    Path("other.toml").write_text("[rules]\nmax_rules = 1\n[segments]\nmethod = 'none'")
    cli("segments", "--config", "other.toml", "--out", "members.csv")
    assert pd.read_csv("members.csv").segment.nunique() == 1
    assert len(Recommender(config="other.toml").rules()) == 2 < len(Recommender().rules())


def test_no_option_is_dropped_in_silence(cli, shop_files):
    sales = ["--transactions", shop_files[0]]
    twice = cli("acceptance", *sales, "--campaign", "A", "--campaign", "B", status=2)
    assert "--campaign is given 2 times" in twice.err
    assert "--ratings is" in cli("ratings", "recommend", *["--ratings", "a"] * 2, status=2).err
    run = ["run", *sales, "--method", "popular"]
    assert "The last one counts" in cli(*run, "--top", 1, "--top", 2).err
    assert "lists.top had no effect" in cli("show", "C1", "--set", "lists.top=5").err
    assert cli("show", "C1", "--set", "lists.top=2").err == ""
    evaluate = ["evaluate", *sales, "--method", "popular"]
    assert "run.out had no effect" in cli(*evaluate, "--set", "run.out=a.csv").err


def test_a_broken_row_is_named_on_the_command_line(cli):
    Path("broken.csv").write_text("customer_id,product_id\na,A\nb\n")
    assert "Line 3 of broken.csv" in cli("run", "--transactions", "broken.csv", status=2).err
