"""Exact decoding over label bigrams.

    best[t, b] = emit[t, b] + max over a of (best[t-1, a] + pair[t, a, b])

A label a is left out of that maximum when its best transition cannot catch up with another
label's worst. With trained weights two or three of 49 remain.

With hundreds of labels, even the rows of the few that remain are too long to read. So a block of
labels b is passed over if the best transition into each would not save it from being left out.
"""

from typing import Any, NamedTuple

import numpy as np

from mixtron.inference.lattice import (
    FEASIBLE,
    Lattice,
    row_argmax,
    row_bounds,
)
from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import (
    LANES,
    Block,
    filled,
    filled_wide,
    lanes_at_least,
    largest,
    load,
    load_wide,
    lowest_lane,
    maximum,
    padded,
    store,
    where_larger,
    zeros,
)

_RESCALE_EVERY = 32  # tokens; float32 sums over a very long sentence would lose the small terms
_FEW_LABELS = 12  # up to here, pruning costs more than it saves
_ROUNDING = 1e-5  # relative; far more than adding a few floats in another order can change
_LONG_ROW = 128  # columns; past this, skipping blocks saves more than it costs


class Trellis(NamedTuple):
    """The decoder's working memory. `bound_transitions` must keep the last three up to date."""

    best: np.ndarray  # [t % 2, label]
    back: np.ndarray  # [t, b]: the a of that maximum
    alive: np.ndarray  # the labels that were not left out at the latest position, ascending
    # For long rows, the first columns of the blocks that are not passed over.
    blocks: np.ndarray | None
    gain: np.ndarray  # [b]: most_into + most
    most: np.ndarray  # [a], at least the largest pair[a, :]
    least: np.ndarray
    most_into: np.ndarray  # [b], at least the largest pair[:, b]


def new_trellis(labels: int, longest: int) -> Trellis:
    """Allocate a trellis for sentences of up to `longest` tokens."""
    width = padded(labels)
    alive = np.arange(width, dtype=np.uint16)
    blocks = np.zeros(width, np.int64) if width > _LONG_ROW else None
    return Trellis(zeros(2, width), zeros(longest, width), alive, blocks, *zeros(4, width))


@inline_kernel
def bound_transitions(pair: np.ndarray, trellis: Trellis, a: int) -> None:
    """Renew the bounds on the transitions from a label."""
    if _FEW_LABELS < pair.shape[1] - 1 > a:
        trellis.most[a], trellis.least[a] = row_bounds(pair, 0, a)
        for j in range(0, pair.shape[2], LANES):
            store(trellis.most_into, j, maximum(load(trellis.most_into, j), load(pair, (0, a, j))))


@inline_kernel
def _score(
    lattice: Lattice, trellis: Trellis, t: int, j: int, alive: np.ndarray, shift: float, lanes: int
) -> Block:
    """Fill and return the block of best[t] at column j, from the labels alive before it."""
    pair, before = lattice.pair[t * (len(lattice.pair) > 1)], trellis.best[~t & 1]
    reach, back = filled_wide(-np.inf, lanes), filled_wide(0, lanes)
    for a in alive:
        through = load_wide(pair, (a, j), lanes) + before[a]
        reach, back = maximum(through, reach), where_larger(through, reach, a, back)
    scores = reach + (load_wide(lattice.emit, (t, j), lanes) - shift)
    store(trellis.best, (t & 1, j), scores)
    store(trellis.back, (t, j), back)
    return scores


@inline_kernel
def _keep(trellis: Trellis, t: Any, j: int, threshold: float, count: int, lanes: int) -> int:
    """Add to `alive` the labels of a block that can still win, and return its new length."""
    hope = load_wide(trellis.best, (t & 1, j), lanes) + load_wide(trellis.most, j, lanes)
    mask = lanes_at_least(hope, threshold)
    while mask:
        trellis.alive[np.uint64(count)] = j + lowest_lane(mask)
        mask &= mask - 1
        count += 1
    return count


@inline_kernel
def _leader(trellis: Trellis, t: int, count: int) -> tuple[Any, Any]:
    """Find the first of the best labels at t, and its score."""
    label, top, best = np.uint16(0), FEASIBLE, trellis.best[t & 1]
    for a in trellis.alive[:count]:
        label, top = a if best[a] > top else label, max(top, best[a])
    return label, top


@inline_kernel
def _shift(trellis: Trellis, t: int, count: int) -> Any:
    return np.float32(0) if t % _RESCALE_EVERY else _leader(trellis, t - 1, count)[1]


@inline_kernel
def _forward(
    lattice: Lattice, length: int, trellis: Trellis, count: int, prunes: bool, lanes: int
) -> int:
    """Go on from the first position, so many lanes at a time. Return how many labels end alive."""
    width = lattice.emit.shape[1]
    for t in range(1, length):
        shift, sure = _shift(trellis, t, count), filled_wide(FEASIBLE, lanes)
        for j in range(0, width, lanes):
            scores = _score(lattice, trellis, t, j, trellis.alive[:count], shift, lanes)
            sure = maximum(sure, scores + load_wide(trellis.least, j, lanes))
        if prunes:
            threshold, count = largest(sure), 0
            for j in range(0, width, lanes):
                count = _keep(trellis, t, j, threshold, count, lanes)
    return count


