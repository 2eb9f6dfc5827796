"""A delta is a shard's net change to one weight. Deltas are sent sorted by who mixes them.

The rows of the weights are dealt into *ranges* by a hash, one range for each thread of each rank.
"""

from itertools import pairwise

import numpy as np

from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import prefetch
from mixtron.learners.online import Pass
from mixtron.structures.weights import LOOK_AHEAD

# `lag` is minus the sum of value x the examples of the pass from the update on, for the average.
DELTA = np.dtype([("row", "u4"), ("column", "u2"), ("sum", "f8"), ("lag", "f8")])
# What comes back from the mix: a weight's new value.
CHANGE = np.dtype([("row", "u4"), ("column", "u2"), ("value", "f4")])

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hash
_HALF = np.uint64(32)


@inline_kernel
def home_of(row: int, column: int, index: np.ndarray) -> np.uint64:
    """Find where the search for a weight starts in a hash table."""
    key = np.uint64(column) << _HALF | np.uint64(row)
    mixed = (key * _GOLDEN ^ key * _GOLDEN >> _HALF) * _GOLDEN
    return (mixed >> _HALF) * np.uint64(len(index)) >> _HALF


@inline_kernel
def place_of(row: int, column: int, index: np.ndarray, entries: np.ndarray) -> np.uint64:
    """Find the place in `index` that has the number of a weight's entry, or else a 0 for it."""
    place = home_of(row, column, index)
    while index[place]:
        entry = entries[index[place]]
        if entry.row == row and entry.column == column:
            break
        place += np.uint64(1)
        place *= np.uint64(place < len(index))
    return place


@inline_kernel
def _sum_by_weight(
    updates: np.ndarray, examples: int, merge: bool, index: np.ndarray, deltas: np.ndarray
) -> int:
    """Sum a log by weight into `deltas`, from number 1 on, and return the next free number."""
    index[:] = 0
    count = np.uint32(1)
    for position, update in enumerate(updates):
        number = np.uint32(0)
        if merge:
            coming = updates[min(position + LOOK_AHEAD, len(updates) - 1)]
            prefetch(index, home_of(coming.row, coming.column, index))
            place = place_of(update.row, update.column, index, deltas)
            number = index[place]
            index[place] = number or count
        if not number:
            number, count = count, np.uint32(count + 1)
            new = deltas[number]
            new.row, new.column, new.sum, new.lag = update.row, update.column, 0, 0
        deltas[number].sum += update.value
        deltas[number].lag -= (examples - update.step) * np.float64(update.value)
    return int(count)


@inline_kernel
def _range_of(row: int, ranges: int) -> np.uint64:
    return (np.uint64(row) * _GOLDEN >> _HALF) * np.uint64(ranges) >> _HALF


@kernel
def _coalesce(
    updates: np.ndarray,
    examples: int,
    merge: bool,
    index: np.ndarray,
    spare: np.ndarray,
    ends: np.ndarray,
    result: np.ndarray,
) -> None:
    """Write a log's deltas to `result`, by a counting sort, and each range's end to `ends`."""
    deltas = spare[1 : _sum_by_weight(updates, examples, merge, index, spare)]
    ranges = len(ends) - 1
    ends[:] = 0
    for delta in deltas:
        ends[_range_of(delta.row, ranges) + np.uint64(1)] += 1
    for earlier in range(ranges):
        ends[earlier + 1] += ends[earlier]
    for delta in deltas:
        own = _range_of(delta.row, ranges)
        result[np.uint64(ends[own])] = delta
        ends[own] += 1


@kernel
def _find_ranges(rows: np.ndarray, ranges: int, found: np.ndarray) -> None:
    for position, row in enumerate(rows):
        found[position] = _range_of(row, ranges)


def ranges_of(rows: np.ndarray, ranges: int) -> np.ndarray:
    """Find the range that each of some rows belongs to."""
    found = np.empty(len(rows), np.int32)
    _find_ranges(np.ascontiguousarray(rows, np.uint32), ranges, found)
    return found


class Coalescer:
    """One thread's working memory for turning logs into deltas."""

    def __init__(self, ranges: int) -> None:
        self._ends = np.empty(ranges + 1, np.int64)
        self._index, self._spare = np.empty(0, np.uint32), np.empty(0, DELTA)

    def __call__(self, done: Pass, *, merge: bool = True) -> list[np.ndarray]:
        """Return a pass's deltas, by range. Unless they `merge`, there is one for each update."""
        most = len(done.updates)
        if len(self._index) <= 2 * most * merge:
            self._index = np.empty(4 * most + 1, np.uint32)
        index, room = self._index[: 2 * most * merge + 1], np.empty(most + 1, DELTA)
        if len(self._ends) > 2 and len(self._spare) <= most:
            self._spare = np.empty(2 * most + 1, DELTA)
        # With one range the sort moves nothing, so the deltas are summed where they stay.
        spare, result = self._spare if len(self._ends) > 2 else room, room[1:]
        _coalesce(done.updates, done.examples, merge, index, spare, self._ends, result)
        return [result[start:end] for start, end in pairwise([0, *self._ends.tolist()[:-1]])]


@kernel
def _keep(changes: np.ndarray, wanted: np.ndarray, kept: np.ndarray) -> int:
    count = np.uint64(0)
    for change in changes:
        kept[count] = change
        count += np.uint64(wanted[change.row])
    return int(count)


def in_rows(changes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Select the changes to the rows that are marked as wanted."""
    kept = np.empty_like(changes)
    return kept[: _keep(changes, wanted, kept)]


def concatenated(records: list[np.ndarray], dtype: np.dtype) -> np.ndarray:
    """Copy records end to end. They go as bytes, since numpy copies records slowly."""
    if len(records) == 1:
        return records[0]
    return np.concatenate([np.zeros(0, np.uint8), *(r.view(np.uint8) for r in records)]).view(dtype)


def changes_of(rows: np.ndarray, columns: np.ndarray, values: np.ndarray | float) -> np.ndarray:
    """Make changes from their three fields."""
    changes = np.empty(len(rows), CHANGE)
    changes["row"], changes["column"], changes["value"] = rows, columns, values
    return changes
