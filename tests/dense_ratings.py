"""The ratings predictors on dense matrices, written from their formulas, and data to try."""

import numpy as np
import pandas as pd


def rated(seed=0, customers=40, products=30, density=0.45):
    """Two tastes. Ids sort as their numbers do."""
    rng = np.random.default_rng(seed)
    tastes = rng.normal(size=(2, products))
    noise = rng.normal(0, 0.7, (customers, products)) + rng.normal(0, 0.4, (customers, 1))
    stars = np.rint(3 + tastes[np.arange(customers) % 2] + noise).clip(1, 5)
    who, what = np.nonzero(rng.random(stars.shape) < density)
    return pd.DataFrame(
        {
            "customer_id": [f"C{number:03}" for number in who],
            "product_id": [f"P{number:03}" for number in what],
            "rating": stars[who, what],
        }
    )


def matrix(ratings):
    """Customers by products, with NaN for unrated."""
    return ratings.pivot(index="customer_id", columns="product_id", values="rating")


def all_pairs(ratings):
    return matrix(ratings).stack(future_stack=True).index.to_frame(index=False)


def correlations(residuals):
    """Between rows, over the columns that both have; and the number of those."""
    has = ~np.isnan(residuals) * 1.0
    filled = np.nan_to_num(residuals).round(12)
    spreads, shared = filled**2 @ has.T, has @ has.T
    with np.errstate(invalid="ignore"):
        found = np.nan_to_num(filled @ filled.T / np.sqrt(spreads * spreads.T))
    found[(shared < 2) | (abs(found) < 1e-9)] = 0
    np.fill_diagonal(found, 0)
    return found, shared


def strongest(weights, count):
    """Each row's `count` highest weights other than zero; the first, among equals."""
    order = np.argsort(np.where(weights == 0, np.inf, -weights.round(9)), axis=1, kind="stable")
    return weights * (np.argsort(order, axis=1) < count)


def weighted_mean(weights, residuals, damping=0):
    below = abs(weights) @ ~np.isnan(residuals) + damping
    return weights @ np.nan_to_num(residuals) / np.where(below, below, 1)


def pearson(table, labels=None, quotas=None):
    """Eq. 1, within clusters if `labels` are given, or from each product's `quotas` best raters."""
    means = table.mean(axis=1).to_numpy()[:, None]
    residuals = table.to_numpy() - means
    weights = correlations(residuals)[0] * _together(labels)
    if quotas is None:
        return _clipped(means + weighted_mean(weights, residuals), table)
    columns = [
        weighted_mean(strongest(weights * ~np.isnan(column), quotas[:, None]), column)
        for column in residuals.T
    ]
    return _clipped(means + np.array(columns).T, table)


def damped(table, labels=None, product_neighbours=50):
    left = table - np.nanmean(table)
    left = left - left.sum() / (left.count() + 5)
    left = left.sub(left.sum(axis=1) / (left.count(axis=1) + 10), axis=0)
    # What was taken off is a row's term plus a column's, also where nothing was rated.
    product_part = (table - np.nanmean(table)).sum() / (table.count() + 5)
    customer_part = (table - left - product_part).mean(axis=1)
    baseline = customer_part.to_numpy()[:, None] + product_part.to_numpy()

    def shrunk(residuals):
        found, shared = correlations(residuals)
        return found.clip(min=0) * shared / (shared + 100)

    residuals = left.to_numpy()
    by_customers = weighted_mean(shrunk(residuals) * _together(labels), residuals, 0.25)
    links = strongest(shrunk(residuals.T), product_neighbours)
    by_products = weighted_mean(links, residuals.T, 0.25).T
    return _clipped(baseline + 0.65 * (by_customers + by_products), table)


def _together(labels):
    return 1 if labels is None else labels[:, None] == labels


def _clipped(estimates, table):
    return pd.DataFrame(
        estimates.clip(np.nanmin(table), np.nanmax(table)), table.index, table.columns
    )
