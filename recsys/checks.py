"""Runs the checks in `sql/checks/`. Each is a SELECT of the rows that offend."""

from collections.abc import Mapping

from recsys.errors import InputError
from recsys.pipeline import Pipeline


def run_checks(
    pipeline: Pipeline, folder: str, variables: Mapping[str, object] = {}, /, **words: object
) -> list[str]:
    """Notes what the checks in a folder find, and returns those notes, unless one stops the job.

    The templates also see `variables`. A message may quote `words`, the columns of the check's
    first row, and its number of `rows`.
    """
    steps = map(pipeline.scope.changed(variables).step, pipeline.graph.templates.checks(folder))
    checks = {step.name: step.config for step in steps if step.config.applies}
    pipeline.build(*checks, **variables)
    notes = []
    for name, config in checks.items():
        rows = (
            f"select offending.*, count(*) over () as rows from {pipeline.table(name, **variables)}"
        )
        for row in pipeline.engine.fetch(f"{rows} as offending order by 1 limit 1").to_pylist():
            message = " ".join(config.message.split()).format_map(words | row)
            if config.stops:
                raise InputError(message)
            notes.append(message)
    for note in notes:
        pipeline.progress.note(note)
    return notes
