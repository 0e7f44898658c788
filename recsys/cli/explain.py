"""`recsys explain`."""

import json
from typing import TYPE_CHECKING

from typer import Typer

from recsys.cli.options import TAKES_IDS, Customer, Format, with_recommender
from recsys.cli.patterns import Product
from recsys.cli.tables import print_facts, print_table

if TYPE_CHECKING:
    from recsys.api import Recommender

commands = Typer()

BAR_WIDTH = 16


@commands.command(context_settings=TAKES_IDS)
@with_recommender
def explain(
    shop: "Recommender", customer: Customer, product: Product, style: Format = "table"
) -> None:
    """Say why a product is on a customer's list, or why it is not."""
    import pyarrow as pa

    found = shop.explain(customer, product)
    parts = found.contributions.to_pylist()
    if style == "json":
        print(json.dumps(vars(found) | {"contributions": parts}, indent=2))
    elif style == "csv":
        names = ("customer_id", "product_id", "verdict", "why", "source", "score", "rank")
        facts = {name: getattr(found, name) for name in names}
        rows = parts or [dict.fromkeys(found.contributions.column_names)]
        print_table(pa.Table.from_pylist([facts | row for row in rows]), style)
    else:
        verdict = "listed" if found.rank else f"not listed: {found.verdict}"
        labels = ("Customer", "Product", "Verdict", "Why")
        print_facts(
            zip(labels, (found.customer_id, found.product, verdict, found.why), strict=True)
        )
        if parts:
            largest = max(abs(part["contribution"]) for part in parts) or 1
            rows = [part | {"": _bar(part["contribution"] / largest)} for part in parts]
            rows.append({"signal": "score", "contribution": found.score})
            print()
            print_table(pa.Table.from_pylist(rows), style, f"The parts of its {found.source} score")


def _bar(fraction: float) -> str:
    return ("+" if fraction > 0 else "-") * round(abs(fraction) * BAR_WIDTH)
