"""The exports of shop systems, written here after their formats, give the clean file's lists."""

import zipfile
from functools import cache

import pandas as pd
import pytest

from recsys import Recommender
from tests.generated import supermarket
from tests.reading import read, save

MADE = supermarket(customers=40, products=60, classes=6, lines=900)
LINES = MADE.sales[MADE.sales.amount > 0].sort_values(
    ["basket_id", "product_id"], ignore_index=True
)
QUANTITY = 1 + LINES.index % 3
PRICE = 1 + LINES.product_id.str[1:].astype(int) / 4
LINES = LINES.assign(
    customer_id=LINES.customer_id.str.lower() + "@example.org",
    order=1001 + LINES.basket_id.factorize()[0],
    name="Product " + LINES.product_id,
    quantity=QUANTITY,
    price=PRICE,
    amount=QUANTITY * PRICE,
)
CLEAN = LINES[["customer_id", "product_id", "date", "amount", "name"]]


def with_others(*kinds):
    """The lines as `kind` None, and for each kind some orders that are no sales."""
    others = [
        LINES[LINES.order % 7 == number].assign(kind=kind, product_id="P1", name="Product P1")
        for number, kind in enumerate(kinds)
    ]
    rows = pd.concat([LINES.assign(kind=None), *others], ignore_index=True)
    rows["order"] += 5000 * rows.kind.notna()
    by_order = rows.groupby("order")
    return rows.assign(total=by_order.amount.transform("sum") + 4.95, place=by_order.cumcount() + 1)


def shopify():
    rows = with_others("refunded", "voided", "cancelled")
    order = {
        "Financial Status": rows.kind.replace("cancelled", "paid").fillna("paid"),
        "Paid at": rows.date.astype(str) + " 23:10:00 -0500",
        "Fulfillment Status": "fulfilled",
        "Subtotal": rows.total - 4.95,
        "Shipping": 4.95,
        "Total": rows.total,
        "Discount Amount": 0,
        "Created at": rows.date.astype(str) + " 23:09:00 -0500",
        "Billing Name": "A Shopper",
        "Cancelled at": rows.date.where(rows.kind == "cancelled"),
        "Id": rows.order + 5_000_000_000,
        "Email": rows.customer_id,
    }
    first_line_only = pd.DataFrame(order).where(rows.place == 1)
    items = {
        "Name": "#" + rows.order.astype(str),
        "Lineitem quantity": rows.quantity,
        "Lineitem name": rows.name,
        "Lineitem price": rows.price + 0.5,
        "Lineitem compare at price": None,
        "Lineitem sku": rows.product_id,
        "Lineitem fulfillment status": "pending",
        "Lineitem discount": rows.quantity * 0.5,
    }
    return pd.concat([pd.DataFrame(items), first_line_only], axis=1)


def woocommerce():
    rows = with_others("Cancelled", "Failed", "Pending payment", "Refunded")
    return {
        "Order Number": rows.order,
        "Order Status": rows.kind.fillna("Completed").mask(rows.order == 1002, "On hold"),
        "Order Date": rows.date.astype(str) + " 14:05",
        "First Name (Billing)": "A",
        "State Code (Billing)": "CA",
        "Email (Billing)": rows.customer_id,
        "Cart Discount Amount": 0,
        "Order Subtotal Amount": rows.total - 4.95,
        "Order Total Amount": rows.total,
        "SKU": rows.product_id,
        "Item #": rows.place,
        "Item Name": rows.name,
        "Quantity (- Refund)": rows.quantity,
        "Item Cost": rows.price,
    }


def magento():
    rows = with_others("canceled", "closed").assign(parent=None)
    children = rows[::4].assign(parent=1, price=0, amount=0, product_id="P2", name="Product P2")
    rows = pd.concat([rows, children], ignore_index=True)
    return {
        "increment_id": rows.order.map("{:09}".format),
        "customer_email": rows.customer_id,
        "status": rows.kind.fillna("complete"),
        "grand_total": rows.total,
        "item_id": rows.index + 1,
        "parent_item_id": rows.parent,
        "created_at": rows.date.astype(str) + " 08:00:00",
        "product_type": rows.parent.map({None: "configurable", 1: "simple"}),
        "sku": rows.product_id,
        "name": rows.name,
        "qty_ordered": rows.quantity.map("{:.4f}".format),
        "price": rows.price,
        "row_total": (rows.amount + 1).map("{:.4f}".format),
        "discount_amount": "1.0000",
    }


