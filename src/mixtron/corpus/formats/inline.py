"""A sentence is one line, as `The/at jury/nn`, and a tag follows its last separator."""

import re
from collections.abc import Iterable
from dataclasses import replace

from mixtron.corpus.layout import (
    Layout,
    split_at_blanks,
)
from mixtron.corpus.lines import Lines
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import Batch, MalformedError, Parser, Predictions
from mixtron.errors import InputError

_TOKEN = re.compile(r"[^ \t]+")


def tagged_share(lines: Iterable[str], separator: str, tags: int = 1) -> float:
    """Give the share of tokens that have a word and so many tags, each after this separator."""
    tokens = [token for line in lines for token in split_at_blanks(line)]
    return sum(token[1:-1].count(separator) >= tags for token in tokens) / max(len(tokens), 1)


class InlineParser(Parser):
    """This parses `word/TAG`, `word/POS/TAG` or bare words. Predictions replace the last tag."""

    line_is_sentence = True

    @staticmethod
    def sniff(layout: Layout, sample: Lines, options: ReadOptions, source: str) -> Layout:
        lines, separator = sample[layout.skipped_lines :], options.tag_separator
        tagged = tagged_share(lines, separator) > 0.5
        return replace(layout, width=1 + tagged + (tagged_share(lines[:100], separator, 2) > 0.95))

    def parse_line(self, line: str, number: int) -> None:
        if self.layout.comments and line.startswith("#"):
            self.rows.note_comment(line)
            return
        columns, separator = [split_at_blanks(line)], self.options.tag_separator
        while len(columns) < self.layout.width:
            tokens = columns[0]
            # The tag may be the separator itself, as in `///`.
            cuts = [token.rfind(separator, 1, -1) for token in tokens]
            if -1 in cuts:
                raise MalformedError(f"{tokens[cuts.index(-1)]!r:.40} is not word{separator}TAG")
            words = [token[:cut] for token, cut in zip(tokens, cuts, strict=True)]
            tags = [token[cut + 1 :] for token, cut in zip(tokens, cuts, strict=True)]
            columns[:1] = words, tags
        self.rows.add_sentence(columns, number)

    def written(self, batch: Batch, predictions: Predictions) -> str:
        labels, separator = self.only_labels(predictions), self.options.tag_separator
        for label in labels.types:
            if separator in label[:-1] or " " in label:
                cause = f"the label {label!r:.40} cannot be written as word{separator}TAG"
                raise InputError(f"{cause}; see --tag-separator", self.source)
        lines, kept = list(batch.text), batch.corpus.table[: max(self.layout.width - 1, 1)]
        by_line = [batch.by_line(column) for column in kept]
        for index, tags in batch.by_line(labels).items():
            tokens = map(separator.join, zip(*(each[index] for each in by_line), tags, strict=True))
            gaps = zip(_TOKEN.split(lines[index]), [*tokens, ""], strict=True)
            lines[index] = "".join(gap + token for gap, token in gaps)
        return "\n".join([*lines, ""])
