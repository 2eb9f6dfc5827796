"""Slow, obvious versions of what the library does fast. They share none of its code."""

import functools
import itertools
import math
from collections import Counter

import numpy as np
import pytest

from mixtron.inference.lattice import Lattice

START = "<start>"


def random_lattice(rng, length, labels, order, *, varies=False, forbidden=0.0, peaked=1.0):
    width = -(-labels // 16) * 16

    def scores(*shape, padding=0.0, scale=1.0):
        array = np.full((*shape, width), padding, np.float32)
        array[..., :labels] = scale * rng.normal(size=(*shape, labels))
        return array

    pair = scores(max(length, 2) if varies else 1, labels + 1)
    pair[:, :, 1:labels][rng.random(pair[:, :, 1:labels].shape) < forbidden] = -np.inf
    histories = (labels + 1) * (order == 2)
    return Lattice(
        scores(length, padding=-np.inf, scale=peaked), pair, scores(histories, histories)
    )


def step_scores(lattice, t, a, b):
    labels = lattice.pair.shape[1] - 1
    total = lattice.emit[t].astype(float) + lattice.pair[t if len(lattice.pair) > 1 else 0, b]
    return (total + (lattice.triple[a, b] if lattice.triple.size else 0))[:labels]


def path_score(lattice, path, *, normalised=False):
    history = [lattice.pair.shape[1] - 1] * 2 + list(path)
    steps = [step_scores(lattice, t, *history[t : t + 2]) for t in range(len(path))]
    return sum(
        s[y] - (np.logaddexp.reduce(s) if normalised else 0)
        for s, y in zip(steps, path, strict=True)
    )


def all_paths(lattice, length):
    return itertools.product(range(lattice.pair.shape[1] - 1), repeat=length)


def best_score(lattice, length):
    """Viterbi over every state, for lattices too large to enumerate."""
    start = lattice.pair.shape[1] - 1
    best = {(start, start): 0.0}
    for t in range(length):
        reached = {}
        for (a, b), score in best.items():
            for c, step in enumerate(step_scores(lattice, t, a, b)):
                state = (b if lattice.triple.size else 0, c)
                reached[state] = max(reached.get(state, -math.inf), score + step)
        best = reached
    return max(best.values())


def features_of(words, labels, order):
    """For the templates `bias`, `word[0]` and `pair: word[0]`, named as `inspect` names them."""
    counts = Counter()
    history = [START, START, *labels]
    for t, (word, label) in enumerate(zip(words, labels, strict=True)):
        previous = f"label[-1]={history[t + 1]}"
        names = ["bias", f"word[0]={word}", f"word[0]={word} {previous}"]
        names += [previous, f"label[-2]={history[t]} {previous}"][:order]
        counts.update((name, label) for name in names)
    return counts


def same_weights(first, second, tolerance=1e-4):
    return all(abs(first.get(k, 0) - second.get(k, 0)) <= tolerance for k in {*first, *second})


def assert_gradient(objective, size, step=0.002):
    """Central differences along random directions, at a random point."""
    rng = np.random.default_rng(0)
    point = rng.normal(scale=0.3, size=size).astype(np.float32)
    gradient = objective(point)[1]
    for direction in rng.normal(size=(10, size)).astype(np.float32):
        rise = objective(point + step * direction)[0] - objective(point - step * direction)[0]
        assert rise / (2 * step) == pytest.approx(gradient @ direction, rel=0.005, abs=0.1)


def is_tree(heads):
    """With exactly one root."""

    def reaches_root(word):
        for _ in heads:
            word = word and heads[word - 1]
        return word == 0

    return list(heads).count(0) == 1 and all(map(reaches_root, heads))


@functools.cache
def all_trees(n):
    return list(filter(is_tree, itertools.product(range(n + 1), repeat=n)))


def crosses(heads):
    spans = [sorted(arc) for arc in enumerate(heads, 1)]
    return any(a < c < b < d for (a, b), (c, d) in itertools.permutations(spans, 2))


def nearer(heads, word):
    head = heads[word - 1]
    between = [
        w for w, h in enumerate(heads, 1) if h == head and min(head, word) < w < max(head, word)
    ]
    return min(between, key=lambda other: abs(other - word), default=head)
