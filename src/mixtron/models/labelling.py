"""A tagger's labels: those it learns, and their way back to the scheme of the user's files."""

import logging
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from mixtron.config.limits import MANY_LABELS, MAX_LABELS
from mixtron.corpus import schemes
from mixtron.corpus.partial_labels import OR, converted, hiding, scheme_of
from mixtron.corpus.partial_spans import widened
from mixtron.corpus.schemes import NOT_KNOWN, UNLABELLED, Spelling, spelling_of
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError, unknown
from mixtron.inference.forward_backward import segment_probability
from mixtron.models.model import Confident
from mixtron.settings import Settings
from mixtron.tasks.spans import SpanTask
from mixtron.tasks.task import Task

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labelling:
    """The labels that a tagger learns, and the tag schemes that it learns and writes."""

    labels: list[str]
    scheme: str | None = None  # of `labels`; None if they mark no spans
    output_scheme: str | None = None
    spelling: Spelling = field(default_factory=Spelling)  # of the output; `labels` are standard

    @classmethod
    def of(
        cls, task: Task, train: Corpus, settings: Settings, before: "Labelling | None" = None
    ) -> tuple["Labelling", Column]:
        """Choose the labels to learn, after any known `before`, and write gold in them."""
        task.check_gold(train)
        corpus, labelling = widened(train), cls([])
        gold = corpus.column("label")
        if isinstance(task, SpanTask):
            spelling = spelling_of(gold)
            gold = hiding(spelling.standard(gold), gold.where(NOT_KNOWN.__eq__))
            found = scheme_of(gold, corpus.offsets)
            scheme = found if settings.scheme == "input" else settings.scheme
            scheme = (before and before.scheme) or scheme
            if scheme != found or settings.legal:  # which could never match ill-formed gold
                gold = converted(gold, corpus.offsets, found, scheme)
            if settings.legal:  # so that some labelling is always legal
                gold = replace(gold, types=list(dict.fromkeys([*gold.types, "O"])))
            labelling = cls([], scheme, found, spelling)
        own = (label for cell in gold.types if cell != NOT_KNOWN for label in cell.split(OR))
        labels = list(dict.fromkeys([*(before.labels if before else []), *own]))
        _refuse_too_many(corpus, labels, settings.order)
        return replace(labelling, labels=labels), gold

    @property
    def converts(self) -> bool:
        """Whether it writes another tag scheme than it learns."""
        return self.output_scheme not in (None, self.scheme)

    def known_in(self, corpus: Corpus) -> Column:
        """Give a corpus's labels in the standard spelling, or refuse one that it cannot write."""
        labels, written = widened(corpus).column("label"), self.written_labels
        blanks = {NOT_KNOWN, UNLABELLED}.difference(self.labels)
        for label in (own for own in labels.types if own not in blanks and own not in written):
            raise InputError(unknown("label", label, written), *corpus.first_place(labels, label))
        is_blank = labels.where(blanks.__contains__)
        return hiding(self.spelling.standard(labels) if self.scheme else labels, is_blank)

    def coded(self, gold: Column) -> tuple[np.ndarray, np.ndarray]:
        """Give the codes of labels as they are learned, and the candidates of any that are open."""
        cells = [cell for cell in gold.types if cell not in self.labels]
        codes = gold.codes_in([*reversed(cells), *self.labels]) - len(cells)
        candidates = np.zeros((len(cells), len(self.labels)), bool)
        for cell, own in zip(cells, candidates, strict=True):
            own[:] = cell == NOT_KNOWN or [label in cell.split(OR) for label in self.labels]
        return codes, candidates

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Labelling":
        """Make it again from its fields, as a model's header holds them."""
        return cls(**{**stored, "spelling": Spelling(**stored["spelling"])})

    def announce(self, train: Corpus) -> None:
        """Tell the user which scheme was found and which is learned."""
        if self.scheme and self.output_scheme:
            learned_as = f", learned as {self.scheme.upper()}" * self.converts
            example = self.spelling.example
            spelled = f", spelled as {example}" * (example != Spelling().example)
            log.info("tag scheme %s%s%s", self.output_scheme.upper(), spelled, learned_as)
            if train.column("label").types == ["O"]:
                log.warning("%s: every label is O; is that the label column?", train.source)

    @property
    def written_labels(self) -> list[str]:
        """The labels that predictions can hold, in the scheme of the user's files."""
        if not self.converts:
            return self.spelling.written(Column.of(self.labels)).types
        # For each type, spans of one, three and one token side by side call for every prefix.
        kinds = dict.fromkeys(label[1:] for label in self.labels if label != "O")
        sample = Column.of(["O", *(prefix + kind for kind in kinds for prefix in "BBIIB")])
        return self._as_output(sample, np.array([0, len(sample.codes)])).types

    def written(self, codes: np.ndarray, offsets: np.ndarray) -> Column:
        """Turn codes of the learned labels into labels as the user's files write them."""
        column = Column(self.labels, codes)
        is_as_learned = not (self.converts or self.spelling.is_bracketed)
        return self.spelling.written(column) if is_as_learned else self._as_output(column, offsets)

    def _as_output(self, labels: Column, offsets: np.ndarray) -> Column:
        return self.spelling.written(
            schemes.convert(labels, offsets, self.output_scheme or "iobes")
        )


def _refuse_too_many(corpus: Corpus, labels: list[str], order: int) -> None:
    if len(labels) > MAX_LABELS[order]:
        hint = "is --label-column pointing at the words?"
        if len(labels) <= MAX_LABELS[1]:
            hint = f"use --order 1, or else {hint}"
        raise InputError(
            f"{len(labels):,} different labels ({', '.join(labels[:3]):.60}, ...) are more than"
            f" the {MAX_LABELS[order]:,} allowed at order {order}; {hint}",
            corpus.source,
        )


def confidences(labelling: Labelling, path: np.ndarray, pairs: np.ndarray) -> list[Confident]:
    """Give each token of a path its label, that label's marginal, and its exact span's."""
    offsets = np.array([0, len(path)])
    of_tokens = np.minimum(pairs.sum(axis=1)[np.arange(len(path)), path], 1).tolist()
    of_spans: list[float | None] = [None] * len(path)
    if labelling.scheme:
        spans = schemes.spans_of(Column(labelling.labels, path), offsets)
        kinds = [
            parsed[1] if label != "O" and (parsed := schemes.parse_label(label)) else None
            for label in labelling.labels
        ]
        continues = schemes.continuations(labelling.labels)
        for first, last, kind in zip(spans.starts, spans.lasts, spans.kinds, strict=True):
            inside = np.array([each == spans.types[kind] for each in kinds])
            probability = segment_probability(pairs, first, last, inside, continues)
            of_spans[first : last + 1] = [min(probability, 1)] * (last + 1 - first)
    return list(zip(labelling.written(path, offsets).values(), of_tokens, of_spans, strict=True))


def affordable(task: Task, settings: Settings, train: Corpus) -> Settings:
    """Lower a tagger's order to the first where many labels are learned."""
    if settings.order < 2 or task.model_kind != "tagger":
        return settings
    first_order = settings.model_copy(update={"order": 1})
    labelling, _ = Labelling.of(task, train, first_order)
    return first_order if len(labelling.labels) > MANY_LABELS else settings