@inline_kernel
def _best_block(row: np.ndarray) -> int:
    """Find the first column of the block that has a long row's largest value."""
    best, j = filled_wide(-np.inf, 64), 0
    for first in range(0, len(row), 64):
        best = maximum(best, load_wide(row, min(first, len(row) - 64), 64))
    top = largest(best)
    while j + LANES < len(row) and not lanes_at_least(load(row, j), top):
        j += LANES
    return j


@inline_kernel
def _forward_by_blocks(
    lattice: Lattice, length: int, trellis: Trellis, blocks: np.ndarray, count: int
) -> int:
    """Do as `_forward` does, in only the blocks that could have a label that is not left out."""
    width, gain = lattice.emit.shape[1], trellis.gain
    for j in range(0, width, LANES):
        store(gain, j, load(trellis.most_into, j) + load(trellis.most, j))
    for t in range(1, length):
        emit, alive = lattice.emit[t], trellis.alive[:count]
        top, shift = _leader(trellis, t - 1, count)[1], _shift(trellis, t, count)
        j = _best_block(emit)
        sure = _score(lattice, trellis, t, j, alive, shift, LANES) + load(trellis.least, j)
        threshold, kept = max(largest(sure), FEASIBLE), 0
        need = threshold - top + shift - _ROUNDING * (abs(threshold) + abs(top) + 1)
        for j in range(0, width, LANES):
            blocks[np.uint64(kept)] = j
            kept += lanes_at_least(load(emit, j) + load(gain, j), need) != 0
        for j in blocks[:kept]:
            scores = _score(lattice, trellis, t, j, alive, shift, LANES)
            sure = maximum(sure, scores + load(trellis.least, j))
        threshold, count = max(largest(sure), FEASIBLE), 0
        for j in blocks[:kept]:
            count = _keep(trellis, t, j, threshold, count, LANES)
    return count


@inline_kernel
def _go_forward(
    lattice: Lattice, length: int, trellis: Trellis, blocks: Any, count: int, prunes: bool
) -> int:
    """Go forward in the way that suits the width of the rows."""
    if blocks is not None:
        if prunes:
            return _forward_by_blocks(lattice, length, trellis, blocks, count)
        return _forward(lattice, length, trellis, count, prunes, 16)
    if lattice.emit.shape[1] % 48 == 0:
        return _forward(lattice, length, trellis, count, prunes, 48)
    if lattice.emit.shape[1] % 32 == 0:
        return _forward(lattice, length, trellis, count, prunes, 32)
    return _forward(lattice, length, trellis, count, prunes, 16)


@kernel
def label_separately(emit: np.ndarray, prior: np.ndarray, length: int, path: np.ndarray) -> None:
    """Write the best labelling where every row of transitions is `prior`. It overwrites `emit`.

    Scores run on from token to token, so that they round as they do in `viterbi`.
    """
    top = np.float32(0)
    for t in range(length):
        shift = np.float32(0) if t % _RESCALE_EVERY else top
        for j in range(0, emit.shape[1], LANES):
            store(emit, (t, j), (load(prior, j) + top) + (load(emit, (t, j)) - shift))
        path[t] = label = row_argmax(emit, t)
        top = emit[t, label]


@kernel
def viterbi(lattice: Lattice, length: int, trellis: Trellis, path: np.ndarray) -> None:
    """Write the best labelling to `path`. Ties go to the lower label."""
    for a in range(lattice.pair.shape[1] * (len(lattice.pair) == 1)):
        bound_transitions(lattice.pair, trellis, a)
    bounded_viterbi(lattice, length, trellis, path)


@kernel
def bounded_viterbi(lattice: Lattice, length: int, trellis: Trellis, path: np.ndarray) -> None:
    """Do as `viterbi` does, with a trellis whose bounds are up to date."""
    emit, pair = lattice.emit, lattice.pair
    labels, width, sure = pair.shape[1] - 1, pair.shape[2], filled(FEASIBLE)
    prunes = labels > _FEW_LABELS and len(pair) == 1
    for j in range(0, width, LANES):
        scores = load(emit, (0, j)) + load(pair, (0, labels, j))
        store(trellis.best, (0, j), scores)
        sure = maximum(sure, scores + load(trellis.least, j))
    count = 0 if prunes else labels
    for j in range(0, width * prunes, LANES):
        count = _keep(trellis, np.int64(0), j, largest(sure), count, LANES)
    for a in range(labels * (not prunes)):
        trellis.alive[a] = a

    count = _go_forward(lattice, length, trellis, trellis.blocks, count, prunes)
    label = _leader(trellis, length - 1, count)[0]
    for t in range(length - 1, -1, -1):
        path[t], label = label, np.uint16(trellis.back[t, label])
