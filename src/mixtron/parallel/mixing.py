"""The mixing rules. A rule says what a round of the shards' changes adds to the shared weights."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mixtron.config.extensions import Registry
from mixtron.config.validation import StrictModel

# Of per-weight mixing, chosen once on dev sets. Changing them changes results.
_DAMPING, _FIRST_ROUNDS = 2.5, 16


class Round(NamedTuple):
    """What a rule knows of a round. Each array has an entry for each of some of the weights."""

    sums: np.ndarray  # of the shards' changes, each times its shard's share
    counts: np.ndarray  # the number of shards that changed the weight, which may be 0
    state: dict[str, np.ndarray]  # the rule's own, to be changed in place; it starts at 0
    shards: float  # their number, or under a rule with `shares`, the sum of those
    epochs: float  # that lie behind, with this round


@dataclass(frozen=True)
class MixingRule:
    """A way of mixing, and what the schedule must know about it.

    `added` takes a round and the run's settings, and gives what is added to each weight. Threads
    and ranks each call it on their own part of the weights, so it must treat each weight by itself.
    It gets the weights that the round has touched or, if it has state, that any round has.
    """

    added: Callable[[Round, Any], np.ndarray]
    settings: tuple[type[StrictModel], ...] = ()  # its own
    state: tuple[str, ...] = ()  # the names of the numbers that it keeps for each weight
    shares: Callable[[np.ndarray], np.ndarray] | None = None  # of the shards, given their mistakes
    fewest_rounds: Callable[[int], int] = lambda epoch: 1
    # Whether the mix is nearer to the sum of the changes than to their mean. The average is then of
    # the mixed weights, each counted by the epochs behind it, so that poor first rounds soon fade.
    # Otherwise it is of the shards' own weights after every example.
    adds_up: bool = False

    def __post_init__(self) -> None:
        if not (isinstance(self.settings, tuple | list) and isinstance(self.state, tuple | list)):
            raise TypeError('`settings` and `state` are tuples, as in state=("velocity",)')


class Mix(NamedTuple):
    """A mix says how one round's deltas enter the shared weights and their average."""

    added: Callable[[np.ndarray, np.ndarray, dict[str, np.ndarray]], np.ndarray]  # as of a `Round`
    duration: float  # what the round counts for in the average
    local_average: bool  # of the shards' own weights after every example, or else of the mixed


def mean(round: Round, settings: Any) -> np.ndarray:
    """Mix as McDonald, Hall and Mann do: w += sum(k_i d_i) / sum(k_i), for the shares k."""
    return round.sums / round.shards


def by_mistakes(mistakes: np.ndarray) -> np.ndarray:
    """Share by mistakes. With none, share equally: a learner with a margin still updates then."""
    return mistakes if mistakes.any() else np.ones(len(mistakes))


def per_weight(round: Round, settings: Any) -> np.ndarray:
    """Divide by the number of shards that changed a weight, damped, and never by more than all.

    Dividing by all S makes a rare feature learn S times too slowly (as in Ding et al. 2022).
    Dividing by n alone lets each of an example's rare features make the whole correction, so they
    fit the training set before the common features have learned anything.
    """
    return round.sums / np.minimum(round.counts + _DAMPING, round.shards)


def lone_divisor(shards: int) -> float:
    """Return what per-weight mixing divides by where only one shard has changed a weight."""
    return min(1 + _DAMPING, shards)


def per_weight_rounds(epoch: int) -> int:
    """Return the fewest rounds that an epoch of per-weight mixing has: 16, 8, 6, 4, 4, 3, ... 1.

    Early on, every shard makes the same mistakes. Mixing often spares them most of those.
    """
    return math.ceil(_FIRST_ROUNDS / epoch)


OUR_RULES = {
    "uniform": MixingRule(mean),
    "error": MixingRule(mean, shares=by_mistakes),
    "per-weight": MixingRule(per_weight, fewest_rounds=per_weight_rounds, adds_up=True),
}
MIXINGS: Registry[MixingRule] = Registry("mixing rule", OUR_RULES)
