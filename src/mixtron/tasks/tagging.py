"""Tagging: one label for each token, scored by accuracy."""

import logging
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

import numpy as np

from mixtron.config.validation import StrictModel
from mixtron.corpus.check import labelled_tokens
from mixtron.corpus.files import read_corpus
from mixtron.corpus.in_memory import from_sentences
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.partial_labels import for_training
from mixtron.corpus.roles import POS_TAGS
from mixtron.corpus.schemes import NOT_KNOWN, Spans
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError
from mixtron.evaluation import predictions
from mixtron.evaluation.counts import agreement, token_counts
from mixtron.evaluation.scores import score_tags
from mixtron.evaluation.units import token_units
from mixtron.features.lexicons.settings import LexiconSettings
from mixtron.tasks.task import Task

log = logging.getLogger(__name__)


class TaggingTask(Task):
    """A task whose model is a chain of labels."""

    settings: ClassVar[tuple[type[StrictModel], ...]] = (LexiconSettings,)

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

    def learnable(self, corpus: Corpus) -> Corpus:
        self.check_gold(corpus)
        return for_training(corpus)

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
        known = {*train.column("label").types, NOT_KNOWN}
        return [label for label in held_out.column("label").types if label not in known]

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
        labels, guesses = gold.column("label"), predicted.column("label")
        return token_units(labels, known), token_units(guesses, known)

    def read_gold(self, path: str, options: ReadOptions) -> Corpus:
        return read_corpus(path, options.preferring(self.column_names))

    def read_predictions(self, path: str, options: ReadOptions, gold: Corpus | None) -> Corpus:
        return predictions.read_predicted_labels(path, options.preferring(self.column_names), gold)

    def read_both(self, path: str, options: ReadOptions) -> tuple[Corpus, Corpus]:
        return predictions.read_both_labellings(path, options.preferring(self.column_names))


POS = TaggingTask(
    "pos",
    paper_metric="error",
    column_names=POS_TAGS,
    conllu_column="upos",
    gives_pos_tags=True,
)
