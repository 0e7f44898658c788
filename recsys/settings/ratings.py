"""Collaborative filtering on ratings."""

from typing import Annotated, Literal

from pydantic import Field

from recsys.settings.base import Count, Section, Weight

MOST_CLUSTERS = 2000

Predictor = Literal["damped", "pearson"]
Work = Annotated[int, Field(ge=1, le=10**15)]


class RatingSettings(Section):
    method: Predictor = "damped"
    """How ratings are predicted (`--method`). `pearson` is eq. 1 of Sarwar et al."""
    scale: tuple[float, float] | None = None
    """The lowest and the highest rating that can be given. Any other is refused."""
    clusters: int | None = Field(None, ge=1, le=MOST_CLUSTERS)
    """The number of clusters of customers (`--clusters`). By default, as few as `work` allows."""
    work: Work = 100_000_000
    """The joined rows to spend on correlations. More buys larger clusters and more candidates."""
    work_per_rating: Weight = 15
    """Raises `work` to this many rows for each rating, on data large enough for that to be more."""
    max_work: Work = 5_000_000_000
    """A number of clusters whose correlations would take more joined rows than this is refused."""
    cluster_sample: int = Field(5000, ge=2, le=20_000)
    """The most customers that are clustered. Each of the others joins the nearest cluster."""
    cluster_products: int = Field(2000, ge=1, le=5000)
    """Customers are clustered on their ratings of this many of the most rated products."""
    min_raters: Count | None = None
    """The fewest raters that a listed product needs. By default 5, or 2 to 4 in a small cluster."""
    customer_regularisation: Weight = 10
    """`damped` pulls a customer's bias toward zero as this many average ratings would."""
    product_regularisation: Weight = 5
    """The same for a product's bias."""
    shrinkage: Weight = 100
    """`damped` multiplies a correlation over n ratings by n / (n + shrinkage)."""
    damping: Weight = 0.25
    """What `damped` adds to the sum of the weights that it divides by."""
    correction_weight: Weight = 0.65
    """The weight of each of `damped`'s corrections: from similar customers and similar products."""
    product_neighbours: int = Field(50, ge=0, le=1000)
    """The similar products that `damped` keeps for each product. With 0 it uses customers alone."""
    linked_products: int = Field(3000, ge=1, le=20_000)
    """Only this many of the most rated products are correlated with one another."""
    folds: int = Field(10, ge=1, le=100)
    """The random 80/20 splits of `recsys ratings evaluate` (`--folds`)."""
