"""Setting a table in LaTeX so that it fits a page, with no package but booktabs.

What is the same in every row goes to the caption, and what is the same throughout a group of rows
becomes that group's heading. The width of the rest is estimated from its characters, and it gets
the roomiest layout at which it fits the narrowest usual page. A column of sentences takes whatever
the page has left.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, product

from mixtron.report import latex
from mixtron.report.latex import romanised
from mixtron.report.shown import Table

_COLUMN_POINTS, _TEXT_POINTS = 215, 340  # of an ACL paper, and of the class `article`
_PADDING_POINTS = 3  # on each side of a column
_EM_POINTS = {"small": 9.3, "footnotesize": 8.5, "scriptsize": 8.0, "tiny": 6.9}
_LAYOUTS = (  # a size of type, and the characters in a line of text, the roomiest first
    *((size, length) for length in (70, 36) for size in ("small", "footnotesize")),
    *((size, length) for length in (26, 18) for size in ("footnotesize", "scriptsize")),
    *((size, length) for size in ("scriptsize", "tiny") for length in (26, 18, 12, 6)),
)
_LONGEST_WORD = 16  # a longer one may be broken
_SENTENCE, _POINTS_A_LETTER = 40, 4.2  # the letters of a long text
_LINES_IN_A_FLOAT = 42, 34  # of smaller type, and of `small`
_FLOATS_IN_A_QUEUE = 8
_EMS = {
    **dict.fromkeys("fijl.,:;'![] ", 0.3),
    **dict.fromkeys("rst()I", 0.4),
    **dict.fromkeys("mwMW%+±<=", 0.82),
}
_NUMBER = re.compile(r"(?P<whole>[-+]?[\d,]+)(?P<rest>[\d. ±]*)(?P<mark>[*†]?)")


@dataclass(frozen=True)
class _Column:
    heading: str
    cells: list[str]
    is_numeric: bool
    best: set[int]  # rows
    others: float = 0  # unless 0, the points that the other columns take, and it has the rest

    def lines(self, length: int) -> list[list[str]]:
        """Break the heading and then each cell into lines of about this length."""
        length = int((_TEXT_POINTS - self.others) / _POINTS_A_LETTER) if self.others else length
        body = [[cell] if self.is_numeric else _wrapped(cell, length) for cell in self.cells]
        widest = max((len(line) for cell in body for line in cell), default=1)
        return [_wrapped(self.heading, max(widest, min(length // 4, 6))), *body]

    def written(self, length: int) -> list[str]:
        """Write the heading and then each cell."""
        heading, *body = self.lines(length)
        if self.others:
            box = rf"\parbox[t]{{\dimexpr\linewidth-{self.others:.0f}pt}}{{\raggedright %s\strut}}"
            return [latex.escape(self.heading), *(box % latex.escape(cell) for cell in self.cells)]
        cells = self._aligned() if self.is_numeric else (_stacked(own, "t", "l") for own in body)
        return [_stacked(heading, "b", "lr"[self.is_numeric]), *cells]

    def _aligned(self) -> Iterator[str]:
        """Write numbers, padded on the right so that their decimal points line up."""
        parts = [_NUMBER.fullmatch(cell) for cell in self.cells]
        longest = max((own["rest"] for own in parts if own), key=len, default="")
        for row, (cell, own) in enumerate(zip(self.cells, parts, strict=True)):
            text = latex.escape(own["whole"] + own["rest"] if own else cell).replace("-", "$-$")
            text = rf"\textbf{{{text}}}" if row in self.best else text
            if own and own["mark"]:
                text += rf"\rlap{{{latex.escape(own['mark'])}}}"
            if own and (missing := longest[len(own["rest"]) :]):
                text += rf"\phantom{{{latex.escape(missing).replace(' ', '~')}}}"
            yield text


def latex_float(table: Table) -> str:
    """Write a table as one float or, if it is long, as several."""
    columns = [
        _Column(
            heading,
            [row[i] for row in table.rows],
            table.numeric[i],
            {r for r, c in table.best if c == i},
        )
        for i, heading in enumerate(table.header)
        if heading not in table.detail
    ]
    constant = [own for own in columns if len(own.cells) > 1 and len(set(own.cells)) == 1]
    constant = [own for own in constant if own.heading != "verdict"]  # which is what is looked for
    columns, headings = _grouped([own for own in columns if own not in constant] or columns)
    columns, (size, length, points) = _with_sentences(columns) or (columns, _layout(columns))
    said = "; ".join(f"{own.heading}: {own.cells[0]}" for own in constant if own.cells[0])
    captions = [table.caption, *[f"In every row, {said}."] * bool(said)]
    notes = latex.escape(" ".join([*["The best score is bold."] * bool(table.best), *table.notes]))
    header, *rows = (
        " & ".join(cells) + r" \\"
        for cells in zip(*(own.written(length) for own in columns), strict=True)
    )
    heights = [
        max(map(len, cells)) for cells in zip(*(own.lines(length) for own in columns), strict=True)
    ][1:]
    label = "tab:" + re.sub(r"[^A-Za-z0-9]+", "-", romanised(table.name))
    kind, lines = "table" if points <= _COLUMN_POINTS else "table*", []
    for number, part in enumerate(_parts(heights, headings, _LINES_IN_A_FLOAT[size == "small"]), 1):
        caption = " ".join(captions if number == 1 else [table.caption, "Continued."])
        lines += [
            rf"\begin{{{kind}}}\centering\{size}\setlength\tabcolsep{{{_PADDING_POINTS}pt}}",
            rf"\begin{{tabular}}{{@{{}}{''.join('lr'[own.is_numeric] for own in columns)}@{{}}}}",
            r"\toprule",
            header,
        ]
        for heading, group in groupby(part, headings.__getitem__):
            text = _stacked(_wrapped(heading, 45), "t", "l")
            spanning = rf"\multicolumn{{{len(columns)}}}{{@{{}}l}}{{\itshape {text}}} \\"
            lines += [r"\midrule", *[spanning] * bool(heading), *map(rows.__getitem__, group)]
        lines += [
            r"\bottomrule",
            r"\end{tabular}",
            *[rf"\par\smallskip\parbox{{\linewidth}}{{\scriptsize\sloppy {notes}}}"]
            * bool(notes and number == 1),
            rf"\sloppy\caption{{{latex.escape(caption)}}}",
            rf"\label{{{label}{f'-{number}' * (number > 1)}}}",
            rf"\end{{{kind}}}",
            *[r"\clearpage"] * (number % _FLOATS_IN_A_QUEUE == 0),
        ]
    text = "\n".join(lines)
    return "\n".join([r"% Needs \usepackage{booktabs}.", *latex.definitions(text), text, ""])


def _grouped(columns: list[_Column]) -> tuple[list[_Column], list[str]]:
    """Take out the columns of text that are the same in each group of rows; give rows' headings.

    The groups are those of the corpus or else of the first column, if that repeats itself.
    """
    key = next((own for own in columns if own.heading == "corpus"), columns[0])
    groups = len(list(groupby(key.cells)))
    shared = [
        own
        for own in columns
        if not own.is_numeric
        and len(list(groupby(zip(key.cells, own.cells, strict=True)))) == groups
    ]
    if key.is_numeric or 2 * groups > len(key.cells) or len(shared) == len(columns):
        return columns, [""] * len(key.cells)
    headings = [
        ", ".join(filter(None, cells)) for cells in zip(*(own.cells for own in shared), strict=True)
    ]
    return [own for own in columns if own not in shared], headings


def _with_sentences(columns: list[_Column]) -> tuple[list[_Column], tuple[str, int, float]] | None:
    """Let the first column fill the page's width, if it has long texts and the rest leave room."""
    size, length, (first, *rest) = "footnotesize", 20, columns
    others = _points(rest, size, length) + 4 * _PADDING_POINTS
    if max(map(len, first.cells), default=0) < _SENTENCE or others > 0.78 * _TEXT_POINTS:
        return None
    cells = [cell * (cell != above) for above, cell in pairwise(["", *first.cells])]
    return [replace(first, cells=cells, others=others), *rest], (size, length, _TEXT_POINTS)


