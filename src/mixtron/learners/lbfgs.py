"""L-BFGS, one iteration at a time (Nocedal and Wright 2006, algorithms 7.4 and 3.1).

SciPy's cannot be checkpointed, and its sums depend on the number of BLAS threads. The tests check
this one against it.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from mixtron.jit.kernels import kernel
from mixtron.jit.primitives import LANES, filled, load, prefetch, store, total
from mixtron.storage.archive import Arrays, prefixed

Objective = Callable[[np.ndarray], tuple[float, np.ndarray]]

MEMORY = 8
_SUFFICIENT_DECREASE = 1e-4
_BACKTRACKS = 20
_FLAT = 1e-5  # converged, once MEMORY iterations together gain less than this share
_STRETCH = 64 * LANES  # float32 sums this long, added up in float64
_AHEAD = 32 * LANES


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


class _Pair(NamedTuple):
    """A pair records what one iteration has shown of the curvature."""

    move: np.ndarray  # s
    change: np.ndarray  # y, of the gradient
    curvature: float  # s . y


class LBFGS:
    """A minimiser of a smooth objective. `point` is the best so far."""

    def __init__(self, objective: Objective, start: np.ndarray) -> None:
        self._objective = objective
        self.point = start
        value, self._gradient = objective(start)
        self.values = [value]
        self._history: list[_Pair] = []  # newest last

    def step(self) -> bool:
        """Move downhill. Return whether the minimum has been reached."""
        move, slope = self._direction()
        for _ in range(_BACKTRACKS if slope < 0 else 0):
            point = self.point + move
            value, gradient = self._objective(point)
            if value <= self.values[-1] + _SUFFICIENT_DECREASE * slope:
                break
            move, slope = move / 2, slope / 2
        else:
            return True  # float32 can tell no better point
        change = self._gradient  # whose memory is no longer needed
        if (curvature := _add_and_dot(change, gradient, -1.0, change, 1.0, move)) > 0:
            self._history = [*self._history[1 - MEMORY :], _Pair(move, change, curvature)]
        self.point, self._gradient = point, gradient
        self.values = [*self.values[-MEMORY:], value]
        return len(self.values) > MEMORY and self.values[0] - value <= _FLAT * abs(value)

    def _direction(self) -> tuple[np.ndarray, float]:
        """Find the next move by the two-loop recursion, and its product with the gradient.

        Its cost is in passes over memory, so each update also takes the product that follows it.
        """
        gradient, history = self._gradient, self._history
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
