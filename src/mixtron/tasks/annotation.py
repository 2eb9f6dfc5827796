"""Labelling raw text with a model: tokens and spans, with their offsets into the text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from mixtron.corpus.context import BatchInContext, with_context
from mixtron.corpus.table import Column, Corpus, offsets_of
from mixtron.errors import InputError
from mixtron.tasks.model import TrainedModel
from mixtron.tasks.pos_tags import TAG_COLUMNS
from mixtron.tasks.segmenting import splitter_for
from mixtron.text.sentences import Sentence, SentenceStream, Splitter

_BATCH_CHARACTERS = 1 << 18

Annotated = dict[str, list[dict[str, Any]]]  # a sentence's "tokens" and "spans"


@dataclass(frozen=True)
class TextBatch:
    """Some sentences, and the same as the model's input."""

    sentences: list[Sentence]
    corpus: Corpus
    open_document: int


def text_frames(
    model: TrainedModel,
    blocks: Iterable[str],
    source: str = "<text>",
    *,
    lines: bool = False,
    each_sentence: bool = False,
) -> Iterator[BatchInContext[TextBatch]]:
    """Cut a text that comes in blocks, and yield batches of its sentences, ready to be labelled.

    With `lines`, each line is one sentence. With `each_sentence`, none is context for another.
    """
    if others := sorted(set(model.input_columns) - {"word", *TAG_COLUMNS}):
        cause = f"the model's features need column {others[0]}, which raw text lacks"
        raise InputError(f"{cause}; train it without that column", source)
    splitter = splitter_for(model)
    stream = SentenceStream(splitter, "lines" if lines else "sentences")

    def parted(sentences: list[Sentence]) -> Iterator[TextBatch]:
        """Yield the documents that have ended apart from the open one, which may have to wait."""
        ended = sum(sentence.document < stream.document for sentence in sentences)
        for part in (sentences[:ended], sentences[ended:]):
            yield TextBatch(part, _corpus_of(part, splitter, source), stream.document)

    def batches() -> Iterator[TextBatch]:
        for block in blocks:
            for start in range(0, len(block), _BATCH_CHARACTERS):
                yield from parted(stream.feed(block[start : start + _BATCH_CHARACTERS]))
        yield from parted(stream.feed("", final=True))

    frames = with_context(batches(), model.reach, each_sentence=each_sentence)
    return (frame for frame in frames if frame.batch.sentences)


def _corpus_of(sentences: list[Sentence], splitter: Splitter, source: str) -> Corpus:
    words = Column.of([word for sentence in sentences for word in splitter.words(sentence)])
    lengths = [len(sentence.tokens) for sentence in sentences]
    lines = np.repeat([sentence.line for sentence in sentences], lengths)
    documents = np.array([sentence.document for sentence in sentences], int)
    return Corpus([words], {"word": 0}, offsets_of(lengths), documents, lines, source)


def annotated(model: TrainedModel, frame: BatchInContext[TextBatch]) -> list[Annotated]:
    """Label a batch, and give each sentence's tokens and spans."""
    columns, spans = model.columns_and_spans(frame.corpus)
    sentences, own = frame.batch.sentences, frame.tokens
    labels = columns.get("label", columns.get("deprel", Column.blank(frame.corpus.tokens)))
    places = (place for s in sentences for place in zip(s.starts, s.tokens, strict=True))
    tokens = [
        _entry(start, text, label)
        for (start, text), label in zip(places, labels.values()[own], strict=True)
    ]
    if "head" in columns:
        for token, head in zip(tokens, columns["head"].values()[own], strict=True):
            token["head"] = int(head)
    offsets = frame.batch.corpus.offsets
    found: list[Annotated] = [{"tokens": tokens[a:b], "spans": []} for a, b in pairwise(offsets)]
    if spans is not None:
        spans = spans.keep((spans.starts >= own.start) & (spans.starts < own.stop))
        firsts, lasts = spans.starts - own.start, spans.lasts - own.start
        numbers = np.searchsorted(offsets, firsts, "right") - 1
        for number, first, last, kind in zip(numbers, firsts, lasts, spans.kinds, strict=True):
            text = sentences[number].text(first - offsets[number], last - offsets[number])
            found[number]["spans"].append(_entry(tokens[first]["start"], text, spans.types[kind]))
    return found


def _entry(start: int, text: str, label: str) -> dict[str, Any]:
    return {"start": start, "end": start + len(text), "text": text, "label": label}
