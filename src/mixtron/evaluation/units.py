"""What is scored in a corpus, as spans: a task's entities, its tags, or its arcs."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mixtron.corpus.schemes import Spans
from mixtron.corpus.table import Column, Corpus
from mixtron.evaluation.counts import per_sentence, same_extent


def token_units(column: Column, scored: np.ndarray) -> Spans:
    """Make a span of each scored token, with its value as the type."""
    tokens = np.flatnonzero(scored)
    return Spans(tokens, tokens, column.codes[tokens], column.types)


def unit_counts(gold: Spans, found: Spans, offsets: np.ndarray) -> np.ndarray:
    """Count the units that are correct, predicted and gold, as [sentence, 3]."""
    starts = found.starts[same_extent(found, gold)[1]], found.starts, gold.starts
    return np.stack([per_sentence(tokens, offsets) for tokens in starts], axis=1)


def counts_by_type(gold: Spans, found: Spans, offsets: np.ndarray) -> dict[str, np.ndarray]:
    """Count likewise for each type that either side has."""

    def of_type(spans: Spans, name: str) -> Spans:
        return spans.keep(spans.kinds == (spans.types.index(name) if name in spans.types else -1))

    names = {spans.types[kind] for spans in (gold, found) for kind in np.unique(spans.kinds)}
    return {name: unit_counts(of_type(gold, name), of_type(found, name), offsets) for name in names}


def disagreements(
    corpus: Corpus, sides: Mapping[str, Spans], context: int
) -> Iterator[dict[str, Any]]:
    """Yield each stretch of overlapping units in which the last two sides differ.

    It has its place and its words, and each side's units there, as `text` and `label`.
    """
    words, found = corpus.column("word").values(), {}
    for name, spans in sides.items():
        kinds = (spans.types[kind] for kind in spans.kinds.tolist())
        found[name] = list(zip(spans.starts.tolist(), spans.lasts.tolist(), kinds, strict=True))
    joins_previous = np.zeros(corpus.tokens + 1, bool)
    for first, last, _ in (unit for units in found.values() for unit in units):
        joins_previous[first + 1 : last + 1] = True
    bounds = np.flatnonzero(~joins_previous)
    one, other = map(set, list(found.values())[-2:])
    for stretch in np.unique(bounds.searchsorted([unit[0] for unit in one ^ other], "right")):
        start, end = bounds[stretch - 1 : stretch + 1].tolist()
        sentence = int(corpus.offsets.searchsorted(start, "right"))
        opens, closes = corpus.offsets[sentence - 1 : sentence + 1].tolist()
        file, line = corpus.place(start)
        yield {
            "file": file,
            "line": line,
            "sentence": sentence,
            "left": " ".join(words[max(opens, start - context) : start]),
            "text": " ".join(words[start:end]),
            "right": " ".join(words[end : min(closes, end + context)]),
            **{
                name: [
                    {"text": " ".join(words[first : last + 1]), "label": label}
                    for first, last, label in units[
                        slice(*sides[name].starts.searchsorted([start, end]))
                    ]
                ]
                for name, units in found.items()
            },
        }
