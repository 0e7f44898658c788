"""What a run did, in figures."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date

from recsys.errors import InputError
from recsys.pipeline import Pipeline

SUMMARY_STEPS = ("run_summary", "run_details")
NO_DATES = "The sales have no date column (name one with columns.date)"


@dataclass(frozen=True)
class Summary:
    method: str
    as_of: date
    lines_used: int
    lines_left_out: dict[str, int]
    """By cause. The lines themselves are in the table `left_out`."""
    customers: int
    newcomers: int
    """The customers with no history."""
    control_customers: int
    """The figures below count neither them nor their lists."""
    customers_served: int
    full_lists: int
    capped_by: str | None
    """The setting that keeps every list short, if the catalogue has too few classes for it."""
    recommendations: int
    filled: int
    """The rows that `popular` added to short lists."""
    new_subclass_share: float | None
    new_class_share: float | None
    rules: dict[str, int]
    segments: int
    sensitive: list[str]
    """The names for which the guard keeps products out."""
    sensitive_within: list[str]
    """The subclasses within those that it would keep out by their own names."""
    collapsed: int
    """The products left out because their sales have just collapsed."""
    withheld: int
    resting: int
    """The rows of recent campaigns that could not be repeated."""
    model_as_of: date | None
    """The date of the model, if it was reused."""
    campaign: str | None
    table: str
    out: str | None
    deliver: str | None

    @property
    def lines_read(self) -> int:
        return self.lines_used + sum(self.lines_left_out.values())


def final_table(pipeline: Pipeline) -> str:
    return "usuals" if pipeline.facts["method"] == "usuals" else "recommendations"


def summarise(pipeline: Pipeline) -> Summary:
    """Also refuses a run that had no line to learn from, and notes what looks unintended."""
    details: dict[str, dict[str, int]] = defaultdict(dict)
    for row in pipeline.fetch("run_details", order="topic, name").to_pylist():
        details[row["topic"]][row["name"]] = row["number"]
    settings, facts = pipeline.settings, pipeline.facts
    counts = Counter(details.pop("counts", {}))
    summary = Summary(
        method=facts["method"],
        as_of=facts["as_of"],
        lines_left_out=details.pop("left out", {}),
        rules=details.pop("rules", {}),
        capped_by=next(iter(details.pop("capped by", {})), None),
        segments=len(details.pop("segments", {})),
        sensitive=list(details.pop("sensitive", {})),
        sensitive_within=list(details.pop("sensitive within", {})),
        table=f"{settings.engine.schema_name}.{final_table(pipeline)}",
        out=settings.run.out,
        deliver=settings.run.deliver,
        campaign=facts["campaign"],
        model_as_of=facts["model"]["as_of"] if "model" in facts else None,
        newcomers=counts["newcomers"],
        collapsed=counts["collapsed"],
        withheld=counts["withheld"],
        resting=counts["resting"],
        **pipeline.fetch("run_summary").to_pylist()[0],
    )
    if not summary.lines_used:
        causes = ", ".join(
            f"{cause} ({count:,})" for cause, count in summary.lines_left_out.items()
        )
        raise InputError(f"No line can be used as of {summary.as_of}: {causes}.")
    _check_side_files(pipeline, counts)
    for setting, names in details.items():
        pipeline.progress.note(f"{setting} names what the catalogue lacks: {', '.join(names)}.")
    if summary.method == "affinity" and not summary.rules and settings.rules.max_rules:
        pipeline.progress.note(f"No association rule passed. {_rule_advice(pipeline)}")
    if summary.method == "blend" and not any(
        pipeline.fetch("blend_weights")["learned_from"].to_pylist()
    ):
        cause = "Too little history to learn from" if "date" in facts["columns"] else NO_DATES
        pipeline.progress.note(f"{cause}, so blend uses built-in weights.")
    return summary


def _check_side_files(pipeline: Pipeline, counts: Counter[str]) -> None:
    """Ids that match nothing would otherwise restrict nothing, unnoticed."""
    if unknown := counts["withheld unknown"]:
        if not counts["withheld"]:
            raise InputError(
                "No row of --withheld names both a known customer and a known product."
            )
        pipeline.progress.note(f"Rows of --withheld with an unknown id: {unknown:,}.")
    if "ranges" in pipeline.facts["restrictions"]:
        if not counts["known stores"]:
            raise InputError("No store_id of --ranges is any customer's usual store.")
        if not counts["known stock"]:
            raise InputError("No product_id of --ranges is in the catalogue.")
        if unranged := counts["without range"]:
            pipeline.progress.note(
                f"Customers with no usual store in --ranges, who may get any product: {unranged:,}."
            )


def _rule_advice(pipeline: Pipeline) -> str:
    reached = pipeline.fetch("rule_obstacles").to_pylist()[0]
    if not reached["customers"]:
        return "Nobody spent more than the mean in the last rules.days days."
    if not reached["supported"]:
        return "Lower rules.min_lift or rules.min_support."
    return f"Lower rules.min_{'lift' if reached['confident'] else 'confidence'}."
