"""Tag schemes turn labels into spans and back, and say which label may follow which.

Labels may come in any spelling, and are given in the standard one, which is `B-PER`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mixtron.corpus.table import Column

OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(5)
# The schemes that mark both ends of a span, and their letters by the constants above.
_BOTH_ENDS = {"iobes": "OBIES", "bilou": "OBILU", "bmes": "OBMES", "bmewo": "OBMEW"}
_PREFIXES = {x: at for letters in _BOTH_ENDS.values() for at, x in enumerate(letters) if at}

UNLABELLED = "_"
NOT_KNOWN = "\0"  # what training makes of it, where it is not itself a label. No file holds a NUL
_POSITION = "(?P<position>[BIESLUMW])"
# Each spelling goes by how it writes the start of a person's name, or a name of one token.
_PATTERNS = {
    "B-PER": rf"{_POSITION}(-(?P<type>.+))?",
    "B_PER": rf"{_POSITION}_(?P<type>.+)",
    "PER-B": rf"(?P<type>.+)-{_POSITION}",
    "PER_B": rf"(?P<type>.+)_{_POSITION}",
    "(PER)": r"\((?P<type>[^()*]+)(\*|(?P<shut>\)))|\*\)?",  # CoNLL-2012
    "(PER*)": r"\((?P<type>[^()*]+)\*(?P<shut>\))?|\*\)?",  # CoNLL-2005
}
_BARE = "PER"
_OUTSIDE_LABEL = re.compile(r"O|[BIESLUMWO][-_]O|O[-_][BIES]")
_MISSPELLED = re.compile(r"[o0]|[bies](\W|_).+|.+(\W|_)[bies]|.*[()*].*|.*\s", re.IGNORECASE)
_ENOUGH_TYPES = 2000  # to tell a spelling by; a column of words is asked about too


@dataclass(frozen=True)
class Spelling:
    """A spelling is how a corpus writes a span label, and the label outside all spans."""

    example: str = "B-PER"
    outside: str = "O"

    def __post_init__(self) -> None:
        if self.example not in (*_PATTERNS, _BARE) or not _OUTSIDE_LABEL.fullmatch(self.outside):
            raise ValueError("unknown spelling of labels")

    @property
    def is_bare(self) -> bool:
        """Tell whether a label is only a type, as in the scheme IO without its `I-`."""
        return self.example == _BARE

    @property
    def is_bracketed(self) -> bool:
        """Tell whether brackets open and close the spans."""
        return self.example.startswith("(")

    def fits(self, label: str) -> bool:
        """Tell whether a label is spelled this way."""
        if _OUTSIDE_LABEL.fullmatch(label):
            return True
        if self.is_bare:
            return not _MISSPELLED.fullmatch(label)
        return bool(re.fullmatch(_PATTERNS[self.example], label, re.DOTALL))

    def standard(self, labels: Column) -> Column:
        """Respell labels as `B-PER` and `O`. One that does not fit becomes `O`."""
        if self.is_bracketed:
            return self._without_brackets(labels)
        return labels.renamed(self._standard)

    def written(self, labels: Column) -> Column:
        """Respell standard labels this way. Brackets need well-formed IOBES."""
        return labels if self == _STANDARD else labels.renamed(self._written)

    def _standard(self, label: str) -> str:
        if label in (UNLABELLED, NOT_KNOWN) or _OUTSIDE_LABEL.fullmatch(label):
            return "O"
        if self.is_bare:
            return f"I-{label}"
        match = re.fullmatch(_PATTERNS[self.example], label, re.DOTALL)
        return "-".join(filter(None, match.group("position", "type"))) if match else "O"

    def _written(self, label: str) -> str:
        position, _, kind = label.partition("-")
        if self.is_bracketed:
            single = self.example.replace("PER", kind)
            return {"B": f"({kind}*", "E": "*)", "S": single}.get(position, "*")
        if label == "O" or not kind:
            return self.outside if label == "O" else label
        return re.sub("PER|B", lambda part: position if part[0] == "B" else kind, self.example)

    def _without_brackets(self, labels: Column) -> Column:
        """Give IOBES, where a `*` belongs to the last span that was opened and not yet closed."""
        kinds = labels.renamed(lambda label: label.strip("()*"))
        opens, shuts = labels.where(lambda x: x[0] == "("), labels.where(lambda x: x[-1] == ")")
        tokens = np.arange(len(opens))
        opened = np.maximum.accumulate(np.where(opens, tokens, -1))
        shut_before = np.maximum.accumulate(np.where(np.roll(shuts, 1) & (tokens > 0), tokens, 0))
        position = np.where(opened >= shut_before, 1 + opens + 2 * shuts, 0)
        names = [f"{x}-{kind}" if x != "O" else x for kind in kinds.types for x in "OIBES"]
        return Column(names, 5 * kinds.codes[opened] + position).renamed(str).take(slice(None))


_STANDARD = Spelling()


def spelling_of(labels: Column) -> Spelling:
    """Find the spelling that most labels have. If none has half of them, they are bare types."""
    return _spelling_of(tuple(labels.types[:_ENOUGH_TYPES]))


@lru_cache(64)
def _spelling_of(types: tuple[str, ...]) -> Spelling:
    outside = [label for label in types if _OUTSIDE_LABEL.fullmatch(label)]
    inside = [label for label in types if label not in (*outside, UNLABELLED, NOT_KNOWN)]
    fitting = {example: sum(map(Spelling(example).fits, inside)) for example in _PATTERNS}
    example = max(fitting, key=fitting.__getitem__)
    if 2 * fitting[example] < len(inside):
        example = _BARE
    return Spelling(example, "O" if "O" in outside else max(outside, default="O"))


def standard(labels: Column) -> Column:
    """Respell span labels as `B-PER` and `O`, however they are spelled."""
    return spelling_of(labels).standard(labels)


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
        """Keep the spans that the mask selects."""
        return Spans(self.starts[mask], self.lasts[mask], self.kinds[mask], self.types)


class Legality(NamedTuple):
    """This says which sequences of labels a scheme allows."""

    follows: np.ndarray  # [labels + 1, labels]; the last row is the start of the sentence
    closes: np.ndarray  # [labels], whether a sentence may end with it


def parse_label(label: str) -> tuple[int, str] | None:
    """Split a standard label: "B-creative-work" is (BEGIN, "creative-work"), "B" is (BEGIN, "")."""
    if label == "O":
        return OUTSIDE, ""
    prefix, hyphen, kind = label.partition("-")
    return (_PREFIXES[prefix], kind) if prefix in _PREFIXES and bool(hyphen) == bool(kind) else None


def has_span_labels(labels: Column) -> bool:
    """Tell whether every label marks a position in a span, or is outside. Bare types do not."""
    return any(all(map(Spelling(example).fits, labels.types)) for example in _PATTERNS)


def has_mostly_span_labels(labels: Column) -> bool:
    """Tell the same of a column that may have some mistyped or missing labels."""
    spelling = spelling_of(labels)
    return not spelling.is_bare and 2 * int(labels.where(spelling.fits).sum()) > len(labels.codes)


def marks_spans(column: Column) -> bool:
    """Tell whether a column is mostly `O`, or has span labels with types. `B` may be a POS tag."""
    if 2 * column.where("O".__eq__).sum() > len(column.codes):
        return True
    typed = (label for label in column.types if len(label) > 2)
    return has_mostly_span_labels(column) and any(map(spelling_of(column).fits, typed))


def span_tags(kind: str, length: int) -> list[str]:
    """Give the IOB2 tags of one span."""
    return [f"B-{kind}", *[f"I-{kind}"] * (length - 1)][:length]


def _parsed(labels: Sequence[str]) -> tuple[np.ndarray, Column]:
    parts = [parse_label(label) or (OUTSIDE, "") for label in labels]
    return np.array([prefix for prefix, _ in parts], np.int8), Column.of([k for _, k in parts])


def spans_of(labels: Column, offsets: np.ndarray) -> Spans:
    """Read as conlleval does: any label but O is in a span, which starts wherever it must."""
    labels = standard(labels)
    prefixes, kinds = _parsed(labels.types)
    tokens = np.flatnonzero((prefixes != OUTSIDE).take(labels.codes))  # often a small share
    codes = labels.codes[tokens].astype(np.intp)
    prefix, kind = prefixes[codes], kinds.codes[codes]
    opens_sentence = np.zeros(len(labels.codes) + 1, bool)
    opens_sentence[offsets] = True
    continues = np.zeros(len(tokens) + 1, bool)
    continues[1:-1] = (
        ((prefix[1:] == INSIDE) | (prefix[1:] == END))
        & ((prefix[:-1] == BEGIN) | (prefix[:-1] == INSIDE))
        & (kind[1:] == kind[:-1])
        & (np.diff(tokens) == 1)
        & ~opens_sentence[tokens[1:]]
    )
    starts, lasts = np.flatnonzero(~continues[:-1]), np.flatnonzero(~continues[1:])
    return Spans(tokens[starts], tokens[lasts], kind[starts], kinds.types)


def fields_of(labels: Column, offsets: np.ndarray) -> Iterator[tuple[int, int, str]]:
    """Yield (first token, end, type) of each span, and of each gap between them with the type O."""
    spans, done = spans_of(labels, offsets), 0
    for first, last, kind in np.stack([spans.starts, spans.lasts, spans.kinds], 1).tolist():
        if done < first:
            yield done, first, "O"
        yield first, (done := last + 1), spans.types[kind] or "span"
    if done < len(labels.codes):
        yield done, len(labels.codes), "O"


def labels_of(spans: Spans, offsets: np.ndarray, scheme: str) -> Column:
    """Write spans as labels in a scheme."""
    tokens = int(offsets[-1])
    lengths = spans.lasts - spans.starts + 1
    inside = np.arange(lengths.sum()) + np.repeat(
        spans.starts - (np.cumsum(lengths) - lengths), lengths
    )
    prefix, kind = np.full(tokens, OUTSIDE), np.zeros(tokens, np.int64)
    prefix[inside], kind[inside] = INSIDE, np.repeat(spans.kinds, lengths)
    if scheme == "iob1":
        prefix[spans.starts[_touches_its_like(spans, offsets)]] = BEGIN
    elif scheme == "ioe1":
        prefix[spans.lasts[np.roll(_touches_its_like(spans, offsets), -1)]] = END
    elif scheme == "ioe2":
        prefix[spans.lasts] = END
    elif scheme != "io":
        prefix[spans.starts] = BEGIN
    if scheme in _BOTH_ENDS:
        prefix[spans.lasts] = np.where(lengths == 1, SINGLE, END)
    letters = _BOTH_ENDS.get(scheme, "OBIES")
    names = [f"{x}-{name}" if name and x != "O" else x for name in spans.types for x in letters]
    return Column(names, kind * len(letters) + prefix).take(slice(None))


def _touches_its_like(spans: Spans, offsets: np.ndarray) -> np.ndarray:
    """For each span, tell whether one of its type ends just before it."""
    touches = np.zeros(len(spans), bool)
    touches[1:] = (spans.starts[1:] == spans.lasts[:-1] + 1) & (spans.kinds[1:] == spans.kinds[:-1])
    return touches & (offsets[offsets.searchsorted(spans.starts)] != spans.starts)


def convert(labels: Column, offsets: np.ndarray, scheme: str) -> Column:
    """Write the same spans in another scheme."""
    return labels_of(spans_of(labels, offsets), offsets, scheme)


def well_formed(spans: Spans, labels: Column, offsets: np.ndarray, scheme: str) -> np.ndarray:
    """For each span, tell whether it is written exactly as the scheme would write it."""
    labels = standard(labels)
    wrong = labels_of(spans, offsets, scheme).codes_in(labels.types) != labels.codes
    wrong_before = np.concatenate([[0], np.cumsum(wrong)])
    return wrong_before[spans.lasts + 1] == wrong_before[spans.starts]


def detect_scheme(labels: Column, offsets: np.ndarray) -> str:
    """Find the scheme of the majority of spans, so that a few ill-formed ones change nothing."""
    spans, labels = spans_of(labels, offsets), standard(labels)
    if not len(spans):
        return "iob2"
    letter = np.array([label[0] for label in labels.types])[labels.codes]
    count = Counter[str]()
    for label, tokens in zip(labels.types, np.bincount(labels.codes).tolist(), strict=False):
        count[label[0]] += tokens
    touches = _touches_its_like(spans, offsets)
    if count["E"] > 2 * (count["B"] + count["S"] + count["W"]):  # ends are marked, and starts not
        return (
            "ioe2" if (letter[spans.lasts[~np.roll(touches, -1)]] == "E").mean() > 0.5 else "ioe1"
        )
    if np.isin(letter[spans.lasts], list("ESLUW")).mean() > 0.5:
        return max(
            _BOTH_ENDS, key=lambda scheme: sum(map(count.__getitem__, _BOTH_ENDS[scheme][1:]))
        )
    if not count["B"]:
        return "io"
    # An IOB2 file may have a stray I- after O. In IOB1, nearly every span starts that way.
    return "iob1" if (letter[spans.starts[~touches]] == "I").mean() > 0.5 else "iob2"


def _openings(labels: Sequence[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give [previous label, label]: the prefix of each, and whether they have one type."""
    prefixes, kinds = _parsed([*labels, "O"])  # a sentence starts as if after O
    return prefixes[:, None], prefixes[None, :-1], kinds.codes[:, None] == kinds.codes[None, :-1]


