"""JSON lines have a sentence in each record, as lists of tokens and tags or as text with offsets.

doccano, Prodigy and spaCy keep spans by offsets. Their text is cut into tokens without a look at
the spans, so that no prediction can depend on them.
"""

import json
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mixtron.corpus.layout import BLANKS, Layout
from mixtron.corpus.lines import Lines
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import Batch, MalformedError, Parser, Predictions
from mixtron.corpus.partial_spans import CUTTING_SPANS, marked
from mixtron.corpus.roles import OFFSETS, positions_by_name, role_of
from mixtron.corpus.schemes import fields_of, span_tags, spelling_of
from mixtron.corpus.table import Column
from mixtron.errors import InputError, unknown
from mixtron.text.forms import composed
from mixtron.text.habits import Habits

if TYPE_CHECKING:
    from mixtron.text.sentences import Splitter

_UNANSWERED = ("reject", "ignore")  # Prodigy's verdicts on a record, or a span, that is no gold
# Text is in tokens already if a period or comma stands apart, and no such mark clings to a word.
_MARK_APART = re.compile(r"\s[.,](\s|$)")
_MARK_ON_WORD = re.compile(r"[^\s\d:;!?-][,;!?)\]](\s|$)|\S[\u3001\u3002\uff0c]")
_SPAN_KEYS = ("entities", "ents", "spans", "labels", "label", "predicted")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # which only JSON's escapes can bring in

Record = dict[str, Any]


class Span(NamedTuple):
    """A span is a stretch of text with a type. A token's type is its word, as a model reads it."""

    start: int
    end: int
    kind: str


class JsonLinesParser(Parser):
    """This parser takes the records' keys for columns. Predictions become further keys."""

    line_is_sentence = keeps_gold = True

    @staticmethod
    def is_declared(suffixes: set[str], first_row: str, sample: Lines) -> bool:
        is_named = bool(suffixes & {".jsonl", ".ndjson"}) and not first_row.startswith("[")
        return is_named or (first_row.startswith('{"') and first_row.endswith("}"))

    @staticmethod
    def sniff(layout: Layout, sample: Lines, options: ReadOptions, source: str) -> Layout:
        skipped, records = layout.skipped_lines, []
        for number, line in enumerate(sample[skipped:], skipped + 1):
            try:
                records += [_record(line)] if line.strip(BLANKS) else []
            except MalformedError as error:
                if not options.skip_malformed:
                    raise InputError(str(error), source, number) from error
        first = next((record for record in records if any(record.values())), {})
        word = _word_key(first, options.word_column, source)
        lists = (key for key in first if _is_flat(first[key]) and key != word)
        others = sorted(key for key in lists if _is_column(key, word, records))
        present = {key for record in records for key in record if _are_spans(record[key])}
        if not others and present.intersection(_SPAN_KEYS) and isinstance(first.get("text"), str):
            word = word if options.word_column else "text"  # into which the offsets point
        if has_offsets := isinstance(first[word], str):
            named = (key for key in present if key.lower() == str(options.label_column).lower())
            others = list(dict.fromkeys([*named, *(key for key in _SPAN_KEYS if key in present)]))
        keys = word, *sorted(others, key="predicted".__eq__)
        names = positions_by_name(keys) | {"word": 0} | ({OFFSETS: 0} if has_offsets else {})
        return replace(layout, width=len(keys), header=True, headings=keys, names=names)

    def parse_line(self, line: str, number: int) -> None:
        if not line.strip(BLANKS):
            return
        record, keys = _record(line), self.layout.headings
        if OFFSETS in self.layout.names:
            tokens, text = self._tokens(record), record.get(keys[0], "")
            columns = [[token.kind for token in tokens]]
            gold = {} if self.options.is_for_a_model else record  # which cannot even spoil it then
            for key in keys[1:]:
                columns.append(_span_labels(gold, key, text, tokens, self.rows.oddities))
        else:
            columns = [_cells(record, key) for key in keys]
        for key, cells in zip(keys, columns, strict=True):
            if len(cells) != len(columns[0]):
                cause = f"{key} has {len(cells)} items, and {keys[0]} has {len(columns[0])}"
                raise MalformedError(cause)
            if "\\u" in line and _NOT_TEXT.search("".join(cells)):
                raise MalformedError(f"{key} holds a NUL or half of a surrogate pair")
        if record.get("answer") in _UNANSWERED:
            columns[1:] = [["_"] * len(cells) for cells in columns[1:]]
        self.rows.add_sentence(columns, number)

    def _tokens(self, record: Record) -> list[Span]:
        """Give the record's own tokens, or else those that a model's splitter, or ours, finds."""
        text_key = self.layout.headings[0]
        if not isinstance(text := record.get(text_key), str):
            raise MalformedError(f"{text_key} should be text")
        if record.get("tokens") and _are_spans(record["tokens"]):
            own = (Span(a, b, text[a:b]) for a, b, _ in _spans(record, "tokens", text))
            return [token for token in own if token.kind.strip()]
        if isinstance(record.get("tokens"), list) and (placed := _placed(record["tokens"], text)):
            return placed
        if _MARK_APART.search(text) and not _MARK_ON_WORD.search(text):
            return [Span(*run.span(), run[0]) for run in re.finditer(r"\S+", text)]
        splitter = self.options.splitter or default_splitter()
        return [
            Span(start, start + len(token), word)
            for whole in splitter.split(text, "whole")
            for start, token, word in zip(
                whole.starts, whole.tokens, splitter.words(whole), strict=True
            )
        ]

    def written(self, batch: Batch, predictions: Predictions) -> str:
        lines = list(batch.text)
        by_key = {key: batch.by_line(column) for key, column in predictions.items()}
        for index in batch.by_line(batch.corpus.table[0]):
            record = _record(lines[index])
            added: Record = {key: values[index] for key, values in by_key.items()}
            if OFFSETS in self.layout.names and "predicted" in added:
                added["predicted"] = _predicted_spans(self._tokens(record), added["predicted"])
            lines[index] = json.dumps(record | added, ensure_ascii=False)
        return "\n".join([*lines, ""])


