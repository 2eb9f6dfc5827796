"""Tokens on their own: one label each, by the best score or softly, by a softmax.

A softmax p is the "output" with the best expected score + margin x entropy. So it decodes like
any structure, with entropy for wrong parts; and the hinge loss of that is exactly the log loss.
"""

import math
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mixtron.inference.lattice import row_argmax
from mixtron.jit.kernels import implements, inline_kernel, kernel
from mixtron.jit.primitives import LANES, load, prefetch, store, zeros
from mixtron.structures import interface
from mixtron.structures.chain_rows import Allowed, active_rows, allows
from mixtron.structures.interface import decoding_reads
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Shape, Weights

_NEGLIGIBLE = 1e-6  # a label's share of an update below which it is not listed
_SCORES, _PADDING, _SHARES = range(3)


class Tokens(NamedTuple):
    """Tokens to label, with working memory, for kernels."""

    active: np.ndarray  # [token, k]: the rows that fire, or row 0
    scales: np.ndarray  # [token, the first few k]
    gold: np.ndarray
    allowed: Allowed
    labels: int
    soft: bool
    scratch: np.ndarray  # [_SCORES to _SHARES, label]


@inline_kernel
def _scale(tokens: Tokens, token: int, k: int) -> float:
    return tokens.scales[token, k] if k < tokens.scales.shape[1] else 1


@inline_kernel
def _best(tokens: Tokens, weights: Weights, token: int) -> int:
    for j in range(0, tokens.scratch.shape[1], LANES):
        scores = load(tokens.scratch, (_PADDING, j))
        for k, row in enumerate(tokens.active[token]):
            scores += load(weights.values, (weights.slot_of[row], j)) * _scale(tokens, token, k)
        store(tokens.scratch, (_SCORES, j), scores)
    return row_argmax(tokens.scratch, _SCORES)


@kernel
def _classify(tokens: Tokens, weights: Weights, labels: np.ndarray) -> None:
    for token in range(len(labels)):
        labels[token] = _best(tokens, weights, token)


@implements(interface.decode, Tokens)
def _decode(tokens: Tokens, weights: Weights, token: int, margin: float) -> tuple[float, bool]:
    best, gold = _best(tokens, weights, token), tokens.gold[token]
    scores, shares = tokens.scratch[_SCORES], tokens.scratch[_SHARES, : tokens.labels]
    if not tokens.soft:
        scores[gold] -= margin
        best = row_argmax(tokens.scratch, _SCORES)
        for label in range(len(shares)):
            shares[label] = label == best
        return 1.0 * (best != gold), best != gold
    partition = expected = 0.0
    for label in range(len(shares)):
        below = (scores[label] - scores[best]) / margin
        shares[label] = math.exp(below)
        partition += shares[label]
        expected += shares[label] * below
    for label in range(len(shares)):
        shares[label] /= partition
    return max(math.log(partition) - expected / partition, 1e-300), best != gold


@implements(interface.difference, Tokens)
def _difference(tokens: Tokens, token: int, updates: np.ndarray) -> int:
    count = 0
    for label in range(tokens.labels):
        residual = (label == tokens.gold[token]) - tokens.scratch[_SHARES, label]
        if abs(residual) < _NEGLIGIBLE:
            continue
        for k, row in enumerate(tokens.active[token]):
            if row and allows(tokens.allowed, row, label):
                update = updates[count]
                update.row, update.column = row, label
                update.value = residual * _scale(tokens, token, k)
                count += 1
    return count


@implements(interface.prefetch_example, Tokens)
def _prefetch_example(tokens: Tokens, token: int) -> int:
    prefetch(tokens.active, (token, 0))
    return tokens.active.shape[1] * (tokens.labels if tokens.soft else 2)


@dataclass(frozen=True, eq=False)
class Classifying:
    """Tokens to label, as a `Problem`. Its weights are laid out as a chain's."""

    active: np.ndarray
    scales: np.ndarray
    gold: np.ndarray
    allowed: Allowed
    shape: Shape
    soft: bool = False

    @classmethod
    def of(cls, tagging: Tagging, *, soft: bool = False) -> "Classifying":
        """Take sentences apart into tokens. Above order 0, each sees the gold labels before.

        If labels are partial, only the settled tokens are taken.
        """
        features, gold = tagging.features, tagging.gold
        active = active_rows(tagging.rows, features, np.maximum(gold, 0))
        shape = Shape(*tagging.shape[:3])  # plain, since a softmax updates every label
        own = tagging.settled_tokens
        return cls(active[own], features.scales[own], gold[own], tagging.allowed, shape, soft)

    def __len__(self) -> int:
        return len(self.active)

    def select(self, examples: np.ndarray) -> "Classifying":
        """Make the problem of only these tokens."""
        active, scales, gold = (a[examples] for a in (self.active, self.scales, self.gold))
        return replace(self, active=active, scales=scales, gold=gold)

    def structure(self) -> Tokens:
        """Make the structure to decode with, which has working memory of its own."""
        scratch, labels = zeros(3, self.shape.width), self.shape.columns
        scratch[_PADDING, labels:] = -np.inf
        return Tokens(self.active, self.scales, self.gold, self.allowed, labels, self.soft, scratch)

    def predict(self, weights: Weights) -> np.ndarray:
        """Find the best label of every token."""
        labels = np.empty(len(self), np.int32)
        _classify(self.structure(), weights, labels)
        return labels


@decoding_reads.register
def _reads(problem: Classifying) -> np.ndarray:
    return np.full(len(problem), problem.active.shape[1] * -(-problem.shape.columns // LANES))
