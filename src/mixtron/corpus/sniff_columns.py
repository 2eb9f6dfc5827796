"""This part of `sniff` finds a column file's separator, quotes, width, header and numbering."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, groupby, islice, pairwise
from typing import Literal

from mixtron.config.limits import MAX_COLUMNS
from mixtron.corpus.layout import (
    BLANKS,
    DOCUMENT_START,
    PLAIN_TEXT,
    QUOTED,
    QUOTED_FOR_A_MARK,
    SEPARATORS,
    SHARED_TASK_COLUMNS,
    Layout,
    data_lines,
    filled,
    is_filled,
    trimmed,
)
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.roles import ANY_IDS, position_of, positions_by_name, role_of
from mixtron.corpus.trees import cycle_in
from mixtron.errors import InputError

_TITLE_LINES = 6
_ENOUGH_ROWS = 300  # to tell the separator and the width
_NUMBER = re.compile(r"[0-9]{1,9}(\.0)?")  # a spreadsheet may write 12 as 12.0
_FEW_VALUES = 6  # a column of words has more, unless the sample is tiny

Row = tuple[int, list[str]]  # a line's number and its cells
Cells = list[list[str]]  # one column of the sample, between its blank lines


def sniff_columns(layout: Layout, sample: list[str], options: ReadOptions, source: str) -> Layout:
    """Complete the layout of a column file, whose format is so far `columns`, `csv` or `tsv`."""
    data = data_lines(sample[layout.skipped_lines :])
    few, may_be_prose = data[:_ENOUGH_ROWS], layout.format == "columns" and not options.format
    separator = SEPARATORS.get(options.separator or "") or _separator(few, layout.format)
    layout = replace(layout, format="columns", separator=separator, quoted=_quoted(separator, data))
    layout = replace(layout, width=_width(layout, few))
    if layout.width > MAX_COLUMNS:
        cause = f"rows of over {MAX_COLUMNS:,} columns; `mixtron predict --text` tags plain text"
        raise InputError(cause, source)
    if options.comments:
        rows = filter(None, map(layout.split, data))
        layout = replace(layout, last_cells=frozenset(cells[-1] for cells in rows))
    if options.skip_lines != 0:
        layout = _with_header(layout, sample, options)
    if not layout.header:
        layout = _with_uneven_rows(layout, few, options, source, may_be_prose)
    sentences = _sentences(layout, sample)
    layout = _with_numbering(layout, sentences, options, source)
    _refuse_doubtful_lines(layout, sentences, options, source)
    return layout


def _rows(separator: str, lines: list[str]) -> list[list[str]]:
    return list(map(Layout("columns", separator=separator).split, lines))


def _most_common(widths: Iterable[int]) -> tuple[int, int]:
    return next(iter(Counter(widths).most_common(1)), (1, 0))


def _separator(data: list[str], named: str) -> str:
    if named == "tsv":
        return "\t"
    blank_widths = list(map(len, _rows(" ", data)))
    if 2 * sum("\t" in line.strip(BLANKS) for line in data) > len(data):
        # Tabs and spaces both separate only if that makes every row equally wide.
        tab_widths = [len(filled(cells)) for cells in _rows("\t", data)]
        mixed = len(set(blank_widths)) == 1 and blank_widths != tab_widths and len(data) > 2
        return " " if mixed else "\t"
    for separator in ",;":
        rows = [trimmed(cells) for cells in _rows(separator, data)]
        rows = [cells if not "".join(cells).isdecimal() else cells[:1] for cells in rows]  # 1,000
        wide = sum(len(cells) > 1 for cells in rows) > max(1, 0.8 * sum(map(bool, rows)))
        padded = 2 * sum(f"{separator} " in line for line in data) > len(data)
        is_likely = named == "csv" or padded or _most_common(blank_widths)[0] == 1
        if (wide and is_likely) or any(map(_is_header, rows[:_TITLE_LINES])):
            return separator
    if 2 * sum("\t" in line for line in data) > len(data) and max(blank_widths) <= 2:
        return "\t" if any("\t" in line.strip(BLANKS) for line in data) else " "  # empty labels
    return "," if named == "csv" and any("," in line for line in data[1:2]) else " "


def _quoted(separator: str, data: list[str]) -> Literal["none", "quotes", "all"]:
    """Take quotes for a spreadsheet's where a whole column has them, or where they are doubled."""
    if separator not in BLANKS:
        return "none"
    rows, firsts = (
        _rows(separator, [line for line in data if '"' in line]),
        _rows(separator, data[:20]),
    )
    for at in (0, 1, -1):
        cells = [row[at] for row in rows if len(row) > max(at, 0)]
        if sum(bool(QUOTED.fullmatch(cell)) for cell in cells) > max(1, 0.7 * len(data)):
            return "all"
    width = _most_common(map(len, firsts))[0]  # a quoted tab makes a row wider
    with_quotes = [cell for row in rows if len(row) <= width for cell in row if '"' in cell]
    doubled = sum(bool(QUOTED_FOR_A_MARK.fullmatch(cell)) for cell in with_quotes)
    is_table = doubled or (not with_quotes and any(map(_is_header, firsts[:_TITLE_LINES])))
    is_quoted = separator == "\t" and is_table and 2 * doubled >= len(with_quotes)
    return "quotes" if is_quoted else "none"


