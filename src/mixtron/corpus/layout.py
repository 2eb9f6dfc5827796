"""How a file is laid out, and working that out for a column file from its first lines."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise

from mixtron.config.limits import MAX_COLUMNS
from mixtron.corpus.cells import (
    BLANKS,
    QUOTED,
    QUOTED_FOR_A_MARK,
    SEPARATORS,
    Dialect,
    filled,
    is_filled,
    trimmed,
)
from mixtron.corpus.names import positions_by_name, role_of
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.schemes import parse_label
from mixtron.errors import InputError

DOCUMENT_START = "-DOCSTART-"
PLAIN_TEXT = "this looks like plain text, with no columns; `mixtron predict --text` tags such"

_SURE_COMMENT = re.compile(
    r"#+ ?(new(doc|par)\b|(begin|end) document\b|[^\W\d][\w.:-]*( [\w.-]+)? ?=( |$)|\w+=\S+$)"
)
_TITLE_LINES = 6
_ENOUGH_ROWS = 300  # to tell the separator and the width
SHARED_TASK_COLUMNS = 11  # CoNLL-2009 and 2012 have so many or more, and one for each predicate

Row = tuple[int, list[str]]  # a line's number and its cells


@dataclass(frozen=True)
class Layout:
    """A file's format and columns."""

    format: str
    width: int
    names: dict[str, int] = field(default_factory=dict)
    header: bool = False  # whether the file itself gives the names
    skipped: int = 0  # lines of title and header
    # The rest is of column files only.
    dialect: Dialect = Dialect("\t")  # noqa: RUF009 - frozen
    comments: bool | None = None
    last_cells: frozenset[str] = frozenset()  # of the sample's tokens, if there are comments
    sentence_ids: tuple[int, ...] = ()  # the columns where a change starts a sentence
    blanks_part: bool = True  # whether a blank line does too
    numbers_part: bool = False  # whether a token number that starts again does
    open_ended: bool = False  # whether each sentence has a width of its own

    def split(self, line: str) -> list[str]:
        """Cut a line into its cells."""
        return self.dialect.split(line, self.width)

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

    def sentences(self, sample: list[str]) -> list[list[Row]]:
        """Gather a sample's well-formed rows between its blank lines."""
        sentences: list[list[Row]] = [[]]
        split = self.dialect.split
        for number, line in enumerate(sample[self.skipped :], self.skipped + 1):
            cells = split(line, self.width)
            if not cells or cells[0] == DOCUMENT_START:
                sentences.append([])
            elif line[0] == "#" and not sentences[-1] and self.is_comment(line, cells):
                continue
            elif len(cells) == self.width or (self.open_ended and len(cells) > self.width):
                sentences[-1].append((number, cells))
        return [rows for rows in sentences if rows]


def data_lines(lines: Iterable[str]) -> list[str]:
    """Keep the lines that surely hold tokens, or failing that, all that are not blank."""
    data = [line for line in lines if line.strip(BLANKS) and not line.startswith(DOCUMENT_START)]
    return [line for line in data if line.lstrip(BLANKS)[0] != "#"] or data


def detect_layout(sample: list[str], options: ReadOptions, source: str) -> Layout:
    """Find a column file's separator, width and header."""
    skipped = options.skip_lines or 0
    data = data_lines(sample[skipped:])
    few = data[:_ENOUGH_ROWS]
    dialect = _with_quotes(_separator(few, options), data)
    if (width := _width(dialect, few)) > MAX_COLUMNS:
        cause = f"rows of over {MAX_COLUMNS:,} columns; `mixtron predict --text` tags plain text"
        raise InputError(cause, source)
    layout = Layout("columns", width, skipped=skipped, dialect=dialect, comments=options.comments)
    if options.comments:
        rows = filter(None, map(layout.split, data))
        layout = replace(layout, last_cells=frozenset(cells[-1] for cells in rows))
    if options.skip_lines != 0:
        layout = _with_header(layout, sample, options)
    return layout if layout.header else _with_uneven_rows(layout, few, options, source)


