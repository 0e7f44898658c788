"""Learns the weights of `blend`'s two linear models from the retailer's own history."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from recsys.numeric.arrays import column, starts_run
from recsys.steps import python_step

Floats = NDArray[np.float64]

LEAST_TRIALS = 200
# Weeks overlap and promotions come and go, so a week's trials say less than their number suggests.
MOST_TRIALS_A_WEEK = 10_000
DEMAND_PRIOR_STRENGTH = 1000
BLEND_PRIOR_STRENGTH = 100


@python_step(model=True)
def demand_weights(demand_examples: pa.Table, demand_priors: pa.Table) -> pa.Table:
    """Fits the forecast: how each past week's signals foretold the next four weeks' trials."""
    if not len(demand_examples):
        return _built_in(demand_priors)
    examples = _in_order(demand_examples, "week")
    weeks, trials = column(examples, "week"), column(examples, "next_trials")
    totals = np.bincount(weeks, trials)[weeks]
    counted = trials * MOST_TRIALS_A_WEEK / np.maximum(totals, MOST_TRIALS_A_WEEK)
    # Each trial is in the four weeks that follow up to four examples.
    seen = int(trials[weeks % 4 == 0].sum())
    return _learn(examples, weeks, counted, seen, demand_priors, DEMAND_PRIOR_STRENGTH)


@python_step(model=True)
def blend_weights(blend_examples: pa.Table, blend_priors: pa.Table) -> pa.Table:
    """Fits the score: which of their candidates of four weeks ago the customers went on to try."""
    seen = int(column(blend_examples, "tried").sum())
    if not seen:
        return _built_in(blend_priors)
    examples = _in_order(blend_examples, "customer_key")
    # Customers who try everything must not drown out the rest.
    counted = column(examples, "tried") / np.sqrt(column(examples, "trials"))
    counted *= seen / counted.sum()
    customers = column(examples, "customer_key")
    return _learn(examples, customers, counted, seen, blend_priors, BLEND_PRIOR_STRENGTH)


def fit_choices(
    signals: Floats, groups: NDArray[Any], chosen: Floats, prior: Floats, strength: float
) -> Floats:
    """Conditional logistic regression by Newton's method, with a Gaussian prior on the weights.

    `signals` has a row a signal and a column an option. The options of a group are adjacent and
    compete in one softmax. `chosen` counts the times that each was taken.
    """
    starts = np.flatnonzero(starts_run(groups))
    sizes = np.diff(starts, append=len(groups))
    choices, observed = np.add.reduceat(chosen, starts), signals @ chosen

    def loss_and_shares(weights: Floats) -> tuple[float, Floats]:
        scores = weights @ signals
        best = np.maximum.reduceat(scores, starts)
        odds = np.exp(scores - best.repeat(sizes))
        totals = np.add.reduceat(odds, starts)
        penalty = strength / 2 * ((weights - prior) ** 2).sum()
        loss = choices @ (np.log(totals) + best) - observed @ weights + penalty
        return float(loss), odds / totals.repeat(sizes)

    weights = prior
    loss, shares = loss_and_shares(weights)
    for _ in range(30):
        expected = signals * (shares * choices.repeat(sizes))
        sums = np.add.reduceat(expected, starts, axis=1)
        curvature = expected @ signals.T - (sums / np.maximum(choices, 1e-300)) @ sums.T
        slope = observed - sums.sum(axis=1) - strength * (weights - prior)
        step = np.linalg.solve(curvature + strength * np.eye(len(prior)), slope)
        if np.abs(step).max() < 0.01:
            return weights + step
        while (trial := loss_and_shares(weights + step))[0] > loss:
            step /= 2
        weights, (loss, shares) = weights + step, trial
    return weights


def _in_order(examples: pa.Table, group: str) -> pa.Table:
    keys = column(examples, group).astype(np.int64) << 32 | column(examples, "product_key")
    return examples.take(np.argsort(keys))


def _learn(
    examples: pa.Table,
    groups: NDArray[Any],
    chosen: Floats,
    seen: int,
    priors: pa.Table,
    strength: float,
) -> pa.Table:
    if seen < LEAST_TRIALS:
        return _built_in(priors)
    priors = priors.sort_by("position")
    names = priors["signal"].to_pylist()
    # Engines may differ in the last digit of a logarithm.
    signals = np.array([column(examples, name) for name in names], float).round(6)
    weights = fit_choices(signals, groups, chosen, column(priors, "built_in"), strength)
    return _with_weights(priors, weights.round(3), seen)


def _built_in(priors: pa.Table) -> pa.Table:
    return _with_weights(priors, column(priors, "built_in"), 0)


def _with_weights(priors: pa.Table, weights: Floats, seen: int) -> pa.Table:
    learned_from = np.full(len(priors), seen)
    return priors.add_column(2, "weight", [weights]).add_column(4, "learned_from", [learned_from])
