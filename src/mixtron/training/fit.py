"""From a corpus and settings to models: the one path of the pipeline, the CLI and the API."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from mixtron.config.settings import Settings
from mixtron.corpus.table import Corpus, concatenate
from mixtron.errors import InputError
from mixtron.features.extractor import Extractor
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.shards import sample
from mixtron.tasks import TASKS
from mixtron.tasks.model import TrainedModel
from mixtron.training.checkpoint import Checkpoint
from mixtron.training.history import Epoch, History, Stop
from mixtron.training.loop import Loop
from mixtron.training.setup import Precomputed, TrainingSetup


@dataclass(frozen=True)
class FitOptions:
    """How a training is carried out. Nothing here changes the model."""

    communicator: Communicator = field(default_factory=Communicator)
    checkpoint: Path | None = None
    on_epoch: Callable[[Epoch], None] = lambda epoch: None
    all_weights: bool = False  # give both last and averaged models
    test: Corpus | None = None  # only to refuse, before training, one that cannot be labelled


@dataclass(frozen=True)
class FitResult:
    """The models and the course of a training. Only the root MPI rank gets more than `stop`."""

    models: dict[str, TrainedModel]  # by kind of weights, each at the epoch that dev chose for it
    epochs: list[Epoch]
    dev_counts: dict[str, list[np.ndarray]]
    stop: Stop
    checkpoints: list[Checkpoint]

    @property
    def model(self) -> TrainedModel:
        """The model, if only one kind of weights was asked for."""
        (model,) = self.models.values()
        return model

    def remove_checkpoints(self) -> None:
        """Remove this training's checkpoints, once its results are safely written."""
        for checkpoint in self.checkpoints:
            checkpoint.remove()


def fit(
    task: str,
    settings: Settings,
    train: Corpus,
    dev: Corpus | None = None,
    given: Precomputed | None = None,
    options: FitOptions | None = None,
) -> FitResult:
    """Extract features, learn while scoring dev, refit if asked to, and make the models."""
    options = options or FitOptions()
    communicator, checkpoints = options.communicator, []
    given = given or Precomputed()
    lexicon = cache(partial(lambda make, source: make(source, train), given.lexicon))  # for a refit
    given = replace(given, communicator=communicator, lexicon=lambda source, _: lexicon(source))
    _check(settings, train, dev, communicator)
    kinds = [settings.kept_weights]
    if options.all_weights and settings.online:
        kinds = ["averaged", "last"]

    def learn(
        setup: TrainingSetup, settings: Settings, keep: Mapping[str, int]
    ) -> tuple[History, Stop]:
        """Run the epochs of the first training or, given the epochs to `keep`, of the refit."""
        dev_counts = None if keep or dev is None else setup.dev_counts
        loop = Loop(setup.trainer(communicator), settings, dev_counts, kinds, communicator, keep)
        loop.on_epoch = options.on_epoch
        if options.checkpoint:
            path = Path(f"{options.checkpoint}-refit") if keep else options.checkpoint
            loop.checkpoint = Checkpoint(path, setup.shape, setup.identity, settings, kinds, task)
            checkpoints.append(loop.checkpoint)
        return loop.run()

    setup, both = TASKS[task].setup(settings, train, dev, given), None
    if options.test is not None:
        setup.check_input(options.test)
    if settings.refit and dev is not None:
        used = train.select(sample(len(train), settings.fraction, settings.seed))
        both = concatenate([used, dev])
    history, stop = learn(setup, settings, {})
    kept = history.best
    if both is not None:
        chosen = communicator.broadcast(lambda: {kind: best.epoch for kind, best in kept.items()})
        again = settings.model_copy(update={"fraction": 1.0})
        setup = TASKS[task].setup(
            again, both, None, replace(given, extract=Extractor.extended, jackknife=())
        )
        again = again.model_copy(update={"epochs": max(chosen.values()), "tolerance": 0.0})
        kept = learn(setup, again, chosen)[0].best
    models = {
        kind: setup.model(kept[kind].weights, best.epoch, best.score)
        for kind, best in history.best.items()
    }
    return FitResult(models, history.epochs, history.dev_counts, stop, checkpoints)


def _check(
    settings: Settings, train: Corpus, dev: Corpus | None, communicator: Communicator
) -> None:
    for corpus, use in ((train, "train on"), (dev, "score on")):
        if corpus is not None and not corpus.tokens:
            raise InputError(f"there are no tokens to {use}", corpus.source)
    if settings.refit and dev is None:
        raise InputError("refit needs a dev set, to choose the number of epochs")
    if (ranks := communicator.size) > settings.shards:
        raise InputError(f"{ranks} MPI ranks need at least as many shards; see --shards")
