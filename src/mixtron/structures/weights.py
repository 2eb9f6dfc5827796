"""Weights as rows of labels, and sparse updates to them.

Most predicates are never updated, so a row is given its *slot* in memory at its first update.
Until then it reads as slot 0, which stays zero. Slots differ from copy to copy; rows do not.
"""

from typing import NamedTuple

import numpy as np

from mixtron.compiled import inner, kernel
from mixtron.vectors import padded, prefetch, zeros

# `step` is the example, counted within a shard's round, that caused the update.
UPDATE = np.dtype([("row", "u4"), ("column", "u4"), ("value", "f4"), ("step", "u4")])
LOOK_AHEAD = 16


class Shape(NamedTuple):
    rows: int
    columns: int
    fixed: int  # so many first rows, such as transitions, are their own slots from the start

    @property
    def width(self) -> int:
        return padded(self.columns)


class Weights(NamedTuple):
    values: np.ndarray  # [slot, column]
    slot_of: np.ndarray  # [row]
    used: np.ndarray  # [1], the number of slots given out
    changed: np.ndarray  # [fixed row], set on writing, for a structure that derives bounds


def zero_weights(shape: Shape, slots: int | None = None) -> Weights:
    slot_of = np.zeros(shape.rows, np.uint32)
    slot_of[: shape.fixed] = np.arange(shape.fixed)
    values = zeros(shape.rows if slots is None else slots, shape.width)
    return Weights(values, slot_of, np.array([shape.fixed]), np.ones(shape.fixed, np.bool_))


def dense_weights(values: np.ndarray, fixed: int) -> Weights:
    """Every row is its own slot."""
    slot_of = np.arange(len(values), dtype=np.uint32)
    return Weights(values, slot_of, np.array([len(values)]), np.ones(fixed, np.bool_))


def snapshot(weights: Weights) -> Weights:
    """A copy with no room for new rows."""
    values = zeros(weights.used[0], weights.values.shape[1])
    values[:] = weights.values[: len(values)]
    return Weights(values, weights.slot_of.copy(), weights.used.copy(), weights.changed.copy())


def nonzero(weights: Weights) -> np.ndarray:
    """As updates to zero weights, ordered by row and column."""
    rows = np.flatnonzero(weights.slot_of)
    values = weights.values[weights.slot_of[rows]]
    which, columns = np.nonzero(values)
    updates = np.zeros(len(which), UPDATE)
    updates["row"], updates["column"], updates["value"] = rows[which], columns, values[which, columns]
    return updates


def weights_from(updates: np.ndarray, shape: Shape) -> Weights:
    weights = zero_weights(shape, shape.fixed + len(np.unique(updates["row"])))
    apply(weights, updates)
    return weights


@inner
def slot_for_writing(weights: Weights, row: int) -> int:
    if not weights.slot_of[row]:
        weights.slot_of[row] = weights.used[0]
        weights.used[0] += 1
    if row < len(weights.changed):
        weights.changed[row] = True
    return weights.slot_of[row]


@kernel
def apply(weights: Weights, updates: np.ndarray) -> None:
    for update in updates:
        weights.values[slot_for_writing(weights, update.row), update.column] += update.value


@kernel
def copy_touched(source: Weights, target: Weights, updates: np.ndarray) -> None:
    """Make `target` agree with `source` wherever `updates` touch."""
    for index, update in enumerate(updates):
        if index + LOOK_AHEAD < len(updates):
            coming = updates[index + LOOK_AHEAD]
            prefetch(source.values, (source.slot_of[coming.row], coming.column))
        value = source.values[source.slot_of[update.row], update.column]
        target.values[slot_for_writing(target, update.row), update.column] = value
