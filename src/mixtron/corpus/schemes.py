"""Tag schemes: labels to spans, spans to labels, and which label may follow which."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
_PREFIXES = {"B": BEGIN, "I": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
_LETTERS = {"bilou": "OBILU"}  # by the constants above; the other schemes spell "OBIES"
# An IOB2 file may have a stray I- after O. In IOB1, nearly every span starts that way.
_IOB1_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class Spans:
    """Span i covers tokens `starts[i]` to `lasts[i]`, inclusive, and has type `types[kinds[i]]`."""

    starts: np.ndarray
    lasts: np.ndarray
    kinds: np.ndarray
    types: list[str]

    def __len__(self) -> int:
        return len(self.starts)

    def keep(self, mask: np.ndarray) -> "Spans":
        return Spans(self.starts[mask], self.lasts[mask], self.kinds[mask], self.types)


class Legality(NamedTuple):
    follows: np.ndarray  # [labels + 1, labels]; the last row is the start of the sentence
    closes: np.ndarray  # [labels], whether a sentence may end with it


def parse_label(label: str) -> tuple[int, str] | None:
    """("B-creative-work") is (BEGIN, "creative-work"); a bare "B" has the empty type."""
    if label == "O":
        return OUTSIDE, ""
    prefix, hyphen, kind = label.partition("-")
    return (_PREFIXES[prefix], kind) if prefix in _PREFIXES and bool(hyphen) == bool(kind) else None


def has_span_labels(labels: Column) -> bool:
    return all(map(parse_label, labels.types))


def require_span_labels(corpus: Corpus, labels: Column) -> None:
    for label in labels.types:
        if parse_label(label) is None:
            hint = "check --task and --label-column"
            if parse_label(label[:1].upper() + label[1:]):
                hint = "prefixes are capitals"
            cause = f"{label!r:.40} is not a span label like O, B-PER or I-PER; {hint}"
            raise InputError(cause, corpus.source, corpus.first_line(labels, label))


def _parsed(labels: Sequence[str]) -> tuple[np.ndarray, Column]:
    parts = [parse_label(label) or (OUTSIDE, "") for label in labels]
    return np.array([prefix for prefix, _ in parts], np.int8), Column.of([k for _, k in parts])


def spans_of(labels: Column, offsets: np.ndarray) -> Spans:
    """Read as conlleval does: any label but O is in a span, which starts wherever it must."""
    prefixes, kinds = _parsed(labels.types)
    prefix, kind = prefixes[labels.codes], kinds.codes[labels.codes]
    continues = np.zeros(len(prefix) + 1, bool)
    continues[1:-1] = (
        ((prefix[1:] == INSIDE) | (prefix[1:] == END))
        & ((prefix[:-1] == BEGIN) | (prefix[:-1] == INSIDE))
        & (kind[1:] == kind[:-1])
    )
    continues[offsets] = False
    starts = np.flatnonzero((prefix != OUTSIDE) & ~continues[:-1])
    lasts = np.flatnonzero((prefix != OUTSIDE) & ~continues[1:])
    return Spans(starts, lasts, kind[starts], kinds.types)


def labels_of(spans: Spans, offsets: np.ndarray, scheme: str) -> Column:
    tokens = int(offsets[-1])
    lengths = spans.lasts - spans.starts + 1
    inside = np.arange(lengths.sum()) + np.repeat(
        spans.starts - (np.cumsum(lengths) - lengths), lengths
    )
    prefix, kind = np.full(tokens, OUTSIDE), np.zeros(tokens, np.int64)
    prefix[inside], kind[inside] = INSIDE, np.repeat(spans.kinds, lengths)
    if scheme == "iob1":
        prefix[spans.starts[_touches_its_like(spans, offsets)]] = BEGIN
    elif scheme != "io":
        prefix[spans.starts] = BEGIN
    if scheme in ("iobes", "bilou"):
        prefix[spans.lasts] = np.where(lengths == 1, SINGLE, END)
    letters = _LETTERS.get(scheme, "OBIES")
    names = [f"{x}-{name}" if name and x != "O" else x for name in spans.types for x in letters]
    return Column(names, kind * len(letters) + prefix).take(slice(None))


def _touches_its_like(spans: Spans, offsets: np.ndarray) -> np.ndarray:
    touches = np.zeros(len(spans), bool)
    touches[1:] = (spans.starts[1:] == spans.lasts[:-1] + 1) & (spans.kinds[1:] == spans.kinds[:-1])
    return touches & ~np.isin(spans.starts, offsets)


def convert(labels: Column, offsets: np.ndarray, scheme: str) -> Column:
    return labels_of(spans_of(labels, offsets), offsets, scheme)


def well_formed(spans: Spans, labels: Column, offsets: np.ndarray, scheme: str) -> np.ndarray:
    """For each span, whether it is written exactly as the scheme would write it."""
    wrong = labels_of(spans, offsets, scheme).codes_in(labels.types) != labels.codes
    wrong_before = np.concatenate([[0], np.cumsum(wrong)])
    return wrong_before[spans.lasts + 1] == wrong_before[spans.starts]


def detect_scheme(labels: Column, offsets: np.ndarray) -> str:
    """By the majority of spans, so that a few ill-formed ones change nothing."""
    spans = spans_of(labels, offsets)
    if not len(spans):
        return "iob2"
    letter = np.array([label[0] for label in labels.types])[labels.codes]
    for scheme, closers in (("iobes", ["E", "S"]), ("bilou", ["L", "U"])):
        if np.isin(letter[spans.lasts], closers).mean() > 0.5:
            return scheme
    if "B" not in letter:
        return "io"
    free_starts = spans.starts[~_touches_its_like(spans, offsets)]
    return "iob1" if (letter[free_starts] == "I").mean() > _IOB1_SHARE else "iob2"


def _openings(labels: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For [previous label, label]: its prefix; whether a span is open; and open with its type."""
    prefixes, kinds = _parsed([*labels, "O"])  # a sentence starts as if after O
    is_open = (prefixes[:, None] == BEGIN) | (prefixes[:, None] == INSIDE)
    return prefixes[None, :-1], is_open, is_open & (kinds.codes[:, None] == kinds.codes[None, :-1])


def continuations(labels: Sequence[str]) -> np.ndarray:
    """[previous label, label]: whether `spans_of` puts the two in one span."""
    after, _, extends = _openings(labels)
    return extends & ((after == INSIDE) | (after == END))


def legality(labels: Sequence[str], scheme: str) -> Legality:
    after, is_open, extends = _openings(labels)
    if scheme in ("iobes", "bilou"):
        continuing = (after == INSIDE) | (after == END)
        return Legality(np.where(continuing, extends, ~is_open), ~is_open[:-1, 0])
    needs_open = {"iob1": after == BEGIN, "iob2": after == INSIDE}.get(scheme, after < 0)
    return Legality(extends | ~needs_open, np.ones(len(labels), bool))


def keep_types(labels: Column, kept: Sequence[str]) -> Column:
    """Turn the labels of all other span types into O."""
    return labels.renamed(lambda label: label if label.partition("-")[2] in kept else "O")
