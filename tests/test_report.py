import re
import shutil
from datetime import timedelta
from pathlib import Path

import pandas as pd
import pytest

from recsys import Recommender
from tests.generated import AS_OF, supermarket

AWKWARD = ["<script>x=1</script>", "$5 ^ $6 \\frac", "牛乳 & 'co'", "{{ 7*7 }}"]


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    """A shop with awkward names, an evaluation and a judged campaign, and its report."""
    made = supermarket()
    number = made.products["class"].str[6:].astype(int)
    made.products["class"] = [f"{AWKWARD[n % 4]} {n}" for n in number]
    made.products["name"] = made.products["class"] + "\x1b" + " a very long name" * 5
    shop = Recommender(":memory:", settings={"lists.control_share": 0.3, "rules.min_lift": 1.2})
    inputs = made.sales, made.products
    shop.run(*inputs, method="affinity", campaign="<b>June", as_of=AS_OF - timedelta(28))
    shop.acceptance("<b>June", *inputs)
    shop.evaluate(*inputs, methods=["affinity"])
    return shop, shop.report(tmp_path_factory.mktemp("report") / "report.html", samples=4)


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("the report is tested in Chromium, which is not on PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@pytest.mark.parametrize("width", [1280, 360])
def test_the_page_works_offline_in_a_browser(browser, full, width):
    shop, path = full
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: errors.append(message.text))
    page.goto(path.as_uri())
    assert (requests, errors) == ([path.as_uri()], [])
    assert page.locator("script").count() == 0

    for summary in page.locator("summary").all():
        summary.click()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    for link in page.locator("nav a").all():
        assert page.locator(link.get_attribute("href")).is_visible()
    for section in ("segments", "favourites", "lists", "evaluation", "acceptance"):
        assert page.locator(f"#{section} svg").first.bounding_box()["width"] > 250
    cut_off = """texts => texts.filter(text => {
        const inner = text.getBoundingClientRect();
        const outer = text.closest('svg').getBoundingClientRect();
        return inner.right > outer.right + 1 || inner.left < outer.left - 1;
    }).map(text => text.textContent)"""
    assert page.locator("svg text").evaluate_all(cut_off) == []

    cells = page.locator(".map .card")
    columns = {cell.bounding_box()["x"] for cell in cells.all() if cell.is_visible()}
    assert len(columns) == (3 if width > 1000 else 1)
    for row in shop.segments().to_pylist():
        cell = cells.nth(row["segment"])
        assert f"{row['customers']} customers" in cell.inner_text()
        assert row["class"] in cell.locator("svg text").all_text_contents()
    assert "<b>June" in page.locator("#acceptance").inner_text()
    assert "Against the control group" in page.locator("#acceptance").inner_text()
    sample = page.locator("#customers .card").first.inner_text()
    customer = re.search(r"Customer (C\d+)", sample)[1]
    assert shop.recommendations(customer)["reason"][0].as_py() in sample


def test_the_charted_figures_are_those_of_the_lists(full):
    shop, _ = full
    lists = shop.recommendations().to_pandas()
    with shop.last_job() as pipeline:
        mix, bins = (pipeline.fetch(step).to_pandas() for step in ("class_mix", "score_bins"))
        favourites = pipeline.fetch("segment_favourites").to_pandas()
    shares = dict(zip(mix["class"], mix.listed_share, strict=True))
    assert shares == pytest.approx(dict(lists["class"].value_counts(normalize=True)))
    assert bins.groupby("source").share.sum().to_numpy() == pytest.approx(1)
    lowest = bins.sort_values("score_from").query("source == 'affinity'").iloc[0]
    scores = lists.score[lists.source == "affinity"]
    assert lowest.share == pytest.approx((scores < lowest.score_to).mean())

    sales, as_of = supermarket().sales, AS_OF - timedelta(28)
    recent = sales[(sales.date >= as_of - timedelta(28)) & (sales.date < as_of)]
    bought = recent.groupby(["product_id", "customer_id"]).amount.sum().round(2) > 0
    members = shop.segment_members().to_pandas().dropna().set_index("customer_id").segment
    assert len(favourites) > 9
    for row in favourites.itertuples():
        buys = bought[row.product_id].reindex(members.index, fill_value=False)
        assert row.overall_share == pytest.approx(buys.mean())
        assert row.segment_share == pytest.approx(buys[members == row.segment].mean())


@pytest.mark.parametrize("method", ["blend", "popular", "usuals"])
def test_every_method_has_a_report(cli, shop_files, method):
    Recommender(settings={"segments.rows": 1, "segments.columns": 2}).run(
        *shop_files, method=method
    )
    cli("report")
    page = Path("report.html").read_text()
    assert f"Scores from {method}" in page and "Segment 1" in page
    assert "Evaluation" not in page and "Acceptance" not in page
    assert not re.search(r"Customer C\d", page)


def test_acceptance_without_a_control_group_is_not_called_causal(shop_files):
    shop = Recommender(":memory:", settings={"segments.method": "none"})
    shop.run(*shop_files, method="popular", campaign="June", as_of=AS_OF - timedelta(28))
    shop.acceptance("June", *shop_files)
    assert "not causal" in shop.report().read_text()


def test_a_shop_with_nothing_to_show_still_has_a_report(cli):
    sales = pd.DataFrame({"customer_id": ["a", "b"], "product_id": ["x", "x"], "amount": 1})
    Recommender().run(sales, method="affinity")
    for command in (["report"], ["segments"], ["rules"], ["related", "x"], ["explain", "a", "x"]):
        assert "nan" not in cli(*command).out
    assert "The lists are empty" in Path("report.html").read_text()


def test_bad_requests_write_nothing(cli, shop_files):
    assert "Run that first" in cli("report", status=2).err
    Recommender().run(*shop_files, method="popular")
    assert "must end in .html" in cli("report", "--out", "report.pdf", status=2).err
    assert "--samples" in cli("report", "--samples", -1, status=2).err
    assert [path.name for path in Path().iterdir()] == ["recommendations.duckdb"]
