"""A column file has a token on each line, and spaces, tabs, commas or semicolons between cells."""

import csv
import io
from collections.abc import Sequence

import numpy as np

from mixtron.corpus.layout import (
    BLANKS,
    DOCUMENT_START,
    SHARED_TASK_COLUMNS,
    Layout,
    is_filled,
    trimmed,
)
from mixtron.corpus.lines import Lines
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import EMPTY_WORDS, Batch, MalformedError, Parser, Predictions
from mixtron.corpus.sniff_columns import sniff_columns


class ColumnParser(Parser):
    """This parses CoNLL's column files and spreadsheets. Predictions become further columns."""

    takes_comments = keeps_gold = True

    def __init__(self, layout: Layout, options: ReadOptions, source: str) -> None:
        super().__init__(layout, options, source)
        self._ids = dict.fromkeys(layout.sentence_ids, "")  # by column, the last seen
        self._sentence_width = layout.width

    @staticmethod
    def sniff(layout: Layout, sample: Lines, options: ReadOptions, source: str) -> Layout:
        return sniff_columns(layout, sample.strings(), options, source)

    def parse_block(self, lines: Lines, first_line: int) -> None:
        """Split the regular lines all at once, and go through only the others."""
        layout = self.layout
        needs_order = layout.sentence_ids or layout.first_id_splits or layout.variable_width
        if needs_order or layout.separator not in BLANKS:
            super().parse_block(lines, first_line)
            return
        markers = [DOCUMENT_START, *filter(None, [layout.header_line])]
        markers += ['"'] * (layout.quoted != "none") + ["\t"] * (layout.separator == " ")
        columns, regular = lines.regular_rows(layout.separator, layout.width, markers)
        self.parse_other_lines(lines, first_line, regular, self.rows.add_table(columns))

    def parse_line(self, line: str, number: int) -> None:
        layout, rows = self.layout, self.rows
        if not (line and (cells := layout.split(line))):
            if layout.blank_lines_split:
                rows.end_sentence()
            if line:
                rows.oddities["separator lines that are not empty"] += 1
        elif DOCUMENT_START in cells[: 2 if layout.names else 1] or line == layout.header_line:
            rows.end_sentence()  # a header comes again where files were joined
            rows.document += 1
            kind = "header rows" if line == layout.header_line else f"{DOCUMENT_START} lines"
            rows.oddities[kind] += 1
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
        if self.layout.first_id_splits and self.rows.open_tokens and names["id"] < len(cells):
            first = self.rows.rows[self.rows.ends[-1]] * self.layout.width + names["id"]
            if cells[names["id"]] == self.rows.cells[first]:
                self.rows.end_sentence()

    def _checked(self, cells: list[str], number: int) -> list[str]:
        layout, width = self.layout, self.layout.width
        if layout.variable_width and not self.rows.open_tokens:
            self._sentence_width = max(len(cells), SHARED_TASK_COLUMNS)
        if len(cells) != self._sentence_width:
            cause = f"expected {self._sentence_width} columns, found {len(cells)}"
            raise MalformedError(cause + self._advice(cells, number))
        if layout.variable_width:  # the last column stays last, since predictions are there
            cells = [*[*cells[:-1], *[""] * width][: width - 1], cells[-1]]
        if "" in cells and not cells[word := layout.names.get("word", 0)]:
            if layout.separator != "\t":
                raise MalformedError(f"column {word} is empty")
            self.rows.oddities[EMPTY_WORDS] += 1
        return cells

    def _advice(self, cells: list[str], number: int) -> str:
        if self.layout.width >= SHARED_TASK_COLUMNS and not self.layout.variable_width:
            return "; if sentences differ in width, as in CoNLL-2009 and 2012, pass --word-column"
        is_csv = self.layout.separator not in BLANKS or self.layout.quoted != "none"
        if is_csv and len(cells) < self.layout.width:
            return "; a cell may not hold a line break, or a quote that is never closed"
        if not self.rows.lines and number <= 10 and not self.layout.header:
            return f"; if this is a title, pass --skip-lines {number}"
        return "; --skip-malformed leaves such sentences out" * (not self.options.skip_malformed)

    def written(self, batch: Batch, predictions: Predictions) -> str:
        layout, lines, added = self.layout, batch.text, list(predictions.values())
        separator, tokens = layout.separator, batch.corpus.lines - batch.first_line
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
        for index in lines.holding(layout.header_line).tolist() if layout.header_line else ():
            codes[index] = 1 if lines[index] == layout.header_line else codes[index]
        codes[tokens] = 3 + own
        last_bytes = lines.utf8[lines.starts[1:][codes > 0] - 2]
        if any(blank in last_bytes for blank in (BLANKS + separator).encode()):
            pairs = zip(lines, codes.tolist(), strict=True)
            lines = Lines.of([self._tidied(line) if code else line for line, code in pairs])
        return lines.with_endings(endings, codes)

    def _tidied(self, line: str) -> str:
        """Drop the blanks after a row, but not the separators of its own empty cells."""
        separator, cells = self.layout.separator, self.layout.split(line)
        return line.rstrip(BLANKS + separator) + separator * (len(cells) - len(trimmed(cells)))


def _appendix(cells: Sequence[str], separator: str) -> str:
    if separator in BLANKS:
        return separator + separator.join(cells)
    row = io.StringIO()
    csv.writer(row, delimiter=separator, lineterminator="\n").writerow(["", *cells])
    return row.getvalue().removesuffix("\n")
