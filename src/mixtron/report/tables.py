"""Writing a table as TSV, Markdown, LaTeX and console text. Users' text stays text in each.

pandas and tabulate are imported where they are used, so that planning a pipeline loads neither.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mixtron.report.latex_table import latex_float
from mixtron.report.sections import Table
from mixtron.runs.stored import Row
from mixtron.storage import atomic

if TYPE_CHECKING:
    from pandas import DataFrame

_SCORE = re.compile(r"\d+\.\d+")
_SCORE_HEADING = re.compile(r"dev|test( (?![PR]$).*)?|last|averaged|.* F|.* right \(%\)")
_NUMBER = re.compile(r"[-+<]?[\d.,]+( ± [\d.]+)?[*†]?|\[[-+\d., ]*\]|")
# A spreadsheet would run such text, so a TSV has a quote before it. Text that has quotes there
# already gets one more, so that reading can always take one off.
_FORMULA = r"'*\s*[-+=@]"


def number(value: float | None, digits: int = 2, sign: str = "") -> str:
    """Format a number to so many decimals, or give a blank if there is none."""
    return "" if value is None or math.isnan(value) else f"{value:{sign}.{digits}f}"


def with_spread(row: Row, key: str) -> str:
    """Format a row's mean, with its standard deviation unless that rounds to zero."""
    spread = row[f"{key}_sd"]
    return number(row[key]) + (f" ± {spread:.2f}" if spread >= 0.005 else "")


def starred(text: str, has_note: bool) -> str:
    """Add a star to a cell that has a note."""
    return f"{text}*" if has_note else text


def span(low: float, high: float) -> str:
    """Format an interval, with signs, or give a blank if it is not known."""
    return "" if math.isnan(low) else f"[{low:+.2f}, {high:+.2f}]"


def display(name: str, caption: str, rows: Sequence[Row], columns: dict[str, Any]) -> Table:
    """Format rows for people. `columns` maps a heading to a key, or to a function of a row."""

    def cell(row: Row, source: str | Callable[[Row], str]) -> str:
        value = source(row) if callable(source) else row[source]
        return number(value) if value is None or isinstance(value, float) else str(value)

    cells = [[" ".join(cell(row, source).split()) for source in columns.values()] for row in rows]
    filled = [i for i in range(len(columns)) if not cells or any(row[i] for row in cells)]
    header, *body = ([line[i] for i in filled] for line in [list(columns), *cells])
    return Table(name, caption, header, body, best=list(_best_cells(header, body, rows)))


def _best_cells(
    header: list[str], body: list[list[str]], rows: Sequence[Row]
) -> Iterator[tuple[int, int]]:
    """Find the best of each column of scores, among one corpus's rows. An oracle is no rival."""
    rivals = defaultdict(list)
    for index, row in enumerate(rows):
        if row.get("method") != "oracle":
            rivals[row.get("corpus"), row.get("metric"), row.get("problem")].append(index)
    for column in (i for i, heading in enumerate(header) if _SCORE_HEADING.fullmatch(heading)):
        for (_, metric, _), own in rivals.items():
            scores = {i: float(found[0]) for i in own if (found := _SCORE.match(body[i][column]))}
            if len(set(scores.values())) > 1:
                best = (min if "error" in str(metric) else max)(scores.values())
                yield from ((i, column) for i, score in scores.items() if score == best)


def numeric_columns(table: Table) -> list[bool]:
    """Say of each column whether it holds only numbers, and so is aligned to the right."""
    return [all(_NUMBER.fullmatch(row[i]) for row in table.rows) for i in range(len(table.header))]


def write_table(folder: Path, rows: Sequence[Row], shown: Table) -> None:
    """Write `shown` as Markdown and LaTeX, and the rows as TSV, less keys that start with `_`."""
    import pandas as pd

    cells = [{key: _for_tsv(value) for key, value in row.items() if key[0] != "_"} for row in rows]
    frame = pd.DataFrame(cells, columns=None if rows else shown.header, dtype=object)
    atomic.write(
        folder / f"{shown.name}.tsv", frame.to_csv(sep="\t", index=False, lineterminator="\n")
    )
    atomic.write(folder / f"{shown.name}.md", as_markdown(shown))
    atomic.write(folder / f"{shown.name}.tex", as_latex(shown))


def _for_tsv(value: Any) -> Any:
    if isinstance(value, float):
        return None if math.isnan(value) else float(f"{value:.6g}")
    return f"'{value}" if isinstance(value, str) and re.match(_FORMULA, value) else value


def read_table(path: Path, dtype: type | None = None) -> "DataFrame":
    """Read a TSV as its rows were given to `write_table`. Only an empty cell is a missing value."""
    import pandas as pd

    frame = pd.read_csv(path, sep="\t", dtype=dtype, keep_default_na=False, na_values=[""])
    return frame.replace(f"^'(?={_FORMULA})", "", regex=True)


def _grid(table: Table, style: str, escape: Callable[[str], str]) -> str:
    from tabulate import tabulate

    header, *rows = ([*map(escape, line)] for line in [table.header, *table.rows])
    sides = ["right" if numeric else "left" for numeric in numeric_columns(table)]
    return tabulate(
        rows or [[""] * len(header)], header, style, colalign=sides, disable_numparse=True
    )


def as_text(table: Table) -> str:
    """Lay a table out for the console."""
    return "\n".join([table.caption, "", _grid(table, "simple", str), *table.notes, ""])


def as_markdown(table: Table) -> str:
    """Lay a table out in GitHub's Markdown."""

    def escape(text: str) -> str:
        return re.sub(r"([\\|*_`<>&~$]|\](?=\())", r"\\\1", text)

    grid = _grid(table, "pipe", escape)
    return "\n\n".join([escape(table.caption), grid, *map(escape, table.notes)]) + "\n"


def as_latex(table: Table) -> str:
    """Lay a table out as a LaTeX float, which any engine can compile."""
    return latex_float(table, numeric_columns(table))
