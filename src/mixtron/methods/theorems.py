"""Mistakes against the bound (R / margin)^2, and the case in which one-shot mixing fails.

Under iterative mixing the bound is on the sum, over epochs and shards, of a shard's mistakes times
its share in the mix (McDonald, Hall and Mann 2010, theorem 3). With one shard, that is Novikoff's.

The problems are generated so that a known unit vector u separates them.
The margin is the least u . d, and the radius the greatest |d|, over every difference d between an
example's right output and a wrong one. Both are found by listing all outputs.
"""

from collections.abc import Iterator
from itertools import count, product
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from mixtron.features.extractor import Features
from mixtron.learners.online import OnlineLearner
from mixtron.learners.rules import Perceptron
from mixtron.methods.ranking import Ranking
from mixtron.parallel.systems import online_trainer
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.settings import Settings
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


# Theorem 2 of the same paper: two shards of two examples, each with two outputs' features.
_COUNTER_EXAMPLE = ("110000 000110", "001000 000001", "011000 000011", "100000 000100")
_RIGHT = np.array([0, 1, 0, 1])
_TWO_SHARDS = {"shards": 2, "assignment": "contiguous"}
_MOST_EPOCHS = 5000


def count_mistakes(run: Run, examples: int, shard_counts: list[int], seed: int) -> Iterator[Row]:
    """Yield each perceptron's mistakes and bound, and then the counter-example's outcomes."""
    problems = _separable_problems(examples, seed)
    for name, data in problems.items():
        yield {"perceptron": name} | mistakes_made(data, Settings(seed=seed))
    for mixing, shards in product(("uniform", "error"), _few(shard_counts, examples)):
        settings = Settings.model_validate({"shards": shards, "mixing": mixing, "seed": seed})
        yield {"perceptron": "structured"} | mistakes_made(problems["structured"], settings)
    yield from map(counter_example, ("mix", "iterative"))


def mistakes_made(data: Separable, settings: Settings) -> Row:
    """Train until an epoch has no mistakes, or the bound is passed."""
    trainer, bound = online_trainer(data.problem, settings), (data.radius / data.margin) ** 2
    rounds: list[np.ndarray] = []
    trainer.on_round = lambda passes: rounds.append(np.array([done.mistakes for done in passes]))
    weighted = 0.0
    for epoch in count(1):
        before = len(rounds)
        finished = trainer.epoch(epoch).finished
        for made in filter(np.any, rounds[before:]):
            weighted += np.average(made, weights=made if settings.mixing == "error" else None)
        if finished or weighted > bound:
            break
    return {
        "shards": settings.shards,
        "mixing": settings.mixing,
        "margin": data.margin,
        "radius": data.radius,
        "epochs_run": epoch,
        "mistakes": int(np.sum(rounds)),
        "weighted_mistakes": float(weighted),
        "mistake_bound": bound,
    }


def counter_example(system: str) -> Row:
    """Train one of the paper's systems on its four examples, and count the errors that are left."""
    outcome = _trained_to_the_end(_four_examples(), system=system, **_TWO_SHARDS)
    return {"system": system, **{key: outcome[key] for key in ("epochs_run", "wrong", "examples")}}


def beyond_theorem_3(run: Run, examples: int, shard_counts: list[int], seed: int) -> Iterator[Row]:
    """Yield how per-weight mixing and minibatches fare on the same data. No bound is claimed."""
    chains = _separable_problems(examples, seed)["structured"].problem
    per_weight, minibatch = ("iterative", "per-weight"), ("minibatch", "uniform")
    for system, mixing in (("mix", "per-weight"), per_weight, minibatch):
        values: Row = {"system": system, "mixing": mixing}
        outcome = _trained_to_the_end(_four_examples(), **values, **_TWO_SHARDS)
        yield {"problem": "counter-example", **values, "shards": 2, **outcome}
    for (system, mixing), shards in product((per_weight, minibatch), _few(shard_counts, examples)):
        values = {"system": system, "mixing": mixing, "shards": shards}
        yield {"problem": "separable", **values, **_trained_to_the_end(chains, **values, seed=seed)}


def _separable_problems(examples: int, seed: int) -> dict[str, Separable]:
    rng = np.random.default_rng(seed)
    return {
        "binary": lists(examples, 2, rng),
        "ranking": lists(examples, 10, rng),
        "structured": chains(examples, rng),
    }


def _few(shard_counts: list[int], examples: int) -> list[int]:
    """Keep the shard counts that leave no shard empty."""
    return sorted({shards for shards in shard_counts if shards <= examples})


def _four_examples() -> Problem:
    vectors = np.array([[[*map(int, bits)] for bits in pair.split()] for pair in _COUNTER_EXAMPLE])
    return ranking_of(vectors, _RIGHT)


def _trained_to_the_end(problem: Problem, **values: Any) -> Row:
    """Train until an epoch has no mistakes, and count the examples that the last weights miss."""
    trainer, mistakes = online_trainer(problem, Settings.model_validate(values)), 0
    for epoch in range(1, _MOST_EPOCHS + 1):
        progress = trainer.epoch(epoch)
        mistakes += progress.mistakes or 0
        if progress.finished:
            break
    judge = OnlineLearner(problem.structure(), Perceptron(), trainer.weights("last"))
    wrong = judge.learn(np.arange(len(problem)), 0, frozen=True).mistakes
    return {"epochs_run": epoch, "mistakes": mistakes, "wrong": wrong, "examples": len(problem)}
