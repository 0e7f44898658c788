"""Reads inputs without making lists, and writes the files to read."""

import zipfile
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from xml.sax.saxutils import escape

import pytest

from recsys import Recommender
from recsys.errors import InputError
from recsys.inputs import read_sales
from recsys.progress import Progress

HEADER = "customer_id,product_id,date,amount,name"
ROWS = ["C1,P1,2024-01-31,1234.50,Café £", "C2,007,2024-02-01,-3.20,Tea", "C3,P1,2024-02-13,3,"]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"
LINES = [
    ("C1", "P1", date(2024, 1, 31), 1234.5),
    ("C2", "007", date(2024, 2, 1), -3.2),
    ("C3", "P1", date(2024, 2, 13), 3),
]


class Notes(Progress):
    def __init__(self):
        self.notes = []

    def note(self, text):
        self.notes.append(text)


@dataclass
class Read:
    sales: list[dict]
    products: dict[str, dict]
    facts: dict
    notes: list[str]

    def column(self, name):
        return [line[name] for line in self.sales]

    @property
    def lines(self):
        names = ("customer_id", "product_id", "date", "amount")
        return [tuple(line[name] for name in names) for line in self.sales]


def read(sales, products=None, settings=None, db=":memory:"):
    """The input tables, with ids as text and amounts as floats."""
    shop = Recommender(db, settings=settings, progress=Notes())
    with shop.new_job(shop.settings) as pipeline:
        read_sales(pipeline, sales, products)
        lines, listed = (
            [{name: _plain(name, value) for name, value in row.items()} for row in rows.to_pylist()]
            for rows in map(pipeline.fetch, ("input_transactions", "input_products"))
        )
    catalogue = {row.pop("product_id"): row for row in listed}
    assert len(catalogue) == len(listed)
    return Read(lines, catalogue, pipeline.facts, shop.progress.notes)


def _plain(name, value):
    if value is None:
        return None
    return str(value) if name.endswith("_id") else float(value) if name == "amount" else value


def refused(*arguments, **options):
    """The message with which `read` refuses."""
    with pytest.raises(InputError) as error:
        read(*arguments, **options)
    return str(error.value)


def save(content, name="sales.csv"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def with_column(role, cells, delimiter=";"):
    """A sales file with these cells in one column."""
    fixed = {name: "1" for name in ("customer_id", "product_id") if name != role}
    rows = [[*fixed, role], *([*fixed.values(), cell] for cell in cells)]
    return save("".join(delimiter.join(row) + "\n" for row in rows))


def save_workbook(name, **sheets):
    """The least that makes an .xlsx file. Cells are text, numbers, dates, errors or None."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
    with zipfile.ZipFile(name, "w") as book:
        listed = related = ""
        for at, (title, rows) in enumerate(sheets.items(), start=1):
            listed += f'<sheet name="{title}" sheetId="{at}" r:id="s{at}"/>'
            related += f'<Relationship Id="s{at}" Type="{office}/worksheet" Target="s{at}.xml"/>'
            data = "".join(f"<row>{''.join(map(_cell, row))}</row>" for row in rows)
            sheet = f'<worksheet xmlns="{main}"><sheetData>{data}</sheetData></worksheet>'
            book.writestr(f"xl/s{at}.xml", sheet)
        root = f'<Relationship Id="b" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
        book.writestr("_rels/.rels", f"{links}{root}</Relationships>")
        book.writestr("xl/_rels/workbook.xml.rels", f"{links}{related}</Relationships>")
        book.writestr(
            "xl/workbook.xml",
            f'<workbook xmlns="{main}" xmlns:r="{office}"><sheets>{listed}</sheets></workbook>',
        )
        styles = '<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs>'
        book.writestr("xl/styles.xml", f'<styleSheet xmlns="{main}">{styles}</styleSheet>')
    return name


def _cell(value):
    if isinstance(value, str):
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    if isinstance(value, Exception):
        return f'<c t="e"><v>{value}</v></c>'
    if isinstance(value, date):
        return f'<c s="1"><v>{(value - date(1899, 12, 30)).days}</v></c>'
    return "<c/>" if value is None else f"<c><v>{value}</v></c>"