def continuations(labels: Sequence[str]) -> np.ndarray:
    """Give [previous label, label]: whether `spans_of` puts the two in one span."""
    before, after, alike = _openings(labels)
    return np.isin(before, (BEGIN, INSIDE)) & np.isin(after, (INSIDE, END)) & alike


def touches(labels: Sequence[str]) -> np.ndarray:
    """Give [previous label, label]: whether they are in two spans of one type."""
    before, after, alike = _openings(labels)
    return (before != OUTSIDE) & (after != OUTSIDE) & alike & ~continuations(labels)


def legality(labels: Sequence[str], scheme: str) -> Legality:
    """Work out which of these standard labels may follow which, and which may come last."""
    before, after, alike = _openings(labels)
    is_open, goes_on = np.isin(before, (BEGIN, INSIDE)), np.isin(after, (INSIDE, END))
    if scheme in _BOTH_ENDS:
        return Legality(np.where(goes_on, is_open & alike, ~is_open), ~is_open[:-1, 0])
    if scheme in ("ioe1", "ioe2"):
        needs_more = before == (END if scheme == "ioe1" else INSIDE)
        return Legality(~needs_more | (goes_on & alike), ~needs_more[:-1, 0])
    needs_open = {"iob1": after == BEGIN, "iob2": after == INSIDE}.get(scheme, after < 0)
    return Legality((is_open & alike) | ~needs_open, np.ones(len(labels), bool))


def keep_types(labels: Column, kept: Sequence[str]) -> Column:
    """Turn the labels of all other span types into O."""
    spelling = spelling_of(labels)
    own = spelling.standard(labels).renamed(lambda x: x if x.partition("-")[2] in kept else "O")
    return spelling.written(own)
