"""One-shot parameter mixing: the shards train apart, and their weights are mixed at the end."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from mixtron.learners.online import Pass
from mixtron.learners.trainer import Progress
from mixtron.parallel.schedules import IterativeMixing, Tally, zeroed
from mixtron.parallel.workers import Done, Job
from mixtron.storage.archive import Arrays
from mixtron.structures.weights import NO_UPDATES, UPDATE, joined


class OneShotMixing(IterativeMixing):
    """A `Trainer` whose shards stay apart, and are mixed only to give each epoch's weights."""

    workers_hold_mix = False

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._so_far = dict.fromkeys(self._mine, Pass(NO_UPDATES, 0, 0, 0.0, 0.0))
        self._changes: list[np.ndarray] = []  # from the starting weights to the mixed
        self._collect = self.communicator.collector(self._logs)
        self._billed = {"mixing_seconds": 0.0, "deltas": 0, "changes": 0}

    def epoch(self, number: int) -> Progress:
        """Only the final mix would be paid for, so report how much dearer it has become."""
        progress, before = super().epoch(number), self._billed
        self._billed = {name: max(before[name], getattr(progress, name)) for name in before}
        dearer: Any = {name: self._billed[name] - before[name] for name in before}
        repeated = (progress.mixing_seconds - dearer["mixing_seconds"]) / self._threads.count
        unbilled = progress.unbilled_seconds + repeated
        return replace(progress, **dearer, unbilled_seconds=unbilled, rounds=int(number == 1))

    def _rounds(self, epoch: int) -> Iterator[list[Job]]:
        orders, so_far = self._orders(epoch).items(), self._so_far
        yield [Job(i, order, (epoch - 1) * len(order), so_far[i]) for i, order in orders]

    def _mix(self, done: list[Done], tally: Tally) -> int:
        self._so_far = {shard: each.whole for shard, each in zip(self._mine, done, strict=True)}
        mistakes = np.array([sum(whole.mistakes for whole in self._so_far.values())], float)
        so_far = {"examples": self._seen, "mistakes": self.communicator.add_up(mistakes)[0]}
        self._shared.reset(self._start)
        mix = self._weigh(done, so_far)._replace(duration=self._seen, local_average=True)
        self._changes = self._shared.mix([each.deltas for each in done], mix, single_shard=False)
        return sum(map(len, self._changes))

    def _norm_and_loss(self) -> tuple[float, float]:
        self._workers.take_up(self._changes)
        measured = super()._norm_and_loss()
        self._workers.take_up([*map(zeroed, self._changes), self._start])
        return measured

    def _logs(self, question: str) -> list[Pass]:
        return list(self._so_far.values())

    def state(self) -> Arrays:
        passes = self._collect("logs")
        return {
            "updates": joined(done.updates for done in passes).view(np.uint32),
            "counts": np.array([(len(done.updates), *done[1:3]) for done in passes]),
            "billed": np.array([self._billed["deltas"], self._billed["changes"]]),
        }

    def restore(self, state: Arrays) -> None:
        """Take up the logs. The next epoch mixes them all anew."""
        lengths, examples, mistakes = state["counts"].T.tolist()
        logs = np.split(state["updates"].view(UPDATE), np.cumsum(lengths))
        self._so_far = {i: Pass(logs[i].copy(), examples[i], mistakes[i], 0, 0) for i in self._mine}
        self._billed["deltas"], self._billed["changes"] = map(int, state.get("billed", (0, 0)))
        self._seen = sum(examples)
