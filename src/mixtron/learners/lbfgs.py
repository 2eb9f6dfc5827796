"""L-BFGS, one iteration at a time (Nocedal and Wright 2006, algorithms 7.4 and 3.1).

With an L1 penalty it is OWL-QN (Andrew and Gao 2007), in which no weight crosses 0 within a step.
SciPy's cannot be checkpointed, and its sums depend on the number of BLAS threads. The tests check
this one against it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mixtron.errors import InputError
from mixtron.jit.kernels import kernel
from mixtron.jit.primitives import LANES, filled, load, prefetch, store, total
from mixtron.storage.archive import Arrays, prefixed

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]

_SUFFICIENT_DECREASE = 1e-4
_STRETCH = 64 * LANES  # float32 sums this long, added up in float64
_AHEAD = 32 * LANES


class Search(NamedTuple):
    """These numbers say how the minimum is sought, and when it counts as reached."""

    memory: int = 8  # iterations
    backtracks: int = 20
    period: int = 8  # it is reached once so many iterations together gain less than
    flat: float = 1e-5  # this share of the value, or once
    steep: float = 0.0  # |gradient| is no more than this multiple of max(1, |point|)


@kernel
def dot(left: np.ndarray, right: np.ndarray) -> float:
    """Compute an inner product, in the same order of additions on every machine."""
    whole, product = len(left) - len(left) % LANES, 0.0
    for start in range(0, whole, _STRETCH):
        partial = filled(0)
        for j in range(start, min(start + _STRETCH, whole), LANES):
            partial += load(left, j) * load(right, j)
        product += total(partial)
    for j in range(whole, len(left)):
        product += left[j] * right[j]
    return product


@kernel
def _add_and_dot(
    out: np.ndarray,
    base: np.ndarray,
    scale: float,
    added: np.ndarray,
    factor: float,
    other: np.ndarray,
) -> float:
    """Set out = (base + scale * added) * factor, and return dot(out, other), in one pass."""
    whole, product = len(out) - len(out) % LANES, 0.0
    for start in range(0, whole, _STRETCH):
        partial = filled(0)
        for j in range(start, min(start + _STRETCH, whole), LANES):
            for vector in (base, added, other):
                prefetch(vector, j + _AHEAD)
            result = (load(base, j) + load(added, j) * scale) * factor
            store(out, j, result)
            partial += result * load(other, j)
        product += total(partial)
    for j in range(whole, len(out)):
        out[j] = (base[j] + np.float32(scale) * added[j]) * np.float32(factor)
        product += out[j] * other[j]
    return product


@kernel
def _pseudo_gradient(point: np.ndarray, gradient: np.ndarray, l1: float, out: np.ndarray) -> None:
    """Add the penalty's slope. At 0, that is the one that leaves the sum nearest to 0."""
    most = np.float32(l1)
    for j, weight in enumerate(point):
        at_zero = min(max(-gradient[j], -most), most)
        out[j] = gradient[j] + (most if weight > 0 else -most if weight < 0 else at_zero)


@kernel
def _cut_to_orthant(
    point: np.ndarray, slopes: np.ndarray, direction: np.ndarray, move: np.ndarray
) -> None:
    """Make a move in which no weight goes uphill, or crosses 0."""
    for j, weight in enumerate(point):
        own = direction[j] if direction[j] * slopes[j] < 0 else np.float32(0)
        move[j] = -weight if (weight + own) * weight < 0 else own


class _Pair(NamedTuple):
    """A pair records what one iteration has shown of the curvature."""

    move: np.ndarray  # s
    change: np.ndarray  # y, of the gradient
    curvature: float  # s . y


