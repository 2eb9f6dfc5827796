"""Telling which columns of a column file number its tokens, its sentences or its heads."""

import re
from dataclasses import replace
from itertools import chain, groupby, pairwise

from mixtron.corpus.cells import is_filled
from mixtron.corpus.layout import Layout, Row
from mixtron.corpus.names import ANY_IDS, position_of, role_of
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.trees import cycle_in

_NUMBER = re.compile(r"[0-9]{1,9}(\.0)?")  # a spreadsheet may write 12 as 12.0
_FEW_VALUES = 6  # a column of words has more, unless the sample is tiny

Cells = list[list[str]]  # one column of the sample, between its blank lines


def with_numbering(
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
        blanks_part=not (inner_changes and "sentence" in names),
        numbers_part=any(b <= min(a, 1) for each in numbers or () for a, b in pairwise(each)),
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
