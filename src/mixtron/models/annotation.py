"""Labelling raw text with a model: cutting it as the model's corpus was, and giving offsets."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import Any

import numpy as np

from mixtron.corpus.context import BatchInContext, with_context
from mixtron.corpus.in_memory import from_sentences
from mixtron.corpus.table import Column, Corpus, offsets_of
from mixtron.errors import InputError
from mixtron.models.model import TAG_COLUMNS, TrainedModel
from mixtron.text.conventions import Conventions
from mixtron.text.habits import Habits
from mixtron.text.scripts import has_unspaced
from mixtron.text.sentences import Sentence, SentenceStream, Splitter
from mixtron.text.tokens import ADDRESS

_BATCH_CHARACTERS = 1 << 18

Annotated = dict[str, list[dict[str, Any]]]  # a sentence's "tokens" and "spans"
_SINGLE, _FIRST, _INNER, _LAST = "SBIE"


@dataclass(frozen=True)
class TextBatch:
    """A batch holds some sentences of raw text, and the corpus that the model sees of them."""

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


def places_in_word(length: int) -> list[str]:
    """Give the segmenter's labels for the characters of a word."""
    return [_FIRST, *[_INNER] * (length - 2), _LAST] if length > 1 else [_SINGLE] * length


def splitter_for(model: TrainedModel) -> Splitter:
    """Give the rules that cut text as a model's corpus was cut, or failing that its taggers'."""
    models, habits = [model, *model.pos_taggers.by_column.values()], model.card.habits
    words = next(filter(None, (each.known("word") for each in models)), frozenset())
    segmenter = next(filter(None, (each.segmenter for each in models)), None)
    return splitter_with(words, habits, None if habits.is_of_offsets else segmenter)


@lru_cache(4)
def splitter_with(
    words: frozenset[str], habits: Habits, segmenter: TrainedModel | None
) -> Splitter:
    """Make the rules that cut text as a corpus of these words and habits was cut."""
    segment = partial(_segmented, segmenter) if segmenter else None
    return Splitter(Conventions(words, habits), segment)


def _segmented(segmenter: TrainedModel, sentences: list[Sentence]) -> list[Sentence]:
    """Join the characters of some sentences into words."""
    places = segmenter.predict(from_sentences([s.tokens for s in sentences], labelled=False))
    joined = []
    for sentence, own in zip(sentences, places, strict=True):
        firsts, units = list(_word_starts(sentence, own)), sentence.tokens
        words = ["".join(units[first:end]) for first, end in pairwise([*firsts, len(units)])]
        starts = [sentence.starts[at] for at in firsts]
        spaces = [sentence.spaces[at] for at in firsts]
        joined.append(replace(sentence, tokens=words, starts=starts, spaces=spaces))
    return joined


def _word_starts(sentence: Sentence, places: list[str]) -> Iterator[int]:
    """Yield where the segmenter starts a word. Spaced text and addresses are in words already."""
    units = sentence.tokens
    runs = [0, *(at for at, space in enumerate(sentence.spaces) if space and at), len(units)]
    for first, end in pairwise(runs):
        is_spaced, must_start = not any(map(has_unspaced, units[first:end])), True
        for at in range(first, end):
            is_word = is_spaced or (len(units[at]) > 2 and bool(ADDRESS.fullmatch(units[at])))
            if must_start or is_word or places[at] in (_SINGLE, _FIRST):
                yield at
            must_start = is_word
