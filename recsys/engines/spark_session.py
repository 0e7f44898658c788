"""Starts Spark as its user has configured it, and adds what the steps need."""

import atexit
import logging
import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

from py4j.protocol import Py4JError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from recsys.errors import InputError
from recsys.settings.engine import EngineSettings

# What the translated SQL means depends on these.
REQUIRED = {
    "spark.sql.ansi.enabled": "true",
    "spark.sql.ansi.enforceReservedKeywords": "false",
    "spark.sql.caseSensitive": "false",
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.variable.substitute": "false",  # or `${x}` in a class name would be replaced
}
# The user's own value beats each of these.
PREFERRED = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.execution.arrow.maxRecordsPerBatch": "100000",
    # A job is hundreds of short stages, so planning and describing them is much of its cost.
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.ui.explainMode": "simple",
    "spark.sql.optimizer.runtime.bloomFilter.enabled": "false",
}
AT_LAUNCH = {
    "spark.log.level": "ERROR",
    "spark.sql.codegen.cache.maxEntries": "2000",
    # Or executors ask the driver for every name that generated code might mean as a class.
    "spark.sql.artifact.isolation.enabled": "false",
}
ROWS_A_PARTITION = 1_000_000
# Below this, planning again after every stage takes longer than it saves.
ADAPTIVE_ROWS = 20_000_000
LEAST_MEMORY = 512 << 20


class SparkError(Exception):
    """Spark's message, without Java's stack."""


@contextmanager
def briefly() -> Iterator[None]:
    try:
        yield
    except (PySparkException, Py4JError, OSError) as error:
        raise SparkError(re.split(r"\n\tat |;\n'?[A-Z]", str(error))[0].strip()) from error


def new_session(settings: EngineSettings) -> Any:
    """A session of its own, so that the job's views and settings touch no other's."""
    warnings.filterwarnings("ignore", "PySpark does not yet fully support pandas")  # we use Arrow
    if not SparkContext._active_spark_context:
        _launch(settings)
    spark = SparkSession.builder.getOrCreate().newSession()
    _prefer(spark, PREFERRED)
    for name, value in REQUIRED.items():
        spark.conf.set(name, value)
    fit_to_size(spark, 0)
    # PySpark logs each failed query as JSON, besides raising it.
    logging.getLogger("SQLQueryContextLogger").disabled = True
    return spark


def fit_to_size(spark: Any, rows: int) -> None:
    """Suits the session to the largest table so far.

    Spark's 200 shuffle partitions are far too many for a store, and too few for a chain.
    """
    large = rows >= ADAPTIVE_ROWS
    partitions = max(spark.sparkContext.defaultParallelism, rows // ROWS_A_PARTITION)
    sizes = {
        "spark.sql.shuffle.partitions": str(partitions),
        "spark.sql.adaptive.enabled": str(large).lower(),
        # Ten megabytes of Parquet can hold all of a store's lines, which a small driver cannot.
        "spark.sql.autoBroadcastJoinThreshold": "10MB" if large else "2MB",
    }
    _prefer(spark, sizes)


def _prefer(spark: Any, values: dict[str, str]) -> None:
    configured = spark.sparkContext.getConf()
    for name, value in values.items():
        if not configured.contains(name):
            spark.conf.set(name, value)


def _launch(settings: EngineSettings) -> None:
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    before_java = SparkConf(loadDefaults=False)
    if memory := settings.memory_bytes():
        if memory < LEAST_MEMORY:
            raise InputError("Spark needs an engine.memory_limit of at least 512MiB.")
        for process in ("driver", "executor"):
            before_java.set(f"spark.{process}.memory", f"{memory >> 20}m")
    try:
        SparkContext._ensure_initialized(conf=before_java)
    except (PySparkException, OSError) as error:
        raise InputError(f"Cannot start Spark, which needs Java 17 or later: {error}") from None
    configuration = SparkConf()  # now with spark-defaults.conf and spark-submit's options
    if configuration.get("spark.app.name") == "pyspark-shell":
        configuration.setAppName("recsys")
    for name, value in AT_LAUNCH.items():
        configuration.setIfMissing(name, value)
    configuration.set("spark.ui.showConsoleProgress", "false")
    if settings.threads:
        configuration.set("spark.cores.max", str(settings.threads))
        if configuration.get("spark.master", "local[*]") == "local[*]":
            configuration.setMaster(f"local[{settings.threads}]")
    SparkSession.builder.config(conf=configuration).getOrCreate()


@cache
def ship_package(context: Any) -> None:
    """Sends this very code to the executors, which then need only its libraries."""
    directory = TemporaryDirectory(prefix="recsys-")
    atexit.register(directory.cleanup)
    package = Path(__file__).parent.parent
    archive = Path(directory.name) / "recsys-steps.zip"
    with ZipFile(archive, "w") as files:
        for path in package.rglob("*.py"):
            files.write(path, path.relative_to(package.parent))
    context.addPyFile(str(archive))
