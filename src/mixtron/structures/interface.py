"""Online learning knows a structure only by the operations that are declared here.

A structure is a named tuple of arrays: its examples and some working memory. It implements the
operations below with `@implements`, and so gets every update rule and every schedule. One whose
decoder cannot be compiled is any other object, and registers plain functions instead.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, Protocol

import numpy as np

from mixtron.structures.weights import Shape, Weights


@singledispatch
def decode(structure: Any, weights: Weights, example: int, margin: float) -> tuple[float, bool]:
    """Find the output with the best score + margin x (its wrong parts), and remember it.

    Return those parts, which are 0 if there is nothing to learn, and whether it is a mistake.
    """
    raise NotImplementedError


@singledispatch
def difference(structure: Any, example: int, updates: np.ndarray) -> int:
    """Write gold's features minus the remembered output's to `updates`, and return how many.

    One weight may be listed more than once.
    """
    raise NotImplementedError


@singledispatch
def prefetch_example(structure: Any, example: int) -> int:
    """Start fetching an example that comes soon. Return the longest its difference can be."""
    raise NotImplementedError


@singledispatch
def decoding_reads(problem: Any) -> np.ndarray:
    """Count, for each of a problem's examples, the cache lines of weights that decoding reads.

    Only modelled times rest on this, so a structure need not register it.
    """
    return np.ones(len(problem), np.int64)


@singledispatch
def rows_in_use(problem: Any) -> np.ndarray:
    """Mark the rows of the weights that a problem's examples may read or update.

    An MPI rank keeps only those up to date. A structure that does not register this gets all.
    """
    return np.ones(problem.shape.rows, np.bool_)


@singledispatch
def begin_epoch(problem: Any, epoch: int) -> None:
    """Let a problem vary its examples, in place, before an epoch. Most never do."""


class Problem(Protocol):
    """A training set for some structure."""

    @property
    def shape(self) -> Shape:
        """The shape of the weights."""

    def __len__(self) -> int: ...

    def select(self, examples: np.ndarray) -> "Problem":
        """Make the problem of only these examples."""

    def structure(self) -> Any:
        """Make what the operations take, with working memory of its own."""


@dataclass(frozen=True)
class LazyProblem:
    """A `Problem` that has features only once examples are selected, as an MPI rank's own are."""

    shape: Shape
    examples: int
    select: Callable[[np.ndarray], Problem]

    def __len__(self) -> int:
        return self.examples

    def structure(self) -> Any:
        """Extract every example after all."""
        return self.select(np.arange(self.examples)).structure()
