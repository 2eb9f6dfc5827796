"""This format is CoNLL-U, CoNLL-X or CoNLL-U Plus, whose `global.columns` names any columns.

The conllu package reads the comments and the ids. Its parser of whole files cannot serve: it splits
a form at two spaces, takes the form `#tag` for a comment, and keeps no line numbers.
"""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_comment_line, parse_id_value

from mixtron.corpus.layout import (
    BLANKS,
    Layout,
    data_lines,
)
from mixtron.corpus.lines import Lines
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.parse import (
    COMMENTS,
    DOCUMENT_MARKS,
    SECOND_RANK,
    Batch,
    MalformedError,
    Parser,
    Predictions,
)

_DECLARATION = "global.columns"
_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_HEAD = re.compile(r"[-_ 0-9]*")
_WORD_ID = re.compile(r"[1-9][0-9]{0,8}")


def declared_columns(line: str) -> list[str]:
    """List the columns that a line of `global.columns` names, in lower case."""
    comment = parse_comment_line(line) if line.startswith("#") and _DECLARATION in line else []
    return (dict(comment).get(_DECLARATION) or "").lower().split()


def is_plus(layout: Layout) -> bool:
    """Tell whether a file declares columns of its own, so that one more can be added."""
    return tuple(layout.names) != DEFAULT_FIELDS


class ConlluParser(Parser):
    """This parser passes over ranges and empty nodes. Predictions fill their columns in place."""

    takes_comments = True

    def __init__(self, layout: Layout, options: ReadOptions, source: str) -> None:
        super().__init__(layout, options, source)
        self._id, self._columns = layout.names.get("id"), list(layout.headings)

    @staticmethod
    def is_declared(suffixes: set[str], first_row: str, sample: Lines) -> bool:
        """Look for declared columns, the suffix, or rows of ten cells with an id and a head."""
        is_named = ".conllu" in suffixes and len(first_row.split()) > 7
        if is_named or any(map(declared_columns, sample[:20])):
            return True
        rows = [line.strip(BLANKS).split("\t") for line in data_lines(sample[:300])]
        full = [row for row in rows if len(row) == len(DEFAULT_FIELDS)]
        fitting = sum(bool(_ID.fullmatch(row[0]) and _HEAD.fullmatch(row[6])) for row in full)
        return 2 * fitting >= len(rows) > 0

    @staticmethod
    def sniff(layout: Layout, sample: Lines, options: ReadOptions, source: str) -> Layout:
        declared = filter(None, map(declared_columns, sample[layout.skipped_lines :][:20]))
        columns = tuple(next(declared, DEFAULT_FIELDS))
        names = {name: at for at, name in enumerate(columns)}
        return replace(layout, separator="\t", width=len(columns), headings=columns, names=names)

    def parse_block(self, lines: Lines, first_line: int) -> None:
        """Split the regular lines at once, and take those whose id is plainly the next in turn."""
        columns, regular = lines.regular_rows("\t", self.rows.width, markers=[])
        rows, comments = self.rows.add_table(columns), self._plain_comments(lines)
        if self._id is not None:
            ids, codes = columns[self._id]
            numbers = np.full(len(lines), -2)  # of each line, where an empty one is 0
            numbers[np.diff(lines.starts) == 1] = 0
            by_type = [int(cell) if _WORD_ID.fullmatch(cell) else -2 for cell in ids]
            numbers[regular] = np.array(by_type, np.int64)[codes]
            follows = np.zeros(len(lines), np.bool_)
            follows[~comments] = np.diff(numbers[~comments], prepend=-2) == 1
            regular, rows = regular[follows[regular]], rows[follows[regular]]
        self.rows.oddities += Counter({COMMENTS: int(comments.sum())})
        self.parse_other_lines(lines, first_line, regular, rows, comments)

    def _plain_comments(self, lines: Lines) -> np.ndarray:
        """Mark the lines that can only be comments, and that need only be counted."""
        comments = (lines.utf8[lines.starts[:-1]] == ord("#")) & (self._id == 0)
        for marker in (_DECLARATION, *DOCUMENT_MARKS, SECOND_RANK) if comments.any() else ():
            comments[lines.holding(marker)] = False
        return comments

    def parse_line(self, line: str, number: int) -> None:
        rows, cells = self.rows, line.split("\t")
        is_regular = len(cells) == rows.width and line[:1] not in "#\t" and " " not in line
        if not (is_regular or (cells := self._irregular_cells(line))):
            return
        if self._id is None or cells[self._id] == str(rows.open_tokens + 1):
            rows.add_token(cells, number)
        elif not rows.is_malformed:
            self._pass_over(cells[self._id])

    def _irregular_cells(self, line: str) -> list[str]:
        """Give a token's cells without the blanks round them, and none for any other line."""
        if not (text := line.strip(BLANKS)):
            self.rows.end_sentence()
            return []
        cells = self.layout.split(line)
        is_token = len(cells) == self.rows.width > 1 and self._id != 0  # with a form like #tag
        if (declared := declared_columns(text)) or (text[0] == "#" and not is_token):
            if declared not in ([], self._columns):
                raise MalformedError(f"{_DECLARATION} differs from that of the lines above")
            self.rows.note_comment(text)
            return []
        if len(cells) != self.rows.width:
            hint = "; tabs must part them, or else pass --format columns" * (len(cells) == 1)
            raise MalformedError(f"expected {self.rows.width} columns, found {len(cells)}{hint}")
        return cells

    def _pass_over(self, cell: str) -> None:
        """Count a range or an empty node, and refuse any other id that is out of turn."""
        try:
            found = parse_id_value(cell)
        except (ParseException, ValueError) as error:
            raise MalformedError(f"{error!s:.80}") from error
        if not isinstance(found, tuple):
            hint = "; a blank line must end each sentence" if found == 1 else ""
            raise MalformedError(f"expected token {self.rows.open_tokens + 1}, found {found}{hint}")
        self.rows.oddities["multiword tokens" if found[1] == "-" else "empty nodes"] += 1

    def written(self, batch: Batch, predictions: Predictions) -> str:
        """Fill the columns of these names. One that the file lacks is added, and declared."""
        added = [name for name in predictions if name not in self._columns]
        columns = [*self._columns, *added]
        values = {columns.index(name): column.values() for name, column in predictions.items()}
        lines, widened = list(batch.text), replace(self.layout, width=len(columns))
        for index, line in enumerate(lines if added else ()):
            if declared_columns(line):
                lines[index] = " ".join([line.rstrip(), *map(str.upper, added)])
            elif len(cells := self.layout.split(line)) == self.rows.width:
                lines[index] = "\t".join(cells + ["_"] * len(added))
        for token, index in enumerate((batch.corpus.lines - batch.first_line).tolist()):
            cells = lines[index].split("\t")
            if len(cells) != len(columns) or lines[index].endswith(" "):
                cells = widened.split(lines[index])
            for at, own in values.items():
                cells[at] = own[token]
            lines[index] = "\t".join(cells)
        return "\n".join([*lines, ""])