def _commonest(widths: Iterable[int]) -> tuple[int, int]:
    return next(iter(Counter(widths).most_common(1)), (1, 0))


def _separator(data: list[str], options: ReadOptions) -> str:
    if options.separator or options.format == "tsv":
        return SEPARATORS[options.separator or "tab"]
    blank_widths = list(map(len, map(Dialect(" ").split, data)))
    if 2 * sum("\t" in line.strip(BLANKS) for line in data) > len(data):
        # Tabs and spaces both separate only if that makes every row equally wide.
        tab_widths = [len(filled(cells)) for cells in map(Dialect("\t").split, data)]
        mixed = len(set(blank_widths)) == 1 and blank_widths != tab_widths and len(data) > 2
        return " " if mixed else "\t"
    for separator in ",;":
        rows = [trimmed(cells) for cells in map(Dialect(separator).split, data)]
        rows = [cells if not "".join(cells).isdecimal() else cells[:1] for cells in rows]  # 1,000
        wide = sum(len(cells) > 1 for cells in rows) > max(1, 0.8 * sum(map(bool, rows)))
        padded = 2 * sum(f"{separator} " in line for line in data) > len(data)
        is_likely = options.format == "csv" or padded or _commonest(blank_widths)[0] == 1
        if (wide and is_likely) or any(map(_is_header, rows[:_TITLE_LINES])):
            return separator
    if 2 * sum("\t" in line for line in data) > len(data) and max(blank_widths) <= 2:
        return "\t" if any("\t" in line.strip(BLANKS) for line in data) else " "  # empty labels
    return "," if options.format == "csv" and any("," in line for line in data[1:2]) else " "


def _with_quotes(separator: str, data: list[str]) -> Dialect:
    """Take quotes for a spreadsheet's where a whole column has them, or where they are doubled."""
    if separator not in BLANKS:
        return Dialect(separator)
    split = Dialect(separator).split
    rows = [split(line) for line in data if '"' in line]
    for at in (0, 1, -1):
        cells = [row[at] for row in rows if len(row) > max(at, 0)]
        if sum(bool(QUOTED.fullmatch(cell)) for cell in cells) > max(1, 0.7 * len(data)):
            return Dialect(separator, "all")
    width = _commonest(len(split(line)) for line in data[:20])[0]  # a quoted tab makes a row wider
    with_quotes = [cell for row in rows if len(row) <= width for cell in row if '"' in cell]
    doubled = sum(bool(QUOTED_FOR_A_MARK.fullmatch(cell)) for cell in with_quotes)
    is_table = doubled or (
        not with_quotes and any(map(_is_header, map(split, data[:_TITLE_LINES])))
    )
    is_quoted = separator == "\t" and is_table and 2 * doubled >= len(with_quotes)
    return Dialect(separator, "quotes" if is_quoted else "none")


def _width(dialect: Dialect, data: list[str]) -> int:
    """Count the cells of a row, without the empty ones only if that makes more rows agree."""
    rows = [cells for line in data if (cells := dialect.split(line))]
    places, agreeing = _commonest(map(len, rows))
    if dialect.separator == "\t":
        width, count = _commonest(len(filled(row)) for row in rows)
        touching = any(is_filled(a) and is_filled(b) for row in rows for a, b in pairwise(row))
        is_indented = not any(is_filled(row[0]) for row in rows)
        only_aligns = is_indented or (width > 2 and not touching)
        if count > agreeing or (count == agreeing and only_aligns):
            return width
    return max((len(trimmed(row)) for row in rows if len(row) == places), default=1)


def _is_header(cells: list[str], given: Iterable[str | None] = ()) -> bool:
    """Tell whether a row has the names that the user gave, or else usual ones."""
    cells = filled(cells)
    headings, roles = [cell.lower() for cell in cells], [role_of(cell) for cell in cells]
    names = {name.lower() for name in given if name and not name.lstrip("-").isdecimal()}
    if len(cells) > 1 and names - {"none"} and names - {"none"} <= set(headings):
        return True
    is_token = cells[1:2] == ["POS"] and cells[0].islower() and "label" not in roles  # "word", POS
    has_words = "word" in roles or roles[-2:] == ["sentence", "label"]
    is_known = roles.count(None) <= min(1, len(cells) - 2) or "label" in roles
    return has_words and is_known and not is_token


