"""The epoch loop: train, score dev, keep the best, stop, and perhaps refit."""

import time
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np

from mixtron.corpus.table import Corpus, concatenate
from mixtron.errors import InputError
from mixtron.learners.trainer import Progress, Trainer
from mixtron.models.model import Model
from mixtron.models.tagger import Tagger
from mixtron.parallel.shards import sample
from mixtron.parallel.team import Team
from mixtron.settings import MANY_LABELS, Settings
from mixtron.training.checkpoint import Checkpoint
from mixtron.training.exercise import Exercise
from mixtron.training.history import Best, Epoch, History, Stop
from mixtron.training.parsing import ParsingExercise
from mixtron.training.tagging import Extracted, TaggingExercise


@dataclass(frozen=True)
class Circumstances:
    """How a training is carried out. Nothing here changes the model."""

    team: Team = field(default_factory=Team)
    checkpoint: Path | None = None
    on_epoch: Callable[[Epoch], None] = lambda epoch: None
    extracted: Extracted | None = None  # the training corpus's features, if already made
    all_weights: bool = False  # give both last and averaged models

    def checkpoints(self) -> list[Path | None]:
        """For the training and for the refit."""
        path = self.checkpoint
        return [path, path and path.with_name(f"{path.name}-refit")]

    def remove_checkpoints(self) -> None:
        """Call once the results are safely written."""
        for path in filter(None, self.checkpoints()):
            path.unlink(missing_ok=True)


@dataclass(frozen=True)
class Outcome:
    """On MPI ranks other than the leader, all but `stop` is empty."""

    models: dict[str, Model]  # by kind of weights, each at the epoch that dev chose for it
    epochs: list[Epoch]
    dev_counts: dict[str, list[np.ndarray]]
    stop: Stop


def fit(
    task: str,
    settings: Settings,
    train: Corpus,
    dev: Corpus | None = None,
    init: Model | None = None,
    how: Circumstances | None = None,
) -> Outcome:
    how = how or Circumstances()
    for corpus, use in ((train, "train on"), (dev, "score on")):
        if corpus is not None and not corpus.tokens:
            raise InputError(f"there are no tokens to {use}", corpus.source)
    if settings.refit and dev is None:
        raise InputError("refit needs a dev set, to choose the number of epochs")
    if how.team.size > settings.shards:
        raise InputError(f"{how.team.size} MPI ranks need at least as many shards; see --shards")
    kinds = ["last"]
    if settings.online:
        kinds = ["averaged", "last"] if how.all_weights else [settings.weights]
    first, second = how.checkpoints()
    exercise = _exercise(task, settings, train, dev, init, how.extracted)
    history, stop = _Loop(exercise, settings, kinds, how, first).run()
    kept = history.best
    if settings.refit and dev is not None:
        chosen = how.team.from_leader(lambda: {kind: best.epoch for kind, best in kept.items()})
        again = settings.model_copy(update={"fraction": 1.0})
        both = concatenate(
            [train.select(sample(len(train), settings.fraction, settings.seed)), dev]
        )
        exercise = _exercise(task, again, both, None, init, None)
        again = again.model_copy(update={"epochs": max(chosen.values()), "tolerance": 0.0})
        kept = _Loop(exercise, again, kinds, how, second, chosen).run()[0].best
    models: dict[str, Model] = {
        kind: exercise.model(kept[kind].weights, best.epoch, best.score)
        for kind, best in history.best.items()
    }
    return Outcome(models, history.epochs, history.dev_counts, stop)


def suited(settings: Settings, given: Container[str], task: str, train: Corpus) -> Settings:
    """A default of second order gives way to the first where there are many labels."""
    if task != "parse" and "order" not in given and len(train.column("label").types) > MANY_LABELS:
        return settings.model_copy(update={"order": min(settings.order, 1)})
    return settings


def _exercise(
    task: str,
    settings: Settings,
    train: Corpus,
    dev: Corpus | None,
    init: Model | None,
    extracted: Extracted | None,
) -> Exercise:
    if task == "parse":
        return ParsingExercise(settings, train, dev, _fit_tagger)
    assert init is None or isinstance(init, Tagger)
    return TaggingExercise(task, settings, train, dev, init, extracted)


def _fit_tagger(settings: Settings, train: Corpus) -> Tagger:
    (model,) = fit("pos", settings, train).models.values()
    assert isinstance(model, Tagger)
    return model


class _Loop:
    """With no dev set, it keeps the weights of the epochs in `keep`, or else of the last."""

    def __init__(
        self,
        exercise: Exercise,
        settings: Settings,
        kinds: Sequence[str],
        how: Circumstances,
        checkpoint: Path | None,
        keep: Mapping[str, int] | None = None,
    ) -> None:
        self.exercise, self.settings, self.kinds, self.how = exercise, settings, kinds, how
        self.keep = keep or {}
        self.checkpoint = checkpoint and Checkpoint(checkpoint, exercise, settings, kinds)
        self.history = History(settings)
        self.trainer: Trainer = exercise.trainer(how.team)

    def run(self) -> tuple[History, Stop]:
        number, state = self.how.team.from_leader(self._resume)
        if state:
            self.trainer.restore(state)
        stop = None
        while stop is None:
            number, started = number + 1, time.perf_counter()
            progress = self.trainer.epoch(number)
            seconds = time.perf_counter() - started - progress.unbilled_seconds
            stop = self.how.team.from_leader(partial(self._review, number, seconds, progress))
        return self.history, stop

    def _resume(self) -> tuple[int, dict[str, np.ndarray]]:
        self.history, state = (self.checkpoint and self.checkpoint.load()) or (self.history, {})
        return len(self.history.epochs), state

    def _review(self, number: int, seconds: float, progress: Progress) -> Stop | None:
        stop = self.history.settled(number, progress)
        epoch = Epoch(number, seconds, progress, dict(self._dev_scores(number, last=bool(stop))))
        self.history.epochs.append(epoch)
        self.how.on_epoch(epoch)
        stop = stop or self.history.impatient()
        if self.checkpoint and not stop:
            self.checkpoint.save_if_due(self.history, self.trainer)
        return stop

    def _dev_scores(self, number: int, *, last: bool) -> Iterator[tuple[str, float]]:
        for kind in self.kinds:
            if self.exercise.has_dev:
                if last or number % self.settings.score_every == 0:
                    weights = self.trainer.weights(kind)
                    counts = self.exercise.dev_counts(weights)
                    yield kind, self.history.offer(kind, number, weights, counts)
            elif (last or number == self.keep.get(kind)) and kind not in self.history.best:
                self.history.best[kind] = Best(number, None, self.trainer.weights(kind))