def _points(columns: Sequence[_Column], size: str, length: int) -> float:
    ems = sum(max(_ems(line) for cell in own.lines(length) for line in cell) for own in columns)
    return _EM_POINTS[size] * ems + 2 * _PADDING_POINTS * (len(columns) - 1)


def _layout(columns: Sequence[_Column]) -> tuple[str, int, float]:
    """Choose the size of type and the length of lines, and give the width that they come to."""
    for length, size in product((26, 16), ("small", "footnotesize")):  # one column is best
        if (points := _points(columns, size, length)) <= _COLUMN_POINTS:
            return size, length, points
    for size, length in _LAYOUTS:
        if (points := _points(columns, size, length)) <= _TEXT_POINTS:
            break
    return size, length, points


def _ems(text: str) -> float:
    return sum(_EMS.get(c, 0.53 if c.isascii() and not c.isupper() else 0.78) for c in text)


def _wrapped(text: str, length: int) -> list[str]:
    longest = max((len(word) for word in re.split("[ -]", text)), default=0)
    return textwrap.wrap(text, max(length, min(longest + 1, _LONGEST_WORD))) or [""]


def _stacked(lines: Sequence[str], anchor: str, side: str) -> str:
    text = r"\\".join(map(latex.escape, lines))
    if len(lines) == 1:
        return text
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{side}@{{}}}}{text}\end{{tabular}}"


def _parts(heights: Sequence[int], headings: Sequence[str], most: int) -> Iterator[range]:
    """Cut the rows into floats of at most so many lines, if possible between two groups."""
    start = 0
    for row in range(1, len(heights)):
        within = [at for at in range(start + 1, row + 1) if headings[at] != headings[at - 1]]
        if sum(heights[start : row + 1]) + 2 * len(within) > most:
            yield range(start, start := max(within, default=row))
    yield range(start, len(heights))
