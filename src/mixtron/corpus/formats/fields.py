"""In these formats, of citations or addresses, each token is in a field, which is a span."""

import re
from collections.abc import Iterator

import numpy as np

from mixtron.corpus.layout import (
    BLANKS,
    split_at_blanks,
)
from mixtron.corpus.parse import Batch, MalformedError, Parser, Predictions
from mixtron.corpus.schemes import fields_of, span_tags
from mixtron.corpus.table import Column

_TAG = re.compile(r"<(/?)([^\W\d][\w.-]*|[0-9]+)>")


def _fields(words: list[str], labels: list[str]) -> Iterator[tuple[str, str]]:
    for first, end, kind in fields_of(Column.of(labels), np.array([0, len(labels)])):
        yield " ".join(words[first:end]), kind


class FieldParser(Parser):
    """This parses a record on each line, as in `<author> A. Cau. </author> <title> ...`."""

    line_is_sentence = True

    def parse_line(self, line: str, number: int) -> None:
        before, *pieces = _TAG.split(line)
        words = split_at_blanks(before)
        if words and pieces:
            raise MalformedError(f"{before.strip()!r:.40} stands outside any field")
        labels = ["_"] * len(words)  # a line without tags is text to be tagged
        for at in range(0, len(pieces), 6):
            slash, kind, text, *closing = pieces[at : at + 6]
            if slash or closing[:2] != ["/", kind]:
                raise MalformedError(f"<{slash}{kind}> is not one of a pair round a field")
            if any(map(str.isalnum, closing[2])):  # a stray full stop goes with the field before
                raise MalformedError(f"{closing[2].strip()!r:.40} stands outside any field")
            own = split_at_blanks(f"{text} {closing[2]}")
            words += own
            labels += span_tags(kind, len(own))
        self.rows.add_sentence([words, labels], number)

    def written(self, batch: Batch, predictions: Predictions) -> str:
        lines, words = list(batch.text), batch.by_line(batch.corpus.table[0])
        for index, labels in batch.by_line(self.only_labels(predictions)).items():
            fields = _fields(words[index], labels)
            lines[index] = " ".join(f"<{kind}> {text} </{kind}>" for text, kind in fields)
        return "\n".join([*lines, ""])


class FieldLineParser(Parser):
    """This parses a field on each line, as in `North Metro |3`. Blank lines part the records."""

    def parse_line(self, line: str, number: int) -> None:
        text, bar, kind = line.strip(BLANKS).rpartition("|")
        words = split_at_blanks(text if bar else kind)
        if bar and not (words and kind):
            raise MalformedError("expected a field's text, a bar and its type")
        if not words:
            self.rows.end_sentence()
        labels = span_tags(kind.strip(BLANKS), len(words)) if bar else ["_"] * len(words)
        for row in zip(words, labels, strict=True):
            self.rows.add_token(list(row), number)

    def written(self, batch: Batch, predictions: Predictions) -> str:
        lines, words = [f"{line}\n" for line in batch.text], batch.by_line(batch.corpus.table[0])
        for index in (batch.corpus.lines - batch.first_line).tolist():
            lines[index] = ""
        for index, labels in batch.by_line(self.only_labels(predictions)).items():
            lines[index] = "".join(f"{t} |{kind}\n" for t, kind in _fields(words[index], labels))
        return "".join(lines)
