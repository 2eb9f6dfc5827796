"""The full account of one set of predictions: by type, by confusion, and by kind of error."""

from collections import Counter
from typing import Any

import numpy as np

from mixtron.corpus.schemes import Spans, detect_scheme, spans_of, standard, well_formed
from mixtron.corpus.table import Column
from mixtron.evaluation.counts import agreement, percent, same_extent

CONFUSIONS = 10


def score_tags(gold: Column, predicted: Column) -> dict[str, Any]:
    """Score one label for each token, so that precision, recall and F all equal accuracy."""
    tokens = np.arange(len(gold.codes))
    truth, found = (Spans(tokens, tokens, c.codes, c.types) for c in (gold, predicted))
    return _scores(gold, predicted, truth, found)


def score_spans(
    gold: Column, predicted: Column, offsets: np.ndarray, *, strict: bool = False
) -> dict[str, Any]:
    """Score spans as conlleval does. With `strict`, an ill-formed span is no span."""
    gold, predicted = standard(gold), standard(predicted)
    truth, found = spans_of(gold, offsets), spans_of(predicted, offsets)
    if strict:
        scheme = detect_scheme(gold, offsets)
        truth = truth.keep(well_formed(truth, gold, offsets, scheme))
        found = found.keep(well_formed(found, predicted, offsets, scheme))
    extent, exact = same_extent(found, truth)
    errors = {
        "missed": int((~_overlaps(truth, found)).sum()),
        "spurious": int((~_overlaps(found, truth)).sum()),
        "wrong_type": int((extent & ~exact).sum()),
        "wrong_boundary": int((_overlaps(found, truth) & ~extent).sum()),
    }
    return _scores(gold, predicted, truth, found) | {"errors": errors}


def _scores(gold: Column, predicted: Column, truth: Spans, found: Spans) -> dict[str, Any]:
    correct = agreement(gold, predicted)
    tallies = [_by_type(s) for s in (found.keep(same_extent(found, truth)[1]), found, truth)]
    return {
        "tokens": len(correct),
        "accuracy": percent(correct.sum(), len(correct)),
        **rates(*(tally.total() for tally in tallies)),
        "types": {
            name: rates(*(tally[name] for tally in tallies))
            for name in sorted(tallies[1] | tallies[2])
        },
        "confusions": _confusions(gold, predicted, ~correct),
    }


def unknown_word_accuracy(words: Column, known: list[str], correct: np.ndarray) -> float | None:
    """Give the accuracy on the words that are not known, or None if all are."""
    unknown = words.codes_in(known) < 0
    return percent(correct[unknown].sum(), unknown.sum()) if unknown.any() else None


def rates(correct: int, found: int, gold: int) -> dict[str, Any]:
    """Give precision, recall and F, with the counts behind them."""
    return {
        "precision": percent(correct, found),
        "recall": percent(correct, gold),
        "f1": percent(2 * correct, found + gold),
        "correct": correct,
        "found": found,
        "gold": gold,
    }


def _by_type(spans: Spans) -> Counter[str]:
    counts = np.bincount(spans.kinds, minlength=len(spans.types)).tolist()
    return +Counter(dict(zip(spans.types, counts, strict=True)))


def _overlaps(spans: Spans, others: Spans) -> np.ndarray:
    """For each span, whether any of `others` shares a token with it."""
    ended_before = np.searchsorted(others.lasts, spans.starts)
    return np.searchsorted(others.starts, spans.lasts, side="right") > ended_before


def _confusions(gold: Column, predicted: Column, wrong: np.ndarray) -> list[dict[str, Any]]:
    pairs = Counter(zip(gold.codes[wrong].tolist(), predicted.codes[wrong].tolist(), strict=True))
    return [
        {"gold": gold.types[truth], "predicted": predicted.types[guess], "count": count}
        for (truth, guess), count in pairs.most_common(CONFUSIONS)
    ]
