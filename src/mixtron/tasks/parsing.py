"""Dependency parsing: a head for each word, scored by unlabelled attachment."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

import numpy as np

from mixtron.config.validation import StrictModel
from mixtron.corpus.files import read_corpus
from mixtron.corpus.in_memory import from_trees
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.schemes import Spans
from mixtron.corpus.table import Corpus
from mixtron.corpus.trees import NO_HEAD, checked_trees, heads_of
from mixtron.errors import InputError
from mixtron.evaluation import predictions
from mixtron.evaluation.attachment import (
    attachment_counts,
    counts_by_relation,
    head_units,
    score_trees,
)
from mixtron.tasks.task import Task


class ParserSettings(StrictModel):
    """The settings of parsing."""

    projective: bool = False
    """Parse only to trees without crossing arcs."""
    tags: Literal["gold", "predicted"] = "gold"
    """Parse with the file's POS tags, or with those of our own tagger, jackknifed in training."""


class ParsingTask(Task):
    """A task whose model is a tree of arcs, with hashed features."""

    settings = (ParserSettings,)
    model_kind = "parser"
    target = "head"

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Take the heads as labels, which leaves every column of tags free for the features."""
        return _with_heads(options).model_copy(update={"label_column": "head"})

    def from_sentences(self, sentences: Iterable[Sequence[Any]]) -> Corpus:
        return from_trees(sentences)

    def check_gold(self, corpus: Corpus) -> None:
        if (heads_of(corpus) == NO_HEAD).all():
            raise InputError("its head column is empty", corpus.source)

    def sentence_counts(self, gold: Corpus, predicted: Corpus) -> np.ndarray:
        return attachment_counts(gold, heads_of(predicted))

    def score(self, gold: Corpus, predicted: Corpus, *, strict: bool = False) -> dict[str, Any]:
        return score_trees(gold, predicted)

    def units(self, gold: Corpus, predicted: Corpus) -> tuple[Spans, Spans]:
        return head_units(gold, gold), head_units(gold, predicted)

    def unit_counts_by_type(self, gold: Corpus, predicted: Corpus) -> dict[str, np.ndarray]:
        return counts_by_relation(gold, predicted)

    def read_gold(self, path: str, options: ReadOptions) -> Corpus:
        return checked_trees(read_corpus(path, _with_heads(options), labelled=False), options)

    def read_predictions(self, path: str, options: ReadOptions, gold: Corpus | None) -> Corpus:
        return predictions.read_predicted_trees(path, options)

    def read_both(self, path: str, options: ReadOptions) -> tuple[Corpus, Corpus]:
        return predictions.read_both_trees(path, _with_heads(options))


def _with_heads(options: ReadOptions) -> ReadOptions:
    """Let the label column stand for the heads, in a file that has none of its own."""
    return options.model_copy(update={"head_column": options.head_column or options.label_column})


PARSE = ParsingTask("parse", metric="uas")
