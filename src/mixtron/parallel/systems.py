"""The systems that vary iterative mixing, and the choice among all of them by the settings."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mixtron.learners.online import Pass
from mixtron.learners.trainer import Progress
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.mixing import Mix
from mixtron.parallel.schedules import IterativeMixing, Tally
from mixtron.parallel.settings import ScheduleSettings
from mixtron.parallel.workers import Job, JobResult
from mixtron.storage.archive import Arrays
from mixtron.structures.interface import Problem
from mixtron.structures.weights import NO_UPDATES, UPDATE, Weights, joined

_NO_EXAMPLE = -1


class _ShardsApart(IterativeMixing):
    """A `Trainer` whose shards each go on, for several epochs, from their own updates."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._forget()

    def _forget(self) -> None:
        self._so_far = dict.fromkeys(self._mine, Pass(NO_UPDATES, 0, 0, 0.0, 0.0))

    def _remember(self, done: list[JobResult]) -> None:
        self._so_far = {shard: each.whole for shard, each in zip(self._mine, done, strict=True)}

    def _rounds(self, epoch: int) -> Iterator[list[Job]]:
        def job(shard: int, order: np.ndarray) -> Job:
            clock = self._seen if self._adds_up else (epoch - 1) * len(order)
            return Job(shard, order, clock, self._so_far[shard])

        yield [job(*own) for own in self._orders(epoch).items()]


class RareMixing(_ShardsApart):
    """A `Trainer` that mixes only after every few epochs. Between those it has nothing to save."""

    _examples_unmixed, _has_erred = 0.0, False  # since the last mix

    def epoch(self, number: int) -> Progress:
        self._is_due = self.settings.mixes_after(number)
        progress, had_erred = super().epoch(number), self._has_erred
        self._has_erred = not self._is_due and (had_erred or not progress.finished)
        if self._is_due:
            return replace(progress, finished=progress.finished and not had_erred)
        return replace(progress, finished=False, rounds=0, deltas=0)

    def _mix(self, done: list[JobResult], tally: Tally) -> int:
        self._examples_unmixed += tally["examples"]
        if not self._is_due:
            self._remember(done)
            return 0
        examples, self._examples_unmixed = self._examples_unmixed, 0.0
        self._forget()
        return super()._mix(done, {"examples": examples})


class OneShotMixing(_ShardsApart):
    """A `Trainer` whose shards stay apart, and are mixed only to give each epoch's weights."""

    workers_hold_mix = False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._collect = self.communicator.collector(self._logs)
        self._final_mix = {"mixing_seconds": 0.0, "deltas": 0, "changes": 0}

    def epoch(self, number: int) -> Progress:
        """Run an epoch. Only the final mix would be paid for, so report what its cost grew by."""
        progress, before = super().epoch(number), self._final_mix
        self._final_mix = {name: max(before[name], getattr(progress, name)) for name in before}
        growth: Any = {name: self._final_mix[name] - before[name] for name in before}
        repeated = (progress.mixing_seconds - growth["mixing_seconds"]) / self._threads.count
        return replace(progress, **growth, evaluation_seconds=repeated, rounds=int(number == 1))

    def _mix(self, done: list[JobResult], tally: Tally) -> int:
        self._remember(done)
        self._shared.reset(self._start)
        mix = self._weigh(done, tally)._replace(duration=self._seen, local_average=True)
        changes = self._shared.mix([each.deltas[0] for each in done], mix, single_shard=False)
        return sum(map(len, changes))

    def _logs(self, question: str) -> list[Pass]:
        return list(self._so_far.values())

    def state(self) -> Arrays:
        passes = self._collect("logs")
        return {
            "updates": joined(done.updates for done in passes).view(np.uint32),
            "counts": np.array([(len(done.updates), *done[1:3]) for done in passes]),
            "final_mix": np.array([self._final_mix["deltas"], self._final_mix["changes"]]),
        }

    def restore(self, state: Arrays) -> None:
        """Take up the logs. The next epoch mixes them all anew."""
        lengths, examples, mistakes = state["counts"].T.tolist()
        logs = np.split(state["updates"].view(UPDATE), np.cumsum(lengths))
        self._so_far = {i: Pass(logs[i].copy(), examples[i], mistakes[i], 0, 0) for i in self._mine}
        self._final_mix["deltas"], self._final_mix["changes"] = map(int, state["final_mix"])
        self._seen = sum(examples)


class Minibatches(IterativeMixing):
    """A `Trainer` that decodes a batch under fixed weights, and then updates once.

    As in Zhao and Huang 2013, the update is the mean over the examples that ask for one, which for
    the perceptron are its mistakes. A batch is one example from each shard, so `shards` is its
    size. A thread's part of it is one job.
    """

    batched = True

    def _rounds(self, epoch: int) -> Iterator[list[Job]]:
        batches = np.full((max(self._sizes), len(self._mine)), _NO_EXAMPLE)
        for column, order in zip(batches.T, self._orders(epoch).values(), strict=True):
            column[: len(order)] = order
        threads = self._threads.count
        for batch in batches:
            own, clock = batch[batch != _NO_EXAMPLE], self._seen // self.shards
            cuts = [len(own) * thread // threads for thread in range(threads + 1)]
            yield [Job(i, own[cuts[i] : cuts[i + 1]], clock) for i in range(threads)]

    def _counts(self, job: Job, done: JobResult) -> tuple[float, ...]:
        """Count each example as a shard of its own."""
        *summed, seconds, reads, _ = super()._counts(job, done)
        slowest_reads = int(self._reads[job.order].max(initial=0))
        slowest_updates = int(np.bincount(done.latest.updates["step"], minlength=1).max())
        return *summed, seconds * slowest_reads / max(reads, 1), slowest_reads, slowest_updates

    def _weigh(self, done: list[JobResult], tally: Tally) -> Mix:
        # A rule that shrinks its weights follows a gradient, which is the mean over all examples.
        updates = self.shards if self.settings.learner_entry.shrinks else int(tally["steps"])
        return Mix(lambda sums, *_: sums / max(updates, 1), tally["examples"], local_average=False)


_SYSTEMS = {"mix": OneShotMixing, "minibatch": Minibatches}


def schedule(
    problem: Problem,
    rule: Any,
    settings: ScheduleSettings,
    communicator: Communicator,
    start: Weights | None = None,
) -> IterativeMixing:
    """Make the trainer for the settings' system. With one shard, all are serial."""
    system = _SYSTEMS.get(settings.system if settings.shards > 1 else "serial", IterativeMixing)
    system = RareMixing if settings.epochs_a_mix > 1 else system
    return system(problem, rule, settings, communicator, start)


def online_trainer(
    problem: Problem,
    settings: ScheduleSettings,
    communicator: Communicator | None = None,
    start: Weights | None = None,
) -> IterativeMixing:
    """Join a structure's problem with the settings' update rule and schedule."""
    rule = settings.learner_entry.make(settings, len(problem))
    return schedule(problem, rule, settings, communicator or Communicator(), start)
