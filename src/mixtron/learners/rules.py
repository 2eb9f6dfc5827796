"""An update rule gives the margin to decode with, and the step along a structure's difference d.

A rule is a named tuple that implements `margin` and `step_size`, which kernels call. One that
shrinks its weights also implements `weight_scale` and `objective`, which schedules call. A learner
in the catalogue names the function that makes its rule from the settings and the number of
training examples.
"""

from collections.abc import Callable
from functools import singledispatch
from typing import Any, NamedTuple, Protocol

import numpy as np

from mixtron.jit.kernels import implements, inline_kernel

ROOM_FOR_NORM = 2  # spare log entries that `squared_norm` needs for each one of the difference


class RuleSettings(Protocol):
    """The settings that our rules are made from: the learner's own, and some of the schedule's."""

    c: float
    variance: float
    rate: float
    system: str
    shards: int
    adds_up_shards: bool


@singledispatch
def margin(rule: Any, clock: int) -> float:
    """Return what a wrong part adds to an output's score in decoding, after `clock` examples."""
    raise NotImplementedError


@singledispatch
def step_size(
    rule: Any, clock: int, loss: float, difference: np.ndarray, spare: np.ndarray
) -> float:
    """Return the multiple of d to add, given the hinge loss: margin x wrong parts - w . d.

    The loss is 0 for a rule without a margin.
    """
    raise NotImplementedError


@singledispatch
def weight_scale(rule: Any, clock: float) -> float:
    """Return the factor from the stored weights to the true ones, after `clock` examples."""
    return 1.0


@singledispatch
def objective(rule: Any, measure: Callable[[], tuple[float, float]]) -> float | None:
    """Return what the rule minimises, if anything. `measure` gives |w|^2 and the loss."""
    return None


class Perceptron(NamedTuple):
    """The perceptron's rule, w += d (Collins 2002)."""

    rate: float = 1.0


def perceptron(settings: RuleSettings, examples: int) -> Perceptron:
    """Make the perceptron's rule."""
    return Perceptron()


@implements(margin, Perceptron)
def _no_margin(rule: Perceptron, clock: int) -> float:
    return 0.0


@implements(step_size, Perceptron)
def _whole_step(
    rule: Perceptron, clock: int, loss: float, difference: np.ndarray, spare: np.ndarray
) -> float:
    return rule.rate


class Mira(NamedTuple):
    """MIRA's rule, w += min(c, loss / |d|^2) d: max-loss PA-I of Crammer et al. 2006."""

    c: float


def mira(settings: RuleSettings, examples: int) -> Mira:
    """Make MIRA's rule, with the Hamming distance as its margin."""
    return Mira(settings.c)


@implements(margin, Mira)
def _unit_margin(rule: Mira, clock: int) -> float:
    return 1.0


@implements(step_size, Mira)
def _smallest_step(
    rule: Mira, clock: int, loss: float, difference: np.ndarray, spare: np.ndarray
) -> float:
    norm = squared_norm(difference, spare)
    return min(rule.c, loss / norm) if norm else 0.0


class Pegasos(NamedTuple):
    """Stochastic subgradient descent on |w|^2 / 2 + c x the sum of n losses.

    That is the structured SVM, or with a structure that decodes softly, logistic regression. At
    the rate of Shalev-Shwartz et al. 2011, step t is w = (1 - 1/t) w + (c n / t) d, which unrolls
    to w = (c n / t) x the sum of all d. So we store that sum, and shrinking every weight is nothing
    but a growing margin. t starts at `head_start`, to tame the first steps.
    """

    c: float
    c_times_n: float
    head_start: float


@weight_scale.register
def _shrinking_scale(rule: Pegasos, clock: float) -> float:
    return rule.c_times_n / (clock + rule.head_start)


@objective.register
def _regularised_loss(rule: Pegasos, measure: Callable[[], tuple[float, float]]) -> float:
    norm, loss = measure()
    return norm / 2 + rule.c * loss


def ssvm(settings: RuleSettings, examples: int) -> Pegasos:
    """Make the structured SVM's rule, which starts as if an epoch were behind it."""
    epoch = examples if settings.adds_up_shards else examples / settings.shards
    return Pegasos(settings.c, settings.c * _learned_from(settings, examples), epoch)


def logistic(settings: RuleSettings, examples: int) -> Pegasos:
    """Make the rule of logistic regression, whose first step is `rate`."""
    c_times_n = settings.variance * _learned_from(settings, examples)
    return Pegasos(settings.variance, c_times_n, c_times_n / settings.rate)


def _learned_from(settings: RuleSettings, examples: int) -> float:
    return examples / settings.shards if settings.system == "subsample" else examples


@implements(margin, Pegasos)
def _growing_margin(rule: Pegasos, clock: int) -> float:
    return (clock + rule.head_start) / rule.c_times_n


@implements(step_size, Pegasos)
def _unit_step(
    rule: Pegasos, clock: int, loss: float, difference: np.ndarray, spare: np.ndarray
) -> float:
    return 1.0


@inline_kernel
def squared_norm(difference: np.ndarray, spare: np.ndarray) -> float:
    """Return |d|^2. A weight may be listed several times, so a hash table sums its values."""
    table = spare[: ROOM_FOR_NORM * len(difference)]
    for entry in table:
        entry.row, entry.value = 0, 0
    for update in difference:
        mixed = (np.uint64(update.row) * np.uint64(4099) + update.column) * np.uint64(0x9E3779B1)
        place: Any = np.int64(
            (mixed & np.uint64(0xFFFFFFFF)) * np.uint64(len(table)) >> np.uint64(32)
        )
        cell = update.row, update.column
        while table[place].row and (table[place].row, table[place].column) != cell:
            place = place + 1 if place + 1 < len(table) else 0
        table[place].row, table[place].column = update.row, update.column
        table[place].value += update.value
    norm = 0.0
    for entry in table:
        norm += entry.value * entry.value
    return norm
