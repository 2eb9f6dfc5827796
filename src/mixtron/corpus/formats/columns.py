"""Column files: a token on each line, with spaces, tabs, commas or semicolons between its cells."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from mixtron.corpus.cells import BLANKS, is_filled, trimmed
from mixtron.corpus.formats.reader import Batch, MalformedError, Predictions, Reader
from mixtron.corpus.layout import (
    DOCUMENT_START,
    SHARED_TASK_COLUMNS,
    Layout,
    detect_layout,
    refuse_doubtful_lines,
)
from mixtron.corpus.lines import Lines
from mixtron.corpus.numbering import with_numbering
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.plain_lines import plain_lines
from mixtron.corpus.rows import EMPTY_WORDS


class ColumnReader(Reader):
    """A reader of CoNLL's column files and of spreadsheets. Predictions become further columns."""

    takes_comments = True

    def __init__(self, sample: Lines, options: ReadOptions, source: str) -> None:
        super().__init__(sample, options, source)
        self._header = sample[self.layout.skipped - 1] if self.layout.header else None
        self._ids = dict.fromkeys(self.layout.sentence_ids, "")  # by column, the last seen
        self._sentence_width = self.layout.width

    def layout_of(self, sample: Lines) -> Layout:
        lines = sample.strings()
        layout = detect_layout(lines, self.options, self.source)
        sentences = layout.sentences(lines)
        layout = with_numbering(layout, sentences, self.options, self.source)
        refuse_doubtful_lines(layout, sentences, self.options, self.source)
        return layout

    def read_block(self, lines: Lines, first_line: int) -> None:
        """Split the plain lines all at once, and go through only the others."""
        layout, dialect = self.layout, self.layout.dialect
        needs_order = layout.sentence_ids or layout.numbers_part or layout.open_ended
        if needs_order or dialect.separator not in BLANKS:
            super().read_block(lines, first_line)
            return
        markers = [DOCUMENT_START, *filter(None, [self._header])]
        markers += ['"'] * (dialect.quoted != "none") + ["\t"] * (dialect.separator == " ")
        table, plain = plain_lines(lines, dialect.separator, layout.width, markers)
        self.read_around(lines, first_line, plain, self.rows.add_table(table))

    def read_line(self, line: str, number: int) -> None:
        layout, rows = self.layout, self.rows
        if not (line and (cells := layout.split(line))):
            if layout.blanks_part:
                rows.end_sentence()
            if line:
                rows.oddities["separator lines that are not empty"] += 1
        elif DOCUMENT_START in cells[: 2 if layout.names else 1] or line == self._header:
            rows.end_sentence()  # a header comes again where files were joined
            rows.document += 1
            rows.oddities["header rows" if line == self._header else f"{DOCUMENT_START} lines"] += 1
        elif (
            cells[0][:1] == "#" and not rows.open_tokens and layout.is_comment(line.strip(), cells)
        ):
            rows.note_comment(line)
        else:
            self._follow_ids(cells)
            rows.add_token(self._checked(cells, number), number)

    def _follow_ids(self, cells: list[str]) -> None:
        """End a sentence where an id changes. A spreadsheet may give it on the first row alone."""
        names = self.layout.names
        for at, last in self._ids.items():
            if at < len(cells):
                if is_filled(cells[at]) and cells[at] != last:
                    self.rows.end_sentence()
                    self.rows.document += at == names.get("document")
                    self._ids[at] = cells[at]
                cells[at] = self._ids[at]
        if self.layout.numbers_part and self.rows.open_tokens and names["id"] < len(cells):
            first = self.rows.rows[self.rows.ends[-1]] * self.layout.width + names["id"]
            if cells[names["id"]] == self.rows.cells[first]:
                self.rows.end_sentence()

    def _checked(self, cells: list[str], number: int) -> list[str]:
        layout, width = self.layout, self.layout.width
        if layout.open_ended and not self.rows.open_tokens:
            self._sentence_width = max(len(cells), SHARED_TASK_COLUMNS)
        if len(cells) != self._sentence_width:
            cause = f"expected {self._sentence_width} columns, found {len(cells)}"
            raise MalformedError(cause + self._advice(cells, number))
        if layout.open_ended:  # the last column stays last, since predictions are there
            cells = [*[*cells[:-1], *[""] * width][: width - 1], cells[-1]]
        if "" in cells and not cells[word := layout.names.get("word", 0)]:
            if layout.dialect.separator != "\t":
                raise MalformedError(f"column {word} is empty")
            self.rows.oddities[EMPTY_WORDS] += 1
        return cells

    def _advice(self, cells: list[str], number: int) -> str:
        if self.layout.width >= SHARED_TASK_COLUMNS and not self.layout.open_ended:
            return "; if sentences differ in width, as in CoNLL-2009 and 2012, pass --word-column"
        dialect = self.layout.dialect
        if (dialect.separator not in BLANKS or dialect.quoted != "none") and len(
            cells
        ) < self.layout.width:
            return "; a cell may not hold a line break, or a quote that is never closed"
        if not self.rows.lines and number <= 10 and not self.layout.header:
            return f"; if this is a title, pass --skip-lines {number}"
        return "; --skip-malformed leaves such sentences out" * (not self.options.skip_malformed)

    def written(self, batch: Batch, predictions: Predictions) -> str:
        layout, lines, added = self.layout, batch.text, list(predictions.values())
        separator, tokens = layout.dialect.separator, batch.corpus.lines - batch.first_line
        if len(added) == 1:  # the common case, without a call for each token
            cells, own = [(value,) for value in added[0].types], added[0].codes
        else:
            cells = list(zip(*(column.values() for column in added), strict=True))
            own = np.arange(len(cells), dtype=np.int32)
        rows = [list(predictions), ["O"] * len(added), *cells]
        endings = Lines.of(["", *(_appendix(row, separator) for row in rows)])
        codes = np.zeros(len(lines), np.int32)  # [line], of its ending
        for index in lines.holding(DOCUMENT_START).tolist():
            if lines[index].startswith(DOCUMENT_START) and len(layout.split(lines[index])) > 1:
                codes[index] = 2
        for index in lines.holding(self._header).tolist() if self._header else ():
            codes[index] = 1 if lines[index] == self._header else codes[index]
        codes[tokens] = 3 + own
        last_bytes = lines.utf8[lines.starts[1:][codes > 0] - 2]
        if any(blank in last_bytes for blank in (BLANKS + separator).encode()):
            pairs = zip(lines, codes.tolist(), strict=True)
            lines = Lines.of([self._tidied(line) if code else line for line, code in pairs])
        return lines.with_endings(endings, codes)

    def _tidied(self, line: str) -> str:
        """Drop the blanks after a row, but not the separators of its own empty cells."""
        separator, cells = self.layout.dialect.separator, self.layout.split(line)
        return line.rstrip(BLANKS + separator) + separator * (len(cells) - len(trimmed(cells)))


def _appendix(cells: Sequence[str], separator: str) -> str:
    if separator in BLANKS:
        return separator + separator.join(cells)
    row = io.StringIO()
    csv.writer(row, delimiter=separator, lineterminator="\n").writerow(["", *cells])
    return row.getvalue().removesuffix("\n")
