"""Why a product is on a customer's list, or why it is not."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from recsys.jobs.last_run import last_run
from recsys.jobs.show import described, find, list_of
from recsys.pipeline import Pipeline
from recsys.session import Session
from recsys.settings.lists import ListSettings

if TYPE_CHECKING:
    import pyarrow as pa

Row = dict[str, Any]

TIE = 5e-9  # stored scores are rounded to nine decimals, and sums of contributions are not
NOT_SCORED = {
    "affinity": "nothing that the customer has bought lately is in its class, or linked to it",
    "popular": "nobody has bought it lately",
    "blend": "too few people are trying it, or the customer has no recent spend",
    "usuals": "the customer has not bought it, or has returned it",
}
NOT_A_CANDIDATE = {
    "affinity": "it is not new, nor among the {settings.candidates.per_subclass} best-sellers of"
    " its subclass in the customer's segment (candidates.per_subclass)",
}


@dataclass(frozen=True)
class Explanation:
    customer_id: str
    product_id: str
    product: str
    """The product in words."""
    verdict: str
    """`listed`, or why not: `bought`, `ineligible`, `withheld`, `resting`, `out of season`,
    `not stocked`, `not in the audience`, `not a candidate`, `capped` or `too low`."""
    why: str
    contributions: "pa.Table"
    """The parts of the score, which add up to it. Empty if there is no score."""
    source: str | None = None
    """The method that gave the score."""
    score: float | None = None
    rank: int | None = None
    rivals: list[str] = field(default_factory=list)
    """The ids of the listed products that fill the cap, or of the last on the list."""


def explain(session: Session, customer: str | int, product: str | int) -> Explanation:
    """Splits the product's score for the customer into parts, and says what became of it."""
    with last_run(session) as pipeline:
        keys = {"customer_key": find(pipeline, "customer", customer)["customer_key"]}
        item = find(pipeline, "product", product)
        keys["product_key"] = item["product_key"]
        listed, in_control = list_of(pipeline, customer).to_pylist(), False
        if not listed and "control_lists" in pipeline.graph.given:
            listed = list_of(pipeline, customer, "control_lists").to_pylist()
            in_control = bool(listed)
        found = _on_list(pipeline, keys, item, listed) or _absent(pipeline, keys, item, listed)
    if in_control:
        found["why"] += " The customer is in the control group, so the list was not delivered."
    found.setdefault("contributions", _table([]))
    return Explanation(str(customer), item["product_id"], described(item), **found)


def _on_list(pipeline: Pipeline, keys: Row, item: Row, listed: list[Row]) -> Row | None:
    row = next((row for row in listed if row["product_id"] == item["product_id"]), None)
    if not row:
        return None
    parts = _parts(pipeline, row["source"], keys)
    if abs(rest := row["score"] - _total(parts)) > 1e-6:
        parts.append({"signal": "other", "meaning": "from sql.overrides", "contribution": rest})
    why = f"It is number {row['rank']} of {len(listed)}: “{row['reason']}”."
    if row["source"] != pipeline.facts["method"]:
        why += f" {pipeline.facts['method']} left the list short, and best-sellers filled it."
    placed = {name: row[name] for name in ("source", "score", "rank")}
    return {"verdict": "listed", "why": why, "contributions": _table(parts), **placed}


def _absent(pipeline: Pipeline, keys: Row, item: Row, listed: list[Row]) -> Row:
    obstacles = pipeline.fetch("pair_obstacles", "position, cause", **keys).to_pylist()
    if obstacles:
        causes = "; also, ".join(obstacle["cause"] for obstacle in obstacles)
        return {"verdict": obstacles[0]["verdict"], "why": f"{causes[0].upper()}{causes[1:]}."}
    method = pipeline.facts["method"]
    found = _contest(pipeline, method, keys, item, listed)
    if method != "popular" and any(row["source"] == "popular" for row in listed):
        filling = _contest(pipeline, "popular", keys, item, listed)
        if found["verdict"] == "not a candidate":
            why = f"{found['why']} Best-sellers filled the list. {filling['why']}"
            # Where the method placed nothing, filling is all that there is to explain.
            return (filling if listed[0]["source"] == "popular" else found) | {"why": why}
    return found


def _contest(pipeline: Pipeline, source: str, keys: Row, item: Row, listed: list[Row]) -> Row:
    """How the product fared against the list, on the score that `source` gives it."""
    parts = _parts(pipeline, source, keys)
    if not parts:
        why = f"It has no {source} score: {NOT_SCORED[source]}."
        return {"verdict": "not a candidate", "why": why}
    score = _total(parts)
    found = {"source": source, "score": score, "contributions": _table(parts)}
    # Filling comes after all of the method's own rows, whatever their scores.
    ahead = [
        row
        for row in listed
        if (row["score"] > score - TIE if row["source"] == source else source == "popular")
    ]
    lost = parts[0]["is_candidate"] and _loss(item, source, score, ahead, pipeline.settings.lists)
    if lost:
        return found | lost
    cause = NOT_A_CANDIDATE.get(source, "it is not on the customer's shortlist")
    why = f"It would score {score:.4g}, but {cause.format(settings=pipeline.settings)}."
    return found | {"verdict": "not a candidate", "why": why}


def _loss(item: Row, source: str, score: float, ahead: list[Row], caps: ListSettings) -> Row | None:
    def ties(row: Row) -> bool:
        return row["source"] == source and bool(abs(row["score"] - score) < TIE)

    def lost(verdict: str, rivals: list[Row], why: str) -> Row:
        if ties(rivals[-1]):
            why += f" It ties with {rivals[-1]['product_id']}, which won the tie-break."
        ids = [row["product_id"] for row in rivals]
        return {"verdict": verdict, "why": f"It scores {score:.4g}, but {why}", "rivals": ids}

    is_full = len(ahead) == caps.top
    in_class = [row for row in ahead if row["class"] == item["class"]]
    in_subclass = [row for row in in_class if row["subclass"] == item["subclass"]]
    # Below the end of a full list, lifting a cap would not help.
    if source != "usuals" and (not is_full or ties(ahead[-1])):
        for level, rivals in [("subclass", in_subclass), ("class", in_class)]:
            if len(rivals) >= (cap := getattr(caps, f"per_{level}")):
                names = " and ".join(f"{described(row)} at number {row['rank']}" for row in rivals)
                why = (
                    f"lists.per_{level} allows {cap} from {item[level]}, and the list has {names}."
                )
                return lost("capped", rivals, why)
    if not is_full:
        return None
    last = ahead[-1]
    why = f"the list ends at number {caps.top} with {described(last)}, at {last['score']:.4g}."
    return lost("too low", [last], why)


def _parts(pipeline: Pipeline, source: str, keys: Row) -> list[Row]:
    given = pipeline.graph.given
    everyone = given["lines"]
    # All that these need of other customers is stored.
    if source == "affinity" or (source == "usuals" and "repeat_rates" in given):
        given["lines"] = pipeline.table("customer_lines", **keys)
    # A scope remembers its tables, so the narrowed ones get a scope of their own.
    parts = pipeline.fetch(f"{source}_contributions", "position", explained=source, **keys)
    given["lines"] = everyone
    return list(parts.to_pylist())


def _total(parts: list[Row]) -> float:
    return float(sum(part["contribution"] for part in parts))


def _table(parts: list[Row]) -> "pa.Table":
    import pyarrow as pa

    texts = dict.fromkeys(["signal", "meaning"], pa.string())
    numbers = dict.fromkeys(["value", "weight", "factor", "contribution"], pa.float64())
    return pa.Table.from_pylist(parts, pa.schema(texts | numbers))
