"""This stage of the reader turns lines into batches of sentences, as a `Layout` says."""

import logging
from abc import ABC, abstractmethod
from array import array
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import chain, pairwise
from pkgutil import resolve_name
from typing import ClassVar, cast

import numpy as np

from mixtron.config.limits import MAX_SENTENCE_TOKENS
from mixtron.corpus.formats import FORMATS
from mixtron.corpus.layout import Layout
from mixtron.corpus.lines import Lines
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

log = logging.getLogger(__name__)

SAMPLE_LINES = 3000  # that `sniff` looks at
NBEST_LISTS = "sentences with an n-best list"
COMMENTS = "comment lines"
DOCUMENT_MARKS, SECOND_RANK = ("newdoc", "begin document"), "# rank = 2"  # in comments
SKIPPED = "malformed sentences skipped"
EMPTY_WORDS = "rows with an empty first cell or word"

Predictions = Mapping[str, Column]  # by the name of the column that each is to become


class MalformedError(Exception):
    """A line spoils its sentence. The message gives the cause."""


@cache
def parser_of(name: str | None) -> type["Parser"]:
    """Give the parser of a format. Any other layout, such as word-tag-head, is one of columns."""
    return resolve_name(f"mixtron.corpus.formats.{FORMATS.get(name or '', FORMATS['columns'])}")


