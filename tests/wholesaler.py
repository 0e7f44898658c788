"""A seeded, made-up gift wholesaler: no taxonomy, families of products, and strong seasons."""

import numpy as np
import pandas as pd

from tests.generated import AS_OF


def wholesaler(seed=0, customers=400, products=400, families=20, weeks=26, lines=16_000):
    """Customer, product and date. A family has its own fans, and a product its own peak week."""
    rng = np.random.default_rng(seed)
    family = rng.integers(families, size=products)
    fondness = rng.gamma(0.2, size=(customers, families)) + 0.02
    peak, length = rng.uniform(-8, weeks + 4, products), rng.choice([4, 10, 100], products)
    appeal, activity = rng.lognormal(size=products), rng.lognormal(size=customers)
    parts = []
    for week in range(weeks):
        buyers = rng.choice(customers, size=lines // weeks, p=activity / activity.sum())
        in_season = appeal * np.exp(-(((week - peak) / length) ** 2) / 2)
        odds = np.cumsum(fondness[buyers][:, family] * in_season, axis=1)
        bought = (odds < rng.random(len(buyers))[:, None] * odds[:, -1:]).sum(axis=1)
        days = np.datetime64(AS_OF) - 7 * week - rng.integers(1, 8, len(buyers))
        columns = {"customer_id": buyers, "product_id": bought, "date": days.astype(object)}
        parts.append(pd.DataFrame(columns))
    return pd.concat(parts, ignore_index=True).astype({"customer_id": str, "product_id": str})
