"""Opens the last run for the jobs that look inside it."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager

from recsys.errors import InputError
from recsys.inputs import input_paths
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.settings import Settings
from recsys.store import stored_jobs

# What a command that reads the last run takes from today's settings, or never reads.
OWN_SECTIONS = ("engine.", "sql.", "input.", "columns.", "run.out", "run.deliver")


@contextmanager
def last_run(
    session: Session, job: str = "run", *, previews: str | None = None
) -> Iterator[Pipeline]:
    """`Session.last_job`, except that `usuals` stand in for a run until there is one.

    The caller `previews` the settings that start so. Any other that the run did not have is noted.
    """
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
            given["recommendations"] = given["usuals"]
        unused = differing(pipeline.settings, session.options())
        session.note_unused(
            (key for key in unused if previews is None or not key.startswith(previews)),
            "this command shows the last run, with the settings that it had",
        )
        yield pipeline


def differing(settings: Settings, changes: Mapping[str, object]) -> set[str]:
    """The keys of the changes that would make another run than one with these settings."""
    return {
        key
        for key, value in changes.items()
        if not key.startswith(OWN_SECTIONS)
        and settings.changed({key: value}).model_dump() != settings.model_dump()
    }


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