def _record(line: str) -> Record:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise MalformedError(f"not valid JSON: {getattr(error, 'msg', 'too deep')}") from error
    if not isinstance(record, dict):
        raise MalformedError("expected a JSON object on each line")
    return record


def _is_flat(value: Any) -> bool:
    return isinstance(value, list) and all(type(item) in (str, int, float) for item in value)


def _are_spans(value: Any) -> bool:
    """Tell whether a value is a list of lists or objects, as a list of spans is."""
    return isinstance(value, list) and all(isinstance(item, list | dict) for item in value)


def _word_key(record: Record, given: str | None, source: str) -> str:
    """Choose a list of tokens if there is one, and otherwise the text."""
    keys = [key for key in record if record[key] and _is_flat(record[key])]
    keys += [key for key in record if isinstance(record[key], str)]
    for key in keys:
        if key.lower() == given.lower() if given else role_of(key) == "word":
            return key
    cause = f"--word-column: {unknown('key', given or 'tokens', keys)}"
    raise InputError(cause if keys else "no record has a list of tokens or a text", source)


def _is_column(key: str, word: str, records: list[Record]) -> bool:
    """Tell whether a list has a known name, or else an item for each token in every record."""
    pairs = ((record.get(key), record.get(word)) for record in records)
    fits = (isinstance(a, list) and isinstance(b, list) and len(a) == len(b) for a, b in pairs)
    return role_of(key) is not None or all(fits)


def _cells(record: Record, key: str) -> list[str]:
    if not _is_flat(record.get(key)):
        raise MalformedError(f"{key} should be a list of words or tags")
    return [str(item).strip(" ") or str(item)[:1] for item in record[key]]


@cache
def default_splitter() -> "Splitter":
    """Make the rules that cut the text of records before there is a model of them."""
    from mixtron.text.conventions import Conventions  # slow to import
    from mixtron.text.sentences import Splitter

    return Splitter(Conventions((), Habits(is_of_offsets=True)))


def _placed(words: list[Any], text: str) -> list[Span]:
    """Find a list of words in the text that they spell. If they spell another, find none."""
    found, end = [], 0
    for word in filter(str.strip, map(str, words)):
        if (start := text.find(word, end)) < 0 or text[end:start].strip():
            return []
        found.append(Span(start, end := start + len(word), word))
    return [] if text[end:].strip() else found


def _span_labels(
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


def _predicted_spans(tokens: list[Span], labels: list[str]) -> list[Span]:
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
        elif span.get("answer") not in _UNANSWERED:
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
