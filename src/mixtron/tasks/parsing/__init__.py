"""Dependency parsing: a head for each word, scored by unlabelled attachment."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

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
from mixtron.learners.catalogue import LEARNERS
from mixtron.tasks.task import Size, Task

if TYPE_CHECKING:
    from mixtron.config.settings import Settings
    from mixtron.tasks.model import TrainedModel
    from mixtron.training.setup import Precomputed, TrainingSetup


class ParserSettings(StrictModel):
    """The settings of parsing."""

    projective: bool = False
    """Parse only to trees without crossing arcs."""
    tags: Literal["gold", "predicted"] = "gold"
    """Parse with the file's POS tags, or with those of our own tagger, jackknifed in training."""


class ParsingTask(Task):
    """A task whose model is a tree of arcs, with hashed features."""

    settings = (ParserSettings,)
    target = "head"

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Take the heads as labels, which leaves every column of tags free for the features."""
        return _with_heads(options).model_copy(update={"label_column": "head"})

    def from_sentences(self, sentences: Iterable[Sequence[Any]]) -> Corpus:
        return from_trees(sentences)

    def check_gold(self, corpus: Corpus) -> None:
        if (heads_of(corpus) == NO_HEAD).all():
            raise InputError("its head column is empty", corpus.source)

    def check_settings(self, settings: Settings) -> None:
        able = [name for name, each in LEARNERS.items() if each.online and not each.normalised]
        if settings.learner not in able:
            raise InputError(f"a parser's learner is one of {', '.join(able)}")
        if settings.cutoff or not settings.order or settings.hash_bits < 8:
            raise InputError("a parser takes order 1 or 2, hash_bits of 8 or more, and no cutoff")

    def model_family(self, settings: Settings) -> tuple[str, str]:
        return "-order2" * (settings.order == 2), f", order {settings.order}, {settings.tags} tags"

    def jackknife_settings(self, settings: Settings) -> Settings | None:
        if settings.tags == "gold":
            return None
        return type(settings)(fraction=settings.fraction, seed=settings.seed)

    def fit_fold(self, settings: Settings, train: Corpus, fold: int) -> dict[str, TrainedModel]:
        from mixtron.tasks.parsing.setup import fit_taggers

        return fit_taggers(settings, train, fold)

    def setup(
        self, settings: Settings, train: Corpus, dev: Corpus | None, given: Precomputed
    ) -> TrainingSetup:
        from mixtron.tasks.parsing.setup import ParserSetup

        return ParserSetup(self.name, settings, train, dev, given)

    @property
    def model_class(self) -> type[TrainedModel]:
        from mixtron.tasks.parsing.model import Parser

        return Parser

    def weight_bytes(self, settings: Settings, size: Size, threads: int) -> float:
        # A float32 in each copy, and for a weight that is ever updated, its cell in the mix.
        copies, weights = 5 + min(threads, settings.shards), 2**settings.hash_bits
        return 4 * copies * weights + 100 * min(weights, 40 * size.tokens)

    def data_bytes(self, settings: Settings, size: Size) -> float:
        # One-shot mixing keeps all its updates. The labeller's share is in the first term.
        more = 2500 * (settings.tags == "predicted") + 6000 * (settings.system == "mix")
        return size.tokens * (3500 + more)

    def seconds(self, settings: Settings, size: Size) -> float:
        tagging_and_labelling = 18e-5 if settings.tags == "predicted" else 3e-5
        return size.tokens * (tagging_and_labelling + 5e-6 * settings.order**2 * settings.epochs)

    def sentence_counts(self, gold: Corpus, predicted: Corpus) -> np.ndarray:
        return attachment_counts(gold, heads_of(predicted))

    def score(self, gold: Corpus, predicted: Corpus, *, strict: bool = False) -> dict[str, Any]:
        return score_trees(gold, predicted)

    def units(self, gold: Corpus, predicted: Corpus) -> tuple[Spans, Spans]:
        return head_units(gold, gold), head_units(gold, predicted)

    def unit_counts_by_type(self, gold: Corpus, predicted: Corpus) -> dict[str, np.ndarray]:
        return counts_by_relation(gold, predicted)

    def scored_columns(self, gold: Corpus, model: TrainedModel) -> list[str]:
        labelled = model.labels and gold.position("deprel") is not None
        return ["head", "deprel"] if labelled else ["head"]

    def read_gold(self, path: str, options: ReadOptions) -> Corpus:
        return checked_trees(read_corpus(path, _with_heads(options), labelled=False), options)

    def read_predictions(self, path: str, options: ReadOptions, gold: Corpus | None) -> Corpus:
        return predictions.read_predicted_trees(path, options)

    def read_both(self, path: str, options: ReadOptions) -> tuple[Corpus, Corpus]:
        return predictions.read_both_trees(path, _with_heads(options))

    def with_blank_words(self, cells: tuple[Any, ...]) -> tuple[Any, ...]:
        return cells if len(cells) > 2 else super().with_blank_words(cells)


def _with_heads(options: ReadOptions) -> ReadOptions:
    """Let the label column stand for the heads, in a file that has none of its own."""
    return options.model_copy(update={"head_column": options.head_column or options.label_column})


PARSE = ParsingTask("parse", metric="uas")
