"""The base of taggers and parsers: their card, their file, and the POS taggers that feed them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import TypeAdapter

from mixtron.bundled import __version__
from mixtron.corpus.roles import ColumnPlan
from mixtron.corpus.schemes import Spans, has_span_labels
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError
from mixtron.features.templates import TemplateSet
from mixtron.settings import Settings, checked_settings, plugins_behind
from mixtron.storage.archive import Arrays, Format, with_prefix
from mixtron.tasks import TASKS, task_named
from mixtron.text.habits import Habits

MODEL_FORMAT = Format("model", 1)
LARGEST_WEIGHT = 1e20  # that a model file may hold
TAG_COLUMNS = ("pos", "xpos")

Confident = tuple[str, float, float | None]
Candidates = list[tuple[list[str], float]]


@dataclass(frozen=True)
class ModelCard:
    """The record that a model keeps of its own training."""

    task: str
    settings: Settings
    columns: ColumnPlan
    epoch: int = 0
    dev_score: float | None = None
    habits: Habits = field(default_factory=Habits)

    def stored(self) -> dict[str, Any]:
        """Return it as JSON."""
        card = TypeAdapter(ModelCard).dump_python(self, mode="json", exclude={"settings"})
        return {**card, "settings": self.settings.model_dump(mode="json")}

    @classmethod
    def restored(cls, header: dict[str, Any]) -> "ModelCard":
        """Read it from a model file's header, and check it."""
        task = task_named(header["task"])
        settings = checked_settings(task.name, header["settings"])
        settings.check_for(task.name)
        card = TypeAdapter(cls).validate_python(header | {"settings": settings})
        names, width = card.columns.names, card.columns.width
        in_range = all(0 <= at < width for at in names.values())
        if not (in_range and {"word", "label"} <= names.keys()):
            raise ValueError("its columns make no sense")
        return card


@dataclass(frozen=True)
class PosTaggers:
    """The taggers that run before a model, by the column that each fills."""

    by_column: Mapping[str, "TrainedModel"] = field(default_factory=dict)
    overrule: bool = False  # whether they also replace the tags that a text has

    @property
    def reach(self) -> int:
        """The number of tokens beyond a sentence that their tags may depend on."""
        return max((tagger.reach for tagger in self.by_column.values()), default=0)

    def tags(self, corpus: Corpus, columns: Sequence[str]) -> dict[str, Column]:
        """Predict, from the words alone, those of these columns that there is a tagger for."""
        words = replace(corpus, table=[corpus.column("word")], names={"word": 0})
        return {
            name: tagger.predicted_columns(words)["label"]
            for name, tagger in self.by_column.items()
            if name in columns
        }


