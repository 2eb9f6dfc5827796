"""The interface of a task, which says how one kind of annotation is read and scored.

A task knows nothing of training or of models. It only names the kind of model that learns it.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from mixtron.config.validation import StrictModel
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.schemes import Spans
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.evaluation.units import counts_by_type

METRIC_TITLES = {"accuracy": "accuracy", "error": "error (%)", "f1": "F", "uas": "UAS"}


@dataclass(frozen=True)
class Task(ABC):
    """A kind of annotation that can be learned."""

    name: str
    baseline: dict[str, Any] = field(default_factory=dict)  # a plugin's entry in that recipe
    defaults: dict[str, Any] = field(default_factory=dict)  # likewise, in the recipe `best`
    metric: str = "accuracy"  # that runs store, from the counts of `sentence_counts`
    paper_metric: str = ""  # that the papers' tables give, if it is another
    column_names: str = ""  # a pattern of the names that files give to a column of its labels
    conllu_column: str | None = None  # that predictions go to, unless the model or the user says
    gives_pos_tags: bool = False  # whether its models may tag the input of other models

    settings: ClassVar[tuple[type[StrictModel], ...]] = ()  # its own
    model_kind: ClassVar[str] = "tagger"  # its entry in MODELS and in SETUPS
    target: ClassVar[str] = "label"  # the column that is predicted

    @property
    def metric_title(self) -> str:
        """The metric as people name it."""
        return METRIC_TITLES.get(self.metric, self.metric)

    # Reading

    @abstractmethod
    def reading(self, options: ReadOptions) -> ReadOptions:
        """Adapt the user's options to reading a training corpus."""

    @abstractmethod
    def from_sentences(self, sentences: Iterable[Sequence[Any]]) -> Corpus:
        """Make a labelled corpus of Python's lists and tuples."""

    @abstractmethod
    def check_gold(self, corpus: Corpus) -> None:
        """Refuse a corpus whose annotation is of the wrong kind."""

    def labelled(self, corpus: Corpus) -> Corpus:
        """Leave out of a dev or test set the sentences that lack any of their annotation."""
        return corpus

    def learnable(self, corpus: Corpus) -> Corpus:
        """Keep what can be learned from in a training set, and mark what is not known there."""
        return self.labelled(corpus)

    def check_held_out(self, train: Corpus, held_out: Corpus) -> None:
        """Refuse a dev or test set that cannot be scored against."""
        self.check_gold(held_out)

    # Scoring

    @abstractmethod
    def sentence_counts(self, gold: Corpus, predicted: Corpus) -> np.ndarray:
        """Count what is correct, predicted and gold, as [sentence, 3]."""

    @abstractmethod
    def score(self, gold: Corpus, predicted: Corpus, *, strict: bool = False) -> dict[str, Any]:
        """Give the full account of aligned predictions, as `mixtron score --json` prints it."""

    def units(self, gold: Corpus, predicted: Corpus) -> tuple[Spans, Spans]:
        """Give what `score` compares, as gold's spans and the predicted ones."""
        raise InputError(f"task {self.name} does not say what its units are")

    def unit_counts_by_type(self, gold: Corpus, predicted: Corpus) -> dict[str, np.ndarray]:
        """Count what is correct, predicted and gold of each type, as [sentence, 3]."""
        return counts_by_type(*self.units(gold, predicted), gold.offsets)

    @abstractmethod
    def read_gold(self, path: str, options: ReadOptions) -> Corpus:
        """Read a file to score against."""

    @abstractmethod
    def read_predictions(self, path: str, options: ReadOptions, gold: Corpus | None) -> Corpus:
        """Read a file that `predict` wrote, given the gold corpus if that came with its words."""

    @abstractmethod
    def read_both(self, path: str, options: ReadOptions) -> tuple[Corpus, Corpus]:
        """Read gold and predictions from one file."""
