"""Lists of candidates under a kernel: the dual perceptron for ranking (Collins and Duffy 2002).

Training candidate c has the weight at [1 + c, 0], and a candidate scores the sum of those weights,
each times the kernel between the two. Like `dual`, it suits only the perceptron.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from mixtron.structures import interface
from mixtron.structures.weights import Shape, Weights, nonzero


@dataclass(frozen=True, eq=False)
class DualRanking:
    """Lists to rank under a kernel: a `Problem`, and with its working memory, its structure."""

    gram: Callable[[np.ndarray, np.ndarray], np.ndarray]  # of candidates, by their numbers
    errors: np.ndarray  # [candidate]
    lists: np.ndarray  # [example, (its first candidate, the one after its last)]
    chosen: list[int] = field(default_factory=list)  # the target, and the guess

    @property
    def shape(self) -> Shape:
        """The shape of the weights: one for each candidate."""
        return Shape(len(self.errors) + 1, 1, 1)

    def __len__(self) -> int:
        return len(self.lists)

    def select(self, examples: np.ndarray) -> "DualRanking":
        """Make the problem of only these lists."""
        return replace(self, lists=self.lists[examples])

    def structure(self) -> "DualRanking":
        """Make the structure to decode with, which has working memory of its own."""
        return replace(self, chosen=[])

    def decode(self, weights: Weights, example: int, margin: float) -> tuple[float, bool]:
        """Find the best candidate, the earliest in a tie; see `interface.decode`."""
        own, support = np.arange(*self.lists[example]), nonzero(weights)
        if not np.ptp(self.errors[own]):
            return 0.0, False  # no choice is wrong, so the kernels are not needed
        scores = self.gram(own, support["row"].astype(np.int64) - 1) @ support["value"]
        self.chosen[:] = own[self.errors[own].argmin()], own[scores.argmax()]
        target, guess = self.errors[self.chosen]
        return float(guess - target), bool(guess > target)

    def difference(self, example: int, updates: np.ndarray) -> int:
        """Add the target, and subtract the guess."""
        both = updates[:2]
        both["row"], both["column"], both["value"] = np.add(self.chosen, 1), 0, (1, -1)
        return 2

    def prefetch_example(self, example: int) -> int:
        """Return the length of a difference."""
        return 2


interface.decode.register(DualRanking, DualRanking.decode)
interface.difference.register(DualRanking, DualRanking.difference)
interface.prefetch_example.register(DualRanking, DualRanking.prefetch_example)
