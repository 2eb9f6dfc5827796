"""Boosting for ranking (Collins 2000; Collins 2002, ACL).

A *pair* is a list's best candidate with a worse one, and its margin M is the difference of their
scores. The loss is the sum over pairs of (excess errors) x exp(-M). Features are binary, so a
pair's difference in one is -1, 0 or 1. With W+ and W- for the loss of the pairs where it is 1 and
-1, and Z for the whole loss, a round takes the feature with the largest |sqrt(W+) - sqrt(W-)|, and
adds to its weight log((W+ + smoothing Z) / (W- + smoothing Z)) / 2.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import optimize, special

from mixtron.corpus.table import owners_of
from mixtron.jit.kernels import kernel

_SEPARATED = 1e-6  # a loss, below which the running sums would be lost in their rounding


class _Sparse(NamedTuple):
    """A compressed sparse matrix of signs, for kernels."""

    starts: np.ndarray
    indices: np.ndarray
    is_negative: np.ndarray

    @classmethod
    def of(cls, matrix: Any) -> "_Sparse":
        signs = (matrix.data < 0).astype(np.int32)
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), signs)


@kernel
def _boost(
    by_pair: _Sparse,
    by_feature: _Sparse,
    losses: np.ndarray,
    sides: np.ndarray,
    gains: np.ndarray,
    weights: np.ndarray,
    whole: float,
    smoothing: float,
    rounds: int,
) -> None:
    """Run some rounds. Each updates W+ and W-, `sides[feature]`, only where a pair's loss moved."""
    for _ in range(rounds):
        if whole < _SEPARATED:
            return
        chosen = 0
        for feature in range(len(gains)):
            if gains[feature] > gains[chosen]:
                chosen = feature
        floor = smoothing * whole
        step = np.log((sides[chosen, 0] + floor) / (sides[chosen, 1] + floor)) / 2
        weights[chosen] += step
        for at in range(by_feature.starts[chosen], by_feature.starts[chosen + 1]):
            pair = by_feature.indices[at]
            change = losses[pair] * np.expm1(step if by_feature.is_negative[at] else -step)
            losses[pair] += change
            whole += change
            for other in range(by_pair.starts[pair], by_pair.starts[pair + 1]):
                feature, side = by_pair.indices[other], by_pair.is_negative[other]
                sides[feature, side] = max(sides[feature, side] + change, 0.0)
                gains[feature] = abs(np.sqrt(sides[feature, 0]) - np.sqrt(sides[feature, 1]))


class Boosting:
    """The weights of a tagger's score and of binary features [candidate, feature], as they grow."""

    def __init__(
        self, scores: np.ndarray, features: Any, errors: np.ndarray, offsets: np.ndarray
    ) -> None:
        lists = owners_of(offsets)
        best = np.lexsort((errors, lists))[offsets[:-1]][lists]
        worse = np.flatnonzero(errors > errors[best])
        excess, ahead = errors[worse] - errors[best[worse]], scores[best[worse]] - scores[worse]
        self._differences = features[best[worse]] - features[worse]
        self._sparse = _Sparse.of(self._differences.tocsr()), _Sparse.of(self._differences.tocsc())
        self.weights = np.zeros(features.shape[1])
        self.score_weight = 1.0
        if len(worse):  # it is set once, before any feature's
            self.score_weight = optimize.minimize_scalar(
                lambda weight: special.logsumexp(-weight * ahead, b=excess), bounds=(1e-3, 10)
            ).x
        self.losses = excess * np.exp(-self.score_weight * ahead)  # [pair]

    def run(self, rounds: int, smoothing: float) -> None:
        """Change one weight in each of so many rounds."""
        if self._differences.nnz:
            signs = self._differences > 0, self._differences < 0
            sides = np.stack([self.losses @ own for own in signs], axis=1)
            gains = np.abs(np.sqrt(sides[:, 0]) - np.sqrt(sides[:, 1]))
            state = self.losses, sides, gains, self.weights, float(self.losses.sum())
            by_pair, by_feature = self._sparse
            _boost(by_pair, by_feature, *state, smoothing, rounds)

    def predict(self, scores: np.ndarray, features: Any, offsets: np.ndarray) -> np.ndarray:
        """Find each list's best candidate, as its number among all candidates."""
        lists = owners_of(offsets)
        totals = self.score_weight * scores + features @ self.weights
        return np.lexsort((-totals, lists))[offsets[:-1]]
