"""Fitting a log-linear model's weights to its likelihood: by L-BFGS with a prior, or by GIS."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from mixtron.jit.kernels import kernel
from mixtron.jit.primitives import zeros
from mixtron.learners.lbfgs import LBFGS, Search, dot
from mixtron.learners.token_rows import row_width
from mixtron.learners.trainer import Progress
from mixtron.storage.archive import Arrays
from mixtron.structures.chain_rows import active_rows
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Weights, zero_weights

_IN_CACHE = 1 << 13  # weights that GIS scales at a time


@kernel
def _put(point: np.ndarray, cells: np.ndarray, values: np.ndarray) -> None:
    """Copy each run point[i, :] to the flattened table, from cells[i] on."""
    for i, cell in enumerate(cells):
        values[cell] = point[i, 0]
        for j in range(1, point.shape[1]):
            values[cell + np.uint64(j)] = point[i, np.uint64(j)]


@kernel
def _take_and_clear(sums: np.ndarray, cells: np.ndarray, gradient: np.ndarray) -> None:
    for i, cell in enumerate(cells):
        gradient[i, 0], sums[cell] = sums[cell], 0
        for j in range(1, gradient.shape[1]):
            gradient[i, np.uint64(j)], sums[cell + np.uint64(j)] = sums[cell + np.uint64(j)], 0


@kernel
def _add_prior(gradient: np.ndarray, offset: np.ndarray, variance: float) -> None:
    for i in range(len(gradient)):
        gradient[i] += offset[i] / np.float32(variance)


class Likelihood(ABC):
    """The negative log-likelihood of a training set, as a function of the features in use.

    At cut-off 0 those are all labels of every row that fires in gold; otherwise, the pairs that
    gold has often enough. A problem that allows only some features has just those.
    """

    def __init__(
        self,
        problem: Tagging,
        cutoff: int,
        start: Weights | None,
        tokens: np.ndarray | slice = slice(None),
        unused_row: int = 0,
    ) -> None:
        shape, labels = problem.shape, problem.rows.labels
        self.gold, self._shape, width = problem.gold[tokens], shape, row_width(labels)
        active = active_rows(problem.rows, problem.features, problem.gold)[tokens]
        active[active == unused_row] = 0
        self.most_active = int(np.count_nonzero(active, axis=1).max())
        # The features in use are runs of cells in the flattened table: single ones, or whole rows.
        self._run = 1
        if len(problem.allowed.starts):
            rows, columns = problem.allowed.rows, problem.allowed.labels
        elif cutoff:
            cells, counts = problem.count_features(active, tokens)
            is_kept = (counts >= cutoff) & (cells // labels != unused_row)
            rows, columns = np.divmod(cells[is_kept], labels)
            self.observed = counts[is_kept].astype(float)
        else:
            fires = np.zeros(shape.rows, bool)
            fires[: shape.fixed] = problem.rows.order and self.gold.min() < 0  # any may be hidden
            fires[active] = True
            fires[[0, unused_row]] = False
            rows, columns, self._run = np.flatnonzero(fires), np.zeros(1, np.int64), labels
        in_use = np.zeros(shape.rows, bool)
        in_use[rows] = True
        if start is not None:
            in_use |= start.slot_of > 0
        in_use[: shape.fixed] = True
        self.slot_of, self._used = np.zeros(shape.rows, np.uint32), int(in_use.sum())
        self.slot_of[in_use] = np.arange(self._used)
        # Each template has a zero row of its own, so that adding to one never waits for another.
        spare = np.arange(self._used, self._used + active.shape[1], dtype=np.uint32)
        self._values, self._gradient = (zeros(self._used + len(spare), width) for _ in range(2))
        slots = self.slot_of[active]
        np.copyto(slots, spare, where=slots == 0)
        # [token, k]: where the rows that fire under the gold labels start in the flattened table
        self.places = slots * (np.uint32 if self._values.size < 2**32 else np.int64)(width)
        if start is not None:
            self._values[: self._used] = start.values[start.slot_of[in_use], :width]
        self._cells = (self.slot_of[rows].astype(np.int64) * width + columns).view(np.uint64)

    @property
    def point(self) -> np.ndarray:
        """A copy of the weights in use, as one vector."""
        return sliding_window_view(self._values.ravel(), self._run)[self._cells].ravel()

    def at(self, point: np.ndarray) -> Weights:
        """Make the model's weights from a vector of those in use."""
        _put(point.reshape(-1, self._run), self._cells, self._values.ravel())
        weights = zero_weights(self._shape, self._used)
        weights.slot_of[:], weights.used[0] = self.slot_of, self._used
        weights.values[:, : self._values.shape[1]] = self._values[: self._used]
        return weights

    def __call__(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """Compute the value, and the gradient, which is expected minus observed counts."""
        _put(point.reshape(-1, self._run), self._cells, self._values.ravel())
        value = self.accumulate(self._values, self._gradient)
        gradient = np.empty((len(self._cells), self._run), np.float32)
        _take_and_clear(self._gradient.ravel(), self._cells, gradient)  # no other cell is ever read
        return value, gradient.ravel()

    @abstractmethod
    def accumulate(self, values: np.ndarray, gradient: np.ndarray) -> float:
        """Add the gradient at values[slot, label] to a table like it, and return the value."""


class PenalisedLikelihood:
    """A `Trainer` that minimises -log p(data | w) + |w - w0|^2 / (2 variance) + l1 |w|_1.

    It starts at the likelihood's weights. Those are w0 if it is `anchored`, and otherwise w0 is 0.
    """

    def __init__(
        self,
        likelihood: Likelihood,
        variance: float,
        l1: float = 0.0,
        search: Search | None = None,
        *,
        anchored: bool = True,
    ) -> None:
        self._likelihood, self._variance, start = likelihood, variance, likelihood.point
        self._centre = start if anchored and start.any() else None
        self._optimizer = LBFGS(self.objective, start, l1, search)

    def objective(self, point: np.ndarray) -> tuple[float, np.ndarray]:
        """Compute the value without the L1 term, and its gradient."""
        value, gradient = self._likelihood(point)
        offset = point if self._centre is None else point - self._centre
        _add_prior(gradient, offset, self._variance)
        return value + dot(offset, offset) / (2 * self._variance), gradient

    def epoch(self, number: int) -> Progress:
        """Take one step of L-BFGS."""
        finished = self._optimizer.step()
        return Progress(objective=self._optimizer.values[-1], finished=finished)

    def weights(self, kind: str) -> Weights:
        """Copy the current weights, which are of only one kind."""
        return self._likelihood.at(self._optimizer.point)

    def state(self) -> Arrays:
        """List what a checkpoint needs."""
        return self._optimizer.state()

    def restore(self, state: Arrays) -> None:
        """Go on from what `state` gave."""
        self._optimizer.restore(state)


class IterativeScaling:
    """A `Trainer` by GIS: w += log(observed / expected) / C, where at most C features fire at once.

    Darroch and Ratcliff 1972, without the correction feature (Curran and Clark 2003). Only
    features seen in gold can take part, so the likelihood must have a cut-off of at least 1.
    """

    def __init__(self, likelihood: Likelihood) -> None:
        self._likelihood, self._point = likelihood, likelihood.point

    def epoch(self, number: int) -> Progress:
        """Scale every weight once."""
        value, gradient = self._likelihood(self._point)
        for first in range(0, len(gradient), _IN_CACHE):
            some = slice(first, first + _IN_CACHE)
            # expected / observed - 1
            excess = np.maximum(gradient[some] / self._likelihood.observed[some], -1 + 1e-6)
            step = np.log1p(excess) / self._likelihood.most_active
            self._point[some] -= step.astype(np.float32)
        return Progress(objective=value)

    def weights(self, kind: str) -> Weights:
        """Copy the current weights, which are of only one kind."""
        return self._likelihood.at(self._point)

    def state(self) -> Arrays:
        """List what a checkpoint needs."""
        return {"point": self._point}

    def restore(self, state: Arrays) -> None:
        """Go on from what `state` gave."""
        self._point = state["point"]
