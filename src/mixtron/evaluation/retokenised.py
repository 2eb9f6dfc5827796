"""Scoring predictions whose words and sentences were cut from raw text, and so differ from gold's.

As in the CoNLL 2018 shared task, two words are the same if they cover the same characters. Within
a multiword token, such as *du* for *de le*, their forms decide. Every score is then an F.
"""

import os
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from mixtron.corpus.schemes import spans_of, standard
from mixtron.corpus.table import Corpus, offsets_of
from mixtron.corpus.text import line_blocks
from mixtron.corpus.trees import has, heads_of
from mixtron.errors import InputError
from mixtron.evaluation.attachment import universal_relations
from mixtron.evaluation.scores import rates
from mixtron.text.forms import composed

_RANGE = re.compile(r"([0-9]{1,9})-([0-9]{1,9})\t([^\t]+)\t")

Units = set[tuple[Any, ...]]  # each ends with its type


@dataclass(frozen=True)
class _Placed:
    """A corpus's words, placed in its text. White space does not count."""

    corpus: Corpus
    text: str
    starts: list[int]
    ends: list[int]
    are_parts: list[bool]  # of multiword tokens, all of which they then cover

    @classmethod
    def of(cls, corpus: Corpus, encoding: str) -> "_Placed":
        forms, first = corpus.column("word").values(), np.arange(corpus.tokens)
        are_parts = np.zeros(corpus.tokens, bool)
        for word, (count, form) in _multiword_tokens(corpus, encoding).items():
            own = slice(word, word + count)
            forms[own] = [form, *[""] * (len(forms[own]) - 1)]
            first[own], are_parts[own] = word, True
        forms = [composed("".join(form.split())) for form in forms]
        edges = offsets_of(map(len, forms))
        extents = edges[first].tolist(), edges[first + 1].tolist()
        return cls(corpus, "".join(forms), *extents, are_parts.tolist())

    def sentences(self) -> Units:
        offsets = self.corpus.offsets.tolist()
        return {(self.starts[a], self.ends[b - 1]) for a, b in pairwise(offsets)}

    def spans(self) -> Units:
        found = spans_of(standard(self.corpus.column("label")), self.corpus.offsets)
        each = zip(found.starts, found.lasts, found.kinds, strict=True)
        return {(self.starts[a], self.ends[b], found.types[kind]) for a, b, kind in each}


def _multiword_tokens(corpus: Corpus, encoding: str) -> dict[int, tuple[int, str]]:
    """Read again the ranges that a reader passes over: by first word, its words and its form."""
    if not corpus.oddities.get("multiword tokens"):
        return {}
    word_at, found = {corpus.place(word): word for word in range(corpus.tokens)}, {}
    for file in dict.fromkeys(file for file, _ in word_at):
        if file == "<stdin>":
            raise InputError("multiword tokens cannot be aligned in a pipe; name a file", file)
        lines = (line for block in line_blocks(file, encoding) for line in block)
        for number, line in enumerate(lines, 1):
            if (cells := _RANGE.match(line)) and (file, number + 1) in word_at:
                found[word_at[file, number + 1]] = (
                    max(int(cells[2]) - int(cells[1]), 0) + 1,
                    cells[3],
                )
    return found


def is_retokenised(gold: Corpus, predicted: Corpus) -> bool:
    """Tell whether predictions are CoNLL-U whose words or sentences are not gold's."""
    if "form" not in predicted.names or "word" not in gold.names:
        return False
    words, others = (each.column("word").renamed(composed).values() for each in (gold, predicted))
    return words != others or not np.array_equal(gold.offsets, predicted.offsets)


def score_retokenised(
    gold: Corpus, predicted: Corpus, metric: str, encoding: str
) -> dict[str, Any]:
    """Give the F of words and of sentences, and that of a task with this metric."""
    truth, found = _Placed.of(gold, encoding), _Placed.of(predicted, encoding)
    _require_one_text(truth, found)
    numbers = list(range(gold.tokens)), _numbered_as_gold(truth, found)
    scores: dict[str, Any] = {
        "tokens": gold.tokens,
        "word_f1": _f(*({(number,) for number in own} for own in numbers)),
        "sentence_f1": _f(truth.sentences(), found.sentences()),
    }
    sides = list(zip((gold, predicted), numbers, strict=True))
    if metric == "uas":
        is_labelled = has(gold, "deprel") and has(predicted, "deprel")
        las = _f(*(_arcs(*side, labelled=True) for side in sides)) if is_labelled else None
        return scores | {"uas": _f(*(_arcs(*side, labelled=False) for side in sides)), "las": las}
    if metric == "f1":
        return scores | _by_type(truth.spans(), found.spans())
    tags = _by_type(*(set(zip(own, c.column("label").values(), strict=True)) for c, own in sides))
    return scores | {"accuracy": tags["f1"]} | tags


def _require_one_text(truth: _Placed, found: _Placed) -> None:
    if truth.text != found.text:
        at = len(os.path.commonprefix([truth.text, found.text]))  # noqa: RUF071 - they are no paths
        there, here = (
            each.corpus.place(min(int(np.searchsorted(each.ends, at, "right")), len(each.ends) - 1))
            for each in (truth, found)
        )
        ours, theirs = (
            repr(e.text[at : at + 20]) if e.text[at:] else "no more" for e in (found, truth)
        )
        raise InputError(f"the text has {ours}, but {there[0]}:{there[1]} has {theirs}", *here)


def _numbered_as_gold(truth: _Placed, found: _Placed) -> list[int]:
    """Give each predicted word the number of its gold word, or else a number that none has."""
    forms, others = (e.corpus.column("word").renamed(str.lower).values() for e in (truth, found))
    numbers, first = list(range(len(forms), len(forms) + len(others))), 0
    for word, (start, end) in enumerate(zip(truth.starts, truth.ends, strict=True)):
        while first < len(others) and found.ends[first] <= start:
            first += 1
        for other in range(first, len(others)):
            if found.starts[other] >= end:
                break
            is_same = (found.starts[other], found.ends[other]) == (start, end)
            if truth.are_parts[word] or found.are_parts[other]:
                is_same = forms[word] == others[other]
            if is_same:
                numbers[other], first = word, other + 1
                break
    return numbers


def _arcs(corpus: Corpus, numbers: list[int], *, labelled: bool) -> Units:
    heads, own = heads_of(corpus), np.array(numbers)
    words = np.repeat(corpus.offsets[:-1], np.diff(corpus.offsets)) + heads - 1
    named = np.where(heads > 0, own[np.clip(words, 0, len(own) - 1)], heads - 1).tolist()
    labels = universal_relations(corpus).values() if labelled else [""] * len(named)
    return set(zip(numbers, named, labels, strict=True))


def _f(truth: Units, found: Units) -> float:
    return float(rates(len(truth & found), len(found), len(truth))["f1"])


def _by_type(truth: Units, found: Units) -> dict[str, Any]:
    tallies = [Counter(unit[-1] for unit in units) for units in (truth & found, found, truth)]
    types = {n: rates(*(own[n] for own in tallies)) for n in sorted(tallies[1] | tallies[2])}
    return rates(*(own.total() for own in tallies)) | {"types": types}
