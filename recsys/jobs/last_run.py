"""Opens the last run for the jobs that look inside it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager

from recsys.errors import InputError
from recsys.inputs import input_paths
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.store import stored_jobs


@contextmanager
def last_run(session: Session, job: str = "run") -> Iterator[Pipeline]:
    """`Session.last_job`, except that `usuals` stand in for a run until there is one."""
    with ExitStack() as stack:
        try:
            pipeline = stack.enter_context(session.last_job(job))
        except InputError as error:
            try:
                pipeline = stack.enter_context(session.last_job("usuals"))
            except InputError:
                raise error from None
        given = pipeline.graph.given
        if "usuals" in given:
            given.update({name.removeprefix("usuals_"): table for name, table in given.items()})
            given["recommendations"] = given["usuals"]
        yield pipeline


def inputs_of(session: Session, pipeline: Pipeline) -> list[str]:
    """What the stored jobs read, and what the next would. No output may replace these."""
    jobs = stored_jobs(pipeline.engine).values()
    read = [path for job in jobs for path in job.facts.get("sources", [])]
    return input_paths(session.settings, *read)


def preview(
    pipeline: Pipeline, changes: Mapping[str, object], section: str, steps: Iterable[str]
) -> None:
    """Applies the changes to one section. If they matter, `steps` are computed afresh."""
    own = {key: value for key, value in changes.items() if key.startswith(f"{section}.")}
    settings = pipeline.settings.changed(own)
    if getattr(settings, section).model_dump() != getattr(pipeline.settings, section).model_dump():
        pipeline.settings = settings
        for step in steps:
            pipeline.graph.given.pop(step, None)
        pipeline.progress.note(
            f"These {section} are a preview: the last run had other settings, and is unchanged."
        )
