"""Spark's published tables: one directory each, changed together by one rename.

A job gathers its new tables in a directory and renames that to `_commit`. From then on they count
as published, and are moved to their places. If that is cut short, readers find the rest in
`_commit`, and the next job that writes finishes the moves.
"""

import time

from recsys.engines.spark_files import Files

DROPPED = ".dropped"
ABANDONED_AFTER_SECONDS = 2 * 24 * 3600


class Store:
    def __init__(self, files: Files, directory: str) -> None:
        self._files = files
        self.directory = directory
        self.work = f"{directory}/_work"
        self._commit = f"{directory}/_commit"

    def tables(self) -> dict[str, str]:
        """The directory of each table."""
        found = {entry.name: entry.path for entry in self._files.parts(self.directory)}
        for entry in self._files.parts(self._commit):
            if entry.name.endswith(DROPPED):
                found.pop(entry.name.removesuffix(DROPPED), None)
            else:
                found[entry.name] = entry.path
        return found

    def commit(self, gathered: str, drop: set[str]) -> None:
        """Publishes the tables in the directory `gathered`."""
        for table in drop:
            self._files.make(f"{gathered}/{table}{DROPPED}")
        self._files.move(gathered, self._commit)

    def settle(self) -> None:
        """Moves committed tables to their places. It can start again after any of its steps."""
        for entry in self._files.parts(self._commit):
            place = f"{self.directory}/{entry.name.removesuffix(DROPPED)}"
            self._files.remove(place)
            if not entry.name.endswith(DROPPED):
                self._files.move(entry.path, place)
        self._files.remove(self._commit)

    def sweep(self) -> None:
        """Removes the work of jobs that were killed."""
        for entry in self._files.entries(self.work):
            if entry.modified < time.time() - ABANDONED_AFTER_SECONDS:
                self._files.remove(entry.path)
