"""Generated problems that a known unit vector u separates.

The margin is the least u . d, and the radius the greatest |d|, over every difference d between an
example's right output and a wrong one. Both are found by listing all outputs.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy import sparse

from mixtron.features.extractor import Features
from mixtron.methods.ranking import Ranking
from mixtron.structures.chain_rows import active_rows, chain_rows
from mixtron.structures.interface import Problem
from mixtron.structures.tagging import Tagging

_DIMENSIONS = 20
_LABELS, _WORDS, _LENGTH = 3, 30, 4
_DRAWN = 2  # times as many as are kept: those with the widest margins


class Separable(NamedTuple):
    """A problem, with the margin and the radius that bound its mistakes."""

    problem: Problem
    margin: float
    radius: float


def ranking_of(vectors: np.ndarray, right: np.ndarray) -> Ranking:
    """Make a ranking problem of vectors [example, candidate, feature]."""
    examples, size, _ = vectors.shape
    rows = sparse.csr_array(vectors.reshape(examples * size, -1).astype(np.float32))
    return Ranking(
        rows, (np.arange(size) != right[:, None]).ravel(), np.arange(examples + 1) * size
    )


def _widest(
    outputs: np.ndarray, keep: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, float, float]:
    """Keep the widest of [example, output, feature]; give right outputs, margin and radius."""
    u = rng.normal(size=outputs.shape[2])
    scores = outputs @ (u / np.linalg.norm(u))
    second, first = np.sort(scores, axis=1)[:, -2:].T
    kept = np.sort(np.argsort(second - first)[:keep])
    right = scores[kept].argmax(axis=1)
    differences = outputs[kept, right][:, None] - outputs[kept]
    return (
        kept,
        right,
        float((first - second)[kept].min()),
        float(np.linalg.norm(differences, axis=2).max()),
    )


def lists(examples: int, candidates: int, rng: np.random.Generator) -> Separable:
    """Generate lists to rank. Two candidates are x / 2 and -x / 2, which classifies x."""
    outputs = rng.normal(size=(_DRAWN * examples, candidates, _DIMENSIONS)).astype(np.float32)
    if candidates == 2:
        outputs = outputs[:, :1] * np.array([[0.5], [-0.5]], np.float32)
    kept, right, margin, radius = _widest(outputs, examples, rng)
    return Separable(ranking_of(outputs[kept], right), margin, radius)


def chains(examples: int, rng: np.random.Generator) -> Separable:
    """Generate short sentences to label."""
    drawn, rows = _DRAWN * examples, chain_rows(_LABELS, 1, _WORDS + 1, 1)
    words = rng.integers(1, _WORDS + 1, size=(drawn * _LENGTH, 1), dtype=np.uint32)
    features = Features.of(words, words[:, :0], np.arange(drawn + 1) * _LENGTH, signed=False)
    paths = np.array([*product(range(_LABELS), repeat=_LENGTH)], np.int32)
    outputs = np.zeros((drawn, len(paths), rows.edges, _LABELS), np.int8)
    sentence = np.repeat(np.arange(drawn), _LENGTH)[:, None]
    for index, path in enumerate(paths):
        labels = np.tile(path, drawn)
        cells = sentence, active_rows(rows, features, labels), labels[:, None]
        np.add.at(outputs[:, index], cells, 1)
    kept, right, margin, radius = _widest(outputs.reshape(drawn, len(paths), -1), examples, rng)
    return Separable(
        Tagging(features.select(kept), rows, gold=paths[right].ravel()), margin, radius
    )
