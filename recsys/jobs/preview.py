"""Lets a look at the last run try other settings, without storing anything."""

from collections.abc import Iterable, Mapping

from recsys.pipeline import Pipeline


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
