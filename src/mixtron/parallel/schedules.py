"""The schedules: the four systems of McDonald, Hall and Mann 2010, and minibatches.

`iterative` is the general one. `serial` is that with one shard, and `subsample` with only the
first of several. `mix` keeps the shards apart, and mixes only to give an answer. `minibatch` mixes
after every example of each shard.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from mixtron.jit.threads import Threads
from mixtron.learners.online import Pass, UpdateOptions
from mixtron.learners.rules import objective, weight_scale
from mixtron.learners.trainer import WORK_COUNTS, Progress
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.deltas import DELTA, changes_of
from mixtron.parallel.mixing import Mix, Round
from mixtron.parallel.settings import ScheduleSettings
from mixtron.parallel.shards import own_shards, visiting_order
from mixtron.parallel.shared_weights import SharedWeights
from mixtron.parallel.workers import Job, JobResult, Worker, Workers
from mixtron.storage.archive import Arrays
from mixtron.structures.interface import Problem, begin_epoch, decoding_reads, rows_in_use
from mixtron.structures.weights import NO_UPDATES, UPDATE, Weights, nonzero, snapshot

Tally = dict[str, float]

_LONGEST_LONE_ROUND = 1 << 14  # examples; a shard on its own hands in its log this often
_LONGEST_RELAY = 1 << 11  # likewise, where each thread has a copy of that log
_SHORTEST_RELAY = 1000  # with fewer examples, threads would mostly wait for each other
_SUMMED = ("examples", "mistakes", "steps", "loss", "compute_seconds", "reads", "updates", "deltas")
_LARGEST = ("slowest_seconds", "slowest_reads", "slowest_updates")


class IterativeMixing:
    """A `Trainer` whose shards start every round from the mix of the round before."""

    batched = False
    workers_hold_mix = True

    def __init__(
        self,
        problem: Problem,
        rule: Any,
        settings: ScheduleSettings,
        communicator: Communicator,
        start: Weights | None,
    ) -> None:
        self.settings, self.communicator, self.rule = settings, communicator, rule
        self._sizes, self._mine = own_shards(len(problem), settings, communicator)
        self.shards, self._examples = len(self._sizes), sum(self._sizes)
        if communicator.size > 1:
            problem = self._keep_own_examples(problem)
        self._problem, self._reads = problem, decoding_reads(problem)
        is_brief = self.shards == 1 and self._examples < _SHORTEST_RELAY
        workers = 1 if is_brief else settings.most_workers(communicator.size)
        self._threads = Threads(min(communicator.threads, workers))
        self._mixing = settings.mixing_rule
        self._shared = SharedWeights(problem.shape, communicator, self._threads, self._mixing.state)
        self._workers = self._workers_on(problem)
        given = NO_UPDATES if start is None else nonzero(start)
        self._start = changes_of(given["row"], given["column"], given["value"])
        self._start["value"] *= 1 / weight_scale(rule, 0)
        self._seen, self._adds_up = 0, settings.adds_up_shards
        self.on_round: Callable[[list[Pass]], None] = lambda passes: None
        self._warm_up()
        self._shared.reset(self._start)
        self._workers.take_up([self._start])

    def _keep_own_examples(self, problem: Problem) -> Problem:
        """Select this rank's examples, and renumber its shards to match."""
        examples = np.concatenate([np.zeros(0, np.int64), *self._mine.values()])
        ends = np.cumsum([len(shard) for shard in self._mine.values()])
        renumbered = np.split(np.arange(len(examples)), ends)
        self._mine = dict(zip(self._mine, renumbered, strict=False))
        return problem.select(examples)

    def _workers_on(self, problem: Problem) -> Workers:
        delay, warm_up = self.settings.delay_and_warm_up
        options = UpdateOptions(delay, self.settings.bound, self.batched, warm_up)
        # Mixed weights are not whole numbers, so a narrow copy of them would go unused.
        is_mixed = self.shards > 1 and self.workers_hold_mix
        shape = problem.shape._replace(narrow=0) if is_mixed else problem.shape
        make = partial(Worker, problem, shape, self.rule, options, self._shared.ranges)
        rows = rows_in_use(problem) if self.communicator.size > 1 else None
        return Workers(make, self._threads, rows)

    def _warm_up(self) -> None:
        """Run an empty round, so that no kernel is compiled or loaded on an epoch's clock."""
        empty = Job(0, np.zeros(0, np.int64), 0, Pass(NO_UPDATES, 0, 0, 0.0, 0.0))
        self._workers.run([empty], undo=self.shards > 1)
        nothing = [np.zeros(1, DELTA)] * self._shared.ranges
        self._shared.mix([nothing], Mix(lambda sums, *_: sums, 0, True), single_shard=False)

    def epoch(self, number: int) -> Progress:
        totals: Any = Counter()
        before = self._meters()
        begin_epoch(self._problem, number)
        for jobs in self._rounds(number):
            done = self._workers.run(jobs, undo=self.shards > 1)
            self.on_round([each.latest for each in done])
            tally = self._tally(jobs, done)
            self._seen += int(tally["examples"])
            passes = 0 if self.batched else self.shards
            totals.update(tally, rounds=1, passes=passes, changes=self._mix(done, tally))
        mixing, sending, received = (self._meters() - before).tolist()
        mistakes = int(totals["mistakes"])
        value = objective(self.rule, lambda: (self._squared_norm(), totals["loss"]))
        return Progress(
            mistakes=mistakes,
            train_error=100 * mistakes / self._examples,
            objective=value,
            finished=value is None and not mistakes and not len(self._workers.first.waiting),
            compute_seconds=totals["compute_seconds"],
            slowest_seconds=totals["slowest_seconds"],
            mixing_seconds=mixing,
            exchange_seconds=sending,
            update_bytes=int(totals["updates"]) * UPDATE.itemsize,
            received_bytes=int(received),
            **{name: int(totals[name]) for name in WORK_COUNTS},
        )

    def _meters(self) -> np.ndarray:
        """Read this rank's CPU time in mixing, and its time and bytes in exchanges, so far."""
        mixing = self._workers.mixing_seconds + self._shared.cpu_seconds
        return np.array([mixing, self.communicator.seconds, self.communicator.bytes_received])

    def _orders(self, epoch: int) -> dict[int, np.ndarray]:
        if not self.settings.shuffle:
            return self._mine
        seed = self.settings.seed
        return {i: visiting_order(examples, seed, i, epoch) for i, examples in self._mine.items()}

    def _rounds(self, epoch: int) -> Iterator[list[Job]]:
        """Yield this rank's jobs for each round of an epoch."""
        orders, rounds = self._orders(epoch), self.settings.rounds
        if self.shards == 1:
            longest = _LONGEST_RELAY if self.settings.delay == "auto" else _LONGEST_LONE_ROUND
            rounds = -(-self._examples // longest)
        else:
            rounds = max(rounds, self._mixing.fewest_rounds(epoch))
        for current in range(rounds):
            jobs = []
            for shard, order in orders.items():
                first, last = (len(order) * r // rounds for r in (current, current + 1))
                clock = self._seen if self._adds_up else (epoch - 1) * len(order) + first
                jobs.append(Job(shard, order[first:last], clock))
            yield jobs

    @property
    def _clock(self) -> float:
        """The examples that the mixed weights have learned from, as the update rule counts them."""
        return self._seen if self._adds_up else self._seen / self.shards

    def _tally(self, jobs: list[Job], done: list[JobResult]) -> Tally:
        """Count what all ranks' shards did in a round."""
        by_rank = np.zeros((self.communicator.size, len(_SUMMED) + len(_LARGEST)))
        if jobs:
            rows = np.array([self._counts(*pair) for pair in zip(jobs, done, strict=True)])
            sums, largest = rows[:, : len(_SUMMED)], rows[:, len(_SUMMED) :]
            by_rank[self.communicator.rank] = *sums.sum(axis=0), *largest.max(axis=0)
        by_rank = self.communicator.add_up(by_rank)
        sums, largest = by_rank[:, : len(_SUMMED)].sum(axis=0), by_rank[:, len(_SUMMED) :].max(0)
        return dict(zip(_SUMMED + _LARGEST, [*sums.tolist(), *largest.tolist()], strict=True))

    def _counts(self, job: Job, done: JobResult) -> tuple[float, ...]:
        """Count one job's work, in the order of _SUMMED and _LARGEST."""
        latest = done.latest
        work = latest.cpu_seconds, int(self._reads[job.order].sum()), len(latest.updates)
        learned = latest.examples, latest.mistakes, latest.steps, latest.loss
        return *learned, *work, sum(len(own) for by_range in done.deltas for own in by_range), *work

    def _mix(self, done: list[JobResult], tally: Tally) -> int:
        """Mix a round's deltas and hand the result to the workers. Return how many changed."""
        mix = self._weigh(done, tally)
        deltas = [by_range for each in done for by_range in each.deltas]
        changes = self._shared.mix(deltas, mix, single_shard=self.shards == 1)
        # Whole numbers add up exactly, so a lone shard's own weights are then the mixed ones.
        if self.shards > 1 or self.settings.bound or not self._workers.first.weights.is_integral[0]:
            self._workers.take_up(changes)
        return sum(map(len, changes))

    def _weigh(self, done: list[JobResult], tally: Tally) -> Mix:
        """Scale each shard's deltas by its share, and say how they are to be mixed."""
        rule, total, epochs = self._mixing, float(self.shards), self._seen / self._examples
        if rule.shares:
            mistakes = np.zeros(self.shards)
            mistakes[list(self._mine)] = [each.whole.mistakes for each in done]
            shares = rule.shares(self.communicator.add_up(mistakes))
            total = float(shares.sum())
            for shard, each in zip(self._mine, done, strict=True):
                for deltas in chain(*each.deltas):
                    deltas["sum"] *= shares[shard]

        def added(sums: np.ndarray, counts: np.ndarray, state: Arrays) -> np.ndarray:
            return rule.added(Round(sums, counts, state, total, epochs), self.settings)

        return Mix(added, tally["examples"] * (epochs if rule.adds_up else 1), not rule.adds_up)

    def _squared_norm(self) -> float:
        return self._shared.squared_norm() * weight_scale(self.rule, round(self._clock)) ** 2

    def weights(self, kind: str) -> Weights:
        return self._shared.weights(kind, self._scale(kind))

    def lent_weights(self, kind: str) -> Weights:
        """Give the same weights without a copy, to be read before the next epoch."""
        is_at_hand = self.workers_hold_mix and self.communicator.size == 1
        if kind == "last" and is_at_hand and self._scale(kind) == 1:
            return self._workers.first.weights
        return self._shared.lent_weights(kind, self._scale(kind))

    def keep(self, kind: str, lent: Weights) -> Weights:
        """Let the weights that were just lent last until the next of their kind are kept."""
        return snapshot(lent) if lent is self._workers.first.weights else self._shared.keep(kind)

    def _scale(self, kind: str) -> float:
        """Find the true weights' factor. If they shrink as 1/t, the average weighs step t by t."""
        mean_time = 2 / 3 if self._adds_up else 1 / 2  # of the average, as a share of the clock
        return weight_scale(self.rule, self._clock * (mean_time if kind == "averaged" else 1))

    def state(self) -> Arrays:
        waiting = self._workers.first.waiting.view(np.uint32)
        return self._shared.state() | {"seen": np.array([self._seen]), "waiting": waiting}

    def restore(self, state: Arrays) -> None:
        self._seen = int(state["seen"][0])
        zeroed = changes_of(self._start["row"], self._start["column"], 0)
        self._workers.resume(state["waiting"].view(UPDATE))
        self._workers.take_up([zeroed, self._shared.restore(state)])
