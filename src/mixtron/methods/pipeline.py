"""Timing delayed updates on several threads (Langford, Smola and Zinkevich 2009)."""

import time
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mixtron.features.extractor import Extractor, hashed
from mixtron.features.templates import parse_templates
from mixtron.jit.threads import Threads
from mixtron.learners.online import OnlineLearner, UpdateOptions, learn_in_relay
from mixtron.learners.rules import Perceptron
from mixtron.runs.inputs import labelled_splits
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.chain_rows import chain_rows
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import nonzero, zero_weights

_CELLS = [
    f"word[{at}].{view}" for view in ("lower", "short_shape", "ending(2)") for at in range(-2, 3)
]
_TEMPLATES = {"linear": _CELLS, "quadratic": [*_CELLS, *map(" ".join, combinations(_CELLS, 2))]}
_HASH_BITS = 24
_REPEATS = 3  # of which the fastest counts


def time_threads(run: Run, threads: int, delays: list[int], epochs: int) -> Iterator[Row]:
    """Yield the times of one thread and of the pipeline, for each kind of features and delay."""
    train = labelled_splits(run.corpus)["train"]
    gold, random = train.column("label"), np.random.default_rng(run.settings.seed)
    order = np.concatenate([random.permutation(len(train)) for _ in range(epochs)])
    for name, lines in _TEMPLATES.items():
        text, labels = "\n".join(lines), len(gold.types)
        extractor = hashed(
            Extractor.blank(text, parse_templates(text, name)), train, _HASH_BITS, labels
        )
        rows = chain_rows(labels, 1, len(extractor.nodes), len(extractor.edges))
        problem = Tagging(extractor.extract(train), rows, gold=gold.codes)
        for delay in delays:
            *times, sameness = np.array(
                [_timed(problem, order, delay, threads) for _ in range(_REPEATS)]
            ).T
            serial, pipelined = np.min(times, axis=1).tolist()
            yield {
                "features": name,
                "delay": delay,
                "metric": "seconds",
                "templates": len(lines),
                "threads": threads,
                "serial_seconds": serial,
                "seconds": pipelined,
                "speedup": serial / pipelined,
                "same_weights": bool(sameness.all()),
            }


def _timed(
    problem: Tagging, order: np.ndarray, delay: int, threads: int
) -> tuple[float, float, bool]:
    """Time one thread and a relay, and say whether they end with the same weights."""
    plain, *learners = (
        OnlineLearner(
            problem.structure(), Perceptron(), zero_weights(problem.shape), UpdateOptions(delay)
        )
        for _ in range(1 + threads)
    )
    started = time.perf_counter()
    plain.learn(order, 0)
    between = time.perf_counter()
    learn_in_relay(learners, Threads(threads), order, 0)
    ended = time.perf_counter()
    same = np.array_equal(nonzero(plain.weights), nonzero(learners[0].weights))
    return between - started, ended - between, same
