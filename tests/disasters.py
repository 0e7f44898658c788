"""Runs one job again and again in forked processes, each of which is killed or short of disk.

Each attempt works in its own copy of the directory `before`.
"""

import contextlib
import itertools
import os
import resource
import shutil
import signal
import sys
from pathlib import Path
from unittest.mock import patch

from recsys import Recommender
from recsys.engines.duckdb import DuckDBEngine
from recsys.errors import RecsysError
from recsys.progress import Progress


def job(progress=None):
    shop = Recommender("warehouse.duckdb", settings={"engine.threads": 1}, progress=progress)
    shop.run("sales", "products", method="popular", top=3, out="lists.csv")


def attempt(name, action):
    """The exit status of `action`, or minus the signal that ended it."""
    shutil.copytree("before", name)
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    status = 99
    try:
        os.chdir(name)
        action()
        status = 0
    except RecsysError as error:
        status = error.exit_status
    finally:
        os._exit(status)


def killed_at(moment):
    """Dies at the start of a step, partway through storing the results, or just after that."""
    moments, statements = itertools.count(), itertools.count()

    def tick():
        if next(moments) == moment:
            os.kill(os.getpid(), signal.SIGKILL)

    class Ticking(Progress):
        def step(self, name, done, total):
            tick()

    class Cursor:
        def __init__(self, cursor):
            self.cursor = cursor

        def __getattr__(self, name):
            if name == "commit" or next(statements) % 6 == 3:
                tick()
            return getattr(self.cursor, name)

    def publish(engine, publication, original=DuckDBEngine.publish):
        with patch.object(DuckDBEngine, "connection", Cursor(engine.connection)):
            original(engine, publication)
        tick()

    DuckDBEngine.publish = publish
    job(Ticking())


def short_of_disk(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    job()


if __name__ == "__main__":
    statuses = {}
    shutil.copytree("before", "after")
    with contextlib.chdir("after"):
        job()  # also compiles the templates, once for all the forks
    if sys.argv[1] == "kill":
        for moment in itertools.count():
            statuses[moment] = attempt(f"attempt-{moment}", lambda at=moment: killed_at(at))
            if statuses[moment] != -signal.SIGKILL:
                break
    else:
        for size in map(int, sys.argv[2:]):
            statuses[size] = attempt(f"attempt-{size}", lambda size=size: short_of_disk(size))
    Path("statuses.txt").write_text("".join(f"{k} {v}\n" for k, v in statuses.items()))
