"""The structured SVM's optimum, by cutting planes (Tsochantaridis et al. 2005).

A *plane* is an output of one example: w . (gold's features - its own) >= its wrong parts - slack.
Each round adds every example's most violated plane, and solves the dual over the planes so far:

    maximise  sum of a_j cost_j - |sum of a_j d_j|^2 / 2,  where each example's a_j >= 0 sum to c

Any such a gives a lower bound on the optimum, and its weights, sum of a_j d_j, an upper one.
"""

from typing import NamedTuple

import numpy as np

from mixtron.jit.kernels import kernel
from mixtron.structures.interface import Problem, decode, difference, prefetch_example
from mixtron.structures.weights import UPDATE, Shape, Weights, nonzero, weights_from

_SWEEPS = 200  # over the examples, in a round
_MOST_ROUNDS = 500
_VIOLATED = 1e-6


class Optimum(NamedTuple):
    """Two bounds on the least objective, and the planes that it took to find them."""

    low: float
    high: float
    planes: int


class _Plane(NamedTuple):
    example: int
    cost: float
    places: np.ndarray  # of the weights, as row x columns + column; one may come several times
    values: np.ndarray


def _as_vector(weights: Weights, shape: Shape) -> np.ndarray:
    vector, listed = np.zeros(shape[:2]), nonzero(weights)
    vector[listed["row"], listed["column"]] = listed["value"]
    return vector.ravel()


def _as_weights(vector: np.ndarray, shape: Shape) -> Weights:
    places = np.flatnonzero(vector)
    listed = np.zeros(len(places), UPDATE)
    (listed["row"], listed["column"]), listed["value"] = (
        np.divmod(places, shape.columns),
        vector[places],
    )
    return weights_from(listed, shape)


def _most_violated(problem: Problem, vector: np.ndarray) -> tuple[list[_Plane], np.ndarray]:
    """Find each example's most violated plane, and its hinge loss."""
    structure, weights, planes = problem.structure(), _as_weights(vector, problem.shape), []
    for example in range(len(problem)):
        room = np.zeros(prefetch_example(structure, example), UPDATE)
        cost, _ = decode(structure, weights, example, 1.0)
        listed = room[: difference(structure, example, room) if cost else 0]
        places = listed["row"].astype(np.int64) * problem.shape.columns + listed["column"]
        planes.append(_Plane(example, cost, places, listed["value"].astype(float)))
    return planes, np.array([max(p.cost - vector[p.places] @ p.values, 0) for p in planes])


def objective(problem: Problem, weights: Weights, c: float) -> float:
    """Compute |w|^2 / 2 + c x the sum of the hinge losses."""
    vector = _as_vector(weights, problem.shape)
    return float(vector @ vector / 2 + c * _most_violated(problem, vector)[1].sum())


@kernel
def _ascend(gram: np.ndarray, starts: np.ndarray, shares: np.ndarray, slopes: np.ndarray) -> None:
    """For each example in turn, move dual weight from its least violated plane to its most."""
    for _ in range(_SWEEPS):
        for example in range(len(starts) - 1):
            gains, loses = starts[example], -1
            for plane in range(starts[example], starts[example + 1]):
                gains = plane if slopes[plane] > slopes[gains] else gains
                if shares[plane] > 0 and (loses < 0 or slopes[plane] < slopes[loses]):
                    loses = plane
            curvature = gram[gains, gains] + gram[loses, loses] - 2 * gram[gains, loses]
            step = min((slopes[gains] - slopes[loses]) / max(curvature, 1e-12), shares[loses])
            shares[gains] += step
            shares[loses] -= step
            for plane in range(len(slopes) if step else 0):
                slopes[plane] -= step * (gram[gains, plane] - gram[loses, plane])


def cutting_planes(problem: Problem, c: float, tolerance: float = 1e-5) -> Optimum:
    """Bound the least objective, until the bounds differ by this share of the upper one."""
    from scipy import sparse

    examples, size = len(problem), problem.shape.rows * problem.shape.columns
    # Gold is a plane of no cost and no difference, and at first it has all of the example's share.
    planes = [
        _Plane(example, 0.0, np.zeros(0, np.int64), np.zeros(0)) for example in range(examples)
    ]
    shares, vector, low, high = np.full(examples, c), np.zeros(size), 0.0, np.inf
    slacks = np.zeros(examples)
    for _ in range(_MOST_ROUNDS):
        violated, hinges = _most_violated(problem, vector)
        high = min(high, float(vector @ vector / 2 + c * hinges.sum()))
        if high - low <= tolerance * high:
            break
        new = [
            plane for plane in violated if hinges[plane.example] > slacks[plane.example] + _VIOLATED
        ]
        order = np.argsort([plane.example for plane in planes + new], kind="stable")
        planes, shares = (
            list(map((planes + new).__getitem__, order)),
            np.pad(shares, (0, len(new)))[order],
        )
        owners, costs, places, values = zip(*planes, strict=True)
        cells = np.repeat(np.arange(len(planes)), [*map(len, places)]), np.concatenate(places)
        differences = sparse.csr_array((np.concatenate(values), cells), shape=(len(planes), size))
        starts, slopes = np.searchsorted(owners, range(examples + 1)), costs - differences @ vector
        _ascend((differences @ differences.T).toarray(), starts, shares, slopes)
        vector, slacks = shares @ differences, np.maximum.reduceat(slopes, starts[:-1])
        low = float(shares @ costs - vector @ vector / 2)
    return Optimum(low, high, len(planes) - examples)
