"""Tagging: one label for each token, scored by accuracy."""

from __future__ import annotations

import logging
import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from mixtron.config.limits import MANY_LABELS, SPARSE_LABELS
from mixtron.config.validation import StrictModel
from mixtron.corpus.check import labelled_tokens
from mixtron.corpus.files import read_corpus
from mixtron.corpus.in_memory import from_sentences
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.partial_spans import widened
from mixtron.corpus.roles import POS_TAGS
from mixtron.corpus.schemes import Spans
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError
from mixtron.evaluation import predictions
from mixtron.evaluation.counts import agreement, token_counts
from mixtron.evaluation.scores import score_tags, unknown_word_accuracy
from mixtron.evaluation.units import token_units
from mixtron.features.lexicons.settings import LexiconSettings
from mixtron.tasks.tagging.labelling import Labelling
from mixtron.tasks.task import Size, Task
from mixtron.text.forms import composed

if TYPE_CHECKING:
    from mixtron.config.settings import Settings
    from mixtron.tasks.model import TrainedModel
    from mixtron.training.setup import Precomputed, TrainingSetup

log = logging.getLogger(__name__)

_SECONDS_PER_WEIGHT = 0.4e-9


class TaggingTask(Task):
    """A task whose model is a chain of labels."""

    settings: ClassVar[tuple[type[StrictModel], ...]] = (LexiconSettings,)
    can_continue = True

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Hide the corpus's other tags from the tagger, unless the user names them."""
        options = options.preferring(self.column_names)
        return options if options.pos_column else options.model_copy(update={"pos_column": "none"})

    def from_sentences(self, sentences: Iterable[Sequence[Any]]) -> Corpus:
        return from_sentences(sentences, labelled=True)

    def check_gold(self, corpus: Corpus) -> None:
        if corpus.column("label").types == ["_"]:
            raise InputError("the label column holds only _; see --label-column", corpus.source)

    def labelled(self, corpus: Corpus) -> Corpus:
        self.check_gold(corpus)
        return corpus.with_tokens(labelled_tokens(corpus, whole_sentences=True))

    def check_held_out(self, train: Corpus, held_out: Corpus) -> None:
        """Refuse labels of the wrong kind, and warn once of those that training never saw."""
        self.check_gold(held_out)
        if unseen := self.unseen_labels(train, held_out):
            cause = f"the label {unseen[0]}, so its tokens count"
            if len(unseen) > 1:
                listed = ", ".join(unseen if len(unseen) <= 5 else [*unseen[:5], "..."])
                cause = f"the labels {listed}, so their tokens count"
            place = held_out.first_place(held_out.column("label"), unseen[0])
            log.warning("%s:%d: training never saw %s as errors", *place, cause)

    def unseen_labels(self, train: Corpus, held_out: Corpus) -> list[str]:
        """List the held-out labels that a model of the training corpus cannot predict."""
        known = set(train.column("label").types)
        return [label for label in held_out.column("label").types if label not in known]

    def labelling(
        self, train: Corpus, settings: Settings, before: Labelling | None = None
    ) -> tuple[Labelling, np.ndarray]:
        """Choose the labels to learn, after any known `before`, and give gold's codes in them."""
        self.check_gold(train)
        return Labelling.of_tags(widened(train), settings, before)

    def affordable_order(self, settings: Settings, train: Corpus) -> int:
        """Give way to the first order where many labels are learned."""
        labelling, _ = self.labelling(train, settings.model_copy(update={"order": 1}))
        return min(settings.order, 1) if len(labelling.labels) > MANY_LABELS else settings.order

    def fit_fold(self, settings: Settings, train: Corpus, fold: int) -> dict[str, TrainedModel]:
        from mixtron.training.jackknife import fit_without_fold

        return {"label": fit_without_fold(self.name, settings, train, fold)}

    def setup(
        self, settings: Settings, train: Corpus, dev: Corpus | None, given: Precomputed
    ) -> TrainingSetup:
        from mixtron.tasks.tagging.setup import TaggerSetup

        return TaggerSetup(self.name, settings, train, dev, given)

    @property
    def model_class(self) -> type[TrainedModel]:
        from mixtron.tasks.tagging.model import Tagger

        return Tagger

    def weight_bytes(self, settings: Settings, size: Size, threads: int) -> float:
        width, histories = math.ceil(size.labels / 16) * 16, (size.labels + 1) ** settings.order
        if (
            settings.online
            and size.labels > SPARSE_LABELS
            and not settings.learner_entry.normalised
        ):
            # Mistakes touch fewer weights than half of the predicates that fire in an epoch.
            touched = min(size.tokens * size.templates, size.predicates * size.labels) / 2
            copies = 3 + min(threads, settings.shards)
            tables = 12 * histories * width + 50 * size.predicates
            return copies * (tables + 16 * touched) + 100 * touched
        if settings.online:
            # At most about half of the predicates are ever updated. A weight then costs its share
            # of the mixture's cells, and a float32 in each copy.
            row = 16 * size.labels + 4 * width * (3 + min(threads, settings.shards))
            narrow = 4 * size.labels * size.predicates * min(threads, settings.shards)
            return (histories + size.predicates / 2) * row + narrow
        keeps_history = settings.optimizer == "lbfgs" and not settings.cutoff
        return (histories + size.predicates) * (16 * width + 96 * size.labels * keeps_history)

    def data_bytes(self, settings: Settings, size: Size) -> float:
        counting = 36 if settings.cutoff or not settings.online else 0
        return size.tokens * (100 + size.templates * (4 + counting)) + 100 * size.predicates

    def seconds(self, settings: Settings, size: Size) -> float:
        rows = size.tokens * (size.templates + size.pair_templates * size.labels / 4)
        passes = 2 if settings.order == 2 or not settings.online else 1
        epoch = _SECONDS_PER_WEIGHT * rows * math.ceil(size.labels / 16) * 16 * passes
        return epoch * settings.learner_entry.epoch_time * settings.epochs

    def label_counts(self, gold: Column, predicted: Column, offsets: np.ndarray) -> np.ndarray:
        """Count, from two columns of labels, what is correct, predicted and gold: [sentence, 3]."""
        return token_counts(agreement(gold, predicted), offsets)

    def sentence_counts(self, gold: Corpus, predicted: Corpus) -> np.ndarray:
        return self.label_counts(gold.column("label"), predicted.column("label"), gold.offsets)

    def score(self, gold: Corpus, predicted: Corpus, *, strict: bool = False) -> dict[str, Any]:
        known = labelled_tokens(gold, whole_sentences=False)
        return score_tags(*(each.with_tokens(known).column("label") for each in (gold, predicted)))

    def units(self, gold: Corpus, predicted: Corpus) -> tuple[Spans, Spans]:
        known = labelled_tokens(gold, whole_sentences=False)
        return token_units(gold.column("label"), known), token_units(
            predicted.column("label"), known
        )

    def test_details(self, train: Corpus, test: Corpus, predicted: Corpus) -> dict[str, Any]:
        correct = agreement(test.column("label"), predicted.column("label"))
        words, known = (each.column("word").renamed(composed) for each in (test, train))
        unknown = unknown_word_accuracy(words, known.types, correct)
        return self.score(test, predicted) | {"unknown_accuracy": unknown}

    def read_gold(self, path: str, options: ReadOptions) -> Corpus:
        return read_corpus(path, options.preferring(self.column_names))

    def read_predictions(self, path: str, options: ReadOptions, gold: Corpus | None) -> Corpus:
        return predictions.read_predicted_labels(path, options.preferring(self.column_names), gold)

    def read_both(self, path: str, options: ReadOptions) -> tuple[Corpus, Corpus]:
        return predictions.read_both_labellings(path, options.preferring(self.column_names))


POS = TaggingTask(
    "pos",
    paper_metric="error",
    negligible=0.2,
    column_names=POS_TAGS,
    conllu_column="upos",
    gives_pos_tags=True,
)
