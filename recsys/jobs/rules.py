"""The association rules of the last run. Lawrence et al. (2001), Table I."""

import difflib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from recsys.errors import InputError
from recsys.jobs.last_run import last_run, preview
from recsys.pipeline import Pipeline
from recsys.session import Session

if TYPE_CHECKING:
    import pyarrow as pa

LEVELS = ("class", "subclass")
STRONGEST_FIRST = (
    "level, lift desc, support desc, body_class, body_subclass, head_class, head_subclass"
)


def rules(session: Session, *, level: str | None = None, in_class: str | None = None) -> "pa.Table":
    """The rules "buyers of the body also buy the head", the highest lift of each level first.

    `in_class` keeps those with that class on either side.
    """
    if level not in (None, *LEVELS):
        raise InputError(f"--level is class or subclass, not {level!r}.")
    with last_run(session, previews="rules.") as pipeline:
        preview(pipeline, session.settings.as_set(), "rules", ["rules"])
        if in_class is not None:
            _check_class(pipeline, in_class)
        return rule_table(pipeline, level, in_class)


def rule_table(
    pipeline: Pipeline,
    level: str | None = None,
    in_class: str | None = None,
    *,
    discreet: bool = False,
) -> "pa.Table":
    # With fewer than two levels of taxonomy, both levels hold the same rules.
    distinct = LEVELS if set(LEVELS) <= set(pipeline.facts["columns"]) else LEVELS[:1]
    levels = (level,) if level else distinct
    return pipeline.fetch(
        "rule_table", STRONGEST_FIRST, levels=levels, in_class=in_class, discreet=discreet
    )


def side(rule: Mapping[str, Any], name: str) -> str:
    """A rule's `body` or `head`, as the paper writes it."""
    return ": ".join(filter(None, [rule[f"{name}_class"], rule[f"{name}_subclass"]]))


def _check_class(pipeline: Pipeline, wanted: str) -> None:
    known = {name.lower(): name for name in pipeline.fetch("classes")["class"].to_pylist()}
    if wanted.lower() not in known:
        containing = sorted(name for name in known if wanted.lower() in name)
        similar = containing[:5] or difflib.get_close_matches(wanted.lower(), known)
        names = " or ".join(repr(known[name]) for name in similar)
        hint = f" Did you mean {names}?" if similar else ""
        raise InputError(f"The last run knows no class named {wanted!r}.{hint}")