class Parser(ABC):
    """A parser reads one file in one format, and can write the file back with predictions."""

    line_is_sentence: ClassVar[bool] = False
    takes_comments: ClassVar[bool] = False  # whether `# key = value` may precede a sentence
    keeps_gold: ClassVar[bool] = False  # whether predictions go beside the labels, not over them

    def __init__(self, layout: Layout, options: ReadOptions, source: str) -> None:
        self.layout, self.options, self.source = layout, options, source
        self.rows = Rows(layout.width, source)
        self._first_skipped = ""  # the place and cause

    @staticmethod
    def is_declared(suffixes: set[str], first_row: str, sample: Lines) -> bool:
        """Tell `sniff` whether a file declares this format, by its name or its first lines."""
        return False

    @staticmethod
    def sniff(layout: Layout, sample: Lines, options: ReadOptions, source: str) -> Layout:
        """Complete a layout for `sniff`. By default the columns are a word and its label."""
        return replace(layout, width=2)

    @abstractmethod
    def parse_line(self, line: str, number: int) -> None:
        """Add a line's tokens to `rows`, or raise MalformedError."""

    @abstractmethod
    def written(self, batch: "Batch", predictions: Predictions) -> str:
        """Give a batch's text with the predictions in it, and all else as it was."""

    def batches(self, blocks: Iterator[Lines]) -> Iterator["Batch"]:
        """Parse a file's blocks of lines, and after each yield the sentences that have ended."""
        rows, source, text, first_line = self.rows, self.source, Lines.of([]), 1
        for lines in chain(self._at_blank_lines(blocks), [None]):
            if lines is None:
                self.finish()
            else:
                skip = max(0, self.layout.skipped_lines + 1 - first_line - len(text))
                self.parse_block(lines[skip:], first_line + len(text) + skip)
                rows.refuse_endless_sentence()
                text = Lines.joined([text, lines])
            done = rows.lines[rows.ends[-1]] - first_line if rows.open_tokens else len(text)
            if done or rows.ends[-1]:
                ended = rows.take_ended(self.layout.names)
                yield Batch(ended, self, text[:done], first_line, rows.document)
                text, first_line = text[done:], first_line + done
        if count := rows.oddities[SKIPPED]:
            log.warning(
                "%s: %s: %d; the first is at %s", source, SKIPPED, count, self._first_skipped
            )
        if count := rows.oddities[EMPTY_WORDS]:
            log.warning("%s: %s: %d; an empty cell is read as _", source, EMPTY_WORDS, count)

    def _at_blank_lines(self, blocks: Iterator[Lines]) -> Iterator[Lines]:
        """Keep a long block's open sentence for the next block, since whole ones read faster."""
        held, may_wait = (
            Lines.of([]),
            self.layout.blank_lines_split and not self.line_is_sentence,
        )
        for block in blocks:
            lines = Lines.joined([held, block])
            blanks = np.flatnonzero(np.diff(lines.starts) == 1)
            waits = may_wait and len(lines) > SAMPLE_LINES and len(blanks)
            cut = blanks[-1] + 1 if waits else len(lines)
            yield lines[:cut]
            held = lines[cut:]
        if held:
            yield held

    def parse_block(self, lines: Lines, first_line: int) -> None:
        """Parse consecutive lines."""
        for number, line in enumerate(lines, first_line):
            self._parse_or_skip(line, number)

    def _parse_or_skip(self, line: str, number: int) -> None:
        try:
            self.parse_line(line, number)
        except MalformedError as error:
            self.skip_or_refuse(str(error), number)

    def parse_other_lines(
        self,
        lines: Lines,
        first_line: int,
        regular: np.ndarray,
        rows_of: np.ndarray,
        ignored: np.ndarray | bool = False,
    ) -> None:
        """Parse lines, of which those at `regular` are tokens whose rows are stored already."""
        is_other = lines.starts[1:] - lines.starts[:-1] > 1
        empty = (~is_other).nonzero()[0]
        is_other[regular] = is_other[ignored] = False
        others = np.append(is_other.nonzero()[0], len(lines))
        rows, numbers = array("q", rows_of.tobytes()), array("q", (regular + first_line).tobytes())
        ends = regular.searchsorted(empty).tolist()
        tokens, blanks = (
            pairwise([0, *each.searchsorted(others).tolist()]) for each in (regular, empty)
        )
        for index, (first, last), between in zip(others.tolist(), tokens, blanks, strict=True):
            own_ends = [end - first for end in ends[slice(*between)]]
            if first < last or own_ends:
                self.rows.add_tokens(rows[first:last], numbers[first:last], own_ends)
            if index < len(lines):
                self._parse_or_skip(lines[index], first_line + index)

    def finish(self) -> None:
        """Parse the end of the file."""
        self.rows.end_sentence()

    def skip_or_refuse(self, cause: str, number: int) -> None:
        """Deal with a malformed line as the user asked."""
        if not self.options.skip_malformed:
            raise InputError(cause, self.source, number)
        self._first_skipped = self._first_skipped or f"line {number}: {cause}"
        self.rows.is_malformed = True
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
    """A batch holds whole sentences, and the lines that they were read from."""

    corpus: Corpus
    parser: Parser
    text: Lines
    first_line: int
    open_document: int = 0  # the one that the file is in after these lines

    def split_at_open_document(self) -> list["Batch"]:
        """Separate the documents that have ended from the one that has not."""
        corpus = self.corpus
        ended = int(corpus.documents.searchsorted(self.open_document))
        if ended in (0, len(corpus)):
            return [self]
        last, first = corpus.lines[corpus.offsets[ended] + np.array([-1, 0])] - self.first_line
        blanks = (at for at in range(last + 1, first) if not self.text[at].strip())
        cut = int(next(blanks, last)) + 1
        before, after = map(corpus.select, np.split(np.arange(len(corpus)), [ended]))
        return [
            replace(self, corpus=before, text=self.text[:cut]),
            replace(self, corpus=after, text=self.text[cut:], first_line=self.first_line + cut),
        ]

    def written(self, predictions: Predictions) -> str:
        """Give the lines with the predictions in them, in the file's own format."""
        return self.parser.written(self, predictions)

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
            if end > start and self.parser.layout.format == "conllu":  # with comments and ranges
                while first > done and self.text[first - 1].strip():
                    first -= 1
                while last < len(self.text) and self.text[last].strip():
                    last += 1
            table = [replace(c, codes=c.codes[start:end]) for c in self.corpus.table]
            corpus = replace(self.corpus, table=table, lines=self.corpus.lines[start:end])
            own = Batch(corpus, self.parser, self.text[first:last], self.first_line + first)
            yield self.text[done:first].text(), own
            done = last


