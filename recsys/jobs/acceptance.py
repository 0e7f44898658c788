"""Judges a campaign by the sales since. Lawrence et al. (2001), section 5."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Self

from recsys.checks import run_checks
from recsys.errors import InputError
from recsys.inputs import Source, read_sales
from recsys.jobs.campaigns import Campaign, open_history
from recsys.migrations import current_jobs, upgrade_tables
from recsys.pipeline import Pipeline
from recsys.publishing import publish
from recsys.session import Session

if TYPE_CHECKING:
    import pyarrow as pa

DEFAULT_DAYS, MOST_DAYS = 28, 3660
# The tables of the result, each `acceptance_<name>`, and the order of their rows.
TABLES = {
    "summary": "",
    "mix": "accepted_share desc nulls last, other_share desc nulls last, class",
    "scores": "offered desc, source",
    "score_bins": "source, bin",
    "uplift": "position",
}
LACKING = {
    "date": "The sales have no dates, so all count as made since the campaign.",
    "amount": "The sales have no amounts, so revenue and spend count lines.",
}
UNKNOWN = (
    "unknown. With no control group these figures are not causal: customers buy some listed"
    " products anyway. Set lists.control_share for the next campaign."
)


@dataclass(frozen=True)
class Acceptance:
    summary: dict[str, Any]
    mix: "pa.Table"
    """Each class's share of offers, of accepted spend and of other spend (Figure 8)."""
    scores: "pa.Table"
    """Offered against accepted scores, with the 95% interval on their difference."""
    score_bins: "pa.Table"
    """The distributions of those scores (Figure 9)."""
    uplift: "pa.Table"
    """Differences from the control group, per customer. Empty without such a group."""

    @classmethod
    def stored(cls, pipeline: Pipeline) -> Self:
        tables = {
            name: pipeline.fetch(f"acceptance_{name}", order) for name, order in TABLES.items()
        }
        return cls(tables.pop("summary").to_pylist()[0], **tables)

    def headlines(self) -> Iterator[tuple[str, str]]:
        """The main figures as labelled lines, for the terminal and the report."""
        figures = self.summary
        lines = [
            ("Campaign", "{campaign} ({method})"),
            ("Sales", "{first_day} to {last_day}" if figures["last_day"] else "all, undated"),
            ("Customers", "{customers:,}, of whom {control_customers:,} in the control group"),
            ("Orders", "{orders_accepting:,} of {orders:,} held a listed product ({order_share})"),
            ("Accepted", "{accepted:,} of {offered:,} listed products ({acceptance_rate})"),
            (
                "Revenue",
                "{revenue_share} went to listed products ({accepted_revenue:,.2f} of"
                " {revenue:,.2f}). This is a share, not a gain: some would have been bought anyway",
            ),
            (
                "New subclass",
                "{accepted_new_subclass_share} of accepted, {offered_new_subclass_share} of listed",
            ),
            (
                "New class",
                "{accepted_new_class_share} of accepted, {offered_new_class_share} of listed",
            ),
        ]
        shares = {
            name: "n/a" if value is None else f"{value:.2%}"
            for name, value in figures.items()
            if name.endswith(("_share", "_rate"))
        }
        if figures["caveat"]:
            yield "Caution", figures["caveat"]
        for label, line in lines:
            yield label, line.format_map(figures | shares)
        if not len(self.uplift):
            yield "Uplift", UNKNOWN
        for number, row in enumerate(self.uplift.to_pylist()):
            yield "" if number else "Uplift", f"{row['measure']}: {_verdict(row)}"


def _verdict(row: dict[str, Any]) -> str:
    """The conclusion comes first, so that no figure is taken for more than it shows."""
    estimate = f"{row['uplift']:+.4f} a customer"
    if row["low"] is None:
        return f"no effect shown. The groups are too small to judge {estimate}"
    interval = f"95% interval {row['low']:+.4f} to {row['high']:+.4f}"
    if row["low"] > 0:
        return f"a gain of {row['uplift']:.4f} a customer ({interval})"
    if row["high"] < 0:
        return f"a loss of {-row['uplift']:.4f} a customer ({interval})"
    return f"no effect shown. The difference, {estimate}, could be chance ({interval})"


def acceptance(
    session: Session,
    campaign: str,
    transactions: Source | None = None,
    products: Source | None = None,
    *,
    days: int = DEFAULT_DAYS,
) -> Acceptance:
    """What the customers of a campaign bought from their lists in the `days` from its date."""
    if not 1 <= days <= MOST_DAYS:
        raise InputError(f"--days must be from 1 to {MOST_DAYS:,}, not {days}.")
    unused = (key for key in session.changes if key.startswith(("run.as_of", "run.out")))
    session.note_unused(unused, "a campaign is judged from its own date, and printed")
    with session.new_job(session.settings) as pipeline:
        first_day = _find(campaign, open_history(pipeline)).as_of
        end = first_day + timedelta(days)
        pipeline.settings = pipeline.settings.changed({"run.as_of": end})
        read_sales(pipeline, transactions, products)
        last_sale = pipeline.facts["last_date"]
        last_day = last_sale and min(last_sale, end - timedelta(1))
        pipeline.facts.update(campaign=campaign, first_day=first_day, last_day=last_day)
        pipeline.build("purchases_since", "customer_outcomes", "campaign_members")
        caveats = run_checks(pipeline, "acceptance", first_day=first_day, end=end - timedelta(1))
        pipeline.facts["caveat"] = " ".join([*caveats, *_lacking(pipeline)]) or None
        if not {"class", "subclass"} & {*pipeline.facts["columns"]}:
            _use_last_taxonomy(pipeline)
        pipeline.build(*(f"acceptance_{name}" for name in TABLES))
        result = Acceptance.stored(pipeline)
        tables = {f"acceptance_{name}": pipeline.table(f"acceptance_{name}") for name in TABLES}
        publish(pipeline, "acceptance", tables)
    return result


def _find(name: str, recorded: dict[str, Campaign]) -> Campaign:
    if not recorded:
        raise InputError("No campaign is recorded. Record one with `recsys run --campaign NAME`.")
    if name not in recorded:
        latest = ", ".join(list(recorded)[-8:])
        raise InputError(f"There is no campaign {name!r}. The latest are: {latest}.")
    return recorded[name]


def _lacking(pipeline: Pipeline) -> Iterator[str]:
    for column, caveat in LACKING.items():
        if column not in pipeline.facts["columns"]:
            pipeline.progress.note(caveat)
            yield caveat


def _use_last_taxonomy(pipeline: Pipeline) -> None:
    engine, last = pipeline.engine, current_jobs(pipeline.engine)["run"]
    steps = {"products", "guarded_products"}.intersection(last.tables)
    pipeline.graph.given.update({step: engine.stored_name(step) for step in steps})
    upgrade_tables(pipeline, last)
    pipeline.facts["columns"] = sorted({*pipeline.facts["columns"], "class", "subclass"})
