"""Tokens under a kernel: the dual perceptron of Freund and Schapire 1999.

The weights have a row for each training token, and a token scores the sum of those rows, each
times the kernel between the two. An update touches one row, so the rows in use are the support.

Features are binary and a template fires at most once, so x . x' counts the templates that agree.
Every kernel here is by_overlap[x . x'] x by_size[x . x] x by_size[x' . x'].
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mixtron.inference.lattice import row_argmax
from mixtron.jit.kernels import implements, inline_kernel, kernel
from mixtron.jit.primitives import LANES, load, store, zeros
from mixtron.structures import interface
from mixtron.structures.weights import Shape, Weights

_SCORES, _PADDING = range(2)


class Similarity(NamedTuple):
    """A kernel, tabulated for 0 to `templates` features."""

    by_overlap: np.ndarray
    by_size: np.ndarray

    @classmethod
    def linear(cls, templates: int) -> "Similarity":
        """Tabulate x . x'."""
        return cls(np.arange(templates + 1.0), np.ones(templates + 1))

    @classmethod
    def polynomial(cls, templates: int, degree: int) -> "Similarity":
        """Tabulate (1 + x . x')^degree."""
        return cls((1 + np.arange(templates + 1.0)) ** degree, np.ones(templates + 1))

    @classmethod
    def gaussian(cls, templates: int, width: float) -> "Similarity":
        """Tabulate exp(-|x - x'|^2 / width)."""
        counts = np.arange(templates + 1.0)
        return cls(np.exp(2 * counts / width), np.exp(-counts / width))


class Dual(NamedTuple):
    """Tokens to label under a kernel, with their support, for compiled code."""

    active: np.ndarray  # [token, template]: ids, or 0. Token i has row i + 1.
    gold: np.ndarray
    similarity: Similarity
    # Working memory. The support is laid out by the slots of the one `Weights` that it serves.
    support: np.ndarray  # [template, slot]
    factors: np.ndarray  # [slot], by_size
    known: np.ndarray  # [1], the slots filled in so far
    overlaps: np.ndarray  # [slot]
    similarities: np.ndarray  # [slot]
    scratch: np.ndarray
    guess: np.ndarray


@inline_kernel
def _size(ids: np.ndarray) -> int:
    size = 0
    for value in ids:
        size += value != 0
    return size


@inline_kernel
def _take_in_new_support(dual: Dual, weights: Weights) -> None:
    for token in range(len(dual.active) * (dual.known[0] < weights.used[0])):
        slot = weights.slot_of[token + 1]
        if slot >= dual.known[0]:
            for k, value in enumerate(dual.active[token]):
                dual.support[k, slot] = value
            dual.factors[slot] = dual.similarity.by_size[_size(dual.active[token])]
    dual.known[0] = weights.used[0]


@inline_kernel
def _compare(dual: Dual, weights: Weights, ids: np.ndarray, similarities: np.ndarray) -> None:
    _take_in_new_support(dual, weights)
    overlaps, own = dual.overlaps[: weights.used[0]], dual.similarity.by_size[_size(ids)]
    for slot in range(len(overlaps)):
        overlaps[slot] = 0
    for k, value in enumerate(ids):
        theirs = dual.support[k]
        for slot in range(len(overlaps) * (value != 0)):
            overlaps[slot] += np.uint32(theirs[slot] == value)
    for slot, overlap in enumerate(overlaps):
        similarities[slot] = dual.similarity.by_overlap[overlap] * dual.factors[slot] * own


@kernel
def compare_all(dual: Dual, weights: Weights, active: np.ndarray, table: np.ndarray) -> None:
    """Set table[token, slot] to the kernel between a token of `active` and the support."""
    for token in range(len(active)):
        _compare(dual, weights, active[token], table[token])


@implements(interface.decode, Dual)
def _decode(dual: Dual, weights: Weights, token: int, margin: float) -> tuple[float, bool]:
    _compare(dual, weights, dual.active[token], dual.similarities)
    for j in range(0, dual.scratch.shape[1], LANES):
        scores = load(dual.scratch, (_PADDING, j))
        for slot in range(weights.used[0]):
            scores += load(weights.values, (slot, j)) * dual.similarities[slot]
        store(dual.scratch, (_SCORES, j), scores)
    dual.guess[0] = row_argmax(dual.scratch, _SCORES)
    wrong = dual.guess[0] != dual.gold[token]
    return 1.0 * wrong, wrong


@implements(interface.difference, Dual)
def _difference(dual: Dual, token: int, updates: np.ndarray) -> int:
    updates[0].row, updates[0].column, updates[0].value = token + 1, dual.gold[token], 1
    updates[1].row, updates[1].column, updates[1].value = token + 1, dual.guess[0], -1
    return 2


@implements(interface.prefetch_example, Dual)
def _prefetch_example(dual: Dual, token: int) -> int:
    return 2


@dataclass(frozen=True, eq=False)
class DualClassifying:
    """Tokens to label under a kernel, as a `Problem`.

    It suits only the perceptron: the norms that margins need are not those of its weights.
    """

    active: np.ndarray
    gold: np.ndarray
    labels: int
    similarity: Similarity

    @property
    def shape(self) -> Shape:
        """The shape of the weights: a row for each training token."""
        return Shape(len(self) + 1, self.labels, 1)

    def __len__(self) -> int:
        return len(self.active)

    def select(self, examples: np.ndarray) -> "DualClassifying":
        """Make the problem of only these tokens."""
        return replace(self, active=self.active[examples], gold=self.gold[examples])

    def structure(self) -> Dual:
        """Make the structure to decode with, which has working memory of its own."""
        slots, scratch = self.shape.rows, zeros(2, self.shape.width)
        scratch[_PADDING, self.labels :] = -np.inf
        return Dual(
            self.active,
            self.gold,
            self.similarity,
            support=np.zeros((self.active.shape[1], slots), np.uint32),
            factors=np.zeros(slots),
            known=np.ones(1, np.int64),
            overlaps=np.zeros(slots, np.uint32),
            similarities=zeros(slots),
            scratch=scratch,
            guess=np.zeros(1, np.int32),
        )
