"""Working out, once per file and from its first lines, how it is laid out."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from mixtron.corpus.options import ReadOptions
from mixtron.corpus.trees import cycle_in
from mixtron.errors import InputError

DOCUMENT_START = "-DOCSTART-"
CONLLU_FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
SEPARATORS = {"tab": "\t", "space": " ", "comma": ",", "semicolon": ";"}

_SURE_COMMENT = re.compile(r"#+ ?(new(doc|par)\b|[^\W\d][\w.:-]*( [\w.-]+)? ?=( |$)|\w+=\S+$)")
_CONLLU_ID = re.compile(r"[0-9]+([-.][0-9]+)?")
_HEADER_NAMES = {
    "sentence": r"(sentence|sent)[ _.-]?(#|id|idx|no|num|number|index)?",
    "id": r"((token|word|tok)[ _.-]?)?(id|idx|index|no|num|number|#)",
    "word": r"words?|tokens?|form|text",
    "pos": r"[ux]?pos([ _-]?tags?)?",
    "label": r"((ner?|bio|iob|entity|chunk|gold|true)[ _-]?)?(tags?|labels?)|ner?|bio|iob|entity",
    "other": r"chunks?|lemma|head|deprel|feats|gold|pred(icted|iction)?|class|doc(ument)?(_?id)?",
}
_TITLE_LINES = 6


@dataclass(frozen=True)
class Layout:
    format: Literal["columns", "conllu", "word-tag-head", "brackets"]
    separator: str
    width: int
    comments: bool | None = None
    skipped: int = 0  # lines of title and header
    header: bool = False
    names: dict[str, int] = field(default_factory=dict)

    @property
    def split(self) -> Callable[[str], list[str]]:
        return _splitter(self.separator)

    def is_comment(self, line: str, cells: list[str]) -> bool:
        """For a line that starts with `#` and comes before its sentence's first token."""
        if self.comments is not None:
            return self.comments
        if len(cells) != self.width:
            return line[1:2] in ("", " ", "\t", "#") or bool(_SURE_COMMENT.match(line))
        return "\t" not in line and bool(_SURE_COMMENT.match(line))


