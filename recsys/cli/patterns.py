"""`recsys related`, `recsys rules` and `recsys segments`."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Option, Typer

from recsys.cli.options import TAKES_IDS, Format, with_recommender
from recsys.cli.tables import print_facts, print_table

if TYPE_CHECKING:
    from recsys.api import Recommender

commands = Typer()

Product = Annotated[str, Argument(metavar="PRODUCT", help="A product's id.")]
RELATIONS = {
    "same basket": ("Bought together with {}", "baskets"),
    "same customers": ("Bought by the same customers as {}", "buyers"),
}


@commands.command(context_settings=TAKES_IDS)
@with_recommender
def related(
    shop: "Recommender",
    product: Product,
    top: Annotated[int, Option(metavar="N", help="The products of each kind.")] = 10,
    style: Format = "table",
) -> None:
    """Print what is bought with a product, and by its buyers."""
    table = shop.related(product, top=top)
    if style != "table":
        print_table(table, style)
        return
    name = table.schema.metadata[b"product"].decode()
    for relation, (title, unit) in RELATIONS.items():
        rows = [row for row in table.to_pylist() if row["relation"] == relation]
        shown = [
            {key: row[key] for key in ("rank", "product_id", "name", "class", "subclass")}
            | {unit: f"{row['together']:,} of {row['out_of']:,}"}
            | {"share": f"{row['share']:.0%}", "lift": f"{row['lift']:,.1f} ×"}
            for row in rows
        ]
        _print_rows(shown, title.format(name), "nothing beyond what chance explains")


@commands.command()
@with_recommender
def rules(
    shop: "Recommender",
    in_class: Annotated[
        str | None, Option("--class", metavar="NAME", help="Only rules with this class in them.")
    ] = None,
    level: Annotated[
        Literal["class", "subclass"] | None, Option(help="Only this level's rules.")
    ] = None,
    style: Format = "table",
) -> None:
    """Print the association rules between classes and between subclasses."""
    from recsys.jobs.rules import side

    table = shop.rules(level=level, in_class=in_class)
    if style != "table":
        print_table(table, style)
        return
    shown = [
        {"level": row["level"], "buyers of": side(row, "body"), "also buy": side(row, "head")}
        | {"support": f"{row['support']:.1%}", "confidence": f"{row['confidence']:.0%}"}
        | {"lift": f"{row['lift']:,.1f} ×"}
        for row in table.to_pylist()
    ]
    _print_rows(shown, "Association rules", "none. To see weaker ones, --set rules.min_lift=1.2")


@commands.command()
@with_recommender
def segments(
    shop: "Recommender",
    method: Annotated[
        str | None,
        Option(metavar="NAME", help="Try another clustering: som, kmeans, bisecting or condorcet."),
    ] = None,
    top: Annotated[int, Option(metavar="N", help="The classes to show for each segment.")] = 3,
    out: Annotated[
        str | None,
        Option(metavar="FILE", help="A .csv, .parquet or .jsonl file for each customer's segment."),
    ] = None,
    style: Format = "table",
) -> None:
    """Print the customer segments, and what sets each apart."""
    from recsys.jobs.segments import quality

    table = shop.segments(method=method, top=top, out=out)
    if style != "table":
        print_table(table, style)
        return
    shown = []
    for row in table.to_pylist():
        first, named = row["rank"] in (1, None), row["class"] is not None
        shown.append(
            {
                "segment": row["segment"] if first else None,
                "customers": f"{row['customers']:,} ({row['fraction']:.0%})" if first else None,
                "class": row["class"],
                "share": f"{row['share']:.0%}" if named else None,
                "enrichment": f"{row['enrichment']:,.1f} ×" if named else None,
                "wallet index": f"{row['wallet_index']:,.1f} ×" if named else None,
            }
        )
    _print_rows(shown, "Customer segments", "none, as no customer has recent spend")
    print_facts([*quality(table), *([("Members", out)] if out else [])])


def _print_rows(rows: list[dict[str, Any]], title: str, otherwise: str) -> None:
    import pyarrow as pa

    if rows:
        print_table(pa.Table.from_pylist(rows), "table", title)
    else:
        print_facts([("", f"{title}: {otherwise}.")])
