"""One range of the shared weights: mixing the shards' deltas into it, and averaging.

After a round in which the shards, starting from w, made the deltas d_i:

    w += added(sum(d_i), n)        n is the number of shards that changed this weight

A mixing rule gives that function, and may first scale each shard's deltas. With T examples seen,
the average is w - lag / T, where `lag` gathers how much less than T each change was present for.

Only weights that have been touched have a cell, so time and memory follow the mistakes and not the
size of the model. Sums are float64, so they are exact for the perceptron's integer updates, and
they run in shard order, so for any learner they do not depend on who ran a shard or mixes a range.
"""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from mixtron.errors import InputError
from mixtron.jit.kernels import kernel
from mixtron.jit.primitives import prefetch
from mixtron.parallel.deltas import CHANGE, home_of, place_of
from mixtron.parallel.mixing import Mix
from mixtron.structures.weights import LOOK_AHEAD

# `turn` counts from 1 the cells that this round has touched, and is 0 for the others.
CELL = np.dtype([("row", "u4"), ("column", "u4"), ("turn", "u4"), ("value", "f4"), ("lag", "f8")])
_EXACT_BELOW = 2.0**24  # past this, adding 1 to a float32 changes nothing
_AT_ONCE = 1 << 16  # deltas, for which room is made as if all were new
_PLACES_PER_CELL = 2  # in the index, when the cells are full


class _Table(NamedTuple):
    """A hash table of cells, which are numbered from 1 in the order of their first touch."""

    cells: np.ndarray
    places: np.ndarray  # the index: the number of a cell, or 0
    touched: np.ndarray  # by turn, the numbers of the cells that this round has touched
    sums: np.ndarray  # likewise, of their deltas
    counts: np.ndarray  # likewise, of the shards that changed them


@kernel
def _gather(
    table: _Table, used: int, touched: int, deltas: np.ndarray, local_average: bool
) -> tuple[int, int]:
    """Add deltas to this round's sums. Return the new counts of used and of touched cells."""
    cells, index, last = table.cells, table.places, len(deltas) - 1
    for position, delta in enumerate(deltas):
        far = deltas[min(position + 2 * LOOK_AHEAD, last)]
        near = deltas[min(position + LOOK_AHEAD, last)]
        prefetch(index, home_of(far.row, far.column, index))
        prefetch(cells, index[home_of(near.row, near.column, index)])
        place = place_of(delta.row, delta.column, index, cells)
        if not index[place]:
            index[place], cells[used].row, cells[used].column = used, delta.row, delta.column
            used += 1
        cell = cells[index[place]]
        touched += cell.turn == 0
        turn = cell.turn = cell.turn or np.uint32(touched)
        table.touched[turn] = index[place]
        table.sums[turn] += delta.sum
        table.counts[turn] += delta.sum != 0
        cell.lag += delta.lag * local_average
    return used, touched


@kernel
def _add(
    cells: np.ndarray,
    touched: np.ndarray,
    added: np.ndarray,
    seen: float,
    list_all: bool,
    changes: np.ndarray,
) -> int:
    """Add to some cells, and list the new values. Return how many, or -1 if one is inexact."""
    count, exact = 0, True
    for position, number in enumerate(touched):
        prefetch(cells, touched[min(position + LOOK_AHEAD, len(touched) - 1)])
        cell, change = cells[number], changes[np.uint64(count)]
        new = np.float32(cell.value + added[position])
        change.row, change.column, change.value = cell.row, cell.column, new
        count += list_all | (new != cell.value)
        cell.lag += seen * (np.float64(new) - cell.value)
        cell.value, cell.turn = new, 0
        exact &= bool(abs(new) < _EXACT_BELOW)
    return count if exact else -1


@kernel
def _reindex(cells: np.ndarray, index: np.ndarray) -> None:
    for number in range(1, len(cells)):
        coming = cells[min(number + LOOK_AHEAD, len(cells) - 1)]
        prefetch(index, home_of(coming.row, coming.column, index))
        index[place_of(cells[number].row, cells[number].column, index, cells)] = number