def _width(layout: Layout, data: list[str]) -> int:
    """Count the cells of a row, without the empty ones only if that makes more rows agree."""
    rows = [cells for line in data if (cells := layout.split(line))]
    places, agreeing = _most_common(map(len, rows))
    if layout.separator == "\t":
        width, count = _most_common(len(filled(row)) for row in rows)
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
    numbered = list(enumerate(sample[: options.skip_lines or 100], 1))[
        max(layout.skipped_lines - 1, 0) :
    ]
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
            layout = replace(layout, width=width, skipped_lines=number, names=names)
            return replace(layout, header=True, header_line=sample[number - 1])
        rows_above += len(filled(cells)) == layout.width
    return layout


def _with_uneven_rows(
    layout: Layout, data: list[str], options: ReadOptions, source: str, may_be_prose: bool
) -> Layout:
    """Allow for the shared tasks whose width varies, and refuse plain text."""
    widths = list(map(len, map(layout.split, data)))
    if layout.width >= SHARED_TASK_COLUMNS:
        narrowest = min(width for width in [layout.width, *widths] if width >= SHARED_TASK_COLUMNS)
        if options.word_column:
            return replace(layout, width=narrowest, variable_width=True)
        if sum(a == b for a, b in pairwise(widths)) > len(widths) / 2 > 2:  # which prose is not
            return layout
    is_prose = sum(line.count(" ") for line in data) >= 3 * len(data) and "\t" not in "".join(data)
    if data and is_prose and widths.count(layout.width) <= 0.6 * len(widths) and may_be_prose:
        raise InputError(PLAIN_TEXT, source)
    return layout


def _sentences(layout: Layout, sample: list[str]) -> list[list[Row]]:
    """Gather a sample's well-formed rows between its blank lines."""
    sentences: list[list[Row]] = [[]]
    for number, line in enumerate(sample[layout.skipped_lines :], layout.skipped_lines + 1):
        cells = layout.split(line)
        if not cells or cells[0] == DOCUMENT_START:
            sentences.append([])
        elif line[0] == "#" and not sentences[-1] and layout.is_comment(line, cells):
            continue
        elif len(cells) == layout.width or (layout.variable_width and len(cells) > layout.width):
            sentences[-1].append((number, cells))
    return [rows for rows in sentences if rows]


