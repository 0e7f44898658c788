"""`recsys ratings`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from recsys.cli.group import Commands
from recsys.cli.options import Format, Out, Products, Top, with_recommender
from recsys.cli.tables import not_offered, print_facts, print_table
from recsys.errors import InputError, without_passwords

if TYPE_CHECKING:
    from recsys.api import Recommender
    from recsys.jobs.ratings import RatingSummary

Ratings = Annotated[
    str | None, Option(metavar="FILE", help="Who gave which product what rating, on any scale.")
]
Method = Annotated[str | None, Option(metavar="NAME", help="damped (the default) or pearson.")]
Clusters = Annotated[
    int | None,
    Option(metavar="N", help="The number of clusters.  [default: chosen from the data]"),
]

commands = Typer()
group = Typer(cls=Commands, help="Predict ratings, and recommend from them.", no_args_is_help=True)
commands.add_typer(group, name="ratings")


@group.command()
@with_recommender
def predict(
    shop: "Recommender",
    pairs: Annotated[str, Option(metavar="FILE", help="The customers and products to predict.")],
    ratings: Ratings = None,
    out: Out = None,
    method: Method = None,
    clusters: Clusters = None,
) -> None:
    """Predict the rating of each pair of customer and product."""
    from recsys.jobs.ratings import predict_ratings

    summary = predict_ratings(shop, ratings, pairs, method=method, clusters=clusters, out=out)
    print_facts(describe(summary, shop))


@group.command()
@with_recommender
def recommend(
    shop: "Recommender",
    ratings: Ratings = None,
    products: Products = None,
    out: Out = None,
    top: Top = None,
    method: Method = None,
    clusters: Clusters = None,
) -> None:
    """List the unrated products that each customer should like best."""
    from recsys.jobs.ratings import recommend_from_ratings

    summary = recommend_from_ratings(
        shop, ratings, products, method=method, clusters=clusters, top=top, out=out
    )
    print_facts(describe(summary, shop))


@group.command()
@with_recommender
def evaluate(
    shop: "Recommender",
    ratings: Ratings = None,
    method: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="damped or pearson. Repeatable.  [default: both]"),
    ] = None,
    clusters: Annotated[
        str | None,
        Option(metavar="N,N,...", help="The cluster counts.  [default: the default count,10,20]"),
    ] = None,
    folds: Annotated[
        int | None, Option(metavar="N", help="The number of 80/20 splits.  [default: 10]")
    ] = None,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="A .png, .svg or .pdf chart to draw.")
    ] = None,
    style: Format = "table",
) -> None:
    """Measure accuracy and speed by cluster count, beside classical user-kNN."""
    from recsys.jobs.rating_evaluation import evaluate_ratings

    try:
        counts = [] if clusters is None else [int(count) for count in clusters.split(",")]
    except ValueError:
        raise InputError(f"--clusters takes counts such as 1,10,20, not {clusters!r}.") from None
    results = evaluate_ratings(
        shop, ratings, methods=method or (), clusters=counts, folds=folds, plot=plot
    )
    print_table(results, style, "Means over random 80/20 splits")


def describe(summary: "RatingSummary", shop: "Recommender") -> Iterator[tuple[str, str]]:
    clusters = f"{summary.clusters:,} cluster{'s' * (summary.clusters > 1)}"
    yield "Method", f"{summary.method}, {clusters}"
    scale = "from {:g} to {:g}".format(*summary.scale)
    raters = f"by {summary.customers:,} customers, of {summary.products:,} products"
    yield "Ratings", f"{summary.ratings:,} {scale}, {raters}"
    for cause, count in summary.left_out.items():
        yield "", f"{count:,} more left out: {cause}"
    yield "Rows", f"{sum(summary.sources.values()):,}"
    for source, count in summary.sources.items():
        yield "", f"{count:,} from {source}"
    if summary.short_lists:
        yield "Short lists", f"{summary.short_lists:,}, with nothing left to offer"
    if summary.sensitive:
        yield "Not offered", not_offered(summary.sensitive)
    yield "Results", f"{summary.table} in {without_passwords(shop.settings.engine.db)}"
    if summary.out:
        yield "", summary.out
