"""Running one rank's shards on its threads.

Shards are logical and workers physical. A worker has one private copy of the weights, on which it
undoes each shard's updates afterwards, so 100 shards cost no more memory than 2.
"""

import operator
import time
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from mixtron.jit.threads import Threads
from mixtron.learners.online import (
    OnlineLearner,
    Pass,
    UpdateOptions,
    apply_noting,
    learn_in_relay,
    rewind,
)
from mixtron.parallel.deltas import Coalescer, in_rows
from mixtron.parallel.shared_weights import overwrite
from mixtron.structures.interface import Problem
from mixtron.structures.weights import Shape, joined, zero_weights


class Job(NamedTuple):
    """One shard's examples for one round."""

    shard: int
    order: np.ndarray
    clock: int  # as the update rule counts examples
    earlier: Pass | None = None  # all that a shard has done before, if it is never mixed into


class JobResult(NamedTuple):
    """A job gives its pass over the examples, and the deltas to be mixed."""

    latest: Pass
    whole: Pass  # with the job's `earlier` in front
    deltas: list[list[np.ndarray]]  # of the whole, as [stretch of its log, range]


class Worker(OnlineLearner):
    """A learner that runs one shard after another from the same weights."""

    def __init__(
        self, problem: Problem, shape: Shape, rule: Any, options: UpdateOptions, ranges: int
    ) -> None:
        super().__init__(problem.structure(), rule, zero_weights(shape), options)
        self.coalesce, self.mixing_seconds = Coalescer(ranges), 0.0

    def run(self, jobs: Iterator[Job], undo: bool) -> dict[int, JobResult]:
        return {job.shard: self._run(job, undo) for job in jobs}

    def _run(self, job: Job, undo: bool) -> JobResult:
        if job.earlier:
            before = np.empty(len(job.earlier.updates), np.float32)
            apply_noting(self.weights, job.earlier.updates, before)
        latest = whole = self.learn(job.order, job.clock)
        started = time.thread_time()
        if undo:
            self.undo(latest)
        if job.earlier:
            rewind(self.weights, job.earlier.updates, before)
            whole = _followed_by(job.earlier, latest)
        # A lone shard sends nothing, and each example of a minibatch is a shard of its own.
        deltas = self.coalesce(whole, merge=undo and not self._options.batched)
        self.mixing_seconds += time.thread_time() - started
        return JobResult(latest, whole, [deltas])


def _followed_by(first: Pass, second: Pass) -> Pass:
    updates = joined([first.updates, second.updates])
    updates["step"][len(first.updates) :] += first.examples
    return Pass(updates, *map(operator.add, first[1:], second[1:]))


class Workers:
    """One rank's threads, each with a private copy of the weights.

    If a mask of `rows` is given, the copies are kept up to date only in those.
    """

    def __init__(
        self, make: Callable[[], Worker], threads: Threads, rows: np.ndarray | None
    ) -> None:
        self._workers = [make() for _ in range(threads.count)]
        self.first = self._workers[0]  # like the others between rounds
        self._threads, self._rows = threads, rows

    @property
    def mixing_seconds(self) -> float:
        """The CPU time spent so far on coalescing, undoing and taking up."""
        return sum(worker.mixing_seconds for worker in self._workers)

    def run(self, jobs: list[Job], *, undo: bool) -> list[JobResult]:
        """Run each job from the shared weights. Only a lone shard can do without `undo`."""
        if not undo and self._threads.count > 1 and self.first.is_compiled:
            return list(map(self._run_in_relay, jobs))
        if not undo:
            return list(self.first.run(iter(jobs), undo).values())
        queue = iter(jobs)  # shared: a free worker takes the next job
        results = self._threads.on_each(lambda thread: self._workers[thread].run(queue, undo))
        by_shard = {shard: done for own in results for shard, done in own.items()}
        return [by_shard[job.shard] for job in jobs]

    def _run_in_relay(self, job: Job) -> JobResult:
        done = learn_in_relay(self._workers, self._threads, job.order, job.clock)
        stretches = np.array_split(done.updates, self._threads.count)

        def coalesce(thread: int) -> list[np.ndarray]:
            stretch = done._replace(updates=stretches[thread])
            return self._workers[thread].coalesce(stretch, merge=False)

        return JobResult(done, done, self._threads.on_each(coalesce))

    def resume(self, waiting: np.ndarray) -> None:
        """Give every worker the updates that a lone shard has delayed."""
        for worker in self._workers:
            worker.waiting = waiting

    def take_up(self, changes: list[np.ndarray]) -> None:
        """Give every worker's copy the new values of the shared weights."""

        def catch_up(thread: int) -> None:
            started, worker = time.thread_time(), self._workers[thread]
            for some in changes:
                overwrite(worker.weights, some if self._rows is None else in_rows(some, self._rows))
            worker.mixing_seconds += time.thread_time() - started

        self._threads.on_each(catch_up)
