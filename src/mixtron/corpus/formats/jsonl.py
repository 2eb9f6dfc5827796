"""JSON lines: a sentence in each record, as lists of tokens and tags or as text with offsets."""

import json
import re
from typing import Any

from mixtron.corpus.cells import BLANKS
from mixtron.corpus.formats import offsets
from mixtron.corpus.formats.offsets import Record
from mixtron.corpus.formats.reader import Batch, MalformedError, Predictions, Reader
from mixtron.corpus.layout import Layout
from mixtron.corpus.lines import Lines
from mixtron.corpus.names import OFFSETS, positions_by_name, role_of
from mixtron.errors import InputError, unknown

_SPAN_KEYS = ("entities", "ents", "spans", "labels", "label", "predicted")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # which only JSON's escapes can bring in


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


class JsonLinesReader(Reader):
    """A reader whose columns are the records' keys. Predictions become further keys."""

    line_is_sentence = True

    def layout_of(self, sample: Lines) -> Layout:
        skipped, records = self.options.skip_lines or 0, []
        for number, line in enumerate(sample[skipped:], skipped + 1):
            try:
                records += [_record(line)] if line.strip(BLANKS) else []
            except MalformedError as error:
                if not self.options.skip_malformed:
                    raise InputError(str(error), self.source, number) from error
        first = next((record for record in records if any(record.values())), {})
        word = self._word_key(first)
        lists = (key for key in first if _is_flat(first[key]) and key != word)
        others = sorted(key for key in lists if _is_column(key, word, records))
        present = {key for record in records for key in record if offsets.are_spans(record[key])}
        if not others and present.intersection(_SPAN_KEYS) and isinstance(first.get("text"), str):
            word = word if self.options.word_column else "text"  # into which the offsets point
        self._has_offsets = isinstance(first[word], str)
        if self._has_offsets:
            named = (
                key for key in present if key.lower() == str(self.options.label_column).lower()
            )
            others = list(dict.fromkeys([*named, *(key for key in _SPAN_KEYS if key in present)]))
        self._keys = [word, *sorted(others, key="predicted".__eq__)]
        names = positions_by_name(self._keys) | {"word": 0}
        names |= {OFFSETS: 0} if self._has_offsets else {}
        return Layout("jsonl", len(self._keys), names, header=True, skipped=skipped)

    def _word_key(self, record: Record) -> str:
        """Choose a list of tokens if there is one, and otherwise the text."""
        keys = [key for key in record if record[key] and _is_flat(record[key])]
        keys += [key for key in record if isinstance(record[key], str)]
        given = self.options.word_column
        for key in keys:
            if key.lower() == given.lower() if given else role_of(key) == "word":
                return key
        cause = f"--word-column: {unknown('key', given or 'tokens', keys)}"
        raise InputError(cause if keys else "no record has a list of tokens or a text", self.source)

    def read_line(self, line: str, number: int) -> None:
        if not line.strip(BLANKS):
            return
        record = _record(line)
        if self._has_offsets:
            tokens, text = self._tokens(record), record.get(self._keys[0], "")
            columns = [[token.kind for token in tokens]]
            gold = {} if self.options.is_for_a_model else record  # which cannot even spoil it then
            for key in self._keys[1:]:
                columns.append(offsets.labels(gold, key, text, tokens, self.rows.oddities))
        else:
            columns = [self._cells(record, key) for key in self._keys]
        for key, cells in zip(self._keys, columns, strict=True):
            if len(cells) != len(columns[0]):
                cause = f"{key} has {len(cells)} items, and {self._keys[0]} has {len(columns[0])}"
                raise MalformedError(cause)
            if "\\u" in line and _NOT_TEXT.search("".join(cells)):
                raise MalformedError(f"{key} holds a NUL or half of a surrogate pair")
        if record.get("answer") in offsets.UNANSWERED:
            columns[1:] = [["_"] * len(cells) for cells in columns[1:]]
        self.rows.add_sentence(columns, number)

    def _tokens(self, record: Record) -> list[offsets.Span]:
        return offsets.tokens_of(record, self._keys[0], self.options.splitter)

    @staticmethod
    def _cells(record: Record, key: str) -> list[str]:
        if not _is_flat(record.get(key)):
            raise MalformedError(f"{key} should be a list of words or tags")
        return [str(item).strip(" ") or str(item)[:1] for item in record[key]]

    def written(self, batch: Batch, predictions: Predictions) -> str:
        lines = list(batch.text)
        by_key = {key: batch.by_line(column) for key, column in predictions.items()}
        for index in batch.by_line(batch.corpus.table[0]):
            record = _record(lines[index])
            added: Record = {key: values[index] for key, values in by_key.items()}
            if self._has_offsets and "predicted" in added:
                added["predicted"] = offsets.predicted(self._tokens(record), added["predicted"])
            lines[index] = json.dumps(record | added, ensure_ascii=False)
        return "\n".join([*lines, ""])


def _is_column(key: str, word: str, records: list[Record]) -> bool:
    """Tell whether a list has a known name, or else an item for each token in every record."""
    pairs = ((record.get(key), record.get(word)) for record in records)
    fits = (isinstance(a, list) and isinstance(b, list) and len(a) == len(b) for a, b in pairs)
    return role_of(key) is not None or all(fits)
