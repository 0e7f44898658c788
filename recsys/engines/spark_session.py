"""Starts Spark as its user has configured it, and adds what the steps need."""

import atexit
import logging
import os
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZipFile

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
    "spark.sql.join.preferSortMergeJoin": "false",
}
LEAST_MEMORY = 512 << 20


def new_session(settings: EngineSettings) -> Any:
    """A session of its own, so that the job's views and settings touch no other's."""
    if not SparkContext._active_spark_context:
        _launch(settings)
    spark = SparkSession.builder.getOrCreate().newSession()
    configured = spark.sparkContext.getConf()
    preferred = {name: value for name, value in PREFERRED.items() if not configured.contains(name)}
    for name, value in (preferred | REQUIRED).items():
        spark.conf.set(name, value)
    # PySpark logs each failed query as JSON, besides raising it.
    logging.getLogger("SQLQueryContextLogger").disabled = True
    return spark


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
    configuration.setIfMissing("spark.log.level", "ERROR")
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
