"""The history of campaigns: what was listed for whom, and when."""

from dataclasses import dataclass
from datetime import date

from recsys.errors import InputError
from recsys.pipeline import Pipeline
from recsys.quoting import literal
from recsys.store import stored_jobs

# Each table of the history, and the step that makes a campaign's rows of it.
HISTORY = {
    "campaigns": "new_campaign",
    "campaign_customers": "new_campaign_customers",
    "campaign_lists": "new_campaign_lists",
}


@dataclass(frozen=True)
class Campaign:
    as_of: date
    method: str


def open_history(pipeline: Pipeline) -> dict[str, Campaign]:
    """Lets templates read the history, and returns its campaigns by name, the earliest first."""
    engine = pipeline.engine
    if "history" not in stored_jobs(engine):
        return {}
    pipeline.graph.given.update({table: engine.stored_name(table) for table in HISTORY})
    rows = engine.fetch(f"select * from {engine.stored_name('campaigns')} order by as_of, campaign")
    return {row["campaign"]: Campaign(row["as_of"], row["method"]) for row in rows.to_pylist()}


def check_name(name: str | None, replace: bool, recorded: dict[str, Campaign]) -> None:
    if name is None:
        if replace:
            raise InputError("--replace needs --campaign, to name the campaign to replace.")
    elif not (isinstance(name, str) and name.strip()):
        raise InputError("--campaign needs a name, as text.")
    elif name in recorded and not replace:
        raise InputError(
            f"The campaign {name!r} is already recorded, as of {recorded[name].as_of}."
            " Choose another name, or add --replace to record it anew."
        )


def still_resting(pipeline: Pipeline, name: str | None, recorded: dict[str, Campaign]) -> list[str]:
    """The campaigns whose products this run may not repeat.

    A trial sees only the past. A backdated campaign must not clash with later ones either.
    """
    rest = 7 * pipeline.settings.lists.rest_weeks
    ages = {other: (pipeline.facts["as_of"] - its.as_of).days for other, its in recorded.items()}
    return [
        other
        for other, age in ages.items()
        if other != name and abs(age) < rest and (age >= 0 or name is not None)
    ]


def changes_to_history(pipeline: Pipeline, name: str) -> tuple[dict[str, str], dict[str, str]]:
    """The tables to append, and the rows to delete first, as `publish` takes them."""
    append = {table: pipeline.table(step) for table, step in HISTORY.items()}
    return append, dict.fromkeys(HISTORY, f"campaign = {literal(name)}")
