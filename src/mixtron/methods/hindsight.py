"""The least loss that any fixed weights in a box have on some examples, between two bounds.

Any weights in the box give an upper bound. For a lower bound, an example's loss at w is at least
(wrong parts - w . d) of any of its outputs, and so of any mean of outputs. Summed over examples,
and made least over the box [-B, B], that is (sum of mean parts) - B |sum of mean d|_1: the dual.
This holds for the log loss too, whose "wrong parts" are an entropy. Both bounds come from passes of
projected AdaGrad (Duchi et al. 2011), and hold, up to rounding, however far those have converged.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from mixtron.jit.kernels import implements, kernel
from mixtron.learners.online import OnlineLearner
from mixtron.learners.rules import margin, step_size
from mixtron.structures.interface import Problem, decode, difference, prefetch_example
from mixtron.structures.weights import UPDATE, Weights, apply, project, snapshot, zero_weights

_RATE = (
    0.2  # a weight's first step, as a share of the bound: it affects only how soon the gap shuts
)


class Descent(NamedTuple):
    """Online gradient descent, w += (rate / sqrt(t)) d, whose regret Zinkevich 2003 bounds."""

    rate: float


@implements(margin, Descent)
def _plain_margin(rule: Descent, clock: int) -> float:
    return 1.0


@implements(step_size, Descent)
def _falling_step(
    rule: Descent, clock: int, loss: float, difference: np.ndarray, spare: np.ndarray
) -> float:
    return rule.rate / math.sqrt(clock + 1)


class Interval(NamedTuple):
    """A lower and an upper bound."""

    low: float
    high: float


@kernel
def _longest_difference(structure: Any, examples: int) -> int:
    longest = 0
    for example in range(examples):
        longest = max(longest, prefetch_example(structure, example))
    return longest


@kernel
def _adagrad_pass(
    structure: Any,
    weights: Weights,
    order: np.ndarray,
    bound: float,
    squares: np.ndarray,
    sums: np.ndarray,
    room: np.ndarray,
) -> float:
    """Add each difference to `sums`, and its square to `squares`. Return the sum of wrong parts."""
    all_parts = 0.0
    for example in order:
        parts, _ = decode(structure, weights, example, 1.0)
        if parts:
            all_parts += parts
            updates = room[: difference(structure, example, room)]
            for update in updates:
                cell = update.row, update.column
                sums[cell] += update.value
                squares[cell] += update.value**2
                update.value *= _RATE * bound / math.sqrt(squares[cell])
            apply(weights, updates)
            project(weights, updates, bound)
    return all_parts


def least_loss(problem: Problem, bound: float, passes: int, tolerance: float = 0.02) -> Interval:
    """Bound the least total loss of weights in [-bound, bound].

    It works in stages, each as long as all before it, until the bounds differ by at most
    `tolerance` of the upper one, or another stage would go beyond `passes`.
    """
    structure, weights = problem.structure(), zero_weights(problem.shape, problem.shape.rows)
    squares, rng = np.zeros(problem.shape[:2]), np.random.default_rng(0)
    room = np.empty(_longest_difference(structure, len(problem)), UPDATE)
    low, high, done = 0.0, math.inf, 0
    while (length := max(done, 1)) + done <= passes and low < (1 - tolerance) * high:
        parts, sums, weight_sums = 0.0, np.zeros_like(squares), np.zeros(weights.values.shape)
        for _ in range(length):
            order = rng.permutation(len(problem))
            parts += _adagrad_pass(structure, weights, order, bound, squares, sums, room)
            weight_sums += weights.values
        mean = snapshot(weights)
        mean.values[:] = weight_sums[: len(mean.values)] / length
        measure = OnlineLearner(problem.structure(), Descent(0.0), mean)
        high = min(high, measure.learn(np.arange(len(problem)), 0, frozen=True).loss)
        low = max(low, (parts - bound * float(np.abs(sums).sum())) / length)
        done += length
    return Interval(low, high)
