"""Text with spans by character offsets, as doccano, Prodigy and spaCy keep it in JSON records.

The text is cut into tokens without a look at the spans, so that no prediction can depend on them.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mixtron.corpus.formats.reader import MalformedError
from mixtron.corpus.partial_spans import CUTTING_SPANS, marked
from mixtron.corpus.schemes import fields_of, span_tags
from mixtron.corpus.spellings import spelling_of
from mixtron.corpus.table import Column
from mixtron.text.forms import composed
from mixtron.text.habits import Habits

if TYPE_CHECKING:
    from mixtron.text.sentences import Splitter

UNANSWERED = ("reject", "ignore")  # Prodigy's verdicts on a record, or a span, that is no gold
# Text is in tokens already if a period or comma stands apart, and no such mark clings to a word.
_MARK_APART = re.compile(r"\s[.,](\s|$)")
_MARK_ON_WORD = re.compile(r"[^\s\d:;!?-][,;!?)\]](\s|$)|\S[\u3001\u3002\uff0c]")

Record = dict[str, Any]


class Span(NamedTuple):
    """A stretch of a record's text, with its type. A token's is its word, as a model reads it."""

    start: int
    end: int
    kind: str


def are_spans(value: Any) -> bool:
    """Tell whether a value is a list of lists or objects, as a list of spans is."""
    return isinstance(value, list) and all(isinstance(item, list | dict) for item in value)


@cache
def without_a_model() -> "Splitter":
    """Make the rules that cut the text of records before there is a model of them."""
    from mixtron.text.conventions import Conventions  # slow to import
    from mixtron.text.sentences import Splitter

    return Splitter(Conventions((), Habits(is_of_offsets=True)))


def tokens_of(record: Record, text_key: str, splitter: "Splitter | None") -> list[Span]:
    """Give the record's own tokens, or else those that a model's splitter, or ours, finds."""
    if not isinstance(text := record.get(text_key), str):
        raise MalformedError(f"{text_key} should be text")
    if record.get("tokens") and are_spans(record["tokens"]):
        own = (Span(a, b, text[a:b]) for a, b, _ in _spans(record, "tokens", text))
        return [token for token in own if token.kind.strip()]
    if isinstance(record.get("tokens"), list) and (placed := _placed(record["tokens"], text)):
        return placed
    if _MARK_APART.search(text) and not _MARK_ON_WORD.search(text):
        return [Span(*run.span(), run[0]) for run in re.finditer(r"\S+", text)]
    splitter = splitter or without_a_model()
    return [
        Span(start, start + len(token), word)
        for whole in splitter.split(text, "whole")
        for start, token, word in zip(
            whole.starts, whole.tokens, splitter.words(whole), strict=True
        )
    ]


def _placed(words: list[Any], text: str) -> list[Span]:
    """Find a list of words in the text that they spell. If they spell another, find none."""
    found, end = [], 0
    for word in filter(str.strip, map(str, words)):
        if (start := text.find(word, end)) < 0 or text[end:start].strip():
            return []
        found.append(Span(start, end := start + len(word), word))
    return [] if text[end:].strip() else found


def labels(
    record: Record, key: str, text: str, tokens: list[Span], oddities: Counter[str]
) -> list[str]:
    """Give the IOB2 tags of the spans at a key. A span that cuts a token takes all of it."""
    starts, ends = [token.start for token in tokens], [token.end for token in tokens]
    found, taken = ["O"] * len(tokens), 0
    for start, end, kind in _spans(record, key, text):
        first, beyond = bisect_right(ends, start), bisect_left(starts, end)
        if first < beyond and (starts[first] < start or ends[beyond - 1] > end):
            oddities[CUTTING_SPANS] += 1
            kind = marked(
                kind, max(start - starts[first], 0), min(end, ends[beyond - 1]) - starts[first]
            )
        first, taken = max(first, taken), max(beyond, taken)
        found[first:taken] = span_tags(kind, taken - first)
    return found


def predicted(tokens: list[Span], labels: list[str]) -> list[Span]:
    """Turn predicted labels into [start, end, type], one for each span or else for each token."""
    column = Column.of(labels)
    if "O" not in labels and spelling_of(column).is_bare:
        return [token._replace(kind=label) for token, label in zip(tokens, labels, strict=True)]
    fields = fields_of(column, np.array([0, len(labels)]))
    return [Span(tokens[a].start, tokens[b - 1].end, kind) for a, b, kind in fields if kind != "O"]


def _spans(record: Record, key: str, text: str) -> list[Span]:
    """Read spans given as [start, end, type] or as objects, and refuse those that overlap."""
    given = record.get(key) or []
    quoted: dict[Span, Any] = {}  # with the text that each says it covers
    for span in given if isinstance(given, list) else [given]:
        if not isinstance(span, dict):
            quoted[_checked(span, span, key)] = None
        elif span.get("answer") not in UNANSWERED:
            edges = [span.get(edge, span.get(f"{edge}_offset")) for edge in ("start", "end")]
            kind = span.get("label", span.get("type", span.get("labels")))
            kind = kind[0] if isinstance(kind, list) and len(kind) == 1 else kind  # Label Studio's
            fields = [*edges, "token" if key == "tokens" else kind]
            quoted[_checked(fields, span, key)] = span.get("text")
    spans = sorted(_in_characters(quoted, text))
    for before, after in pairwise(spans):
        if after.start < before.end:
            cause = f"the spans {list(before)} and {list(after)} overlap"
            raise MalformedError(f"{cause}; --skip-malformed leaves such records out")
    return spans


def _checked(fields: Any, given: Any, key: str) -> Span:
    match fields:
        case [int(start), int(end), str(kind), *_] if kind.strip():
            return Span(start, end, kind.strip())
    raise MalformedError(f"{given!r:.60} in {key} is not a start, an end and one label")


def _in_characters(quoted: dict[Span, Any], text: str) -> list[Span]:
    """Hold spans against the text that they quote, which may show that they count in UTF-16."""
    if (fault := _first_fault(quoted, text)) is None:
        return list(quoted)
    if all(isinstance(quote, str) for quote in quoted.values()):  # JavaScript counts an emoji as 2
        units = accumulate((1 + (letter > "\uffff") for letter in text), initial=0)
        place = {unit: at for at, unit in enumerate(units)}
        moved = {
            Span(place.get(start, -1), place.get(end, -1), kind): quote
            for (start, end, kind), quote in quoted.items()
        }
        if _first_fault(moved, text) is None:
            return list(moved)
    raise MalformedError(fault)


def _first_fault(quoted: dict[Span, Any], text: str) -> str | None:
    for (start, end, _), quote in quoted.items():
        span = f"the span from {start} to {end}"
        if not 0 <= start < end <= len(text):
            return f"{span} is not within the text"
        if isinstance(quote, str) and _letters(quote) != _letters(text[start:end]):
            return f"{span} covers {text[start:end]!r:.40}, but says that it is {quote!r:.40}"
    return None


def _letters(text: str) -> str:
    """Drop white space, since exports trim it, and some write a line break as two characters."""
    return composed("".join(text.replace("\\n", "").split()))
