"""Delayed updates on several threads (Langford, Smola and Zinkevich 2009).

With a delay of d steps, no update of d consecutive steps is due before they are all decoded. So
each such block is shared out among the threads. Every thread has its own copy of the weights, to
which it applies all threads' updates as they fall due. The weights are therefore those of one
thread with the same delay, to the bit.
"""

from functools import partial
from typing import Any

import numpy as np

from mixtron.jit.threads import Threads
from mixtron.learners.online import OnlineLearner, UpdateOptions
from mixtron.structures.interface import Problem
from mixtron.structures.weights import NO_UPDATES, Weights, apply, joined, zero_weights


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
