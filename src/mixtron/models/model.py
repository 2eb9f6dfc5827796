"""What every trained model offers its user."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from mixtron import __version__
from mixtron.archive import Arrays, Format
from mixtron.corpus.files import read_corpus
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.roles import ColumnPlan
from mixtron.corpus.table import Column, Corpus, Token, from_sentences
from mixtron.errors import InputError
from mixtron.limits import MAX_NBEST
from mixtron.settings import Settings, require_task

MODEL_FORMAT = Format("model", 1)

Sentences = str | os.PathLike[str] | Corpus | Iterable[Sequence[Token]]
Confident = tuple[str, float, float | None]
Candidates = list[tuple[list[str], float]]


@dataclass(frozen=True)
class Card:
    """What a model knows about its own training."""

    task: str
    settings: Settings
    columns: ColumnPlan
    epoch: int = 0
    dev_score: float | None = None

    @classmethod
    def restored(cls, header: dict[str, Any]) -> "Card":
        card = TypeAdapter(cls).validate_python(header)
        require_task(card.task)
        card.settings.require_fit_for(card.task)
        names, width = card.columns.names, card.columns.width
        if not (
            {"word", "label"} <= names.keys() and all(0 <= at < width for at in names.values())
        ):
            raise ValueError("its columns make no sense")
        return card


class Model(ABC):
    """A trained model. It never changes, so threads may share it."""

    _card: Card

    def __repr__(self) -> str:
        return f"<Model: {self.task}, {self._card.settings.learner}, {len(self.labels)} labels>"

    @property
    def task(self) -> str:
        return self._card.task

    @property
    def settings(self) -> dict[str, Any]:
        return self._card.settings.model_dump(mode="json")

    @property
    @abstractmethod
    def labels(self) -> list[str]:
        """Those that it learned, in the scheme it learned them in."""

    @abstractmethod
    def predict(self, sentences: Sentences) -> list[list[Any]]:
        """For each token a label, or from a parser (head, label).

        `sentences` is a path, a corpus, or lists of words or of tuples of columns as in training.
        """

    def predict_nbest(self, sentences: Sentences, k: int) -> list[Candidates]:
        """For each sentence its k best labellings, exactly, each with its score."""
        if not 1 <= k <= MAX_NBEST:
            raise InputError(f"the n-best size must be from 1 to {MAX_NBEST:,}, not {k}")
        return self._label_nbest(self._as_corpus(sentences), k)

    def predict_confidence(self, sentences: Sentences) -> list[list[Confident]]:
        """For each token of a CRF: its label, that label's probability, and its span's or None."""
        if self._card.settings.learner != "crf":
            learner = self._card.settings.learner
            raise InputError(f"only a crf gives confidences, and this model is a {learner}")
        return self._label_confidently(self._as_corpus(sentences))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one file that holds all that prediction needs."""
        MODEL_FORMAT.write(Path(path), *self._document())

    def _document(self) -> tuple[dict[str, Any], Arrays]:
        header, arrays = self._stored()
        card = {
            "task": self.task,
            "settings": self.settings,
            "columns": vars(self._card.columns),
            "epoch": self._card.epoch,
            "dev_score": self._card.dev_score,
        }
        return {"mixtron": __version__, **card, **header}, arrays

    def _as_corpus(self, sentences: Sentences) -> Corpus:
        if isinstance(sentences, str | os.PathLike):
            sentences = read_corpus(os.fspath(sentences), ReadOptions(), labelled=False)
        elif not isinstance(sentences, Corpus):
            sentences = from_sentences(sentences, labelled=False)
        return sentences if "label" in sentences.names else self._aligned(sentences)

    def _aligned(self, corpus: Corpus) -> Corpus:
        """With the roles that its columns had in training."""
        return self._card.columns.applied_to(corpus)

    @abstractmethod
    def _columns(self, corpus: Corpus) -> dict[str, Column]:
        """What it predicts, by the name of the column."""

    def _annotated(self, corpus: Corpus) -> Corpus:
        return corpus.with_columns(self._columns(corpus))

    def _label_nbest(self, corpus: Corpus, k: int) -> list[Candidates]:
        raise InputError("only a tagger gives n-best lists")

    def _label_confidently(self, corpus: Corpus) -> list[list[Confident]]:
        raise InputError("only a tagger gives confidences")

    @property
    def _reach(self) -> int:
        """How many tokens beyond a sentence its labels may depend on."""
        return 0

    @property
    def _colliding_percent(self) -> float | None:
        """Of its predicates, if they are hashed."""
        return None

    @abstractmethod
    def _stored(self) -> tuple[dict[str, Any], Arrays]: ...

    @abstractmethod
    def _summary(self, top: int) -> dict[str, Any]:
        """For `mixtron inspect`, with the `top` strongest features."""
