"""Update rules: how hard to decode, and how far to step along a structure's difference."""

from typing import Any, NamedTuple

import numpy as np

from mixtron.compiled import implements
from mixtron.structures.weights import Weights


def cost(rule: Any, clock: int) -> float:
    """What a wrong part adds to an output's score in decoding, after `clock` examples."""
    raise NotImplementedError


def step_size(rule: Any, weights: Weights, difference: np.ndarray, wrong: int) -> float:
    raise NotImplementedError


class Perceptron(NamedTuple):
    """w += f(gold) - f(guess) (Collins 2002)."""

    rate: float = 1.0


@implements(cost, Perceptron)
def _no_cost(rule: Perceptron, clock: int) -> float:
    return 0.0


@implements(step_size, Perceptron)
def _whole_step(rule: Perceptron, weights: Weights, difference: np.ndarray, wrong: int) -> float:
    return rule.rate
