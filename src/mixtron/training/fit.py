"""`fit` makes models from a corpus and settings, for the pipeline, the CLI and the API alike."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np

from mixtron.config.extensions import Registry
from mixtron.corpus.table import Corpus, concatenate
from mixtron.errors import InputError
from mixtron.features.extractor import Extractor
from mixtron.models.model import TrainedModel
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.shards import sample
from mixtron.settings import Settings
from mixtron.tasks import TASKS
from mixtron.training.checkpoint import Checkpoint
from mixtron.training.history import Epoch, History, Stop
from mixtron.training.jackknife import without_fold
from mixtron.training.loop import Loop
from mixtron.training.parser_setup import ParserSetup, fit_taggers
from mixtron.training.segmenter import lexicon_for
from mixtron.training.setup import Precomputed, TrainingSetup
from mixtron.training.tagger_setup import TaggerSetup

# By the kind of model. Each is called as setup(task, settings, train, dev, precomputed).
SETUPS: Registry[Callable[..., TrainingSetup]] = Registry(
    "setup", {"tagger": TaggerSetup, "parser": ParserSetup}
)


@dataclass(frozen=True)
class FitOptions:
    """These options say how a training is carried out. None of them changes the model."""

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
    make_setup: Callable[..., TrainingSetup] | None = None,
) -> FitResult:
    """Extract features, learn while scoring dev, refit if asked to, and make the models.

    `make_setup` takes the place of the task's entry in SETUPS.
    """
    options = options or FitOptions()
    communicator, checkpoints = options.communicator, []
    given = given or Precomputed()
    make_lexicon = given.lexicon or lexicon_for
    lexicon = cache(lambda source: make_lexicon(source, train))  # a refit uses the same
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

    make_setup = make_setup or SETUPS[TASKS[task].model_kind]
    setup, both = make_setup(task, settings, train, dev, given), None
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
        setup = make_setup(
            task, again, both, None, replace(given, extract=Extractor.extended, jackknife=())
        )
        again = again.model_copy(update={"epochs": max(chosen.values()), "tolerance": 0.0})
        kept = learn(setup, again, chosen)[0].best
    models = {
        kind: setup.model(kept[kind].weights, best.epoch, best.score)
        for kind, best in history.best.items()
    }
    return FitResult(models, history.epochs, history.dev_counts, stop, checkpoints)


def fit_without_fold(task: str, settings: Settings, corpus: Corpus, fold: int) -> TrainedModel:
    """Train a model on all the other folds of a jackknife."""
    return fit(task, settings, without_fold(corpus, fold)).model


def fit_fold(task: str, settings: Settings, train: Corpus, fold: int) -> dict[str, TrainedModel]:
    """Train the taggers of one jackknife fold, by the column that each predicts."""
    if TASKS[task].model_kind == "parser":
        return fit_taggers(settings, train, fold)
    return {"label": fit_without_fold(task, settings, train, fold)}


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