def _splitter(separator: str) -> Callable[[str], list[str]]:
    # Never a bare str.split(): it also splits at NBSP and U+2028, which belong to tokens.
    def at_blanks(line: str) -> list[str]:
        return [cell for cell in line.replace("\t", " ").split(" ") if cell]

    def at_tabs(line: str) -> list[str]:
        return [cell for padded in line.split("\t") if (cell := padded.strip(" "))]

    def as_csv(line: str) -> list[str]:
        try:
            row = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error:  # a field past the csv module's limit; it is then reported as ragged
            return [line]
        cells = [cell.strip(" \t") for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        return cells

    return {" ": at_blanks, "\t": at_tabs}.get(separator, as_csv)


def detect_layout(sample: list[str], options: ReadOptions, source: str) -> Layout:
    skipped = options.skip_lines or 0
    lines = [line.strip(" \t") for line in sample[skipped:]]
    data = [line for line in lines if line and not line.startswith(DOCUMENT_START)]
    data = [line for line in data if line[0] != "#"] or data
    if _is_conllu(data):
        names = {name: position for position, name in enumerate(CONLLU_FIELDS)}
        return Layout("conllu", "\t", len(CONLLU_FIELDS), True, skipped, names=names)
    if data and data[0].startswith("( (") and data[-1].startswith("(") and ")" in data[-1][-1:]:
        raise InputError(
            "bracketed trees are read only from files named *.mrg, and are not tagged", source
        )

    separator = SEPARATORS[options.separator] if options.separator else _separator(data)
    split = _splitter(separator)
    width = _commonest(len(cells) for line in data if (cells := split(line)))
    layout = Layout("columns", separator, width, options.comments, skipped)
    if options.skip_lines is None:
        layout = _with_header(layout, lines)
    if layout.header and ("sentence" in layout.names or "id" in layout.names):
        return layout
    sentences = _sentences(layout, sample)
    _refuse_doubtful_lines(layout, sentences, options, source)
    return _with_number_columns(layout, [[cells for _, cells in rows] for rows in sentences])


def _commonest(widths: Iterable[int]) -> int:
    return next((width for width, _ in Counter(widths).most_common(1)), 1)


def _is_conllu(data: list[str]) -> bool:
    rows = [line.split("\t") for line in data[:200]]
    fitting = sum(
        len(row) == len(CONLLU_FIELDS) and bool(_CONLLU_ID.fullmatch(row[0])) for row in rows
    )
    return 2 * fitting >= len(rows) > 0


def _separator(data: list[str]) -> str:
    blank_widths = [len(_splitter(" ")(line)) for line in data]
    if 2 * sum("\t" in line for line in data) > len(data):
        # Tabs and spaces both separate only if that makes every row equally wide.
        tab_widths = [len(_splitter("\t")(line)) for line in data]
        mixed = len(set(blank_widths)) == 1 and blank_widths != tab_widths and len(data) > 2
        return " " if mixed else "\t"
    for separator in ",;":
        rows = [_splitter(separator)(line) for line in data]
        rows = [cells if not "".join(cells).isdecimal() else cells[:1] for cells in rows]  # 1,000
        wide = sum(len(cells) > 1 for cells in rows) > max(1, 0.8 * sum(map(bool, rows)))
        padded = 2 * sum(f"{separator} " in line for line in data) > len(data)
        headed = any(map(_is_header, rows[:_TITLE_LINES]))
        if headed or (wide and (padded or _commonest(blank_widths) == 1)):
            return separator
    return " "


def _role(cell: str) -> str | None:
    return next((r for r, name in _HEADER_NAMES.items() if re.fullmatch(name, cell.lower())), None)


def _is_header(cells: list[str]) -> bool:
    roles = [_role(cell) for cell in cells]
    is_token = cells[1:] == ["POS"] and cells[0].islower()  # "word", with the Penn tag POS
    return "word" in roles and roles.count(None) <= min(1, len(cells) - 2) and not is_token


def _with_header(layout: Layout, lines: list[str]) -> Layout:
    content = [(number, line) for number, line in enumerate(lines[:100], 1) if layout.split(line)]
    rows_above = 0
    for number, line in content[:_TITLE_LINES]:
        cells = layout.split(line)
        if _is_header(cells) and rows_above < 2:
            names = {cell.lower(): position for position, cell in enumerate(cells) if cell}
            roles = enumerate(map(_role, cells))
            names |= {role: at for at, role in roles if role and role != "other"}
            return replace(layout, width=len(cells), skipped=number, header=True, names=names)
        rows_above += len(cells) == layout.width
    return layout


def _sentences(layout: Layout, sample: list[str]) -> list[list[tuple[int, list[str]]]]:
    """The sample's well-formed rows, with their line numbers."""
    sentences: list[list[tuple[int, list[str]]]] = [[]]
    split = layout.split
    for number, line in enumerate(sample[layout.skipped :], layout.skipped + 1):
        cells = split(line)
        if not cells or cells[0] == DOCUMENT_START:
            sentences.append([])
        elif line[0] == "#" and not sentences[-1] and layout.is_comment(line, cells):
            continue
        elif len(cells) == layout.width:
            sentences[-1].append((number, cells))
    return [rows for rows in sentences if rows]


def _refuse_doubtful_lines(
    layout: Layout, sentences: list[list[tuple[int, list[str]]]], options: ReadOptions, source: str
) -> None:
    """A title, header or comment can fit the columns by chance; its last word gives it away."""
    last_cells = Counter(cells[-1] for rows in sentences for _, cells in rows if cells[0] != "#")
    if layout.width == 1 or last_cells.total() < 4:
        return

    def is_prose(cell: str) -> bool:
        head = cell.partition("-")[0]
        return len(head) > 1 and head != head.upper()

    prose = sum(count for cell, count in last_cells.items() if is_prose(cell))
    number, cells = sentences[0][0]
    if options.skip_lines is None and prose == 1 and cells[0] != "#" and is_prose(cells[-1]):
        raise InputError(
            f"{' '.join(cells)!r:.60} looks like a title or header; pass --skip-lines {number}"
            " to skip it, or --skip-lines 0 if it is a token",
            source,
            number,
        )
    if options.comments is None and not prose and layout.separator == " ":
        for number, cells in (rows[0] for rows in sentences):
            if cells[0] == "#" and is_prose(cells[-1]):
                raise InputError(
                    f"{' '.join(cells)!r:.60} may be a comment or the token '#';"
                    " pass --comments or --no-comments",
                    source,
                    number,
                )


def _with_number_columns(layout: Layout, sentences: list[list[list[str]]]) -> Layout:
    """Recognise columns that number the sentences, the tokens or the heads."""

    def numbers(position: int) -> list[list[int]] | None:
        cells = [[row[position] for row in rows] for rows in sentences]
        if all(cell.isascii() and cell.isdecimal() and len(cell) < 10 for c in cells for cell in c):
            return [[int(cell) for cell in sentence] for sentence in cells]
        return None

    if layout.width < 2 or sum(map(len, sentences)) < 2:
        return layout
    if first := numbers(0):
        if all(row == list(range(row[0], row[0] + len(row))) for row in first):
            return replace(layout, names={**layout.names, "id": 0})
        if all(row == sorted(row) for row in first):
            return replace(layout, names={**layout.names, "sentence": 0})
    if layout.width in (3, 4) and not layout.header and (heads := numbers(2)):
        trees = sum(h.count(0) == 1 and max(h) <= len(h) and not cycle_in(h) for h in heads)
        if 2 * trees >= len(heads):
            names = {"word": 0, "upos": 1, "head": 2} | ({"deprel": 3} if layout.width == 4 else {})
            return replace(layout, format="word-tag-head", names=names)
    return layout
