"""Runs sqlfluff on the templates: `python -m tests.lint_sql`.

Templates need a job's settings and facts, so this runs every job on a small shop and lints what
was rendered. The files stay in `build/sql`, under the templates' own paths.
"""

import gzip
import shutil
import subprocess
import sys
from contextlib import chdir, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pandas as pd

from recsys import InputError, Recommender
from recsys.steps import PLACEHOLDER
from recsys.templates import DIRECTORY, Templates
from tests.generated import AS_OF, supermarket

ROOT = Path(__file__).parent.parent
RENDERED = ROOT / "build" / "sql"
FORMAT_1 = ROOT / "fixtures" / "format_1" / "shop.duckdb.gz"
NOT_ON_DUCKDB = {"id_to_mend"}


def run_every_job():
    made = supermarket(customers=60, lines=3000)
    inputs = made.write(Path())
    sales = made.sales.drop_duplicates(["customer_id", "product_id"])
    pairs = sales[["customer_id", "product_id"]]
    side_files = {"customers": sales[["customer_id"]], "withheld": pairs[:5]}
    side_files["ranges"] = sales[["store_id", "product_id"]]
    settings = {"lists.control_share": 0.2, "lists.margin_exponent": 1, "blend.discovery": 0.5}
    settings["filters.allow"] = ["Class 1"]
    shop = Recommender(":memory:", settings=settings | {"rules.min_lift": 100})

    shop.init(*inputs, config="starter.toml")
    shop.run(*inputs, method="usuals")
    shop.explain("C1", shop.recommendations("C1")["product_id"][0].as_py())
    shop.run(*inputs, method="popular", campaign="one", as_of=AS_OF - timedelta(14))
    for method in ("popular", "affinity", "blend"):
        shop.run(*inputs, method=method, deliver="lists.jsonl", **side_files)
        first = shop.recommendations().to_pylist()[0]
        shop.explain(first["customer_id"], first["product_id"])
    shop.explain("C1", sales.product_id[sales.customer_id == "C1"].iloc[0])
    shop.acceptance("one", *inputs)
    shop.evaluate(*inputs, methods=["affinity", "usuals"])
    shop.related("P1")
    shop.segment_members()
    shop.report("report.html", samples=1)
    shop.forget("C1")
    Path("old.duckdb").write_bytes(gzip.decompress(FORMAT_1.read_bytes()))
    Recommender("old.duckdb").report("report.html")

    ratings = pairs.assign(rating=sales.amount.abs() // 2 + 1)
    shop = Recommender(":memory:", settings={"ratings.cluster_sample": 30})
    shop.predict_ratings(pd.concat([ratings, ratings[:1]]), pairs[:5], clusters=2)
    shop.recommend_from_ratings(ratings, made.products, clusters=2)
    shop.evaluate_ratings(ratings, clusters=[1, 2], folds=1)

    # Some only read text that is not written plainly, several files, or a query.
    written = made.sales.assign(customer_id="17.0", date="31.01.2024", amount="1,5", status="paid")
    written.to_csv("part 1.csv", sep=";")
    written.assign(date="30.01.2024").to_csv("part 2.csv", sep=";")
    shop.run("part *.csv", made.products.assign(eligible="yes"), method="usuals")
    query = {"input.transactions_query": "select * from 'sales.csv' where amount > 0"}
    Recommender(":memory:", settings=query).run(method="usuals")

    # Some templates only look into bad input.
    stray = [AS_OF.replace(year=2099), *made.sales.date[1:]]
    for sales, products in [
        (made.sales.assign(amount="much"), made.products),
        (made.sales.assign(date=stray), made.products),
        (made.sales.assign(product_id="unknown"), made.products),
        (made.sales, made.products.assign(product_id="P1")),
    ]:
        with suppress(InputError):
            shop.run(sales, products, method="popular")


def rendered_templates():
    """The longest rendering of each template, which has most of its optional parts."""
    render, texts = Templates.render, {}

    def recording(self, name, variables):
        text = render(self, name, variables)
        texts[name] = max(texts.get(name, ""), text, key=len)
        return text

    with TemporaryDirectory() as empty, chdir(empty), patch.object(Templates, "render", recording):
        run_every_job()
    return {name: PLACEHOLDER.sub(r"step_\1", text) + "\n" for name, text in texts.items()}


def main():
    paths, texts = Templates(None).paths, rendered_templates()
    shutil.rmtree(RENDERED, ignore_errors=True)
    for name, text in texts.items():
        path = RENDERED / paths[name].relative_to(DIRECTORY)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    if missed := sorted(paths.keys() - texts.keys() - NOT_ON_DUCKDB):
        sys.exit(f"No job in tests/lint_sql.py renders {', '.join(missed)}.")
    lint = [sys.executable, "-m", "sqlfluff", "lint", "--processes", "0", str(RENDERED)]
    sys.exit(subprocess.run(lint, cwd=ROOT).returncode)


if __name__ == "__main__":
    main()
