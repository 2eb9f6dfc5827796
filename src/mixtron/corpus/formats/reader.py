"""What every file format provides, and the batches in which a file is read and written back."""

from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import ClassVar

import numpy as np

from mixtron.corpus.layout import Layout
from mixtron.corpus.lines import Lines
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.rows import Rows
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

Predictions = Mapping[str, Column]  # by the name of the column that each is to become


class MalformedError(Exception):
    """A line spoils its sentence. The message gives the cause."""


class Reader(ABC):
    """A reader of one file in one format, which can also write the file back with predictions."""

    line_is_sentence: ClassVar[bool] = False
    takes_comments: ClassVar[bool] = False  # whether `# key = value` may precede a sentence

    def __init__(self, sample: Lines, options: ReadOptions, source: str) -> None:
        self.options, self.source = options, source
        self.layout = self.layout_of(sample)
        self.rows = Rows(self.layout.width, source)
        self.first_skipped = ""  # the place and cause

    @abstractmethod
    def layout_of(self, sample: Lines) -> Layout:
        """Find the file's columns from its first lines."""

    @abstractmethod
    def read_line(self, line: str, number: int) -> None:
        """Add a line's tokens to `rows`, or raise MalformedError."""

    @abstractmethod
    def written(self, batch: "Batch", predictions: Predictions) -> str:
        """Give a batch's text with the predictions in it, and all else as it was."""

    def read_block(self, lines: Lines, first_line: int) -> None:
        """Read consecutive lines."""
        for number, line in enumerate(lines, first_line):
            self._read_or_skip(line, number)

    def _read_or_skip(self, line: str, number: int) -> None:
        try:
            self.read_line(line, number)
        except MalformedError as error:
            self.skip_or_refuse(str(error), number)

    def read_around(
        self, lines: Lines, first_line: int, plain: np.ndarray, rows_of: np.ndarray
    ) -> None:
        """Read lines, of which those at `plain` are tokens whose rows are stored already."""
        is_other = lines.starts[1:] - lines.starts[:-1] > 1
        empty = (~is_other).nonzero()[0]
        is_other[plain] = False
        others = np.append(is_other.nonzero()[0], len(lines))
        rows, numbers = array("q", rows_of.tobytes()), array("q", (plain + first_line).tobytes())
        ends = plain.searchsorted(empty).tolist()
        tokens, blanks = (
            pairwise([0, *each.searchsorted(others).tolist()]) for each in (plain, empty)
        )
        for index, (first, last), between in zip(others.tolist(), tokens, blanks, strict=True):
            own_ends = [end - first for end in ends[slice(*between)]]
            if first < last or own_ends:
                self.rows.add_tokens(rows[first:last], numbers[first:last], own_ends)
            if index < len(lines):
                self._read_or_skip(lines[index], first_line + index)

    def finish(self) -> None:
        """Read the end of the file."""
        self.rows.end_sentence()

    def skip_or_refuse(self, cause: str, number: int) -> None:
        """Deal with a malformed line as the user asked."""
        if not self.options.skip_malformed:
            raise InputError(cause, self.source, number)
        self.first_skipped = self.first_skipped or f"line {number}: {cause}"
        self.rows.is_spoiled = True
        if self.line_is_sentence:
            self.rows.end_sentence()

    def only_labels(self, predictions: Predictions) -> Column:
        """Give the predicted labels, for a format that has room for nothing else."""
        if len(predictions) > 1 or "head" in predictions:
            cause = f"the format {self.layout.format} has room for only one label on a token"
            raise InputError(cause, self.source)
        return next(iter(predictions.values()))


@dataclass(frozen=True)
class Batch:
    """Whole sentences, and the lines that they were read from."""

    corpus: Corpus
    reader: Reader
    text: Lines
    first_line: int
    open_document: int = 0  # the one that the file is in after these lines

    def parted(self) -> list["Batch"]:
        """Part the documents that have ended from the one that has not."""
        corpus = self.corpus
        ended = int(corpus.documents.searchsorted(self.open_document))
        if ended in (0, len(corpus)):
            return [self]
        last, first = corpus.lines[corpus.offsets[ended] + np.array([-1, 0])] - self.first_line
        cut = int(
            next((at for at in range(last + 1, first) if not self.text[at].strip()), last) + 1
        )
        before, after = map(corpus.select, np.split(np.arange(len(corpus)), [ended]))
        return [
            replace(self, corpus=before, text=self.text[:cut]),
            replace(self, corpus=after, text=self.text[cut:], first_line=self.first_line + cut),
        ]

    def written(self, predictions: Predictions) -> str:
        """Give the lines with the predictions in them, in the file's own format."""
        return self.reader.written(self, predictions)

    def by_line(self, column: Column) -> dict[int, list[str]]:
        """Map the index of each sentence's first line in `text` to its values in a column."""
        firsts = self.corpus.lines[self.corpus.offsets[:-1]] - self.first_line
        return dict(zip(firsts.tolist(), self.corpus.by_sentence(column), strict=True))

    def sentences(self) -> Iterator[tuple[str, "Batch"]]:
        """Yield each sentence after the text that precedes it, and then the text left over."""
        lines, offsets, done = self.corpus.lines - self.first_line, self.corpus.offsets, 0
        for start, end in [*pairwise(offsets.tolist()), (offsets[-1], offsets[-1])]:
            first = last = len(self.text)
            if end > start:
                first, last = lines[start], lines[end - 1] + 1
            if end > start and self.reader.layout.format == "conllu":  # with comments and ranges
                while first > done and self.text[first - 1].strip():
                    first -= 1
                while last < len(self.text) and self.text[last].strip():
                    last += 1
            table = [replace(c, codes=c.codes[start:end]) for c in self.corpus.table]
            corpus = replace(self.corpus, table=table, lines=self.corpus.lines[start:end])
            own = Batch(corpus, self.reader, self.text[first:last], self.first_line + first)
            yield self.text[done:first].text(), own
            done = last
