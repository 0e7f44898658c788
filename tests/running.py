"""Runs jobs in memory and reads their steps back."""

from recsys import Recommender


def run(sales, products=None, settings=None, **flags):
    """The `Recommender` after a run."""
    shop = Recommender(":memory:", settings=settings)
    shop.run(sales, products, **flags)
    return shop


def lists_of(shop):
    return shop.recommendations().to_pandas()


def step(shop, name, **variables):
    """A step's rows as a DataFrame, with the names or ids of its keys beside them."""
    labels = {
        "customer_key": ("customers", ["customer_id"]),
        "product_key": ("products", ["product_id"]),
        "subclass_key": ("subclasses", ["subclass"]),
        "class_key": ("classes", ["class"]),
    }
    with shop.last_job() as pipeline:
        rows = pipeline.fetch(name, **variables).to_pandas()
        for key, (table, columns) in labels.items():
            if key in rows and columns[0] not in rows:
                rows = rows.merge(pipeline.fetch(table).to_pandas()[[key, *columns]])
    return rows


def mapping(rows, keys, value):
    return rows.set_index(keys)[value].to_dict()
