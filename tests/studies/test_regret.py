"""Regret, against a dense learner and exact optima over enumerated outputs."""

import itertools
import math

import numpy as np
import pytest
from scipy import optimize, special

from mixtron.features.extractor import Features
from mixtron.methods.hindsight import least_loss
from mixtron.methods.regret import RegretTheorem, gradient_bound, regrets
from mixtron.structures.chain_rows import chain_rows
from mixtron.structures.tagging import Tagging

LABELS, PREDICATES, LENGTH, SENTENCES, BOUND = 3, 6, 3, 32, 0.7
SIZE = (LABELS + 1 + PREDICATES) * LABELS
rng = np.random.default_rng(3)
IDS = rng.integers(PREDICATES, size=(SENTENCES * LENGTH, 2)).astype(np.uint32)
GOLD = np.where(rng.random(len(IDS)) < 0.8, IDS[:, 0] % LABELS, 0).astype(np.int32)
OFFSETS = np.arange(SENTENCES + 1) * LENGTH
CHAINS = Tagging(
    Features.of(IDS, IDS[:, :0].copy(), OFFSETS, signed=False),
    chain_rows(LABELS, 1, PREDICATES, 0),
    gold=GOLD,
)


def vector(tokens, labels):
    """Predicate 0 stands for none. A lone token has no transitions."""
    counts = np.zeros((PREDICATES + LABELS + 1, LABELS))
    for token, before, label in zip(tokens, [LABELS, *labels], labels, strict=False):
        np.add.at(counts, (IDS[token][IDS[token] > 0], label), 1)
        counts[PREDICATES + before, label] += len(tokens) > 1
    return counts.ravel()


def enumerated(length):
    """Gold's features minus each output's, as [step, output, weight], and the wrong labels."""
    outputs = list(itertools.product(range(LABELS), repeat=length))
    steps = np.arange(len(IDS)).reshape(-1, length)
    differences = [[vector(s, GOLD[s]) - vector(s, output) for output in outputs] for s in steps]
    return np.array(differences), (GOLD[steps][:, None] != np.array(outputs)).sum(axis=2)


TOKEN_DIFFERENCES, _ = enumerated(1)
CHAIN_DIFFERENCES, WRONG = enumerated(LENGTH)


def least_hinge_loss(steps):
    """A linear program in the weights and one slack for each sentence."""
    slacks = np.repeat(np.eye(steps), LABELS**LENGTH, axis=0)
    constraints = np.hstack([CHAIN_DIFFERENCES[:steps].reshape(-1, SIZE), slacks])
    box = [(-BOUND, BOUND)] * SIZE + [(0, None)] * steps
    costs = [0] * SIZE + [1] * steps
    return optimize.linprog(costs, -constraints, -WRONG[:steps].ravel(), bounds=box).fun


def log_loss(weights, differences):
    scores = -differences @ weights
    gradient = -np.einsum("so,sow->w", special.softmax(scores, axis=1), differences)
    return special.logsumexp(scores, axis=1).sum(), gradient


def least_log_loss(steps):
    box, given = [(-BOUND, BOUND)] * SIZE, (TOKEN_DIFFERENCES[:steps],)
    return optimize.minimize(log_loss, np.zeros(SIZE), given, jac=True, bounds=box, tol=1e-12).fun


@pytest.mark.parametrize(
    ("loss", "least"), [("logistic", least_log_loss), ("structured hinge", least_hinge_loss)]
)
@pytest.mark.parametrize("passes", [1, 2, 4096])
def test_the_least_fixed_loss_lies_between_its_bounds_converged_or_not(loss, least, passes):
    rows = list(regrets(CHAINS, loss, [0], BOUND, passes))
    assert len(rows) == 6
    for row in rows:
        assert row["fixed_low"] - 1e-4 <= least(row["steps"]) <= row["fixed"] + 1e-4
    assert (rows[-1]["fixed_low"] > 0.97 * rows[-1]["fixed"]) == (passes == 4096)


def test_more_passes_never_loosen_the_bounds():
    lows, highs = zip(*(least_loss(CHAINS, BOUND, 2**n) for n in range(8)), strict=True)
    assert list(lows) == sorted(lows) and list(highs) == sorted(highs, reverse=True)


@pytest.mark.parametrize("delay", [0, 1, 7])
def test_the_online_loss_is_that_of_the_papers_algorithm_at_the_theorems_rate(delay):
    lipschitz = math.sqrt(2 * 2**2)  # some token has one predicate twice
    squared_radius = SIZE * (2 * BOUND) ** 2 / 2
    rate = math.sqrt(squared_radius / (2 * delay or 1)) / lipschitz
    weights, gradients, losses = np.zeros(SIZE), [], []
    for t in range(1, len(IDS) + 1):
        loss, gradient = log_loss(weights, TOKEN_DIFFERENCES[t - 1 : t])
        losses.append(loss)
        gradients.append(gradient)
        if t > delay:
            step = rate / math.sqrt(t - delay) * gradients[t - delay - 1]
            weights = np.clip(weights - step, -BOUND, BOUND)
    for row in regrets(CHAINS, "logistic", [delay], BOUND, 1):
        assert row["rate"] == pytest.approx(rate)
        assert row["online"] == pytest.approx(sum(losses[: row["steps"]]), rel=1e-4)


def test_no_gradient_is_longer_than_its_bound():
    longest = np.linalg.norm(CHAIN_DIFFERENCES, axis=2).max()
    assert longest <= gradient_bound(CHAINS, OFFSETS) < 1.5 * longest


@pytest.mark.parametrize("delay", [1, 10, 1000])
def test_the_guarantee_is_within_the_papers(delay):
    papers = 4 * 3.0 * 5.0 * math.sqrt(delay * 10**6)
    assert 0.7 * papers < RegretTheorem(3.0, 5.0).guarantee(delay, 10**6) <= papers
