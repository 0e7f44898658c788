"""The fitted tables of a run, and how a later run takes them over."""

from collections.abc import Iterable
from typing import Any

from recsys.errors import InputError
from recsys.graph import missing_in_order
from recsys.pipeline import Pipeline
from recsys.store import stored_jobs

# The settings that a model is bound to: whole sections, or single keys.
FITTED_WITH = ("rules.", "segments.", "blend.factors", "blend.without")
# The optional columns that change what a model's numbers mean.
FITTED_ON = {"amount", "date", "class", "subclass", "brand", "store_id"}
REFIT = "Run once without --reuse-model."


def take_over(pipeline: Pipeline) -> list[str]:
    """Lets the last run's fitted tables stand in for their steps, and returns their names."""
    last = stored_jobs(pipeline.engine).get("run")
    if not last or "model" not in last.facts:
        return []
    model = pipeline.facts["model"] = last.facts["model"]
    if model["as_of"] > pipeline.facts["as_of"]:
        raise InputError(
            f"The stored model was fitted as of {model['as_of']}, so it has seen sales after"
            f" this run's date, {pipeline.facts['as_of']}. {REFIT}"
        )
    if changed := FITTED_ON & (set(model["columns"]) ^ set(pipeline.facts["columns"])):
        raise InputError(
            "The stored model was fitted on files with other columns"
            f" ({', '.join(sorted(changed))}). {REFIT}"
        )
    _restore_settings(pipeline, last.settings)
    tables: list[str] = model["tables"]
    pipeline.graph.given.update({table: pipeline.engine.stored_name(table) for table in tables})
    return tables


def check_nothing_to_fit(pipeline: Pipeline, steps: Iterable[str]) -> None:
    pending = missing_in_order(map(pipeline.scope.step, steps))
    if unfitted := sorted({step.name for step in pending if step.config.model}):
        raise InputError(
            f"The last run left no model for {pipeline.facts['method']} to reuse:"
            f" it lacks {', '.join(unfitted)}. {REFIT}"
        )


def record_fit(pipeline: Pipeline, published: Iterable[str]) -> None:
    """Adds the fact `model`, if this run fitted one."""
    fitted = {step.name for step in pipeline.graph.steps if step.config.model}
    if tables := sorted(fitted.intersection(published)):
        facts = pipeline.facts
        facts["model"] = {"tables": tables, "as_of": facts["as_of"], "columns": facts["columns"]}


def _restore_settings(pipeline: Pipeline, fitted: dict[str, Any]) -> None:
    current = pipeline.settings.model_dump(mode="json", exclude={"engine"})
    changed = [
        (section, key)
        for section, values in fitted.items()
        for key, value in values.items()
        if f"{section}.{key}".startswith(FITTED_WITH) and value != current[section][key]
    ]
    if changed:
        for section, key in changed:
            current[section][key] = fitted[section][key]
        engine = {"engine": pipeline.settings.engine}
        pipeline.settings = pipeline.settings.model_validate(current | engine)
        names = ", ".join(map(".".join, changed))
        pipeline.progress.note(f"The reused model keeps its own {names} until the next full run.")
