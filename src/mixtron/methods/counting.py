"""Two token classifiers that only count, so that training on shards and adding up is exact."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mixtron.structures.tokens import Classifying


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each label occurs, with each row and in all."""

    pairs: np.ndarray  # [row, label]
    labels: np.ndarray

    @classmethod
    def of(cls, shard: Classifying) -> "Counts":
        """Count one shard's tokens."""
        rows, labels = shard.shape[:2]
        cells = shard.active.astype(np.int64) * labels + shard.gold[:, None]
        pairs = np.bincount(cells[shard.active != 0], minlength=rows * labels)
        return cls(pairs.reshape(rows, labels), np.bincount(shard.gold, minlength=labels))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.pairs + other.pairs, self.labels + other.labels)


class Linear(NamedTuple):
    """A linear classifier of tokens, with dense weights."""

    weights: np.ndarray  # [row, label]; 0 for rows that training never saw
    bias: np.ndarray

    def predict(self, active: np.ndarray) -> np.ndarray:
        """Find the best label of tokens that are given by their rows, [token, k]."""
        return np.argmax(sum((self.weights[rows] for rows in active.T), self.bias), axis=1)


def naive_bayes(counts: Counts, smoothing: float) -> Linear:
    """Build multinomial naive Bayes: log p(label) + the sum of smoothed log p(feature | label)."""
    seen = counts.pairs.any(axis=1, keepdims=True)
    totals = counts.pairs.sum(axis=0) + smoothing * seen.sum()
    with np.errstate(divide="ignore"):
        prior = np.log(counts.labels / counts.labels.sum())
    return Linear(np.log((counts.pairs + smoothing) / totals) * seen, prior)


def rocchio(counts: Counts) -> Linear:
    """Build the classifier that picks the centroid with the largest cosine, all weighted by idf."""
    frequency = counts.pairs.sum(axis=1, keepdims=True)
    idf = np.log(counts.labels.sum() / np.maximum(frequency, 1))
    centroids = counts.pairs * idf
    lengths = np.linalg.norm(centroids, axis=0)
    return Linear(centroids * idf / np.where(lengths, lengths, 1), np.zeros(len(lengths)))
