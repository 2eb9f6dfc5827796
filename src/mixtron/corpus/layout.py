"""A `Layout` records how a file is to be read, and the names of columns stand for roles in it.

pandas cannot cut the lines: it keeps no line numbers, and takes a `"` token for an opening quote.
Neither can a bare `str.split()`, which also splits at NBSP and U+2028, and those belong to tokens.
"""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from mixtron.corpus.schemes import parse_label
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError, unknown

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

_NUMBER = r"([ _.-]?(#|id|idx|index|no|num|number))"
_TAGS = r"([ _-]?(tags?|labels?))"
ENTITIES = rf"(\w+:)?(ner?|bio|iob2?|entity){_TAGS}?"  # as `CONLL:NER` is in CoNLL-U Plus
CHUNKS = rf"(\w+:)?chunks?{_TAGS}?"
POS_TAGS = rf"[ux]?pos{_TAGS}?"
ANY_IDS = r".+(id|[ _.-](#|idx|index|no|num|number))"  # as `tweet_id` is
ANY_LABELS = r"((gold|true)[ _-]?)?(tags?|labels?)"
_HEADINGS = {
    "sentence": rf"(sentence|sent){_NUMBER}?",
    "document": rf"doc(ument)?{_NUMBER}?",
    "id": rf"(token|word|tok){_NUMBER}|#|id|idx|index|no|num|number",
    "row": r"|unnamed: \d+",  # as pandas and R head their index
    "word": r"words?|tokens?|form|text",
    "pos": POS_TAGS,
    "label": rf"{ANY_LABELS}|{ENTITIES}|chunk{_TAGS}",
    "other": r"chunks?|lemma|head|deprel|feats|gold|pred(icted|iction)?|class",
}
NUMBERING = ("id", "sentence", "document", "row")
OFFSETS = "text:offsets"  # a further name of the words, if we cut them from a record's text
CONLLX_NAMES = {"cpostag": "upos", "postag": "xpos"}
_ROLES = {"word", "pos", "label"}
TREE_ROLES = {"head", "deprel"}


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
    split_at_blank_lines: bool = True
    split_at_first_id: bool = False  # whether a token number that starts again starts a sentence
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


def role_of(name: str) -> str | None:
    """Give the role that a heading stands for, `other` for a known one without, or else None."""
    return next(
        (role for role, names in _HEADINGS.items() if re.fullmatch(names, name.lower())), None
    )


def positions_by_name(headings: Sequence[str]) -> dict[str, int]:
    """Map each heading in lower case to its position, and each role to its last column."""
    roles = {role_of(heading): at for at, heading in enumerate(headings)}
    by_role = {role: at for role, at in roles.items() if role and role != "other"}
    return by_role | {heading.lower(): at for at, heading in enumerate(headings) if heading}


def position_of(given: str, role: str, names: dict[str, int], width: int, source: str) -> int:
    """Find the column that the user gave for a role, by its name or its number."""
    for name in (given.lower(), CONLLX_NAMES.get(given.lower())):
        if name in names:
            return names[name]
    if not re.fullmatch(r"-?[0-9]{1,9}", given):
        choices = [*names, *map(str, range(min(width, 20)))]
        raise InputError(f"--{role}-column: {unknown('column', given, choices)}", source)
    if not -width <= int(given) < width:
        cause = f"--{role}-column is {given}, but the columns are 0 to {width - 1}"
        raise InputError(cause, source)
    return int(given) % width


@dataclass(frozen=True)
class ColumnPlan:
    """A plan records a training corpus's columns, so that later text can be read the same way."""

    width: int
    names: dict[str, int]

    @classmethod
    def of(cls, corpus: Corpus) -> "ColumnPlan":
        """Record a corpus's columns."""
        return cls(len(corpus.table), corpus.names)

    def applied_to(self, corpus: Corpus) -> Corpus:
        """Give text the roles that its columns had in training, by their places or their names."""
        table, differing = list(corpus.table), (corpus.names.keys() ^ self.names.keys()) - _ROLES
        if not differing and len(table) == self.width - 1 and "form" not in self.names:
            table.insert(self.names["label"], Column.blank(corpus.tokens))
        own = corpus.names.keys() - _ROLES
        in_place = all(self.names.get(name) == corpus.names[name] for name in own)
        is_alike = in_place or len(table) > len(corpus.table)
        if len(table) == self.width and differing <= TREE_ROLES and is_alike:
            return replace(corpus, table=table, names=self.names)
        shared = (self.names.keys() & corpus.names.keys()) - _ROLES
        moved = {self.names[name]: corpus.names[name] for name in shared}
        roles = {role: moved[at] for role in _ROLES if (at := self.names.get(role)) in moved}
        kept = {n: at for n, at in corpus.names.items() if n != "label" or at != roles.get("pos")}
        return replace(corpus, names=kept | roles)
