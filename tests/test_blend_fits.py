"""The numpy fits of `blend`, against textbook formulas and planted answers."""

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import logsumexp

from recsys.numeric.tastes import factorise
from recsys.numeric.weights import fit_choices


def choices(weights, groups=300, options=12):
    rng = np.random.default_rng(0)
    signals = rng.normal(size=(len(weights), groups * options))
    odds = np.exp(weights @ signals).reshape(groups, options)
    chosen = rng.multinomial(rng.integers(0, 9, groups), odds / odds.sum(axis=1, keepdims=True))
    return signals, np.arange(groups).repeat(options), chosen.ravel().astype(float)


def test_choices_give_back_the_planted_weights():
    planted = np.array([1.5, -0.7, 0])
    assert fit_choices(*choices(planted), np.zeros(3), 0.1) == pytest.approx(planted, abs=0.1)


@pytest.mark.parametrize("prior", [[0, 0], [9, -9]])
def test_newton_finds_the_optimum_from_near_and_far(prior):
    signals, groups, chosen = choices(np.array([1, 0.5]))

    def loss(weights):
        scores = (weights @ signals).reshape(-1, 12)
        likelihood = chosen @ (scores - logsumexp(scores, axis=1, keepdims=True)).ravel()
        return 10 * ((weights - prior) ** 2).sum() - likelihood

    fitted = fit_choices(signals, groups, chosen, np.array(prior, float), 20)
    assert fitted == pytest.approx(minimize(loss, np.zeros(2)).x, abs=1e-3)


def test_a_signal_that_never_varies_keeps_its_prior():
    signals, groups, chosen = choices(np.array([1.0, 0]))
    signals[1] = groups
    assert fit_choices(signals, groups, chosen, np.array([0, 0.4]), 1)[1] == pytest.approx(0.4)


def lifts(purchases, trials, count):
    mass, bought, offered = factorise(csr_array(purchases), trials, count, np.random.default_rng(0))
    return purchases @ bought / (purchases @ mass + 1)[:, None] @ offered.T


def test_factors_at_full_rank_are_dense_ease():
    rng = np.random.default_rng(1)
    purchases = (rng.random((200, 10)) < 0.3) * rng.integers(1, 5, (200, 10)).astype(float)
    rarity = ((purchases > 0).sum(axis=0) + 10) ** -0.25
    masses, squares = purchases @ rarity, ((purchases * rarity) ** 2).sum(axis=1)
    scale = (squares + squares.mean() / 10) ** -0.5
    inputs, sizes = purchases * scale[:, None] * rarity, masses * scale
    precision = np.linalg.inv(inputs.T @ inputs + np.eye(10))
    ease = np.eye(10) - precision / precision.diagonal()
    shares = inputs.T @ sizes / (sizes @ sizes)
    coefficients = ease - shares @ ease
    expected = purchases * rarity @ coefficients / (shares + 0.25 * np.median(shares))
    expected /= (masses + masses.mean() / 10)[:, None]
    expected *= 0.5 / np.sqrt((expected**2).mean())
    assert lifts(purchases, np.ones(10), 10) == pytest.approx(expected, abs=1e-6)


def test_two_kinds_of_shopper_are_told_apart():
    own_kind = np.arange(300)[:, None] % 2 == np.arange(40) % 2
    purchases = np.random.default_rng(2).random((300, 40)) < np.where(own_kind, 0.4, 0.02)
    found = lifts(purchases.astype(float), np.ones(40), 2)
    assert ((found > 0) == own_kind)[~purchases].mean() > 0.97


@pytest.mark.parametrize("purchases", [np.zeros((0, 0)), np.zeros((2, 3)), np.ones((4, 3))])
def test_no_variation_gives_no_taste(purchases):
    assert not lifts(purchases, np.ones(purchases.shape[1]), 4).any()
