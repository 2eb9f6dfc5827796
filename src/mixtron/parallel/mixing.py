"""A mixing rule says what the sum of the shards' changes to a weight is divided by."""

import math
from typing import NamedTuple

import numpy as np

# Of per-weight mixing, chosen once on dev sets. Changing them changes results.
_DAMPING, _FIRST_ROUNDS = 2.5, 16


class Mix(NamedTuple):
    """A mix says how one round's deltas enter the shared weights and their average."""

    divisors: np.ndarray  # by the number of shards that changed a weight; the last is for any more
    duration: float  # what the round counts for in the average
    local_average: bool  # of the shards' own weights after every example, or else of the mixed


def shares_mix(total: int, examples: int) -> Mix:
    """Mix as McDonald, Hall and Mann do: w += sum(k_i d_i) / sum(k_i), given sum(k_i)."""
    return Mix(np.array([total], float), examples, local_average=True)


def per_weight_mix(shards: int, examples: int, epochs: float) -> Mix:
    """Divide by the number of shards that changed a weight, damped, and never by more than all.

    Dividing by all S makes a rare feature learn S times too slowly (as in Ding et al. 2022).
    Dividing by n alone lets each of an example's rare features make the whole correction, so they
    fit the training set before the common features have learned anything.

    The average is of the mixed weights, each counted by the `epochs` that lie behind it, so that
    the poor first rounds are soon forgotten.
    """
    divisors = np.minimum(np.arange(shards + 1.0) + _DAMPING, shards)
    return Mix(divisors, examples * epochs, local_average=False)


def lone_divisor(shards: int) -> float:
    """Return what per-weight mixing divides by where only one shard has changed a weight."""
    return min(1 + _DAMPING, shards)


def per_weight_rounds(epoch: int) -> int:
    """Return the fewest rounds that an epoch of per-weight mixing has: 16, 8, 6, 4, 4, 3, ... 1.

    Early on, every shard makes the same mistakes. Mixing often spares them most of those.
    """
    return math.ceil(_FIRST_ROUNDS / epoch)
