"""Two token classifiers that only count, so that training on shards and adding up is exact."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mixtron.structures.tokens import Classifying


@dataclass(frozen=True, eq=False)
class Counts:
    pairs: np.ndarray  # [row, label]
    labels: np.ndarray

    @classmethod
    def of(cls, shard: Classifying) -> "Counts":
        rows, labels, _ = shard.shape
        cells = shard.active.astype(np.int64) * labels + shard.gold[:, None]
        pairs = np.bincount(cells[shard.active != 0], minlength=rows * labels)
        return cls(pairs.reshape(rows, labels), np.bincount(shard.gold, minlength=labels))

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.pairs + other.pairs, self.labels + other.labels)


class Linear(NamedTuple):
    weights: np.ndarray  # [row, label]; 0 for rows that training never saw
    bias: np.ndarray

    def predict(self, active: np.ndarray) -> np.ndarray:
        return np.argmax(sum((self.weights[rows] for rows in active.T), self.bias), axis=1)


def naive_bayes(counts: Counts, smoothing: float) -> Linear:
    """Multinomial: log p(label) + the sum of log p(feature | label), with added counts."""
    seen = counts.pairs.any(axis=1, keepdims=True)
    totals = counts.pairs.sum(axis=0) + smoothing * seen.sum()
    with np.errstate(divide="ignore"):
        prior = np.log(counts.labels / counts.labels.sum())
    return Linear(np.log((counts.pairs + smoothing) / totals) * seen, prior)


def rocchio(counts: Counts) -> Linear:
    """The label whose centroid has the largest cosine with the token, both weighted by idf."""
    frequency = counts.pairs.sum(axis=1, keepdims=True)
    idf = np.log(counts.labels.sum() / np.maximum(frequency, 1))
    centroids = counts.pairs * idf
    lengths = np.linalg.norm(centroids, axis=0)
    return Linear(centroids * idf / np.where(lengths, lengths, 1), np.zeros(len(lengths)))
