"""The history of campaigns: what was listed for whom, and when."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from recsys.errors import InputError
from recsys.pipeline import Pipeline
from recsys.publishing import Changes
from recsys.quoting import literal
from recsys.store import Job, stored_jobs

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
    control_share: float
    customers: int


def open_history(pipeline: Pipeline) -> dict[str, Campaign]:
    """Lets templates read the history, and returns its campaigns by name, the earliest first."""
    engine = pipeline.engine
    if "history" not in stored_jobs(engine):
        return {}
    pipeline.graph.given.update({table: engine.stored_name(table) for table in HISTORY})
    rows = engine.fetch(f"select * from {engine.stored_name('campaigns')} order by as_of, campaign")
    return {
        row["campaign"]: Campaign(
            row["as_of"], row["method"], row["control_share"], row["customers"]
        )
        for row in rows.to_pylist()
    }


def check_name(name: str | None, replace: bool, recorded: dict[str, Campaign]) -> None:
    if name is None:
        if replace:
            raise InputError("--replace needs --campaign, to name the campaign to replace.")
    elif not (isinstance(name, str) and name.strip()):
        raise InputError("--campaign needs a name, as text.")
    elif name in recorded and not replace:
        raise InputError(
            f"The campaign {name!r} is already recorded, as of {recorded[name].as_of}."
            " Choose another name, or add --replace to record it and write its files anew."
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


def keep_control_group(
    pipeline: Pipeline, recorded: dict[str, Campaign], jobs: Mapping[str, Job]
) -> None:
    """Carries the latest campaign's control group on. Only a share that is set changes it."""
    settings, note = pipeline.settings, pipeline.progress.note
    pipeline.facts.update(control_seed=settings.run.seed, has_history=bool(recorded))
    name = _latest_large(recorded)
    if name is None or not (earlier := recorded[name].control_share):
        return
    pipeline.facts["control_seed"] = jobs["history"].facts["control_seed"]
    share = settings.lists.control_share
    if "control_share" not in settings.lists.model_fields_set:
        pipeline.settings = settings.changed({"lists.control_share": earlier})
        note(f"The control group of {name} is kept. To end it, set lists.control_share to 0.")
    elif share < earlier and pipeline.facts["campaign"]:
        change = f"shrinks from {earlier:g} to {share:g}" if share else "ends"
        note(
            f"The control group of {name} {change} with this campaign (lists.control_share)."
            " Its former members get lists, which spoils the uplift of the campaigns that are"
            " still being judged. `recsys acceptance` will mark those."
        )


def _latest_large(recorded: dict[str, Campaign]) -> str | None:
    """A mailing to a few customers does not speak for the rest."""
    latest = None
    for name, campaign in recorded.items():
        if latest is None or 2 * campaign.customers >= recorded[latest].customers:
            latest = name
    return latest


def note_shrinkage(pipeline: Pipeline, recorded: dict[str, Campaign], customers: int) -> None:
    name = _latest_large(recorded)
    if (
        name
        and "customers" not in pipeline.facts["restrictions"]
        and 2 * customers < recorded[name].customers
    ):
        pipeline.progress.note(
            f"This campaign has {customers:,} customers, and {name} had"
            f" {recorded[name].customers:,}. Check that the extract is whole."
        )


def add_to_history(changes: Changes, name: str) -> None:
    pipeline = changes.pipeline
    for table, step in HISTORY.items():
        changes.tables.delete[table] = f"campaign = {literal(name)}"
        changes.tables.append[table] = pipeline.table(step)
    facts = dict(changes.jobs.get("history", Job()).facts)
    written = (str(Path(file).resolve()) for file in changes.files)
    facts["files"] = sorted({*facts.get("files", ()), *written})
    facts["control_seed"] = pipeline.facts["control_seed"]
    changes.jobs["history"] = Job(sorted(HISTORY), facts=facts)
