"""A stretch of a file as it was read, and writing it back with predictions."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mixtron.corpus.layout import DOCUMENT_START, Layout
from mixtron.corpus.table import Column, Corpus


@dataclass(frozen=True)
class Batch:
    """Whole sentences, and the lines they were read from."""

    corpus: Corpus
    layout: Layout
    text: list[str]
    first_line: int

    def annotated(self, added: Sequence[Column], headings: Sequence[str]) -> str:
        """The text of a column file, with more columns: one value per token in each of `added`."""
        separator, lines = self.layout.separator, self.text
        blanks, whole = " \t" + separator, "\n".join([*lines, ""])
        endings, tokens = np.full(len(lines), "\n", object), self.corpus.lines - self.first_line
        for index, line in enumerate(lines if DOCUMENT_START in whole else ()):
            if line.startswith(DOCUMENT_START) and len(self.layout.split(line)) > 1:
                endings[index] = _appendix(["O"] * len(added), separator)
        if self.layout.header and self.first_line <= self.layout.skipped:
            endings[self.layout.skipped - self.first_line] = _appendix(headings, separator)
        if len(added) == 1:  # the common case, without a call for each token
            by_type = [_appendix([value], separator) for value in added[0].types]
            endings[tokens] = np.array(by_type, object)[added[0].codes]
        else:
            rows = zip(*(column.values() for column in added), strict=True)
            endings[tokens] = [_appendix(cells, separator) for cells in rows]
        if any(f"{blank}\n" in whole for blank in blanks):
            pairs = zip(lines, endings, strict=True)
            lines = [line if ending == "\n" else line.rstrip(blanks) for line, ending in pairs]
        pieces = [""] * (2 * len(lines))
        pieces[::2], pieces[1::2] = lines, endings.tolist()
        return "".join(pieces)

    def sentences(self) -> Iterator[tuple[str, "Batch"]]:
        """Each sentence's own lines, after the text that precedes them; then the text left over."""
        lines, offsets, done = self.corpus.lines - self.first_line, self.corpus.offsets, 0
        for start, end in [*pairwise(offsets.tolist()), (offsets[-1], offsets[-1])]:
            first = last = len(self.text)
            if end > start:
                first, last = lines[start], lines[end - 1] + 1
            if end > start and self.layout.format == "conllu":  # with its comments and ranges
                while first > done and self.text[first - 1].strip():
                    first -= 1
                while last < len(self.text) and self.text[last].strip():
                    last += 1
            table = [replace(c, codes=c.codes[start:end]) for c in self.corpus.table]
            corpus = replace(self.corpus, table=table, lines=self.corpus.lines[start:end])
            own = Batch(corpus, self.layout, self.text[first:last], self.first_line + first)
            yield "\n".join([*self.text[done:first], ""]), own
            done = last

    def filled(self, columns: dict[int, Sequence[str]]) -> str:
        """The text of a CoNLL-U file, with these columns replaced and all else as it was."""
        lines = list(self.text)
        for token, index in enumerate((self.corpus.lines - self.first_line).tolist()):
            cells = lines[index].strip(" \t").split("\t")
            for position, values in columns.items():
                cells[position] = values[token]
            lines[index] = "\t".join(cells)
        return "\n".join([*lines, ""])


def _appendix(cells: Sequence[str], separator: str) -> str:
    if separator in " \t":
        return separator + separator.join(cells) + "\n"
    row = io.StringIO()
    csv.writer(row, delimiter=separator, lineterminator="\n").writerow(["", *cells])
    return row.getvalue()
