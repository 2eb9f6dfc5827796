"""Marginals of a first-order lattice, by forward-backward with scaling (Rabiner 1989).

With E = exp(emit) and P = exp(pair), each shifted so that its largest entry is 1:

    alpha[t] = (alpha[t-1] @ P[t]) * E[t] / scale[t]          scale[t] makes it sum to 1
    beta[t-1] = P[t] @ (E[t] * beta[t]) / scale[t]
"""

import math

import numpy as np

from mixtron.inference.lattice import FEASIBLE, Lattice
from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import LANES, exp, filled, largest, load, maximum, store, total, zeros

_TINY = np.float32(1e-30)
_WIDEST = 30  # range of transitions, past which a likely path may underflow a float32
_LOG_EVERY = 8  # scales, whose product cannot underflow a float64


@inline_kernel
def _exponentiate(lattice: Lattice, length: int, width: int) -> float:
    """Turn a lattice's scores into E and P, in place, and return the sum of the shifts."""
    emit, pair = lattice.emit, lattice.pair
    shifts = 0.0
    for t in range(length):
        tops = filled(FEASIBLE)
        for j in range(0, width, LANES):
            tops = maximum(tops, load(emit, (t, j)))
        top = largest(tops)
        for j in range(0, width, LANES):
            store(emit, (t, j), exp(load(emit, (t, j)) - top))
        shifts += top
    for t in range(min(length, len(pair))):
        tops = filled(FEASIBLE)
        for j in range(0, pair[t].size, LANES):
            tops = maximum(tops, load(pair, (t, 0, j)))
        top = largest(tops)
        for j in range(0, pair[t].size, LANES):
            store(pair, (t, 0, j), exp(load(pair, (t, 0, j)) - top))
        shifts += np.float64(top) * (1 if len(pair) > 1 else length)
    return shifts


@inline_kernel
def _forward(lattice: Lattice, length: int, nodes: np.ndarray, width: int) -> float:
    """Set nodes[t] to alpha[t], divide E[t] by scale[t], and return the sum of the scales' logs."""
    emit, pair, labels = lattice.emit, lattice.pair, lattice.pair.shape[1] - 1
    logs, scales = 0.0, 1.0
    for t in range(length):
        sums, before, table = filled(0), nodes[max(t - 1, 0)], pair[t * (len(pair) > 1), 0]
        for j in range(0, width, LANES):
            reach = filled(0) if t else load(table, labels * width + j)
            for a in range(labels if t else 0):
                reach += load(table, a * width + j) * before[a]
            reach *= load(emit, (t, j))
            store(nodes, (t, j), reach)
            sums += reach
        scale = max(total(sums), _TINY)
        share = np.float32(1) / scale
        for j in range(0, width, LANES):
            store(nodes, (t, j), load(nodes, (t, j)) * share)
            store(emit, (t, j), load(emit, (t, j)) * share)
        scales *= np.float64(scale)
        if t % _LOG_EVERY == 0:
            logs, scales = logs + math.log(scales), 1.0
    return logs + math.log(scales)


@inline_kernel
def _backward(
    lattice: Lattice,
    length: int,
    nodes: np.ndarray,
    pairs: np.ndarray,
    scratch: np.ndarray,
    width: int,
) -> None:
    """Multiply nodes[t] by beta[t], and add up the pairs' marginals on the way."""
    emit, pair, labels = lattice.emit, lattice.pair, lattice.pair.shape[1] - 1
    beta, ahead = scratch[0], scratch[1]
    for j in range(0, width, LANES):
        store(beta, j, 1)
    for t in range(length - 1, -1, -1):
        for j in range(0, width, LANES):
            store(ahead, j, load(emit, (t, j)) * load(beta, j))
            store(nodes, (t, j), load(nodes, (t, j)) * load(beta, j))
        table, out = pair[t * (len(pair) > 1), 0], pairs[t * (len(pairs) > 1), 0]
        before = nodes[max(t - 1, 0)]
        for a in range(labels if t else 0):
            sums = filled(0)
            for j in range(0, width, LANES):
                onward = load(table, a * width + j) * load(ahead, j)
                store(out, a * width + j, load(out, a * width + j) + onward * before[a])
                sums += onward
            beta[a] = total(sums)
    for j in range(0, width if length else 0, LANES):
        onward = load(pair, (0, labels, j)) * load(ahead, j)
        store(pairs, (0, labels, j), load(pairs, (0, labels, j)) + onward)


