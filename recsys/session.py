"""Opens the database for one job at a time."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from threading import RLock
from typing import TYPE_CHECKING, Any

from recsys.engines import open_engine
from recsys.engines.base import Engine
from recsys.errors import InputError, RecsysError
from recsys.migrations import current_jobs, upgrade_tables
from recsys.pipeline import Pipeline
from recsys.progress import Progress
from recsys.settings import Settings, load_settings
from recsys.store import stored_jobs

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

# A database has one work area, so the threads of a process take turns at it.
_TURNS: dict[str, RLock] = {}


class Session:
    """A database and the settings to use with it. It holds no lock between calls.

    `db` is a location as for `--db`, or an open DuckDB connection. `settings` maps names such as
    `"lists.top"` to values, and beats the file `config`.
    """

    def __init__(
        self,
        db: "str | Path | DuckDBPyConnection | None" = None,
        *,
        engine: str | None = None,
        config: str | Path | None = None,
        settings: Mapping[str, object] | None = None,
        progress: Progress | None = None,
    ) -> None:
        location = db if isinstance(db, str | Path) else None
        self._connection = None if isinstance(db, str | Path) else db
        flags = {"engine.db": location, "engine.name": engine}
        self.changes: dict[str, Any] = dict(settings or {})
        self.settings = load_settings(config, self.changes).changed(flags)
        self._config = config
        self.progress = progress or Progress()
        if self.settings.engine.db == ":memory:" and not self._connection:
            from recsys.engines.duckdb import connect

            self._connection = connect(":memory:")

    def options(self) -> dict[str, Any]:
        """The settings that were given to this session, and not only found in `recsys.toml`."""
        return (self.settings if self._config else Settings().changed(self.changes)).as_set()

    def note_unused(self, keys: Iterable[str], why: str) -> None:
        if unused := sorted(keys):
            self.progress.note(f"{', '.join(unused)} had no effect: {why}.")

    @contextmanager
    def _open(self, writes: bool) -> Iterator[Engine]:
        from recsys.engines.duckdb import damage

        settings = self.settings.engine
        with (
            _TURNS.setdefault(settings.db, RLock()),
            closing(open_engine(settings, writes=writes, connection=self._connection)) as engine,
        ):
            try:
                yield engine
            except engine.errors as error:
                failure = RecsysError(f"The database failed: {error}")
                raise damage(settings.db, error) or failure from error
            except RecsysError as error:
                if damaged := damage(settings.db, error.__cause__):
                    raise damaged from error
                raise

    @contextmanager
    def new_job(self, settings: Settings, *, writes: bool = True) -> Iterator[Pipeline]:
        """An empty work area. Unless it `writes`, the job may not publish."""
        with self._open(writes) as engine:
            stored_jobs(engine)  # refuses a newer format before any work is done
            yield Pipeline(engine, settings, self.progress)

    @contextmanager
    def last_job(self, job: str = "run") -> Iterator[Pipeline]:
        """A read-only work area with a job's settings, facts and published tables.

        Steps that the job did not publish are computed from those that it did.
        """
        with self._open(writes=False) as engine:
            stored = current_jobs(engine).get(job)
            if not stored:
                raise InputError(
                    f"{self.settings.engine.db} holds no results of `recsys {job}`."
                    " Run that first, or name another database with --db."
                )
            # Overrides are files on this machine, which may have moved since the job.
            used = stored.settings["sql"]["overrides"]
            is_there = used and not self.settings.sql.overrides and Path(used).is_dir()
            sql = stored.settings["sql"] if is_there else self.settings.sql
            current = {"engine": self.settings.engine, "sql": sql}
            settings = Settings.model_validate(stored.settings | current)
            # A run of `usuals` stores its steps under names of its own.
            given = {t.removeprefix("usuals_"): engine.stored_name(t) for t in stored.tables}
            pipeline = Pipeline(engine, settings, self.progress, stored.facts, given)
            upgrade_tables(pipeline, stored)
            yield pipeline
