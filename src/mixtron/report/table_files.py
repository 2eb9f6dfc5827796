"""Writing a table as TSV, Markdown, LaTeX and console text. Users' text stays text in each."""

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from tabulate import tabulate

from mixtron.report.latex_table import latex_float
from mixtron.report.shown import Table
from mixtron.runs.stored import Row
from mixtron.storage import atomic

# A spreadsheet would run such text, so a TSV has a quote before it. Text that has quotes there
# already gets one more, so that reading can always take one off.
_FORMULA = r"'*\s*[-+=@]"


def write_table(
    folder: Path, rows: Sequence[Row], shown: Table, columns: Sequence[str] = ()
) -> None:
    """Write `shown` as Markdown and LaTeX, and as TSV the rows, or with none, only `columns`."""
    frame = pd.DataFrame(
        [{k: _for_tsv(own) for k, own in row.items()} for row in rows],
        dtype=object,
        columns=None if rows else [*columns] or shown.header,
    )
    atomic.write(
        folder / f"{shown.name}.tsv", frame.to_csv(sep="\t", index=False, lineterminator="\n")
    )
    atomic.write(folder / f"{shown.name}.md", as_markdown(shown))
    atomic.write(folder / f"{shown.name}.tex", latex_float(shown.printed or shown))


def _for_tsv(value: Any) -> Any:
    if isinstance(value, float):
        return (
            None
            if math.isnan(value)
            else int(value)
            if value.is_integer()
            else float(f"{value:.6g}")
        )
    return f"'{value}" if isinstance(value, str) and re.match(_FORMULA, value) else value


def read_table(path: Path, dtype: type | None = None) -> pd.DataFrame:
    """Read a TSV as its rows were given to `write_table`. Only an empty cell is a missing value."""
    frame = pd.read_csv(path, sep="\t", dtype=dtype, keep_default_na=False, na_values=[""])
    return frame.replace(f"^'(?={_FORMULA})", "", regex=True)


def _grid(table: Table, style: str, escape: Callable[[str], str]) -> str:
    header, *rows = ([*map(escape, line)] for line in [table.header, *table.rows])
    sides = ["right" if numeric else "left" for numeric in table.numeric]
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
