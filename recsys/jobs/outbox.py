"""Which files a run writes. Those of the campaigns are not a trial's to replace."""

from collections.abc import Mapping
from pathlib import Path

from recsys.errors import InputError
from recsys.output import check_destination
from recsys.pipeline import Pipeline
from recsys.publishing import Changes
from recsys.settings import Settings
from recsys.store import Job

OPTIONS = ("out", "deliver")
MARK = "While this file is here, recsys trials leave the campaigns' file of the same name alone.\n"


def check_files(settings: Settings, inputs: list[str]) -> None:
    out, deliver = settings.run.out, settings.run.deliver
    if out:
        check_destination(out, inputs)
    if deliver:
        check_destination(deliver, inputs, [".jsonl"])
    if out and deliver and Path(out).resolve() == Path(deliver).resolve():
        raise InputError(f"--out and --deliver both name {out}. Give each its own file.")


def spare_campaigns(
    pipeline: Pipeline, jobs: Mapping[str, Job], named: Mapping[str, object]
) -> None:
    """Takes the campaigns' files out of a trial's settings, but for the options that it `named`."""
    written = jobs.get("history", Job()).facts.get("files", ())
    for option in OPTIONS:
        file = getattr(pipeline.settings.run, option)
        if not file or named[option]:
            continue
        if str(Path(file).resolve()) in written or _mark_of(file).exists():
            pipeline.settings = pipeline.settings.without(f"run.{option}")
            pipeline.progress.note(
                f"{file} (run.{option}) belongs to the campaigns, so this trial leaves it alone."
                f" To write a file, name it with --{option}."
            )


def mark_as_campaigns(changes: Changes) -> None:
    """Marks the files that are about to be written, for trials in other databases to see."""
    for mark in [_mark_of(file) for file in changes.files]:
        if not mark.exists():
            changes.files[mark] = lambda draft, _: draft.write_text(MARK)


def _mark_of(file: str | Path) -> Path:
    path = Path(file).resolve()
    return path.with_name(f".{path.name}.campaigns")
