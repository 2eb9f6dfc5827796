"""Setting a run on few corpora beside the panel, whose results are committed with mixtron."""

from collections.abc import Sequence
from functools import cache

from mixtron import bundled
from mixtron.experiments.results import records
from mixtron.experiments.verdicts import TOO_FEW
from mixtron.report.table_files import read_table
from mixtron.runs.folders import PANEL
from mixtron.runs.stored import Row


def place_in_the_panel(verdicts: Sequence[Row]) -> None:
    """Give each of the papers' claims that has no verdict here the panel's, with its findings."""
    for row in (row for row in verdicts if row["verdict"] == TOO_FEW):
        if any(own["corpus_status"] == "generated" for own in row["findings"]):
            continue
        for theirs in (own for own in _like(row, "verdicts") if own["verdict"] != TOO_FEW):
            row["panel"] = theirs | {"findings": _like(row, "claims")}
            for own in row["findings"]:
                smaller = (each["effect"] < own["effect"] for each in row["panel"]["findings"])
                own |= {"panel_smaller": sum(smaller), "panel_corpora": theirs["corpora"]}


def committed_replication(row: Row) -> str | None:
    """Say how a published difference came out in the committed results."""
    return next((own["verdict"] for own in _like(row, "replication")), None)


def _like(row: Row, table: str) -> list[Row]:
    return [
        own for own in _rows(table) if all(own[k] == row[k] for k in ("paper", "claim", "task"))
    ]


@cache
def _rows(table: str) -> list[Row]:
    path = bundled.ROOT / PANEL / f"{table}.tsv"
    return records(read_table(path)) if path.exists() else []
