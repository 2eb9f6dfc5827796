"""A list of candidates, each a sparse vector, of which one is to be ranked first."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from mixtron.corpus.table import tokens_of
from mixtron.jit.kernels import implements, inline_kernel, kernel
from mixtron.jit.primitives import LANES
from mixtron.structures import interface
from mixtron.structures.weights import Shape, Weights


class Candidates(NamedTuple):
    """Lists to rank, for kernels. Feature f has its weight at [1 + f // LANES, f % LANES]."""

    offsets: np.ndarray  # [example + 1], among the candidates
    starts: np.ndarray  # [candidate + 1], among the features
    features: np.ndarray
    values: np.ndarray
    errors: np.ndarray  # [candidate]
    chosen: np.ndarray  # working memory: the target, and the guess


@inline_kernel
def _best(lists: Candidates, weights: Weights, example: int, margin: float) -> int:
    """Find the candidate with the best score + margin x errors. Ties go to the later one."""
    best, top = 0, -np.inf
    for candidate in range(lists.offsets[example], lists.offsets[example + 1]):
        score = margin * lists.errors[candidate]
        for index in range(lists.starts[candidate], lists.starts[candidate + 1]):
            row, column = divmod(lists.features[index], LANES)
            score += lists.values[index] * weights.values[weights.slot_of[row + 1], column]
        if score >= top:
            best, top = candidate, score
    return best


@kernel
def _rank(lists: Candidates, weights: Weights, chosen: np.ndarray) -> None:
    for example in range(len(chosen)):
        chosen[example] = _best(lists, weights, example, 0.0)


@implements(interface.decode, Candidates)
def _decode(lists: Candidates, weights: Weights, example: int, margin: float) -> tuple[float, bool]:
    target, guess = lists.offsets[example], _best(lists, weights, example, margin)
    for candidate in range(target, lists.offsets[example + 1]):
        target = candidate if lists.errors[candidate] < lists.errors[target] else target
    lists.chosen[0], lists.chosen[1] = target, guess
    excess = lists.errors[guess] - lists.errors[target]
    return float(excess), excess > 0


@implements(interface.difference, Candidates)
def _difference(lists: Candidates, example: int, updates: np.ndarray) -> int:
    count = 0
    for side, candidate in enumerate(lists.chosen):
        for index in range(lists.starts[candidate], lists.starts[candidate + 1]):
            row, column = divmod(lists.features[index], LANES)
            updates[count].row, updates[count].column = row + 1, column
            updates[count].value = lists.values[index] * (1 - 2 * side)
            count += 1
    return count


@implements(interface.prefetch_example, Candidates)
def _prefetch_example(lists: Candidates, example: int) -> int:
    return lists.starts[lists.offsets[example + 1]] - lists.starts[lists.offsets[example]]


@dataclass(frozen=True, eq=False)
class Ranking:
    """Lists to rank, as a `Problem`. A list's target is its first with the fewest errors."""

    vectors: Any  # a scipy CSR array, [candidate, feature]
    errors: np.ndarray
    offsets: np.ndarray

    @property
    def shape(self) -> Shape:
        """The shape of the weights, which are packed LANES features to a row."""
        return Shape(2 + self.vectors.shape[1] // LANES, LANES, 1)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def select(self, examples: np.ndarray) -> "Ranking":
        """Make the problem of only these lists."""
        candidates, offsets = tokens_of(self.offsets, examples)
        return Ranking(self.vectors[candidates], self.errors[candidates], offsets)

    def structure(self) -> Candidates:
        """Make the structure to decode with, which has working memory of its own."""
        return Candidates(
            self.offsets,
            self.vectors.indptr.astype(np.int64),
            self.vectors.indices.astype(np.int32, copy=False),
            self.vectors.data.astype(np.float32, copy=False),
            self.errors.astype(np.int64, copy=False),
            np.zeros(2, np.int64),
        )

    def predict(self, weights: Weights) -> np.ndarray:
        """Find each list's best candidate, as its number among all candidates."""
        chosen = np.empty(len(self), np.int64)
        _rank(self.structure(), weights, chosen)
        return chosen