class LBFGS:
    """A minimiser of a smooth objective plus l1 |point|_1. `point` is the best so far."""

    def __init__(
        self, objective: Objective, start: np.ndarray, l1: float = 0.0, search: Search | None = None
    ) -> None:
        self._smooth, self._l1, self._search = objective, l1, search or Search()
        self.point = start
        value, self._gradient = self._objective(start)
        self.values = [value]
        self._history: list[_Pair] = []  # newest last

    def _objective(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """Compute the whole value, and the gradient of its smooth part."""
        value, gradient = self._smooth(point)
        return value + self._l1 * dot(point, np.sign(point)) if self._l1 else value, gradient

    def step(self) -> bool:
        """Move downhill. Return whether the minimum has been reached."""
        search, slopes = self._search, self._gradient
        if self._l1:
            slopes = np.empty_like(slopes)
            _pseudo_gradient(self.point, self._gradient, self._l1, slopes)
        least = search.steep and search.steep**2 * max(dot(self.point, self.point), 1)
        if least and dot(slopes, slopes) <= least:
            return True
        direction, slope = self._direction(slopes)
        for _ in range(search.backtracks if slope < 0 else 0):
            move = np.empty_like(direction) if self._l1 else direction
            if self._l1:
                _cut_to_orthant(self.point, slopes, direction, move)
                slope = dot(move, slopes)
            point = self.point + move
            value, gradient = self._objective(point)
            if value <= self.values[-1] + _SUFFICIENT_DECREASE * min(slope, 0):
                break
            direction, slope = direction / 2, slope / 2
        else:
            if not self.point.any() and dot(slopes, slopes) > 1:
                advice = "scale the features to be near 1, or raise the prior's variance"
                raise InputError(f"L-BFGS finds no first step; {advice}")
            return True  # float32 can tell no better point
        change = self._gradient  # whose memory is no longer needed
        if (curvature := _add_and_dot(change, gradient, -1.0, change, 1.0, move)) > 0:
            self._history = [*self._history, _Pair(move, change, curvature)][-search.memory :]
        self.point, self._gradient = point, gradient
        self.values = [*self.values[-search.period :], value]
        gain = self.values[0] - value
        return len(self.values) > search.period and gain <= search.flat * abs(value)

    def _direction(self, gradient: np.ndarray) -> tuple[np.ndarray, float]:
        """Find the next move by the two-loop recursion, and its product with the gradient.

        Its cost is in passes over memory, so each update also takes the product that follows it.
        """
        history = self._history
        if not history:
            move = gradient / -np.float32(np.sqrt(dot(gradient, gradient)) or 1)
            return move, dot(move, gradient)
        newest, alphas = history[-1], [0.0] * len(history)
        gamma = newest.curvature / dot(newest.change, newest.change)
        move, base, product = np.empty_like(gradient), gradient, dot(gradient, newest.move)
        for i, pair in reversed(list(enumerate(history))):
            alphas[i] = product / pair.curvature
            following = (1.0, history[i - 1].move) if i else (gamma, pair.change)
            product, base = _add_and_dot(move, base, -alphas[i], pair.change, *following), move
        for i, pair in enumerate(history):
            following = (-1.0, gradient) if pair is newest else (1.0, history[i + 1].change)
            scale = alphas[i] - product / pair.curvature
            product = _add_and_dot(move, move, scale, pair.move, *following)
        return move, product

    def state(self) -> Arrays:
        """List what a checkpoint needs. Stacking the history's vectors would double the memory."""
        state = {"point": self.point, "gradient": self._gradient, "values": np.array(self.values)}
        for age, (move, change, _) in enumerate(self._history):
            state |= {f"moves.{age}": move, f"changes.{age}": change}
        return state

    def restore(self, state: Arrays) -> None:
        """Go on from what `state` gave."""
        self.point, self._gradient = state["point"], state["gradient"].copy()
        self.values = state["values"].tolist()
        moves, changes = (prefixed(state, name).values() for name in ("moves", "changes"))
        pairs = zip(moves, changes, strict=True)
        self._history = [_Pair(move, change, dot(move, change)) for move, change in pairs]
