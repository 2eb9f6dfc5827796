"""Weights as rows of labels, and sparse updates to them.

Most predicates are never updated, so a row is given its *slot* in memory at its first update.
Until then it reads as slot 0, which stays zero. Slots differ from copy to copy; rows do not.

Decoding is bound by the memory that it reads, so a table may hold its rows in two further ways:

- With hundreds of labels a row is nearly all zeros, so all but the fixed rows are *sparse*.
- A perceptron's weights are small integers. While all of them are, a table keeps a *narrow* copy.

Write to such tables only by `set_weight`. Several threads may do so at once, to different rows.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from mixtron.config.limits import require_memory
from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import LANES, NARROW, fetch_and_add, padded, prefetch, zeros
from mixtron.storage.archive import Arrays
from mixtron.structures import sparse_rows
from mixtron.structures.sparse_rows import SparseRows

# `step` is the example, counted within a shard's round, that caused the update.
UPDATE = np.dtype([("row", "u4"), ("column", "u4"), ("value", "f4"), ("step", "u4")])
NO_UPDATES = np.zeros(0, UPDATE)
LOOK_AHEAD = 16
_LARGEST_NARROW = np.iinfo(NARROW).max


class Shape(NamedTuple):
    """The size of a table of weights."""

    rows: int
    columns: int
    fixed: int  # so many first rows, such as transitions, are their own slots from the start
    sparse: bool = False
    narrow: int = 0  # so many first rows get a narrow copy, unless the table is sparse

    @property
    def width(self) -> int:
        """The number of columns, padded to whole blocks."""
        return padded(self.columns)


class Weights(NamedTuple):
    """A table of weights, whose rows get memory when they are first written."""

    values: np.ndarray  # [slot, column]
    slot_of: np.ndarray  # [row]
    used: np.ndarray  # [1], the number of slots given out
    # [fixed row], set on writing, for a structure that derives bounds. Row 0 stands for any.
    changed: np.ndarray
    narrow: np.ndarray = np.zeros((0, 0), NARROW)  # [row, column], with 0 for the fixed rows
    # [0], whether all but the fixed rows hold small integers, so that a narrow copy is true
    is_integral: np.ndarray = np.zeros(1, np.bool_)
    # A kernel that takes this as an argument is compiled without the code for it, if it is None.
    sparse: SparseRows | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        """Copy a sparse table by its weights, since its rows are only addresses."""
        if self.sparse is None:
            return Weights, tuple(self)
        shape = Shape(len(self.slot_of), self.values.shape[1], len(self.changed), sparse=True)
        return weights_from, (nonzero(self), shape)


def zero_weights(shape: Shape, slots: int | None = None) -> Weights:
    """Make zero weights with room for all rows, or else a plain table with room for so many."""
    if slots is not None:
        slot_of = np.zeros(shape.rows, np.uint32)
        slot_of[: shape.fixed] = np.arange(shape.fixed)
        changed = np.ones(shape.fixed, np.bool_)
        return Weights(zeros(slots, shape.width), slot_of, np.array([shape.fixed]), changed)
    weights = zero_weights(shape, shape.fixed if shape.sparse else shape.rows)
    if shape.sparse:
        weights = weights._replace(sparse=sparse_rows.empty(shape.rows, shape.width))
    elif shape.narrow:
        # So no row straddles a cache line. A block read from a short row runs on into the next.
        width = 1 << (shape.columns - 1).bit_length()
        weights = weights._replace(narrow=zeros(shape.narrow + LANES, width, dtype=NARROW)[:-LANES])
    return weights._replace(is_integral=np.array([shape.sparse or shape.narrow > 0]))


def all_changed(weights: Weights) -> Weights:
    """Mark every row as changed, for a new structure, without writing to shared weights."""
    return weights._replace(changed=np.ones_like(weights.changed))


def snapshot(weights: Weights) -> Weights:
    """Copy weights, with no room for new slots and no narrow copy."""
    values = zeros(weights.used[0], weights.values.shape[1])
    values[:] = weights.values[: len(values)]
    sparse = weights.sparse and sparse_rows.copied(weights.sparse)
    copy = Weights(values, weights.slot_of.copy(), weights.used.copy(), weights.changed)
    return all_changed(copy)._replace(sparse=sparse)


def trimmed(weights: Weights) -> Weights:
    """Make a view of finished weights, which must not be written to."""
    return all_changed(weights)._replace(values=weights.values[: weights.used[0]])


def joined(logs: Iterable[np.ndarray]) -> np.ndarray:
    """Copy logs end to end. They go as plain words, since numpy copies records slowly."""
    return np.concatenate([updates.view(np.uint32) for updates in logs]).view(UPDATE)


def nonzero(weights: Weights) -> np.ndarray:
    """List the non-zero weights as updates, ordered by row and column."""
    updates = np.zeros(_list_nonzero(weights, weights.sparse, NO_UPDATES), UPDATE)
    _list_nonzero(weights, weights.sparse, updates)
    return updates


@inline_kernel
def _note(updates: np.ndarray, count: int, row: int, column: int, value: float) -> bool:
    if count < len(updates):
        updates[count].row, updates[count].column, updates[count].value = row, column, value
    return value != 0


@kernel
def _list_nonzero(weights: Weights, sparse: SparseRows | None, updates: np.ndarray) -> int:
    """Count the non-zero weights, and list as many as there is room for."""
    count = 0
    for row, slot in enumerate(weights.slot_of):
        values = weights.values[slot, : weights.values.shape[1] * (slot > 0)]
        if sparse is not None:
            for entry in sparse_rows.entries(sparse, row):
                count += _note(updates, count, row, entry.column, entry.value)
            if sparse_rows.is_dense(sparse, row):
                values = sparse_rows.dense_row(sparse, row)
        for column, value in enumerate(values):
            count += _note(updates, count, row, column, value)
    return count


def packed(updates: np.ndarray, shape: Shape) -> Arrays:
    """Convert `nonzero`'s list for a file: each row's count, then the columns and values."""
    counts = np.bincount(updates["row"], minlength=shape.rows).astype(np.uint16)
    return {
        "counts": counts,
        "columns": updates["column"].astype(np.uint16),
        "values": updates["value"],
    }


def unpacked(arrays: Arrays, shape: Shape) -> np.ndarray:
    """Undo `packed`. Kernels check no bounds, so what would index wrongly is a ValueError."""
    counts, columns, values = (arrays[name] for name in ("counts", "columns", "values"))
    if not (
        (counts.dtype, columns.dtype, values.dtype) == (np.uint16, np.uint16, np.float32)
        and counts.shape == (shape.rows,)
        and columns.shape == values.shape == (counts.sum(),)
        and counts[0] == 0
        and np.all(columns < shape.columns)
        and np.all(np.abs(values) < 1e20)
    ):
        raise ValueError("its weights do not fit its features")
    updates = np.zeros(len(values), UPDATE)
    updates["row"] = np.repeat(np.arange(shape.rows), counts)
    updates["column"], updates["value"] = columns, values
    return updates


def weights_from(updates: np.ndarray, shape: Shape) -> Weights:
    """Make weights from updates, which must be ordered by row."""
    if shape.sparse:
        weights = zero_weights(shape)
    else:
        slots = shape.fixed + 1 + int(np.count_nonzero(np.diff(updates["row"])))
        # While a model is read, each weight is also in the file's arrays and in a list of updates.
        each = 4 * shape.width // shape.columns + 2 * UPDATE.itemsize
        advice = "one that is trained with --set hash_bits={} would fit"
        require_memory(
            4 * slots * shape.width,
            "this model",
            lambda room: advice.format((room // each).bit_length() - 1),
        )
        weights = zero_weights(shape, slots)
    apply(weights, updates)
    return weights


@inline_kernel
def slot_for_writing(weights: Weights, row: int) -> int:
    """Find a row's slot, giving it one if it has none, and mark the row as changed."""
    if not weights.slot_of[row]:
        weights.slot_of[row] = fetch_and_add(weights.used, 0, 1)
    if row < len(weights.changed):
        weights.changed[row] = weights.changed[0] = True
    return weights.slot_of[row]