def _with_numbering(
    layout: Layout, rows: list[list[Row]], options: ReadOptions, source: str
) -> Layout:
    """Name the columns of numbers, and decide what parts the sentences."""
    columns = [[[row[at] for _, row in each] for each in rows] for at in range(layout.width)]
    names = dict(layout.names)
    if not layout.header and layout.width > 1 and sum(map(len, rows)) > 1:
        names = _unnamed_numbers(columns, options)
    own_format = "word-tag-head" if "head" in names and not layout.header else layout.format
    if "id" in names and _repeats(columns[names["id"]]):  # a column `id` may number anything
        names["document" if "sentence" in names else "sentence"] = names.pop("id")
    if len(rows) == 1 and "sentence" not in names:  # no blank line parts the sentences
        for name, at in layout.names.items():
            if re.fullmatch(ANY_IDS, name) and not role_of(name) and _names_runs(columns[at]):
                names["sentence"] = at
    if (given := options.sentence_column) and given.lower() == "none":
        return replace(layout, format=own_format, names=names)
    if given:
        names["sentence"] = position_of(given, "sentence", layout.names, layout.width, source)

    ids = sorted({at for name, at in names.items() if role_of(name) in ("sentence", "document")})
    inner_changes = any(len(set(filter(is_filled, each))) > 1 for at in ids for each in columns[at])
    numbers = _numbers(columns[names["id"]]) if "id" in names else None
    return replace(
        layout,
        format=own_format,
        names=names,
        sentence_ids=tuple(ids),
        blank_lines_split=not (inner_changes and "sentence" in names),
        first_id_splits=any(b <= min(a, 1) for each in numbers or () for a, b in pairwise(each)),
    )


def _unnamed_numbers(columns: list[Cells], options: ReadOptions) -> dict[str, int]:
    """Recognise a first column that counts, ids where blank lines are wanting, and trees."""
    names: dict[str, int] = {}
    taken = {options.word_column, options.label_column, options.pos_column, options.head_column}
    numbers = [None if str(at) in taken else _numbers(each) for at, each in enumerate(columns)]
    is_unbroken = len(columns[0]) == 1 and len(columns) > 2
    for at, each in enumerate(numbers if is_unbroken else numbers[:1]):
        may_be_labels = at == len(columns) - 1 and len(set(chain(*columns[at]))) < 3
        if each and _repeats(columns[at]) and _rises(each) and not may_be_labels:
            names |= {"document": names["sentence"]} if "sentence" in names else {}
            names["sentence"] = at
    free = [at for at in range(len(columns)) if at not in names.values()]
    if len(free) > 1 and (each := numbers[free[0]]) and _counts(each):
        numerals, following = (len(set(chain(*columns[at]))) for at in free[:2])
        if following > min(numerals / 2, _FEW_VALUES):  # or else these are the words
            names["id"] = free[0]
    if not names and len(columns) in (3, 4) and (heads := _numbers(columns[2])):
        trees = sum(h.count(0) == 1 and max(h) <= len(h) and not cycle_in(h) for h in heads)
        if 2 * trees >= len(heads):
            return {"word": 0, "upos": 1, "head": 2} | ({"deprel": 3} if len(columns) == 4 else {})
    return names


def _numbers(cells: Cells) -> list[list[int]] | None:
    if all(map(_NUMBER.fullmatch, chain(*cells))):
        return [[int(cell.partition(".")[0]) for cell in each] for each in cells]
    return None


def _repeats(cells: Cells) -> bool:
    """Tell whether a value mostly stays from one row to the next, or is left out."""
    stays = [a == b or not is_filled(b) for each in cells for a, b in pairwise(each)]
    return 2 * sum(stays) >= len(stays) > 0


def _names_runs(cells: Cells) -> bool:
    """Tell whether a value stays for some rows, and never comes back."""
    runs = [value for value, _ in groupby(filter(is_filled, chain(*cells)))]
    return _repeats(cells) and len(set(runs)) == len(runs) > 1


def _rises(numbers: list[list[int]]) -> bool:
    """Tell whether, between blank lines, numbers fall only to start again."""
    return all(a <= b or b <= 1 for each in numbers for a, b in pairwise(each))


def _counts(numbers: list[list[int]]) -> bool:
    """Tell whether, between blank lines, each number is one more than the last or starts again."""
    return all(b in (a + 1, min(each[0], 1)) for each in numbers for a, b in pairwise(each))


def _refuse_doubtful_lines(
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
    if options.comments is None and not prose and layout.separator == " ":
        for number, cells in (rows[0] for rows in sentences):
            if cells[0] == "#" and is_prose(cells[at]):
                raise InputError(
                    f"{' '.join(cells)!r:.60} may be a comment or the token '#';"
                    " pass --comments or --no-comments",
                    source,
                    number,
                )
