"""A Spark standalone cluster on loopback: a master and two worker processes of one core each."""

import json
import os
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import pyspark

from tests.servers import LOOPBACK, free_port, spark_environment

SPARK_CLASS = Path(pyspark.__file__).parent / "bin" / "spark-class"
WORKERS = 2
PATIENCE_SECONDS = 900


@dataclass(frozen=True)
class Cluster:
    url: str
    workers: list[subprocess.Popen[bytes]]
    events: Path

    def command(self, command: list[str], *, logged: bool = False) -> list[str]:
        """`command` as a driver of this cluster. If `logged`, it starts a new event log."""
        settings = {"spark.master": self.url, "spark.driver.memory": "1g"}
        if logged:
            for log in self.events.iterdir():
                log.unlink()
            settings |= {
                "spark.eventLog.enabled": "true",
                "spark.eventLog.dir": self.events.as_uri(),
                "spark.eventLog.compress": "false",
                "spark.eventLog.rolling.enabled": "false",
            }
        return with_spark(command, settings)

    def logged(self, kind: str) -> list[dict]:
        """The events of this kind so far."""
        lines = [
            line for log in self.events.glob("app-*") for line in log.read_text().split("\n")[:-1]
        ]
        return [json.loads(line) for line in lines if f'"Event":"SparkListener{kind}"' in line[:80]]

    def shuffled_bytes(self) -> int:
        tasks = (task["Task Metrics"] for task in self.logged("TaskEnd") if "Task Metrics" in task)
        return sum(task["Shuffle Write Metrics"]["Shuffle Bytes Written"] for task in tasks)

    def kill_an_executor(self) -> None:
        """The first worker's Java child. Like the benchmarks' timing, this needs Linux."""
        threads = Path(f"/proc/{self.workers[0].pid}/task").glob("*/children")
        (executor,) = (int(child) for thread in threads for child in thread.read_text().split())
        os.kill(executor, signal.SIGKILL)


def with_spark(command: list[str], settings: dict[str, str]) -> list[str]:
    return ["env", *(f"{k}={v}" for k, v in spark_environment(settings).items()), *command]


def wait_until(condition: Callable[[], object], process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"Gave up waiting for {process.args}")
        time.sleep(1)


@contextmanager
def standalone_cluster() -> Iterator[Cluster]:
    with ExitStack() as stack:
        directory = Path(stack.enter_context(TemporaryDirectory(prefix="recsys-spark-")))
        log = directory / "daemons.log"
        output = stack.enter_context(log.open("ab"))
        environment = os.environ | {
            "SPARK_LOCAL_IP": LOOPBACK,
            "SPARK_HOME": str(SPARK_CLASS.parent.parent),
            "SPARK_MASTER_OPTS": "-Dspark.master.rest.enabled=false",
        }

        def start(daemon: str, *arguments: object) -> subprocess.Popen[bytes]:
            name = f"org.apache.spark.deploy.{daemon.lower()}.{daemon}"
            place = ["--host", LOOPBACK, "--webui-port", free_port()]
            command = [str(part) for part in (SPARK_CLASS, name, *place, *arguments)]
            process = subprocess.Popen(command, env=environment, stdout=output, stderr=output)
            stack.callback(process.wait)
            stack.callback(process.terminate)
            return process

        port = free_port()
        url = f"spark://{LOOPBACK}:{port}"
        master = start("Master", "--port", port)
        wait_until(lambda: "I have been elected leader" in log.read_text(), master)
        workers = [
            start("Worker", "--cores", 1, "--memory", "2g", "--work-dir", directory / str(n), url)
            for n in range(WORKERS)
        ]
        wait_until(lambda: log.read_text().count("Registering worker") >= WORKERS, workers[0])
        (directory / "events").mkdir()
        yield Cluster(url, workers, directory / "events")
