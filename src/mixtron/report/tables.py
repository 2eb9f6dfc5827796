"""The view `table`: means over replicates, as a TSV with every column and as cells for people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pandas import DataFrame, isna

from mixtron.experiments.arms import text_of
from mixtron.experiments.results import column, groups, matching, records, summarised, where
from mixtron.experiments.views import TableView
from mixtron.report.cells import FIELD, filled, note
from mixtron.report.corpora import Corpora, beside_the_papers
from mixtron.report.shown import Table
from mixtron.report.table_files import write_table
from mixtron.runs.stored import Row

_SPREAD = "Scores are means over replicates, ± their standard deviation."


@dataclass(frozen=True)
class TableWriter:
    """A writer puts tables into a folder, each with the notes that its corpora call for."""

    folder: Path
    corpora: Corpora
    gaps: Sequence[str] = ()  # what the tables lack, if some runs have failed

    def write(self, view: TableView, rows: DataFrame) -> Table:
        """Write a view of some rows in every format, and return it as people read it."""
        if rows.columns.empty:
            table = Table(view.name, view.caption, [*view.by], [])
            write_table(self.folder, [], table, [*view.by, *view.columns])
            return table
        rows = rows.assign(**{new: column(rows, old) for new, old in view.aliases.items()})
        labels = {key: column(rows, key).map(_label, na_action="ignore") for key in view.by}
        summary = summarised(rows.assign(**labels), view.by)
        numbers = summary.select_dtypes(float)
        whole = numbers.columns[(numbers % 1 == 0).all()]
        summary = summary.astype(dict.fromkeys(whole, int)).copy()  # which joins its many blocks
        stored = DataFrame({key: column(summary, key) for key in (*view.by, *view.columns)})
        if "is_shown" in rows and rows["is_shown"].any():
            rows, summary = rows[rows["is_shown"]], summary[summary["is_shown"]]
        table = self._table(view, summary, rows)
        if view.printed and len(where(summary, view.printed.show_where)):
            table.printed = self._table(view.model_copy(update=dict(view.printed)), summary, rows)
        write_table(self.folder, records(stored), table)
        return table

    def _table(self, view: TableView, summary: DataFrame, rows: DataFrame) -> Table:
        table = _shown(view, where(summary, view.show_where))
        spread = [_SPREAD for line in table.rows for cell in line if " ± " in cell]
        own = [note(text, row) for text in view.notes for row in records(summary)]
        table.notes = list(filter(None, dict.fromkeys([*spread, *own, *self._notes(rows)])))
        return table

    def _notes(self, rows: DataFrame) -> Iterator[str]:
        """Yield how each corpus was used, what it stands for, and if its test set is tainted."""
        known = where(rows, {"corpus": [*self.corpora]}) if "corpus" in rows else None
        for own in () if known is None else groups(known, "corpus"):
            corpus = self.corpora[name := own["corpus"].iloc[0]]
            if "folds" in own and (folds := own["folds"].max()):
                yield f"{name} is cross-validated in {folds:.0f} folds."
            if "fraction" in own and 1 > own["fraction"].min() == own["fraction"].max():
                share = 100 * own["fraction"].min()
                yield f"Training uses {share:g}% of {name}'s training sentences."
            if corpus["is_generated"]:
                yield f"{name} is generated toy text, not a real corpus."
            elif "paper_corpus" in own:
                yield beside_the_papers(corpus, records(own[:1])[0])
            yield from corpus["overlaps"]
        yield from self.gaps


def _label(value: Any) -> Any:
    """Write a flag that says what a row is as a config would."""
    return text_of(value) if isinstance(value, bool) else value


def _shown(view: TableView, summary: DataFrame) -> Table:
    """Format the rows. With `across`, several make one line, whose headings they fill in."""
    templates, lines = _templates(view), dict[tuple[Any, ...], dict[str, tuple[str, Row]]]()
    is_rival = ~matching(summary, view.no_rivals) if view.no_rivals else matching(summary, {})
    rows = records(summary.assign(is_rival=is_rival))
    header: dict[str, str] = {}  # the score that each column begins with, if it does
    for title, template in templates.items():
        first = next((key for key, _ in FIELD.findall(template)), "")
        for row in rows:
            heading = filled(title, row) if view.across and FIELD.search(title) else title
            header.setdefault(heading, first if first in view.scores else "")
            line = lines.setdefault(tuple(text_of(row[k]) for k in view.by if k != view.across), {})
            if not line.get(heading, ("",))[0]:
                line[heading] = " ".join(filled(template, row, view.names).split()), row
    cells = [[line.get(heading, ("", {})) for heading in header] for line in lines.values()]
    kept = [at for at in range(len(header)) if any(line[at][0] for line in cells)]
    headings, scores = list(header), list(header.values())
    best = [
        (line, place)
        for place, at in enumerate(kept)
        if scores[at]
        for line in _best([own[at][1] for own in cells], scores[at], view.rivals_within)
    ]
    body = [[line[at][0] for at in kept] for line in cells]
    shown = [headings[at] for at in kept]
    return Table(view.name, view.caption, shown, body, best=best, detail=[*view.detail])


def _templates(view: TableView) -> dict[str, str]:
    """Give each heading's template. By default every column is shown, but for the task."""
    default = [key for key in (*view.by, *view.columns) if key != "task" and key[-3:] != "_sd"]
    templates = {}
    for item in view.show or default:
        entries = {item.replace("_", " "): item} if isinstance(item, str) else item
        for heading, text in entries.items():
            form = ":text" if text in view.by else ":±" if f"{text}_sd" in view.columns else ""
            templates[heading] = text if FIELD.search(text) else f"{{{text}{form}}}"
    return templates


def _best(rows: Sequence[Row], score: str, within: Sequence[str]) -> Iterator[int]:
    """Find the lines with the best score among their rivals, as it is printed, unless all tie."""
    rivals: dict[tuple[Any, ...], dict[int, float]] = {}
    for line, row in enumerate(rows):
        if row and row["is_rival"] and not isna(row[score]):
            sign = -1 if row.get("metric") == "error" else 1
            own = rivals.setdefault(tuple(row.get(key) for key in ("group", *within)), {})
            own[line] = sign * round(row[score], 2)
    for own in (own for own in rivals.values() if len(set(own.values())) > 1):
        yield from (line for line, value in own.items() if value == max(own.values()))