@kernel
def forward_backward(
    lattice: Lattice, length: int, nodes: np.ndarray, pairs: np.ndarray, scratch: np.ndarray
) -> float:
    """Find the marginals and return log Z. It overwrites the lattice; `scratch` is [2, width].

    nodes[t, b] becomes p(y[t] = b). p(y[t-1] = a, y[t] = b) is added to pairs[t, a, b], or to
    pairs[0, a, b] if that is the only position there.
    """
    width = lattice.emit.shape[1]
    if width == LANES:  # as a constant, so that the loops over blocks vanish
        log_z = _exponentiate(lattice, length, LANES) + _forward(lattice, length, nodes, LANES)
        _backward(lattice, length, nodes, pairs, scratch, LANES)
    else:
        log_z = _exponentiate(lattice, length, width) + _forward(lattice, length, nodes, width)
        _backward(lattice, length, nodes, pairs, scratch, width)
    return log_z


def pair_marginals(lattice: Lattice, length: int) -> np.ndarray:
    """Find p(y[t-1] = a, y[t] = b) as [t, a, b]. It may overwrite the lattice."""
    labels, width = lattice.pair.shape[1] - 1, lattice.emit.shape[1]
    transitions = lattice.pair[:length]
    if length and np.ptp(transitions[transitions > FEASIBLE]) > _WIDEST:
        scores = transitions[:, :, :labels].astype(float) + lattice.emit[:length, None, :labels]
        return _in_logarithms(scores)
    pairs = zeros(length + 1, labels + 1, width)
    forward_backward(lattice, length, zeros(length, width), pairs, zeros(2, width))
    return pairs[:length, :, :labels].astype(float)


def _in_logarithms(scores: np.ndarray) -> np.ndarray:
    """Find those marginals from scores [t, a, b], slowly, and with nothing that can underflow."""
    before, after = np.full(scores.shape[:2], -np.inf), np.zeros_like(scores[:, 0])
    before[0, -1] = 0
    for t in range(1, len(scores)):
        before[t, :-1] = np.logaddexp.reduce(before[t - 1, :, None] + scores[t - 1], axis=0)
        after[-1 - t] = np.logaddexp.reduce(scores[-t, :-1] + after[-t], axis=1)
    joint = before[:, :, None] + scores + after[:, None]
    return np.asarray(np.exp(joint - np.logaddexp.reduce(joint[0], axis=None)))


def segment_probability(
    pairs: np.ndarray, first: int, last: int, inside: np.ndarray, continues: np.ndarray
) -> float:
    """Find the probability that tokens `first` to `last` are one whole segment of `inside` labels.

    `pairs` are the pair marginals [t, a, b], and continues[a, b] says that b extends a's segment.
    The labels are a Markov chain, so conditionals p(b | a) carry the probability along.
    """

    def conditional(t: int) -> np.ndarray:
        return (pairs[t] / np.maximum(pairs[t].sum(axis=1, keepdims=True), _TINY))[:-1]

    mass = (pairs[first] * ~continues).sum(axis=0) * inside
    for t in range(first + 1, last + 1):
        mass = mass @ (conditional(t) * continues[:-1])
    if last + 1 < len(pairs):
        mass = mass * (conditional(last + 1) * ~continues[:-1]).sum(axis=1)
    return float(mass.sum())