def _with_header(layout: Layout, sample: list[str], options: ReadOptions) -> Layout:
    """Look at the last line that is to be skipped, or else at the first few."""
    given = options.word_column, options.label_column, options.sentence_column
    numbered = list(enumerate(sample[: options.skip_lines or 100], 1))[max(layout.skipped - 1, 0) :]
    rows = ((number, cells) for number, line in numbered if (cells := layout.split(line)))
    rows_above = 0
    for number, cells in islice(rows, _TITLE_LINES):
        is_named = _is_header(cells, given if not rows_above else ())
        if is_named and rows_above < 2 and not (len(cells) < layout.width - 1):
            headings = [cell.strip(" ") for cell in trimmed(cells)]
            if len(cells) == layout.width - 1:  # R gives its row names no heading
                headings.insert(0, "")
            names, width = positions_by_name(headings), max(len(headings), layout.width)
            if "word" not in names and role_of(headings[-2]) == "sentence":
                names["word"] = names.pop("sentence")  # whole sentences, which are then refused
            return replace(layout, width=width, skipped=number, header=True, names=names)
        rows_above += len(filled(cells)) == layout.width
    return layout


def _with_uneven_rows(layout: Layout, data: list[str], options: ReadOptions, source: str) -> Layout:
    """Allow for the shared tasks whose width varies, and refuse plain text."""
    widths = list(map(len, map(layout.split, data)))
    if layout.width >= SHARED_TASK_COLUMNS:
        narrowest = min(width for width in [layout.width, *widths] if width >= SHARED_TASK_COLUMNS)
        if options.word_column:
            return replace(layout, width=narrowest, open_ended=True)
        if sum(a == b for a, b in pairwise(widths)) > len(widths) / 2 > 2:  # which prose is not
            return layout
    is_prose = sum(line.count(" ") for line in data) >= 3 * len(data) and "\t" not in "".join(data)
    if data and is_prose and widths.count(layout.width) <= 0.6 * len(widths) and not options.format:
        raise InputError(PLAIN_TEXT, source)
    return layout


def refuse_doubtful_lines(
    layout: Layout, sentences: list[list[Row]], options: ReadOptions, source: str
) -> None:
    """Refuse a title, header or comment that fits the columns. Its label gives it away."""
    given = options.label_column or ""
    at = int(given) if given in map(str, range(layout.width)) else -1
    labels = Counter(cells[at] for rows in sentences for _, cells in rows if cells[0] != "#")
    if layout.header or layout.width == 1 or labels.total() < 4:
        return

    def is_prose(cell: str) -> bool:
        head = re.split("[-_]", cell)[0]
        return len(head) > 1 and head != head.upper()

    prose = sum(count for cell, count in labels.items() if is_prose(cell))
    number, cells = sentences[0][0]
    may_be_title = options.skip_lines is None and "id" not in layout.names and is_prose(cells[at])
    if may_be_title and all(map(role_of, filled(cells))):
        raise InputError("this header names no column of words; pass --word-column", source, number)
    if may_be_title and prose == 1 and cells[0] != "#":
        raise InputError(
            f"{' '.join(cells)!r:.60} looks like a title or header; pass --skip-lines {number}"
            " to skip it, or --skip-lines 0 if it is a token",
            source,
            number,
        )
    if options.comments is None and not prose and layout.dialect.separator == " ":
        for number, cells in (rows[0] for rows in sentences):
            if cells[0] == "#" and is_prose(cells[at]):
                raise InputError(
                    f"{' '.join(cells)!r:.60} may be a comment or the token '#';"
                    " pass --comments or --no-comments",
                    source,
                    number,
                )