@kernel
def _list(cells: np.ndarray, seen: float, changes: np.ndarray) -> None:
    for number, cell in enumerate(cells):
        change = changes[number]
        change.row, change.column = cell.row, cell.column
        change.value = cell.value - cell.lag / seen


class Mixture:
    """The touched weights of one range, the sums that give their average, and a rule's state."""

    def __init__(self, cells: np.ndarray, state: Mapping[str, np.ndarray]) -> None:
        self._used, self._touched = len(cells) + 1, 0
        cells = np.concatenate([np.zeros(1, CELL), cells])
        self._table = _Table(cells, *np.zeros((2, 1), "u4"), *np.zeros((2, 1)))
        self.state = dict(state)  # by name, a number for each of the cells in use
        self._make_room(1)

    @property
    def cells(self) -> np.ndarray:
        """The cells in use."""
        return self._table.cells[1 : self._used]

    def _make_room(self, more: int) -> None:
        if self._used + more <= len(self._table.cells):
            return
        room = 2 * self._used + more  # pages cost memory only once they are written
        cells, places = np.zeros(room, CELL), np.zeros(_PLACES_PER_CELL * room, np.uint32)
        cells[: self._used].view(np.uint64)[:] = self._table.cells[: self._used].view(np.uint64)
        by_turn = (_lengthened(own[: self._touched + 1], room) for own in self._table[2:])
        self._table = _Table(cells, places, *by_turn)
        _reindex(cells[: self._used], self._table.places)

    def gather(self, shards: Iterable[np.ndarray], *, local_average: bool) -> None:
        """Take in a round's deltas, in shard order.

        A `local_average` is over the shards' own weights after every example, not over the mixed.
        """
        for deltas in shards:
            for start in range(0, len(deltas), _AT_ONCE):
                some = deltas[start : start + _AT_ONCE]
                self._make_room(len(some))
                counts = _gather(self._table, self._used, self._touched, some, local_average)
                self._used, self._touched = counts

    def end_round(self, mix: Mix, seen: float, *, list_all: bool = False) -> np.ndarray:
        """End a round, whose changes the average is to miss for `seen` examples, and return them.

        `list_all` adds what was touched in vain.
        """
        by_turn = [own[1 : self._touched + 1] for own in self._table[2:]]
        (touched, *given), self._touched = by_turn, 0
        if self.state:  # which may move a weight that no shard has touched
            self.state = {k: _lengthened(own, self._used - 1) for k, own in self.state.items()}
            given = [np.bincount(touched, own, self._used)[1:].astype(float) for own in given]
            touched = np.arange(1, self._used, dtype=np.uint32)
        added = np.ascontiguousarray(mix.added(given[0], given[1], self.state), np.float64)
        if added.shape != touched.shape:
            raise InputError("a mixing rule must return a number for each weight")
        changes = np.empty(len(touched), CHANGE)
        count = _add(self._table.cells, touched, added, float(seen), list_all, changes)
        if count < 0:
            raise InputError(
                "a weight is no number or has passed 2^24, where updates would be lost"
            )
        by_turn[1][:] = by_turn[2][:] = 0
        return changes[:count]

    def listed(self, seen: float = np.inf) -> np.ndarray:
        """List the weights, or given the examples that have been `seen`, their average."""
        changes = np.empty(len(self.cells), CHANGE)
        _list(self.cells, float(seen), changes)
        return changes

    def squared_norm(self) -> float:
        """Compute |w|^2."""
        return float(np.einsum("i,i", *[self.cells["value"]] * 2, dtype=float))


def _lengthened(values: np.ndarray, length: int) -> np.ndarray:
    longer = np.zeros(length, values.dtype)
    longer[: len(values)] = values
    return longer
