"""The weights that the shards share, with each range mixed by one thread of one rank."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np

from mixtron.jit.kernels import kernel
from mixtron.jit.threads import Threads
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.deltas import CHANGE, DELTA, concatenated, ranges_of
from mixtron.parallel.mixing import Mix
from mixtron.parallel.mixture import CELL, Mixture
from mixtron.storage.archive import Arrays, prefixed, with_prefix
from mixtron.structures.weights import (
    LOOK_AHEAD,
    Shape,
    Weights,
    prefetch_weight,
    set_weight,
    trimmed,
    zero_weights,
)

_STORED = ("row", "column", "value", "lag")


@kernel
def overwrite(weights: Weights, changes: np.ndarray) -> None:
    """Give weights the values that `changes` lists."""
    for position, change in enumerate(changes):
        coming = changes[min(position + LOOK_AHEAD, len(changes) - 1)]
        prefetch_weight(weights, coming.row, coming.column)
        set_weight(weights, change.row, change.column, change.value)


class SharedWeights:
    """This rank's ranges of the mixed weights, and the way to the other ranks'."""

    def __init__(
        self, shape: Shape, communicator: Communicator, threads: Threads, state: Sequence[str]
    ) -> None:
        self._state = state  # the names of what the mixing rule keeps for each weight
        self._shape = shape._replace(narrow=0)  # of the tables that it hands out
        self._communicator, self._threads = communicator, threads
        self.ranges = communicator.size * threads.count
        self.cpu_seconds = 0.0  # spent mixing so far, by all of this rank's threads
        self._collect = communicator.collector(self._answer)
        self.reset(np.zeros(0, CHANGE))

    def reset(self, start: np.ndarray, saved: Arrays | None = None) -> None:
        """Start again from some weights, listed as changes, and what was saved of them."""
        cells = np.zeros(len(start), CELL)
        for name in ("row", "column", "value"):
            cells[name] = start[name]
        state, self._elapsed = {key: np.zeros(len(start)) for key in self._state}, 0.0
        if saved:  # `elapsed` is the average's T
            cells["lag"], self._elapsed = saved["lag"], float(saved["elapsed"][0])
            state = prefixed(saved, "rule")
        ranges = ranges_of(cells["row"], self.ranges)
        first = self._communicator.rank * self._threads.count
        parts = (ranges == first + own for own in range(self._threads.count))
        self._lent, self._kept = dict[str, Weights](), dict[str, Weights]()  # by kind
        self._own = [Mixture(cells[at], {key: state[key][at] for key in state}) for at in parts]

    def mix(
        self, deltas: list[list[np.ndarray]], mix: Mix, *, single_shard: bool
    ) -> list[np.ndarray]:
        """Mix this rank's deltas [shard][range] with the other ranks'. Return all the changes.

        A `single_shard` keeps its own weights, so it is told of all that it touched.
        """
        communicator, count = self._communicator, self._threads.count
        incoming = [
            communicator.scatter(
                [[shard[own] for shard in deltas] for own in range(thread, self.ranges, count)],
                DELTA,
            )
            for thread in range(count)
        ]
        missed = self._elapsed + mix.duration * mix.local_average
        self._elapsed += mix.duration

        def mix_range(thread: int) -> tuple[np.ndarray, float]:
            started, mixture = time.thread_time(), self._own[thread]
            mixture.gather(incoming[thread], local_average=mix.local_average)
            changes = mixture.end_round(mix, missed, list_all=single_shard)
            return changes, time.thread_time() - started

        changes, seconds = zip(*self._threads.on_each(mix_range), strict=True)
        self.cpu_seconds += sum(seconds)
        return communicator.all_gather(list(changes), CHANGE)

    def squared_norm(self) -> float:
        """Compute |w|^2 of the last weights. Every rank must call this."""
        own = sum(self._threads.on_each(lambda thread: self._own[thread].squared_norm()))
        return float(self._communicator.add_up(np.array([own]))[0])

    def _answer(self, question: str) -> list[Any]:
        if question == "cells":
            return [(mixture.cells, mixture.state) for mixture in self._own]
        elapsed = (self._elapsed or 1) if question == "averaged" else np.inf
        return self._threads.on_each(lambda thread: self._own[thread].listed(elapsed))

    def weights(self, kind: str, scale: float) -> Weights:
        """Gather the last or the averaged weights on the root rank, times a scale."""
        return trimmed(self._written(zero_weights(self._shape), kind, scale))

    def lent_weights(self, kind: str, scale: float) -> Weights:
        """Gather them into the table of an earlier call, all of whose weights still have cells."""
        if kind not in self._lent:
            self._lent[kind] = zero_weights(self._shape)
        return self._written(self._lent[kind], kind, scale)

    def keep(self, kind: str) -> Weights:
        """Hand over the table that was last lent, and take back the one that was kept before."""
        kept = self._lent.pop(kind)
        if kind in self._kept:
            self._lent[kind] = self._kept[kind]
        self._kept[kind] = kept
        return trimmed(kept)

    def _written(self, weights: Weights, kind: str, scale: float) -> Weights:
        def write(thread: int, changes: np.ndarray) -> None:
            if scale != 1:
                changes["value"] *= scale
            overwrite(weights, changes)

        self._threads.spread(write, self._collect(kind))  # no two ranges share a row
        return weights

    def state(self) -> Arrays:
        """Gather, on the root rank, the arrays that a checkpoint saves."""
        ranges = self._collect("cells")
        cells = concatenated([cells for cells, _ in ranges], CELL)
        own = {key: np.concatenate([state[key] for _, state in ranges]) for key in self._state}
        stored = {name: cells[name] for name in _STORED} | {"elapsed": np.array([self._elapsed])}
        return stored | with_prefix(own, "rule")

    def restore(self, state: Arrays) -> np.ndarray:
        """Go on from what `state` gave, and list the weights."""
        weights = np.empty(len(state["row"]), CHANGE)
        for name in ("row", "column", "value"):
            weights[name] = state[name]
        self.reset(weights, state)
        return weights