def square():
    refunded = LINES[:20]
    rows = pd.concat([LINES, refunded, refunded.assign(amount=-refunded.amount, quantity=-1)])
    dollars = rows.amount.map(lambda amount: f"{'-' * (amount < 0)}${abs(amount):,.2f}")
    return {
        "Date": rows.date,
        "Time": "10:15:00",
        "Time Zone": "Eastern Time (US & Canada)",
        "Item": rows.name,
        "Qty": rows.quantity.astype(float),
        "Price Point Name": "Regular",
        "SKU": rows.product_id,
        "Gross Sales": "$99.00",
        "Discounts": "$0.00",
        "Net Sales": dollars,
        "Transaction ID": "T" + rows.order.astype(str),
        "Event Type": rows.amount.map(lambda amount: "Refund" if amount < 0 else "Payment"),
        "Location": "Market Street",
        "Customer ID": rows.customer_id,
        "Customer Name": "A Shopper",
    }


def event_log():
    rows = with_others("view", "cart", "remove_from_cart")
    return {
        "event_time": rows.date.astype(str) + " 00:00:04 UTC",
        "event_type": rows.kind.fillna("purchase"),
        "product_id": rows.product_id,
        "name": rows.name,
        "price": rows.amount,
        "user_id": rows.customer_id,
    }


def lists(sales):
    shop = Recommender(":memory:", settings={"lists.top": 5})
    summary = shop.run(sales, method="affinity")
    return shop.recommendations(), summary


clean_lists = cache(lambda: lists(CLEAN)[0])


@pytest.mark.parametrize("export", [shopify, woocommerce, magento, square, event_log])
def test_an_export_gives_the_clean_lists_and_every_line_is_accounted_for(export):
    rows = pd.DataFrame(export())
    rows.to_csv("export.csv", index=False)
    found, summary = lists("export.csv")
    assert found == clean_lists()
    assert summary.lines_read == len(rows)


@pytest.mark.parametrize("export", [shopify, woocommerce, square])
def test_a_line_without_a_sku_goes_by_its_name(export):
    rows = pd.DataFrame(export())
    sku = next(header for header in rows if header.lower().endswith("sku"))
    rows.assign(**{sku: rows[sku].where(rows[sku] < "P3")}).to_csv("export.csv", index=False)
    ids = set(read("export.csv").column("product_id"))
    assert ids == set(LINES.product_id.where(LINES.product_id < "P3", LINES.name))


def test_a_zip_is_read_like_its_files():
    with zipfile.ZipFile("export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("2024/orders.csv", CLEAN.to_csv(index=False).encode("utf-16"))
        archive.writestr("__MACOSX/._orders.csv", b"\0\5\26\7")
        archive.writestr("products.csv", MADE.products.to_csv(index=False))
    assert lists("export.zip")[0] == clean_lists()
    assert read("export.zip", "export.zip:products.csv").products["P1"]["class"]
    with pytest.raises(Exception, match=r"Cannot read broken\.zip"):
        read(save("not a zip", "broken.zip"))


def test_postgres_reads_an_export_alike(shop_on):
    shop = shop_on("postgres", {"lists.top": 5})
    for export in (shopify, magento):
        pd.DataFrame(export()).to_csv("export.csv", index=False)
        shop.run("export.csv", method="affinity")
        assert shop.recommendations()["product_id"] == clean_lists()["product_id"]


def test_a_discount_on_the_whole_order_is_not_taken_off_each_line():
    rows = pd.DataFrame(magento())
    rows = rows[rows.parent_item_id.isna() & (rows.status == "complete")]
    rows.assign(discount_amount=-10).to_csv("export.csv", index=False)
    spend = rows.row_total.astype(float).sum()
    assert sum(read("export.csv").column("amount")) == pytest.approx(spend)
