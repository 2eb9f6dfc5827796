"""Chunking and named entities: tagging whose labels mark spans, scored by the spans' F."""

import logging
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import PlainValidator

from mixtron.config.validation import StrictModel
from mixtron.corpus import schemes
from mixtron.corpus.check import labelled_tokens, require_span_labels
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.partial_spans import widened
from mixtron.corpus.roles import CHUNKS, ENTITIES
from mixtron.corpus.schemes import standard
from mixtron.corpus.table import Column, Corpus
from mixtron.evaluation.counts import span_counts
from mixtron.evaluation.scores import score_spans
from mixtron.tasks.tagging import TaggingTask

log = logging.getLogger(__name__)


def _number_or_auto(value: Any) -> Any:
    if value != "auto" and not (type(value) in (int, float) and abs(value) < 1e20):
        raise ValueError(f"should be a number or auto, not {value!r:.60}")
    return value if value == "auto" else float(value)


class SpanSettings(StrictModel):
    """The settings of the tasks whose labels mark spans."""

    scheme: Literal["input", "io", "iob1", "iob2", "iobes", "bilou"] = "input"
    """Learn spans in this tag scheme. Output is always in the input's."""
    legal: bool = False
    """Decode only label sequences that the scheme allows."""
    outside_bias: Annotated[
        float | Literal["auto"], PlainValidator(_number_or_auto, float | Literal["auto"])
    ] = 0.0
    """Take this from the score of O in decoding, for more recall. With `auto`, dev chooses it."""


class SpanTask(TaggingTask):
    """A task whose labels are like O, B-PER and I-PER."""

    settings = (*TaggingTask.settings, SpanSettings)

    def reading(self, options: ReadOptions) -> ReadOptions:
        return options.preferring(self.column_names)

    def check_gold(self, corpus: Corpus) -> None:
        super().check_gold(corpus)
        require_span_labels(corpus)

    def check_held_out(self, train: Corpus, held_out: Corpus) -> None:
        super().check_held_out(train, held_out)
        if held_out.column("label").types == ["O"]:
            log.warning("%s: every label is O, so F is 0 whatever is predicted", held_out.source)

    def unseen_labels(self, train: Corpus, held_out: Corpus) -> list[str]:
        """Leave out those that conversion makes known, as IOB1's rare B- is."""
        train, held_out = widened(train), widened(held_out)
        labels = held_out.column("label")
        learned = schemes.convert(train.column("label"), train.offsets, "iob2")
        wanted = schemes.convert(labels, held_out.offsets, "iob2")
        beyond = labels.take(np.flatnonzero(wanted.codes_in(learned.types) < 0)).types
        return [label for label in super().unseen_labels(train, held_out) if label in beyond]

    def label_counts(self, gold: Column, predicted: Column, offsets: np.ndarray) -> np.ndarray:
        return span_counts(gold, predicted, offsets)

    def score(self, gold: Corpus, predicted: Corpus, *, strict: bool = False) -> dict[str, Any]:
        require_span_labels(gold)
        known = labelled_tokens(gold, whole_sentences=True)
        gold, predicted = gold.with_tokens(known), predicted.with_tokens(known)
        require_span_labels(predicted, like=gold)
        labels = gold.column("label"), predicted.column("label")
        return score_spans(*labels, gold.offsets, strict=strict)

    def units(self, gold: Corpus, predicted: Corpus) -> tuple[schemes.Spans, schemes.Spans]:
        require_span_labels(gold)
        known = labelled_tokens(gold, whole_sentences=True)
        require_span_labels(predicted.with_tokens(known), like=gold.with_tokens(known))

        def spans(corpus: Corpus) -> schemes.Spans:
            found = schemes.spans_of(standard(corpus.column("label")), gold.offsets)
            return found.keep(known[found.starts])

        return spans(gold), spans(predicted)


CHUNK = SpanTask("chunk", metric="f1", column_names=CHUNKS)
NER = SpanTask("ner", metric="f1", column_names=ENTITIES)