class TrainedModel(ABC):
    """A model that predicts. It never changes, so threads may share it."""

    card: ModelCard
    pos_taggers = PosTaggers()
    segmenter: "TrainedModel | None" = None  # which cuts an unspaced script into words
    keeps_labels = False  # whether it predicts only where a corpus's own label is `_`

    @property
    @abstractmethod
    def labels(self) -> list[str]:
        """The labels that it learned, in the scheme it learned them in."""

    @property
    def output_labels(self) -> list[str]:
        """The labels that it predicts, in the scheme of its training data."""
        return self.labels

    @property
    def reach(self) -> int:
        """The number of tokens beyond a sentence that its labels may depend on."""
        return self.pos_taggers.reach

    @property
    @abstractmethod
    def input_columns(self) -> list[str]:
        """The columns that it reads, with words and tags called word, pos and xpos."""

    @property
    def tag_columns(self) -> list[str]:
        """The columns of POS tags that it needs, from its input or from taggers."""
        return [name for name in TAG_COLUMNS if name in self.input_columns]

    @property
    def own_taggers(self) -> PosTaggers:
        """The taggers that were part of its training, whose tags it prefers to a text's."""
        return PosTaggers()

    @abstractmethod
    def known(self, column: str) -> frozenset[str]:
        """Return the words, or the tags, of its training data that it has a record of."""

    def using(self, taggers: PosTaggers) -> Self:
        """Return the same model with these taggers before it."""
        model = copy(self)
        model.pos_taggers = taggers
        return model

    def keeping_labels(self) -> Self:
        """Return the same model, whose predictions agree with any labels that a corpus has."""
        if TASKS[self.card.task].target != "label":
            raise InputError("only a tagger can keep known labels")
        model = copy(self)
        model.keeps_labels = True
        return model

    def carrying(self, segmenter: "TrainedModel | None") -> Self:
        """Return the same model with this segmenter before it."""
        model = copy(self)
        model.segmenter = segmenter
        return model

    @property
    def colliding_percent(self) -> float | None:
        """The share of its predicates that share a bucket, if they are hashed."""
        return None

    def aligned(self, corpus: Corpus) -> Corpus:
        """Give a corpus's columns the roles that they had in training."""
        corpus = self.card.columns.applied_to(corpus)
        words = corpus.column("word")
        are_labels = "O" in words.types and has_span_labels(words)
        typed = [word for word in words.types if len(word) > 2] if are_labels else []
        if typed and self.known("word").isdisjoint([*typed, *map(str.lower, typed)]):
            cause = f"the words ({typed[0]!r:.20}, ...) are span labels; pass --word-column"
            raise InputError(cause, *corpus.place(0))
        return corpus

    @abstractmethod
    def predicted_columns(self, corpus: Corpus) -> dict[str, Column]:
        """Predict the columns that it was trained to, by name."""

    def columns_and_spans(self, corpus: Corpus) -> tuple[dict[str, Column], Spans | None]:
        """Predict its columns, and the spans that they mark if they are of that kind."""
        return self.predicted_columns(corpus), None

    def annotated(self, corpus: Corpus) -> Corpus:
        """Return the corpus with the predicted columns in place of its own."""
        return corpus.with_columns(self.predicted_columns(corpus))

    @abstractmethod
    def predict(self, corpus: Corpus) -> list[list[Any]]:
        """Predict a value for each token, sentence by sentence."""

    def predict_nbest(self, corpus: Corpus, nbest: int) -> list[Candidates]:
        """List each sentence's best labellings, with their scores."""
        raise InputError("only a tagger gives n-best lists")

    def predict_confidence(self, corpus: Corpus) -> list[list[Confident]]:
        """Predict each token's label, with its probability and its span's."""
        learner = self.card.settings.learner
        raise InputError(f"only a crf gives confidences, and this model is a {learner}")

    @abstractmethod
    def summary(self, top: int) -> dict[str, Any]:
        """Describe it for `mixtron inspect`, with the `top` strongest features."""

    @property
    @abstractmethod
    def templates(self) -> TemplateSet:
        """The templates of its features."""

    @classmethod
    @abstractmethod
    def restored(cls, card: ModelCard, header: dict[str, Any], arrays: Arrays) -> "TrainedModel":
        """Make a model again from what `stored` gave."""

    @abstractmethod
    def stored(self) -> tuple[dict[str, Any], Arrays]:
        """Return all but the card, as a header and arrays."""

    def document(self) -> tuple[dict[str, Any], Arrays]:
        """Return the whole header and the arrays of its file."""
        header, arrays = self.stored()
        if not np.all(np.abs(arrays["values"]) < LARGEST_WEIGHT):
            raise InputError("the weights have overflowed; train with smaller steps")
        card = self.card
        plugins = {each.name for each in plugins_behind(card.task, card.settings, self.templates)}
        header |= {"pos_taggers": {}, "segmenter": None}
        for name, tagger in self.pos_taggers.by_column.items():
            header["pos_taggers"][name], own = tagger.document()
            arrays |= with_prefix(own, f"{name}_tagger")
            plugins.update(header["pos_taggers"][name]["plugins"])
        if self.segmenter:
            header["segmenter"], own = self.segmenter.document()
            arrays |= with_prefix(own, "segmenter")
        header["plugins"] = sorted(plugins)
        return {"mixtron": __version__, **card.stored(), **header}, arrays

    def save(self, path: Path) -> None:
        """Write its file."""
        MODEL_FORMAT.write(path, *self.document())


def how_to_get_tags(trained: ColumnPlan, columns: Sequence[str]) -> str:
    """Word the commands that give a model, trained on such a corpus, these columns of tags."""

    def option(role: str) -> str:
        position = trained.names.get(role, 1)
        in_conllu = [n for n in ("form", "upos", "xpos") if trained.names.get(n) == position]
        return in_conllu[0].upper() if in_conllu and "form" in trained.names else str(position)

    words = "" if option("word") in ("0", "FORM") else f" --word-column {option('word')}"
    commands = " and ".join(
        f"`mixtron train TRAIN -o {name}.model --task pos{words} --label-column {option(name)}`"
        for name in columns
    )
    options = " ".join(f"--pos-tagger {name}.model" for name in columns)
    return (
        f"run {commands} on its training corpus, and predict with `{options}` (in Python,"
        " pos_tagger=); or train the model again with `--pos-tagger auto`"
    )
