"""Choosing on dev how much to take from the score of O."""

from collections.abc import Callable
from functools import cache

import numpy as np

from mixtron.evaluation.counts import score_of
from mixtron.structures.weights import Weights, nonzero

# Of a typical weight, since learners differ in their scale.
_MULTIPLES = (0, *(2**power for power in range(11)))


def best_bias(weights: Weights, counts_at: Callable[[float], np.ndarray]) -> float:
    """Try biases that double while dev's F rises or holds, and then those between the best."""
    sizes = np.abs(nonzero(weights)["value"])
    unit = float(sizes.mean()) if len(sizes) else 0.0
    score = cache(lambda multiple: score_of(counts_at(multiple * unit)))
    best = 0.0
    for multiple in _MULTIPLES:
        if score(multiple) < score(best) - 1:  # well past the peak
            break
        best = max(best, multiple, key=score)
    nearby = (0.75 * best, 1.5 * best) if best else (-1, -2, 0.5)
    return unit * max((best, *nearby), key=score)
