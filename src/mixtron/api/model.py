"""The class `mixtron.Model`, which labels sentences, files and raw text."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from mixtron.api.corpus import Corpus, PathLike, Sentences
from mixtron.corpus import table
from mixtron.corpus.files import read_corpus
from mixtron.corpus.in_memory import from_sentences, label_column
from mixtron.corpus.options import ReadOptions
from mixtron.errors import InputError
from mixtron.models.annotation import annotated, splitter_for, text_frames
from mixtron.models.loading import NamedTagger, with_named_taggers
from mixtron.models.model import MODEL_FORMAT, Candidates, Confident, TrainedModel
from mixtron.tasks import TASKS

PosTagger: TypeAlias = "PathLike | Model | Sequence[PathLike | Model] | None"
Known: TypeAlias = Iterable[Sequence[str | None]] | None


class Model:
    """A trained model comes from `train` or `load`. It never changes, so threads may share it."""

    def __init__(self, inner: TrainedModel) -> None:
        self._inner = inner

    def __repr__(self) -> str:
        return f"<Model: {self.task}, {self.settings['learner']}, {len(self.labels)} labels>"

    @property
    def task(self) -> str:
        """The name of the task that it was trained for."""
        return self._inner.card.task

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that it was trained with."""
        return self._inner.card.settings.model_dump(mode="json")

    @property
    def labels(self) -> list[str]:
        """The labels that it can predict, in the scheme of its training data."""
        return self._inner.output_labels

    def predict(
        self, data: Sentences, *, pos_tagger: PosTagger = None, known: Known = None
    ) -> list[list[Any]]:
        """Predict a label for each token, or with a parser (head, label).

        `data` is a path, a corpus, or lists of words or of tuples of columns as in training.
        `pos_tagger` is a POS model or its file, whose tags are used in place of any in `data`.
        `known` has, for each token, a label to keep or None.
        """
        model, corpus = self._applied(data, pos_tagger, known)
        return model.predict(corpus)

    def predict_nbest(
        self, data: Sentences, nbest: int, *, pos_tagger: PosTagger = None, known: Known = None
    ) -> list[Candidates]:
        """List each sentence's `nbest` best labellings, exactly, each with its score."""
        model, corpus = self._applied(data, pos_tagger, known)
        return model.predict_nbest(corpus, nbest)

    def predict_confidence(
        self, data: Sentences, *, pos_tagger: PosTagger = None, known: Known = None
    ) -> list[list[Confident]]:
        """Give each token's label by a CRF, its probability, and its span's or None."""
        model, corpus = self._applied(data, pos_tagger, known)
        return model.predict_confidence(corpus)

    def annotate(
        self, text: str, *, lines: bool = False, pos_tagger: PosTagger = None
    ) -> list[dict[str, Any]]:
        """Label raw text. Each sentence is a dict of `tokens` and `spans`.

        Those are lists of dicts of `start`, `end`, `text` and `label`, and for a parser `head`.
        With `lines`, each line is one sentence or record.
        """
        if not isinstance(text, str):
            raise InputError(f"annotate takes one string of text, not {text!r:.40}")
        model = self._using(pos_tagger)
        frames = text_frames(model, [text], lines=lines)
        return [sentence for frame in frames for sentence in annotated(model, frame)]

    def save(self, path: PathLike) -> None:
        """Write one file that holds all that prediction needs. Only a model is ever replaced.

        The file holds words of the training text, so share it only as you may share that text.
        """
        MODEL_FORMAT.check_target(Path(path))
        self._inner.save(Path(path))

    def _using(self, pos_tagger: PosTagger) -> TrainedModel:
        return with_named_taggers(self._inner, named_taggers(pos_tagger))

    def _applied(
        self, data: Sentences, pos_tagger: PosTagger, known: Known
    ) -> tuple[TrainedModel, table.Corpus]:
        model, corpus = self._using(pos_tagger), self._to_label(data)
        if known is None:
            return model, corpus
        labels = label_column(known, corpus.offsets, "known")
        return model.keeping_labels(), corpus.with_columns({"label": labels})

    def _to_label(self, data: Sentences) -> table.Corpus:
        if isinstance(data, str | os.PathLike):
            reading = ReadOptions().preferring(TASKS[self.task].column_names)
            # A record has the tokens of `read`, which `score` expects, unless those are characters.
            reading = reading.cutting_with(
                lambda: self._inner.segmenter and splitter_for(self._inner)
            )
            corpus = read_corpus(os.fspath(data), reading, labelled=False)
        elif isinstance(data, Corpus):
            corpus = data._inner
        else:
            corpus = from_sentences(data, labelled=False)
        has_roles = "label" in corpus.names and (
            isinstance(data, Corpus) or "form" not in corpus.names
        )
        return corpus if has_roles else self._inner.aligned(corpus)


def named_taggers(pos_tagger: PosTagger) -> list[NamedTagger]:
    """List what the keyword `pos_tagger` names: nothing, one tagger, or one for each column."""
    if pos_tagger is None:
        return []
    named: Any = pos_tagger if isinstance(pos_tagger, list | tuple) else [pos_tagger]
    return [each._inner if isinstance(each, Model) else each for each in named]
