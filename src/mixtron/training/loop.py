"""The epoch loop: train, score dev, keep the best, and stop."""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from mixtron.learners.trainer import Progress, Trainer
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.schedules import IterativeMixing
from mixtron.settings import Settings
from mixtron.structures.weights import Weights
from mixtron.training.checkpoint import Checkpoint
from mixtron.training.history import Best, Epoch, History, Stop


@dataclass
class Loop:
    """A loop runs a trainer's epochs and keeps the weights that dev likes best.

    With no dev set, it keeps those of the epochs in `keep`, or else of the last.
    """

    trainer: Trainer
    settings: Settings
    dev_counts: Callable[[Weights], np.ndarray] | None
    kinds: Sequence[str] = ("averaged",)
    communicator: Communicator = field(default_factory=Communicator)
    keep: Mapping[str, int] = field(default_factory=dict)
    on_epoch: Callable[[Epoch], None] | None = None
    checkpoint: Checkpoint | None = None

    def __post_init__(self) -> None:
        self.history = History(self.settings)

    def run(self) -> tuple[History, Stop]:
        """Train until there is a reason to stop."""
        number, state = self.communicator.broadcast(self._resume)
        if state:
            self.trainer.restore(state)
        del state  # it can be as large as the trainer
        stop = None
        while stop is None:
            number, started = number + 1, time.perf_counter()
            progress = self.trainer.epoch(number)
            seconds = time.perf_counter() - started - progress.evaluation_seconds
            stop = self.communicator.broadcast(partial(self._review, number, seconds, progress))
        return self.history, stop

    def _resume(self) -> tuple[int, dict[str, np.ndarray]]:
        self.history, state = (self.checkpoint and self.checkpoint.load()) or (self.history, {})
        return len(self.history.epochs), state

    def _review(self, number: int, seconds: float, progress: Progress) -> Stop | None:
        is_mixed = self.settings.mixes_after(number)
        stop = self.history.stop_by_training(number, progress) if is_mixed else None
        scores = dict(self._dev_scores(number, last=bool(stop))) if is_mixed else {}
        epoch = Epoch(number, seconds, progress, scores)
        self.history.epochs.append(epoch)
        if self.on_epoch:
            self.on_epoch(epoch)
        stop = stop or self.history.stop_by_patience()
        if self.checkpoint and is_mixed and not stop:
            self.checkpoint.save_if_due(self.history, self.trainer)
        return stop

    def _dev_scores(self, number: int, *, last: bool) -> Iterator[tuple[str, float]]:
        if not self.dev_counts:
            for kind in self.kinds:
                if (last or number == self.keep.get(kind)) and kind not in self.history.best:
                    self.history.best[kind] = Best(number, None, self.trainer.weights(kind))
        elif last or number % self.settings.score_every < self.settings.epochs_a_mix:
            # A new table costs more than labelling dev does, so an online trainer lends its own.
            lender = self.trainer if isinstance(self.trainer, IterativeMixing) else None
            may_be_kept = last or not self.settings.final_weights
            for kind in self.kinds:
                weights = lender.lent_weights(kind) if lender else self.trainer.weights(kind)
                dev_score = self.history.offer(kind, number, weights, self.dev_counts(weights))
                if lender and may_be_kept and (best := self.history.best[kind]).epoch == number:
                    best.weights = lender.keep(kind, weights)
                yield kind, dev_score
