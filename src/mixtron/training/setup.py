"""A setup gives a training its features and its model, and may be handed earlier work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.features.extractor import Extractor, Features
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.features.lexicons.table import Lexicon
from mixtron.jit.threads import Threads
from mixtron.learners.trainer import Trainer
from mixtron.models.model import TrainedModel
from mixtron.parallel.communicator import Communicator
from mixtron.structures.weights import Shape, Weights


@dataclass(frozen=True)
class Precomputed:
    """The work of other trainings and jobs that a training starts from."""

    init: TrainedModel | None = None  # to go on from
    # Gives what `Extractor.extended` gives for the training corpus, perhaps from a cache.
    extract: Callable[[Extractor, Corpus, Threads], tuple[Extractor, Features]] = Extractor.extended
    jackknife: Sequence[dict[str, TrainedModel]] = ()  # what `fit_fold` gave, for each fold
    lexicon: Callable[[LexiconSource, Corpus], Lexicon] | None = None  # takes it from a cache
    # Several ranks each extract only their own shards, unless `extract` has them all at hand.
    communicator: Communicator = field(default_factory=Communicator)


class TrainingSetup(Protocol):
    """A training corpus with its features extracted, ready to learn from."""

    @property
    def shape(self) -> Shape:
        """The shape of the weights."""

    def trainer(self, communicator: Communicator) -> Trainer:
        """Make the trainer, or refuse if it would not fit in memory."""

    def dev_counts(self, weights: Weights) -> np.ndarray:
        """Score some weights on the dev set, as counts [sentence, 3]."""

    def check_input(self, corpus: Corpus) -> None:
        """Refuse a corpus that the model will not be able to label."""

    def model(self, weights: Weights, epoch: int, dev_score: float | None) -> TrainedModel:
        """Make a model of some weights."""

    def identity(self) -> list[np.ndarray]:
        """List the arrays that, with the settings, determine the training."""
