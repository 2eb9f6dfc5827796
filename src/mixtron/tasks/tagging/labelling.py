"""A tagger's labels: those it learns, and their way back to the scheme of the user's files."""

import logging
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from mixtron.config.limits import MAX_LABELS
from mixtron.corpus import schemes
from mixtron.corpus.schemes import Spelling, spelling_of
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

if TYPE_CHECKING:
    from mixtron.config.settings import Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Labelling:
    """The labels that a tagger learns, and the tag schemes that it learns and writes."""

    labels: list[str]
    scheme: str | None = None  # of `labels`; None if they mark no spans
    output_scheme: str | None = None
    spelling: Spelling = field(default_factory=Spelling)  # of the output; `labels` are standard

    @classmethod
    def of_tags(
        cls, corpus: Corpus, settings: "Settings", before: "Labelling | None" = None
    ) -> tuple["Labelling", np.ndarray]:
        """Take a corpus's labels as they are, after any known `before`. Also give gold's codes."""
        return cls._of(corpus, corpus.column("label"), settings, before)

    @classmethod
    def of_spans(
        cls, corpus: Corpus, settings: "Settings", before: "Labelling | None" = None
    ) -> tuple["Labelling", np.ndarray]:
        """Do as `of_tags` does, in the scheme that the spans are to be learned in."""
        spelling = spelling_of(corpus.column("label"))
        gold = spelling.standard(corpus.column("label"))
        found = schemes.detect_scheme(gold, corpus.offsets)
        scheme = found if settings.scheme == "input" else settings.scheme
        scheme = (before and before.scheme) or scheme
        if scheme != found or settings.legal:  # which could never match ill-formed gold
            gold = schemes.convert(gold, corpus.offsets, scheme)
        if settings.legal:  # so that some labelling is always legal
            gold = replace(gold, types=list(dict.fromkeys([*gold.types, "O"])))
        labelling, codes = cls._of(corpus, gold, settings, before)
        return replace(labelling, scheme=scheme, output_scheme=found, spelling=spelling), codes

    @classmethod
    def _of(
        cls, corpus: Corpus, gold: Column, settings: "Settings", before: "Labelling | None"
    ) -> tuple["Labelling", np.ndarray]:
        labels = list(dict.fromkeys([*(before.labels if before else []), *gold.types]))
        _refuse_too_many(corpus, labels, settings.order)
        return cls(labels), gold.codes_in(labels)

    def stored(self) -> dict[str, Any]:
        """Give what a model file keeps. The standard spelling goes without saying."""
        return {key: value for key, value in asdict(self).items() if value != asdict(Spelling())}

    @classmethod
    def restored(cls, stored: dict[str, Any]) -> "Labelling":
        """Undo `stored`."""
        return cls(**{**stored, "spelling": Spelling(**stored.get("spelling", {}))})

    def announce(self, train: Corpus) -> None:
        """Tell the user which scheme was found and which is learned."""
        if self.scheme and self.output_scheme:
            converted = self.scheme != self.output_scheme
            learned_as = f", learned as {self.scheme.upper()}" if converted else ""
            example = self.spelling.example
            spelled = f", spelled as {example}" * (example != Spelling().example)
            log.info("tag scheme %s%s%s", self.output_scheme.upper(), spelled, learned_as)
            if train.column("label").types == ["O"]:
                log.warning("%s: every label is O; is that the label column?", train.source)

    def legality(self, settings: "Settings") -> schemes.Legality | None:
        """Return which label may follow which, if decoding is to be legal."""
        return (
            schemes.legality(self.labels, self.scheme) if self.scheme and settings.legal else None
        )

    @property
    def written_labels(self) -> list[str]:
        """The labels that predictions can hold, in the scheme of the user's files."""
        if self.output_scheme in (None, self.scheme):
            return self.spelling.written(Column.of(self.labels)).types
        # For each type, spans of one, three and one token side by side call for every prefix.
        kinds = dict.fromkeys(label[1:] for label in self.labels if label != "O")
        sample = Column.of(["O", *(prefix + kind for kind in kinds for prefix in "BBIIB")])
        return self._as_output(sample, np.array([0, len(sample.codes)])).types

    def written(self, codes: np.ndarray, offsets: np.ndarray) -> Column:
        """Turn codes of the learned labels into labels as the user's files write them."""
        column = Column(self.labels, codes)
        is_as_learned = self.output_scheme in (None, self.scheme) and not self.spelling.is_bracketed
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