@dataclass
class Rows:
    """This gathers a parser's tokens. Those past `ends[-1]` are of a sentence that is open."""

    width: int
    source: str
    tables: list[list[Column]] = field(default_factory=list)  # the first rows, as columns
    encoded_rows: int = 0  # how many those are
    cells: list[str] = field(default_factory=list)  # of the rest, row after row
    rows: "array[int]" = field(default_factory=lambda: array("q"))  # [token]; tokens may share one
    lines: "array[int]" = field(default_factory=lambda: array("q"))
    ends: list[int] = field(default_factory=lambda: [0])
    documents: list[int] = field(default_factory=list)
    oddities: Counter[str] = field(default_factory=Counter)
    document: int = 0
    is_malformed: bool = False  # whether the open sentence is to be skipped

    @property
    def open_tokens(self) -> int:
        """Count the open sentence's tokens."""
        return len(self.lines) - self.ends[-1]

    def add_token(self, cells: list[str], line: int) -> None:
        """Add a row to the open sentence. An empty cell reads `_`."""
        self.rows.append(self.encoded_rows + len(self.cells) // self.width)
        self.cells += [cell or "_" for cell in cells] if "" in cells else cells
        self.lines.append(line)

    def add_tokens(self, rows: "array[int]", lines: "array[int]", ends: list[int]) -> None:
        """Add rows that are stored already. A sentence ends after so many as each of `ends`."""
        one_by_one, done = len(ends) if len(rows) > MAX_SENTENCE_TOKENS else 1, 0
        for end in ends[:one_by_one]:  # which may be malformed or too long
            self.rows += rows[done:end]
            self.lines += lines[done:end]
            self.end_sentence()
            done = end
        before = len(self.lines) - done
        later = [before + end for end in dict.fromkeys(ends) if end > done]
        self.ends += later
        self.documents += [self.document] * len(later)
        self.rows += rows[done:]
        self.lines += lines[done:]

    def add_sentence(self, columns: list[list[str]], line: int) -> None:
        """Add a whole sentence that stands on one line, given column by column."""
        first, tokens = self.encoded_rows + len(self.cells) // self.width, len(columns[0])
        self.cells += [cell or "_" for row in zip(*columns, strict=True) for cell in row]
        self.rows.extend(range(first, first + tokens))
        self.lines.extend([line] * tokens)
        self.end_sentence()

    def add_table(self, columns: list[tuple[Lines, np.ndarray]]) -> np.ndarray:
        """Store encoded columns whose rows are no tokens yet, and give those rows' numbers."""
        self._encode_cells()
        first = self.encoded_rows
        table = [Column(cast(list[str], types), codes) for types, codes in columns]
        self.tables.append(table)
        self.encoded_rows += len(table[0].codes)
        return np.arange(first, self.encoded_rows)

    def _encode_cells(self) -> None:
        if self.cells:
            table = [Column.of(self.cells[at :: self.width]) for at in range(self.width)]
            self.tables.append(table)
            self.encoded_rows += len(self.cells) // self.width
            self.cells = []

    def end_sentence(self) -> None:
        """Close the open sentence, if there is one."""
        if self.is_malformed:
            del self.rows[self.ends[-1] :], self.lines[self.ends[-1] :]
            self.oddities[SKIPPED] += 1
            self.is_malformed = False
        elif self.open_tokens:
            self.refuse_endless_sentence()
            self.ends.append(len(self.lines))
            self.documents.append(self.document)

    def note_comment(self, line: str) -> None:
        """Count a comment, which may start a document or give a rank in an n-best list."""
        self.document += line.lstrip("# ").startswith(DOCUMENT_MARKS)
        self.oddities[COMMENTS] += 1
        if line == SECOND_RANK:
            self.oddities[NBEST_LISTS] += 1

    def refuse_endless_sentence(self) -> None:
        """Refuse an open sentence that is past the limit."""
        if self.open_tokens > MAX_SENTENCE_TOKENS:
            cause = f"a sentence of over {MAX_SENTENCE_TOKENS:,} tokens; blank lines must part them"
            raise InputError(cause, self.source, self.lines[self.ends[-1]])

    def take_ended(self, names: dict[str, int]) -> Corpus:
        """Hand over the sentences that have ended, and keep only the open one."""
        self._encode_cells()
        ended = self.ends[-1]
        rows, kept = np.array(self.rows[:ended], np.int64), self.rows[ended:]
        tables = self.tables or [[Column.of([])] * self.width]
        table = [Column.joined(parts) for parts in zip(*tables, strict=True)]
        is_whole = np.array_equal(rows, np.arange(self.encoded_rows))
        table = table if is_whole else [column.decoded() for column in table]
        corpus = Corpus(
            table if is_whole else [column.take(rows) for column in table],
            names,
            np.array(self.ends, np.int64),
            np.array(self.documents, np.int64),
            np.array(self.lines[:ended], np.int64),
            self.source,
            self.oddities,
        )
        self.tables, self.encoded_rows = [], 0
        self.cells = [c.types[c.codes[row]] for row in kept for c in table]
        self.rows, self.lines = array("q", range(len(kept))), self.lines[ended:]
        self.ends, self.documents = [0], []
        return corpus