@inline_kernel
def _read(weights: Weights, sparse: SparseRows | None, row: int, column: int) -> Any:
    if sparse is not None and row >= len(weights.changed):
        return sparse_rows.read(sparse, np.int64(row), np.int64(column))
    if weights.is_integral[0] and len(weights.changed) <= row < len(weights.narrow):  # in the cache
        return np.float32(weights.narrow[row, column])
    return weights.values[weights.slot_of[row], column]


@inline_kernel
def _write(weights: Weights, sparse: SparseRows | None, row: int, column: int, value: Any) -> None:
    is_fixed = row < len(weights.changed)
    if weights.is_integral[0] and not is_fixed:
        if not (abs(value) <= _LARGEST_NARROW and value == NARROW(value)):
            weights.is_integral[0] = False
        elif row < len(weights.narrow):
            weights.narrow[row, column] = value
    if sparse is not None and not is_fixed:
        sparse_rows.write(sparse, np.int64(row), np.int64(column), value)
    else:
        weights.values[slot_for_writing(weights, row), column] = value


@inline_kernel
def _prefetch(weights: Weights, sparse: SparseRows | None, row: int, column: int) -> None:
    if sparse is not None:
        sparse_rows.prefetch_column(sparse, row, column)
        return
    prefetch(weights.values, (weights.slot_of[row], column))
    if weights.is_integral[0] and row < len(weights.narrow):
        prefetch(weights.narrow, (row, column))


@inline_kernel
def weight_at(weights: Weights, row: int, column: int) -> float:
    """Read one weight."""
    return _read(weights, weights.sparse, row, column)


@inline_kernel
def set_weight(weights: Weights, row: int, column: int, value: float) -> None:
    """Write one weight."""
    _write(weights, weights.sparse, row, column, np.float32(value))


@inline_kernel
def prefetch_weight(weights: Weights, row: int, column: int) -> None:
    """Start loading one weight."""
    _prefetch(weights, weights.sparse, row, column)


@kernel
def apply(weights: Weights, updates: np.ndarray) -> None:
    """Add updates to the weights."""
    for update in updates:
        weight = weight_at(weights, update.row, update.column)
        set_weight(weights, update.row, update.column, weight + update.value)


@kernel
def project(weights: Weights, updates: np.ndarray, bound: float) -> None:
    """Clip what these updates have just touched to ±bound, and amend them to what they came to."""
    for update in updates:
        weight = weight_at(weights, update.row, update.column)
        clipped = min(max(weight, -bound), bound)
        update.value += clipped - weight
        set_weight(weights, update.row, update.column, clipped)


@kernel
def inner_product(weights: Weights, updates: np.ndarray) -> float:
    """Compute the inner product of the weights with a list of updates."""
    product = 0.0
    for update in updates:
        product += np.float64(update.value) * weight_at(weights, update.row, update.column)
    return product
