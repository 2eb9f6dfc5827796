"""Exact decoding of an MEMM, whose labels are each drawn from a softmax of a lattice's scores.

A state is the last two labels or, below second order, the last one. Log-probabilities only fall
along a path. So a first, greedy search finds some whole path, and a second drops every state that
is already less probable than that. Only the few states that remain are ever normalised.
"""

import math
from typing import NamedTuple

import numpy as np

from mixtron.inference.lattice import FEASIBLE, Lattice, row_maximum
from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import (
    LANES,
    exp,
    filled,
    lanes_at_least,
    largest,
    load,
    lowest_lane,
    maximum,
    store,
    total,
    where,
    zeros,
)

_STATE = np.dtype([("a", "u2"), ("b", "u2"), ("score", "f4"), ("back", "i8")])
_ROUNDING = 1e-4  # more than a step's error, and than the relative error of a path's score


class Search(NamedTuple):
    """A search holds the legal transitions and the decoder's working memory."""

    # Added after normalising: 0, or minus infinity where a label may not stand.
    follows: np.ndarray  # [previous label, label]
    stands: np.ndarray  # [0] anywhere, [1] at the end of a sentence
    states: np.ndarray  # survivors, position after position
    step: np.ndarray  # [0, c]: the scores of the labels after one state
    # Below second order, every b here is 0. Between positions, `reach` and `tops` are -inf.
    reach: np.ndarray  # [b, c]: the best score of the state (b, c)
    origin: np.ndarray  # [b, c]: which of the last position's states gave it
    tops: np.ndarray  # [b]: the largest reach[b, :]


def new_search(lattice: Lattice, follows: np.ndarray, stands: np.ndarray) -> Search:
    """Allocate a search for the sentences that fit in a lattice."""
    (longest, width), histories = lattice.emit.shape, max(len(lattice.triple), 1)
    reach, tops = zeros(histories, width), np.full(histories, -np.inf, np.float32)
    reach[:] = -np.inf
    states = np.empty(1 + longest * histories * len(follows), _STATE)
    return Search(follows, stands, states, zeros(1, width), reach, zeros(histories, width), tops)


@inline_kernel
def _extend(
    lattice: Lattice, search: Search, t: int, stands: np.ndarray, state: np.void, origin: int
) -> float:
    """Offer each label after one state to `reach`, and return the best score among them."""
    (emit, pair, triple), step = lattice, search.step
    for j in range(0, emit.shape[1], LANES):
        scores = load(emit, (t, j)) + load(pair, (t * (len(pair) > 1), state["b"], j))
        if triple.size:
            scores += load(triple, (state["a"], state["b"], j))
        store(step, (0, j), scores)
    shift, sums = row_maximum(step, 0), filled(0)
    for j in range(0, emit.shape[1], LANES):
        sums += exp(load(step, (0, j)) - shift)
    base, best = state["score"] - math.log(total(sums)), filled(-np.inf)
    b = state["b"] * (triple.size > 0)
    for j in range(0, emit.shape[1], LANES):
        legal = load(search.follows, (state["b"], j)) + load(stands, j)
        scores, known = load(step, (0, j)) - shift + base + legal, load(search.reach, (b, j))
        store(search.origin, (b, j), where(scores > known, origin, load(search.origin, (b, j))))
        store(search.reach, (b, j), maximum(scores, known))
        best = maximum(scores, best)
    search.tops[b] = max(search.tops[b], largest(best))
    return search.tops[b]


@inline_kernel
def _keep(search: Search, start: int, end: int, top: float, threshold: float) -> int:
    """Move the states that reach a threshold from `reach` to `states`, and return their new end."""
    for b in range(len(search.tops)):
        if search.tops[b] == -np.inf:
            continue
        search.tops[b] = -np.inf
        for j in range(0, search.reach.shape[1], LANES):
            alive = lanes_at_least(load(search.reach, (b, j)), threshold)
            while alive:
                c, state = j + lowest_lane(alive), search.states[end]
                state.a, state.b, state.score = b, c, search.reach[b, c] - top
                state.back = start + int(search.origin[b, c])
                alive &= alive - 1
                end += 1
            store(search.reach, (b, j), -np.inf)
    return end


@kernel
def _search(lattice: Lattice, length: int, search: Search, floor: float, path: np.ndarray) -> float:
    """Write the best path through each position's best states, and any others above a floor.

    Return its log-probability. A state's score is counted from its position's best.
    """
    states, start, end, best = search.states, 0, 1, 0.0
    states[0].a = states[0].b = len(search.follows) - 1
    states[0].score = 0
    for t in range(length):
        top, stands = FEASIBLE, search.stands[int(t == length - 1)]
        for origin, state in enumerate(states[start:end]):
            top = max(top, _extend(lattice, search, t, stands, state, origin))
        threshold = max(min(floor - best, top), FEASIBLE)
        before, start, end = start, end, _keep(search, start, end, top, threshold)
        if start == end:  # everything is forbidden; carry on from an arbitrary state
            state, end = states[start], start + 1
            state.a, state.b, state.score, state.back = states[before].b, 0, 0, before
        best += top
    winner = states[start]
    for state in states[start:end]:
        if (-state.score, state.b) < (-winner.score, winner.b):
            winner = state
    for t in range(length - 1, -1, -1):
        path[t], winner = winner.b, states[winner.back]
    return best


@kernel
def most_probable_path(lattice: Lattice, length: int, search: Search, path: np.ndarray) -> None:
    """Write the best labelling to `path`. Ties go to the lower label, from the end backwards."""
    greedy = _search(lattice, length, search, np.inf, path)
    _search(lattice, length, search, greedy - _ROUNDING * (length - greedy), path)


class LocalNormaliser:
    """A function that subtracts log Z[t, a, b], the log-sum over c of a lattice's exp(score).

    Z[t] depends on the labels at t-2 and t-1, so it fits in pair[t-1], and the ordinary decoders
    then find the most probable labelling.
    """

    def __init__(self, triple: np.ndarray) -> None:
        self._factors = None
        if triple.size:
            scores = triple[:, :, : len(triple) - 1].astype(np.float64)
            self._shift = scores.max(axis=2).T  # [b, a]
            self._factors = np.exp(scores.transpose(1, 2, 0) - self._shift[:, None]).copy()

    def __call__(self, lattice: Lattice, length: int) -> Lattice:
        start = labels = lattice.pair.shape[1] - 1
        emit = lattice.emit[:length, :labels].astype(np.float64)
        pair = lattice.pair[:length, :, :labels].astype(np.float64)
        # exp(emit + pair) as a product, so that shared transitions are exponentiated once.
        emit_shift, pair_shift = emit.max(1)[:, None, None], pair.max(2, keepdims=True)
        local = np.exp(emit[:, None] - emit_shift) * np.exp(pair - pair_shift)  # [t, b, c]
        shift = emit_shift + pair_shift
        result = zeros(length + 1, *lattice.pair.shape[1:])
        result[:length, :, :labels] = pair
        if self._factors is None:
            result[:length, :, :labels] -= _log(local.sum(axis=2, keepdims=True)) + shift
        else:
            sums = (local.transpose(1, 0, 2) @ self._factors).transpose(1, 0, 2)  # [t, b, a]
            log_z = _log(sums) + shift + self._shift
            result[: length - 1, :, :labels] -= log_z[1:, :labels].transpose(0, 2, 1)
            result[0, start, :labels] -= log_z[0, start, start]
        return lattice._replace(pair=result)


def _log(values: np.ndarray) -> np.ndarray:
    return np.log(np.maximum(values, np.finfo(np.float64).tiny))
