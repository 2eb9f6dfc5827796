"""A `Layout` records how a file is to be read, and cuts its lines into cells.

pandas cannot cut the lines: it keeps no line numbers, and takes a `"` token for an opening quote.
Neither can a bare `str.split()`, which also splits at NBSP and U+2028, and those belong to tokens.
"""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal

from mixtron.corpus.schemes import parse_label

BLANKS = " \t"
SEPARATORS = {"tab": "\t", "space": " ", "comma": ",", "semicolon": ";"}
QUOTED = re.compile(r'".*"', re.DOTALL)
# pandas quotes a cell of a tabbed file if it holds a quote, and Excel also if it holds a comma.
QUOTED_FOR_A_MARK = re.compile(r'"(?=[^",]*+(,|""))([^"]|"")++"')
DOCUMENT_START = "-DOCSTART-"
SHARED_TASK_COLUMNS = 11  # CoNLL-2009 and 2012 have so many or more, and one for each predicate
PLAIN_TEXT = "this looks like plain text, with no columns; `mixtron predict --text` tags such"
_SURE_COMMENT = re.compile(
    r"#+ ?(new(doc|par)\b|(begin|end) document\b|[^\W\d][\w.:-]*( [\w.-]+)? ?=( |$)|\w+=\S+$)"
)


@dataclass(frozen=True)
class Layout:
    """A layout holds all that was decided about a file. The stages after `sniff` only obey it."""

    format: str
    encoding: str = "utf-8"
    separator: str = " "  # commas and semicolons always mean CSV
    width: int = 0
    skipped_lines: int = 0  # of title and header
    header: bool = False  # whether the file itself gives the names
    headings: tuple[str, ...] = ()  # CoNLL-U's columns, or the keys of JSON records
    names: dict[str, int] = field(default_factory=dict)  # the file's own, to positions
    roles: dict[str, int] = field(default_factory=dict)  # those, with `word`, `pos` and `label`
    comments: bool | None = None  # None leaves it to `is_comment`
    # The rest is of column files only.
    header_line: str | None = None
    quoted: Literal["none", "quotes", "all"] = "none"  # cells with a mark in them, or all, as by R
    last_cells: frozenset[str] = frozenset()  # of the sample's tokens, if there are comments
    sentence_ids: tuple[int, ...] = ()  # the columns where a change starts a sentence
    blank_lines_split: bool = True  # whether a blank line starts one too
    first_id_splits: bool = False  # whether a token number that starts again does
    variable_width: bool = False  # whether each sentence has a width of its own

    def split(self, line: str) -> list[str]:
        """Give a line's cells, `width` of them if it can be read so. A blank line has none.

        An empty cell keeps its place, and one of spaces is a space.
        """
        width = self.width
        if self.separator == "\t" and " " not in line and '"' not in line:  # the usual case
            cells = line.split("\t") if line.strip("\t") else []
        elif self.separator == " ":
            cells = split_at_blanks(line)
        else:
            cells = line.split("\t") if self.separator == "\t" else self._as_csv(line)
            cells = [cell.strip(BLANKS) or " "[: len(cell)] for cell in cells]
            if not any(map(is_filled, cells)):
                return []
        if self.quoted != "none" and '"' in line:
            is_cut = 0 < width < len(filled(cells))  # at a separator between quotes
            cells = self._as_csv(line) if is_cut else list(map(self._unquoted, cells))
        if 0 < width < len(cells):
            if not any(map(is_filled, cells[width:])):
                return cells[:width]
            if self.separator == "\t" and len(filled(cells)) == width:  # tabs that only align
                return filled(cells)
        return cells

    def _as_csv(self, line: str) -> list[str]:
        padded = f'{self.separator} "' in line
        try:
            return next(csv.reader([line], delimiter=self.separator, skipinitialspace=padded), [])
        except csv.Error:  # a field past the csv module's limit; it is then reported as ragged
            return [line]

    def _unquoted(self, cell: str) -> str:
        if (QUOTED if self.quoted == "all" else QUOTED_FOR_A_MARK).fullmatch(cell):
            inner = re.sub(r'["\\]"' if self.quoted == "all" else '""', '"', cell[1:-1])
            return inner.strip(BLANKS) or inner[:1]
        return cell

    def is_comment(self, line: str, cells: list[str]) -> bool:
        """Decide of a line that starts with `#` and comes before its sentence's first token."""
        if self.comments and len(cells) == self.width > 1 and not _SURE_COMMENT.match(line):
            is_span_label = len(cells[-1]) > 2 and parse_label(cells[-1])
            return not (cells[-1] in self.last_cells or is_span_label)
        if self.comments is not None:
            return self.comments
        if len(cells) != self.width:
            return line[1:2] in ("", " ", "\t", "#") or bool(_SURE_COMMENT.match(line))
        return "\t" not in line and bool(_SURE_COMMENT.match(line))


def split_at_blanks(line: str) -> list[str]:
    """Cut a line at its spaces and tabs."""
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def is_filled(cell: str) -> bool:
    """Tell whether a cell of `Layout.split` holds more than blanks."""
    return cell not in ("", " ")


def filled(cells: list[str]) -> list[str]:
    """Keep the cells that hold more than blanks."""
    return [cell for cell in cells if cell not in ("", " ")]


def trimmed(cells: list[str]) -> list[str]:
    """Drop the empty cells at the end of a row."""
    end = len(cells)
    while end and not is_filled(cells[end - 1]):
        end -= 1
    return cells[:end]


def data_lines(lines: Iterable[str]) -> list[str]:
    """Keep the lines that surely hold tokens, or failing that, all that are not blank."""
    data = [line for line in lines if line.strip(BLANKS) and not line.startswith(DOCUMENT_START)]
    return [line for line in data if line.lstrip(BLANKS)[0] != "#"] or data
