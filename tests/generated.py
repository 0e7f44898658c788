"""Seeded, made-up supermarkets."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import pandas as pd

AS_OF = date(2024, 7, 1)


@dataclass
class Supermarket:
    sales: pd.DataFrame
    products: pd.DataFrame

    def write(self, directory):
        """The paths of the sales and the products, as CSV files."""
        paths = directory / "sales.csv", directory / "products.csv"
        self.sales.to_csv(paths[0], index=False)
        self.products.to_csv(paths[1], index=False)
        return paths


def supermarket(seed=0, customers=120, products=240, classes=14, lines=6000, days=150):
    """Shoppers of four tastes, with returns, free lines, and subclass names shared by classes.

    The last line is on the day before AS_OF.
    """
    rng = np.random.default_rng(seed)
    product_class, shelf = rng.integers(classes, size=products), rng.integers(4, size=products)
    catalogue = pd.DataFrame(
        {
            "product_id": [f"P{number}" for number in range(products)],
            "class": [f"Class {number}" for number in product_class],
            "subclass": [f"Shelf {number}" for number in shelf],
            "name": [f"Product {number}" for number in range(products)],
            "brand": [f"Brand {number}" for number in rng.integers(6, size=products)],
            "eligible": rng.random(products) > 0.1,
            "margin": rng.integers(1, 5, size=products) / 10,
        }
    )
    tastes = rng.gamma(0.3, size=(4, classes)) + 0.01
    appeal = tastes[:, product_class] * rng.lognormal(size=products)
    activity = rng.lognormal(size=customers)
    buyer = rng.choice(customers, size=lines, p=activity / activity.sum())
    cumulative = np.cumsum(appeal, axis=1) / appeal.sum(axis=1, keepdims=True)
    bought = (rng.random(lines)[:, None] > cumulative[buyer % 4, :-1]).sum(axis=1)
    age = 1 + rng.integers(days // 3, size=lines) * 3
    age[0] = 1
    sign = rng.choice([1, 0, -1], size=lines, p=[0.95, 0.02, 0.03])
    sales = pd.DataFrame(
        {
            "customer_id": [f"C{number}" for number in buyer],
            "product_id": catalogue["product_id"].to_numpy()[bought],
            "date": (np.datetime64(AS_OF) - age).astype(object),
            "amount": sign * rng.integers(50, 900, size=lines) / 100,
            "basket_id": [f"B{who}-{when}" for who, when in zip(buyer, age, strict=True)],
            "store_id": [f"S{number % 3}" for number in buyer],
        }
    )
    return Supermarket(sales, catalogue)
