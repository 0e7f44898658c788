"""Fits the taste factors and taste groups of `blend`."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recsys import clustering
from recsys.numeric.arrays import column
from recsys.settings import Settings
from recsys.steps import python_step

Floats = NDArray[np.float64]

GROUPS = 64
DAMPED_DIRECTIONS = 16
CUSTOMERS_PER_UNIT_OF_RIDGE = 200
PRIOR_PURCHASES = 0.1
"""Every customer's taste is shrunk by this share of an average customer's purchases."""
TYPICAL_LIFT = 0.5
TYPICAL_TASTE = 1000
"""Large enough for tastes to be whole numbers."""


@python_step(model=True)
def taste_factors(taste_cells: pa.Table, taste_products: pa.Table, settings: Settings) -> pa.Table:
    """Fits the factors that buying a product adds to a taste, and those that it is offered by."""
    from scipy.sparse import csr_array

    products = taste_products.sort_by("product_key")
    customers, rows = np.unique(column(taste_cells, "customer_key"), return_inverse=True)
    places = column(products, "product_key").searchsorted(column(taste_cells, "product_key"))
    weights = column(taste_cells, "weight").astype(float)
    purchases = csr_array((weights, (rows, places)), (len(customers), len(products)))
    rng, count = np.random.default_rng(settings.run.seed), settings.blend.factors
    mass, bought, offered = factorise(purchases, column(products, "trials"), count, rng)
    return pa.table(
        {"product_id": products["product_id"], "mass": _on_grid(mass, 24)}
        | {f"bought_{k}": values for k, values in enumerate(_on_grid(bought, 14).T)}
        | {f"offered_{k}": values for k, values in enumerate(_on_grid(offered, 24).T)}
    )


def factorise(
    purchases: Any, trials: Floats, count: int, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """Reduced-rank ridge regression of each much-tried product on all the other purchases.

    A row `x` of the sparse `purchases` has the lifts `x @ bought / (x @ mass + 1) @ offered.T`.
    """
    width = purchases.shape[1]
    bought, offered = np.zeros((2, width, count))
    targets = np.flatnonzero(trials)
    if not purchases.sum() or not len(targets):
        return np.zeros(width), bought, offered

    # Best-sellers say little about a taste, and a heavy buyer is still one customer.
    rarity = (np.bincount(purchases.indices, minlength=width) + 10) ** -0.25
    masses = purchases @ rarity
    squares = purchases.power(2) @ rarity**2
    scale = (squares + squares.mean() / 10) ** -0.5
    inputs = (purchases * scale[:, None] * rarity).tocsr()
    coefficients = _regress(inputs, targets, rng)

    # The factors are spent on the products that most people try.
    importance = (trials[targets] / trials.max()) ** 0.5
    coefficients *= importance
    basis, _ = _leading(
        lambda x: inputs @ (coefficients @ x),
        lambda y: coefficients.T @ (inputs.T @ y),
        rng.normal(size=(len(targets), count + 10)),
        count,
    )
    prior = PRIOR_PURCHASES * masses.mean()
    adds = coefficients @ basis * rarity[:, None]
    tastes = purchases @ adds / (masses + prior)[:, None]
    length = np.sqrt((tastes**2).sum(axis=1).mean())
    if length > 1e-9:
        used = basis.shape[1]
        bought[:, :used] = adds * (TYPICAL_TASTE / length / prior)
        spread = TYPICAL_LIFT * np.linalg.norm(importance) / TYPICAL_TASTE
        offered[targets, :used] = basis * (spread / importance[:, None])
    return rarity / prior, bought, offered


def _regress(inputs: Any, targets: NDArray[np.intp], rng: np.random.Generator) -> Floats:
    """Coefficients for how far each target column exceeds its usual share of a row, in such shares.

    This is EASE without its matrix inverse: past the inputs' few leading directions,
    all are taken to vary as much as the last of those.
    """
    start = rng.normal(size=(inputs.shape[1], DAMPED_DIRECTIONS + 10))
    directions, variances = _leading(inputs.dot, inputs.T.dot, start, DAMPED_DIRECTIONS)
    ridge = inputs.shape[0] / CUSTOMERS_PER_UNIT_OF_RIDGE
    damping = (variances - variances[-1]) / (variances + ridge)
    coefficients: Floats = (inputs.T @ inputs[:, targets]).toarray()
    coefficients -= directions * damping @ (directions.T @ coefficients)

    # A product must not predict itself.
    own = targets, np.arange(len(targets))
    left_to_others = np.maximum(variances[-1] + ridge - coefficients[own], ridge / 10)
    coefficients[own] = 0
    sizes = inputs.sum(axis=1)
    shares = inputs.T @ sizes / (sizes @ sizes)
    coefficients -= shares @ coefficients
    usual = shares[targets] + 0.25 * np.median(shares[targets]) + 1e-12
    coefficients /= left_to_others * usual
    return coefficients


def _leading(times: Any, transposed_times: Any, start: Floats, count: int) -> tuple[Floats, Floats]:
    """A matrix's leading right singular vectors and squared values, by subspace iteration."""
    basis = start
    for _ in range(2):
        basis = np.linalg.qr(transposed_times(times(basis)))[0]
    image = times(basis)
    values, rotation = np.linalg.eigh(image.T @ image)
    # Directions that hold only rounding noise would differ from machine to machine.
    kept = np.flatnonzero(values > values[-1] * 1e-9)[::-1][:count]
    vectors = basis @ rotation[:, kept]
    return vectors * np.where(start[:, 0] @ vectors < 0, -1, 1), values[kept]


def _on_grid(values: Floats, bits: int) -> Floats:
    return np.rint(values * 2.0**bits) / 2.0**bits


@python_step(model=True)
def taste_centres(sample_tastes: pa.Table, settings: Settings) -> pa.Table:
    """Clusters the sample's tastes with k-means, and returns the mean of each group."""
    tastes = _vectors(sample_tastes.sort_by("customer_key"), settings)
    centres = np.zeros((1, settings.blend.factors))
    if len(tastes):
        labels = clustering.kmeans(tastes, GROUPS, np.random.default_rng(settings.run.seed))
        _, centres = clustering.centres_of(tastes, labels)
    groups = {"taste_group": np.arange(len(centres), dtype=np.int32)}
    return pa.table(groups | {f"f{k}": values for k, values in enumerate(centres.T)})


@python_step(per_customer=True)
def taste_groups(
    customer_tastes: pa.Table, taste_centres: pa.Table, settings: Settings
) -> pa.Table:
    """Assigns each customer to the group with the nearest centre."""
    centres = _vectors(taste_centres.sort_by("taste_group"), settings)
    groups = clustering.nearest(_vectors(customer_tastes, settings), centres).astype(np.int32)
    return pa.table({"customer_key": customer_tastes["customer_key"], "taste_group": groups})


def _vectors(table: pa.Table, settings: Settings) -> Floats:
    return np.array([column(table, f"f{k}") for k in range(settings.blend.factors)]).T
