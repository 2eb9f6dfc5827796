"""Making a study's table: its files, and its part of the report."""

from collections.abc import Sequence
from typing import Any

from mixtron.experiments.design import StudyDesign
from mixtron.experiments.plan import Plan
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.sections import Table
from mixtron.report.tables import display, with_spread, write_table
from mixtron.runs.stored import Row

SCORES = {"dev": lambda row: with_spread(row, "dev"), "test": lambda row: with_spread(row, "test")}
_SPREAD = "Scores are means over replicates, ± their standard deviation."


def named(*keys: str) -> dict[str, Any]:
    """Make columns that show these keys as they are."""
    return {key.replace("_", " "): key for key in keys}


def design_notes(design: StudyDesign) -> list[str]:
    """Say which of a study's corpora are cross-validated, and which are used only in part."""
    notes = []
    for corpus in design.corpora:
        arms = [arm for arm in design.arms if arm.corpus == corpus]
        if arms[0].folds:
            notes.append(f"{corpus} is cross-validated in {arms[0].folds} folds.")
        if len(shares := {arm.runs[0].settings.fraction for arm in arms}) == 1 and shares != {1}:
            notes.append(f"Training uses {100 * shares.pop():g}% of {corpus}'s training sentences.")
    return notes


def tabulated(
    plan: Plan,
    name: str,
    caption: str,
    rows: Sequence[Row],
    columns: dict[str, Any],
    *notes: str,
    shown: Sequence[Row] | None = None,
    detail: Sequence[str] = (),
) -> Table:
    """Write a table's files, and return it as people read it.

    `shown` are the rows that they read, if not all, and `detail` the columns that LaTeX leaves
    out. A corpus always gets a note if it is generated, or its test set is not its own.
    """
    table = display(name, caption, rows if shown is None else shown, columns)
    spread = [_SPREAD for row in table.rows for cell in row if " ± " in cell]
    corpora = dict.fromkeys(row["corpus"] for row in rows if "corpus" in row)
    infos = [CorpusInfo(plan.corpora[corpus]) for corpus in corpora]
    generated = (info.note for info in infos if info.status == "generated")
    overlaps = (note for info in infos for note in info.overlap_notes)
    table.notes = list(dict.fromkeys([*spread, *notes, *generated, *overlaps, *plan.gaps]))
    table.detail = list(detail)
    write_table(plan.folder / "tables", rows, table)
    return table
