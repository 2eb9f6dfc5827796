"""The shared weights: mixing the shards' updates into them, and averaging.

After a round in which shard i, starting from w, made the updates d_i:

    w += sum(k_i d_i) / sum(k_i)        k_i is 1, or the shard's mistakes

The average is the mean of the local weights after every example of every shard. With T examples
seen, it is w - lag / T, where `lag` gathers how much less than T each update was present for.

Sums are float64, so they are exact for the perceptron's integer updates, and they run in shard
order, so for any learner they do not depend on which worker ran which shard.
"""

from collections.abc import Sequence

import numpy as np

from mixtron.archive import Arrays
from mixtron.compiled import kernel
from mixtron.errors import InputError
from mixtron.learners.online import Pass
from mixtron.structures.weights import (
    LOOK_AHEAD,
    Shape,
    Weights,
    apply,
    slot_for_writing,
    zero_weights,
)
from mixtron.vectors import prefetch, zeros

_PENDING, _LAG = range(2)
_EXACT_BELOW = 2.0**24  # past this, adding 1 to a float32 changes nothing


@kernel
def _gather(weights: Weights, sums: np.ndarray, updates: np.ndarray, k: int, examples: int) -> None:
    for index, update in enumerate(updates):
        if index + LOOK_AHEAD < len(updates):
            coming = updates[index + LOOK_AHEAD]
            prefetch(sums, (weights.slot_of[coming.row], coming.column, 0))
        cell = sums[slot_for_writing(weights, update.row), update.column]
        cell[_PENDING] += k * np.float64(update.value)
        cell[_LAG] -= (examples - update.step) * np.float64(update.value)


@kernel
def _settle(weights: Weights, sums: np.ndarray, updates: np.ndarray, k: int, seen: int) -> float:
    """Apply what is pending, once for each weight. Return the largest magnitude written."""
    peak = np.float32(0)
    for update in updates:
        slot = weights.slot_of[update.row]
        cell, old = sums[slot, update.column], weights.values[slot, update.column]
        new = np.float32(old + cell[_PENDING] / k)
        weights.values[slot, update.column] = new
        cell[_LAG] += seen * (np.float64(new) - old)
        cell[_PENDING] = 0
        peak = max(peak, abs(new))
    return peak


@kernel
def _average(values: np.ndarray, sums: np.ndarray, seen: int, averaged: np.ndarray) -> None:
    for slot in range(len(averaged)):
        for column in range(sums.shape[1]):
            averaged[slot, column] = values[slot, column] - sums[slot, column, _LAG] / seen


class Mixture:
    def __init__(self, shape: Shape, start: np.ndarray) -> None:
        """`start` lists the weights that are not zero, as updates."""
        self.weights = zero_weights(shape)
        self._sums = np.zeros((shape.rows, shape.columns, 2))
        self.seen = 0
        apply(self.weights, start)

    def mix(self, passes: Sequence[Pass], mixing: str) -> None:
        shares = [done.mistakes if mixing == "error" else 1 for done in passes]
        self.seen += sum(done.examples for done in passes)
        for done, share in zip(passes, shares, strict=True):
            _gather(self.weights, self._sums, done.updates, share, done.examples)
        whole = sum(shares)
        for done in passes:
            if not _settle(self.weights, self._sums, done.updates, whole, self.seen) < _EXACT_BELOW:
                raise InputError("a weight has passed 2^24, where updates would be lost")

    def averaged(self) -> Weights:
        values, slot_of, used, changed = self.weights
        averaged = zeros(used[0], values.shape[1])
        _average(values, self._sums, max(self.seen, 1), averaged)
        return Weights(averaged, slot_of.copy(), used.copy(), changed.copy())

    def state(self) -> Arrays:
        used = self.weights.used[0]
        return {
            "values": self.weights.values[:used, : self._sums.shape[1]],
            "lag": self._sums[:used, :, _LAG],
            "slot_of": self.weights.slot_of,
            "seen": np.array([self.seen]),
        }

    def restore(self, state: Arrays) -> None:
        self.weights.used[0], columns = state["values"].shape
        self.weights.values[: self.weights.used[0], :columns] = state["values"]
        self._sums[: self.weights.used[0], :, _LAG] = state["lag"]
        self.weights.slot_of[:] = state["slot_of"]
        self.seen = int(state["seen"][0])
