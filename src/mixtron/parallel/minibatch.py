"""Minibatches (Zhao and Huang 2013): decode a batch under fixed weights, then update once.

A batch is one example from each shard, so `shards` is its size. The update is the mean over the
examples that ask for one, which for the perceptron are its mistakes.
"""

from collections.abc import Iterator

import numpy as np

from mixtron.parallel.mixing import Mix, batch_mix
from mixtron.parallel.schedules import IterativeMixing, Tally
from mixtron.parallel.workers import Done, Job

_NO_EXAMPLE = -1


class Minibatches(IterativeMixing):
    """A `Trainer` that mixes after each example of every shard. A thread's part is one job."""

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

    def _counts(self, job: Job, done: Done) -> tuple[float, ...]:
        """Count each example as a shard of its own."""
        *summed, seconds, reads, _ = super()._counts(job, done)
        slowest_reads = int(self._reads[job.order].max(initial=0))
        slowest_updates = int(np.bincount(done.latest.updates["step"], minlength=1).max())
        return *summed, seconds * slowest_reads / max(reads, 1), slowest_reads, slowest_updates

    def _weigh(self, done: list[Done], tally: Tally) -> Mix:
        # A rule that shrinks its weights follows a gradient, which is the mean over all examples.
        updates = self.shards if self.settings.learner_entry.shrinks else int(tally["steps"])
        return batch_mix(updates, int(tally["examples"]))
