"""Real PostgreSQL and Spark servers on loopback, for the tests and the benchmarks."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

LOOPBACK = "127.0.0.1"
PASSWORD = "hunter2-Zq"
# Debian keeps the server's programs off the PATH.
POSTGRES_PATH = os.pathsep.join(
    [*map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)), os.environ["PATH"]]
)
SPARK_ON_LOOPBACK = {
    "spark.driver.host": LOOPBACK,
    "spark.driver.bindAddress": LOOPBACK,
    "spark.ui.enabled": "false",
}


def missing(engine):
    """What must be installed before the engine can run, if anything."""
    needs = {
        "duckdb": {},
        "postgres": {
            "psycopg": find_spec("psycopg"),
            "a PostgreSQL server": shutil.which("initdb", path=POSTGRES_PATH),
        },
        "spark": {
            "pyspark": find_spec("pyspark"),
            "Java": shutil.which("java") or os.environ.get("JAVA_HOME"),
        },
    }
    return " and ".join(name for name, found in needs[engine].items() if not found)


def free_port():
    with socket.socket() as listener:
        listener.bind((LOOPBACK, 0))
        return listener.getsockname()[1]


@contextmanager
def temporary_postgres():
    """The URL of a database `shop` that an ordinary role owns.

    Its locale sorts text unlike bytes, as most warehouses' do.
    """
    programs = Path(shutil.which("initdb", path=POSTGRES_PATH)).resolve().parent
    user = "nobody" if os.geteuid() == 0 else None  # the server refuses to run as root
    port = free_port()
    with tempfile.TemporaryDirectory(prefix="recsys-postgres-") as directory:
        if user:
            shutil.chown(directory, user)

        def call(program, *arguments, text=None):
            done = subprocess.run(
                [programs / program, *arguments],
                input=text,
                user=user,
                cwd=directory,
                capture_output=True,
                text=True,
            )
            assert not done.returncode, done.stdout + done.stderr

        locale = "--encoding=UTF8", "--locale=C", "--locale-provider=icu", "--icu-locale=en-US"
        call("initdb", "-D", "data", "--no-sync", "--auth-host=scram-sha-256", *locale)
        setup = (
            f"create role analyst login password '{PASSWORD}'\ncreate database shop owner analyst\n"
        )
        call("postgres", "--single", "-D", "data", "postgres", text=setup)
        options = f"-h {LOOPBACK} -p {port} -k '' -F"
        call("pg_ctl", "start", "-D", "data", "-l", "log", "-o", options)
        try:
            yield f"postgresql://analyst:{PASSWORD}@{LOOPBACK}:{port}/shop"
        finally:
            call("pg_ctl", "stop", "-D", "data", "-m", "immediate")


def spark_environment(settings=None):
    """Environment variables under which a new Spark driver has these settings."""
    options = [f'--conf "{k}={v}"' for k, v in (SPARK_ON_LOOPBACK | (settings or {})).items()]
    return {
        "SPARK_LOCAL_IP": LOOPBACK,
        "PYSPARK_SUBMIT_ARGS": " ".join([*options, "pyspark-shell"]),
    }
