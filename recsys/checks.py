"""Runs the checks in `sql/checks/`. Each is a SELECT of the rows that offend."""

from collections.abc import Iterator

from recsys.errors import InputError
from recsys.pipeline import Pipeline


def run_checks(pipeline: Pipeline, folder: str, **words: object) -> list[str]:
    """Notes what the checks in a folder find, and returns those notes, unless one stops the job.

    A message may quote `words`, the columns of the check's first row, and its number of `rows`.
    """
    notes = []
    for message, stops in _findings(pipeline, folder, words):
        if stops:
            raise InputError(message)
        notes.append(message)
    for note in notes:
        pipeline.progress.note(note)
    return notes


def _findings(
    pipeline: Pipeline, folder: str, words: dict[str, object]
) -> Iterator[tuple[str, bool]]:
    steps = map(pipeline.scope.step, pipeline.graph.templates.checks(folder))
    checks = {step.name: step.config for step in steps if step.config.applies}
    pipeline.build(*checks)
    for name, config in checks.items():
        first = (
            f"select offending.*, count(*) over () as rows from {pipeline.table(name)} as offending"
            " order by 1 limit 1"
        )
        for row in pipeline.engine.fetch(first).to_pylist():
            yield " ".join(config.message.split()).format_map(words | row), config.stops
