"""Delayed updates on several threads (Langford, Smola and Zinkevich 2009).

With a delay of d steps, no update of d consecutive steps is due before they are all decoded. So
each such block is shared out among the threads. Every thread has its own copy of the weights, to
which it applies all threads' updates as they fall due. The weights are therefore those of one
thread with the same delay, to the bit.
"""

import time
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from mixtron.features.extractor import Extractor, hashed
from mixtron.features.templates import parse_templates
from mixtron.jit.threads import Threads
from mixtron.learners.online import OnlineLearner, UpdateOptions
from mixtron.learners.rules import Perceptron
from mixtron.runs.inputs import load_splits
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.chain_rows import chain_rows
from mixtron.structures.interface import Problem
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import NO_UPDATES, Weights, apply, joined, nonzero, zero_weights


class Pipeline:
    """An online learner whose updates are delayed, and whose decoding is shared among threads."""

    def __init__(self, problem: Problem, rule: Any, delay: int, threads: int) -> None:
        self._delay, self._threads = delay, Threads(threads)
        self._learners = [
            OnlineLearner(
                problem.structure(), rule, zero_weights(problem.shape), UpdateOptions(delay)
            )
            for _ in range(threads)
        ]
        self._due = NO_UPDATES  # in the coming block, with steps counted from its start
        self._clock = 0

    @property
    def weights(self) -> Weights:
        """The weights after all updates that have fallen due."""
        return self._learners[0].weights

    def learn(self, order: np.ndarray) -> int:
        """Visit the examples in this order, and return the number of mistakes."""
        mistakes = 0
        for start in range(0, len(order), self._delay):
            block = order[start : start + self._delay]
            made, logs = zip(*self._threads.on_each(partial(self._learn_part, block)), strict=True)
            self._due = joined([self._due[self._due["step"].searchsorted(len(block)) :], *logs])
            self._due["step"] -= len(block)
            self._clock += len(block)
            mistakes += sum(made)
        return mistakes

    def _learn_part(self, block: np.ndarray, thread: int) -> tuple[int, np.ndarray]:
        """Decode a thread's part of a block. Return its mistakes and its new updates."""
        learner, count = self._learners[thread], self._threads.count
        first, end = (len(block) * part // count for part in (thread, thread + 1))
        before, during, after = self._due["step"].searchsorted([first, end, len(block)])
        apply(learner.weights, self._due[:before])
        learner.waiting = joined([self._due[before:during]])
        learner.waiting["step"] -= first
        mistakes = learner.learn(block[first:end], self._clock + first).mistakes
        apply(learner.weights, self._due[during:after])
        learner.waiting["step"] += end
        return mistakes, learner.waiting


_CELLS = [
    f"word[{at}].{view}" for view in ("lower", "short_shape", "ending(2)") for at in range(-2, 3)
]
_TEMPLATES = {"linear": _CELLS, "quadratic": [*_CELLS, *map(" ".join, combinations(_CELLS, 2))]}
_HASH_BITS = 24
_REPEATS = 3  # of which the fastest counts


def time_threads(run: Run, threads: int, delays: list[int], epochs: int) -> Iterator[Row]:
    """Yield the times of one thread and of the pipeline, for each kind of features and delay."""
    train = load_splits(run.corpus)["train"]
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
    """Time the plain loop and the pipeline, and say whether they end with the same weights."""
    plain = OnlineLearner(
        problem.structure(), Perceptron(), zero_weights(problem.shape), UpdateOptions(delay)
    )
    pipeline = Pipeline(problem, Perceptron(), delay, threads)
    started = time.perf_counter()
    plain.learn(order, 0)
    between = time.perf_counter()
    pipeline.learn(order)
    ended = time.perf_counter()
    same = np.array_equal(nonzero(plain.weights), nonzero(pipeline.weights))
    return between - started, ended - between, same
