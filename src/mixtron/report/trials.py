"""What the presenters of trials share."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from mixtron.evaluation.bootstrap import Bootstrap
from mixtron.evaluation.counts import score_of
from mixtron.report.context import About
from mixtron.report.sections import Display
from mixtron.report.tables import Row, display, number, span, with_spread, write_table
from mixtron.studies.plan import Plan
from mixtron.studies.results import rows_of
from mixtron.studies.runs import Study

COMPARISON = {
    "dev": lambda row: with_spread(row, "dev"),
    "test": lambda row: with_spread(row, "test"),
    "change": lambda row: number(row["difference"], sign="+"),
    "95% interval": lambda row: (
        span(row["low"], row["high"]) if row["difference"] is not None else ""
    ),
}
NO_DIFFERENCE = dict.fromkeys(("difference", "low", "high"))


def by_corpus(plan: Plan, study: Study) -> Iterator[tuple[About, list[Row]]]:
    for corpus, trials in study.trials.items():
        yield About(plan.subjects[corpus]), rows_of(trials)


def grouped(rows: Iterable[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(map(row.get, keys))].append(row)
    return groups


def summarised(key: str, values: Sequence[float] | np.ndarray) -> Row:
    spread = np.std(values, ddof=1) if len(values) > 1 else np.nan
    return {key: float(np.mean(values)), f"{key}_sd": float(spread)}


def compared(seeds: list[Row], base: list[Row]) -> Row:
    """F from each seed's counts by sentence, and on test its difference from the base."""
    row: Row = {"metric": "f1"}
    for split in ("dev", "test"):
        row |= summarised(split, [score_of(np.array(seed[split])) for seed in seeds])
    if seeds is base:
        return row | NO_DIFFERENCE
    ours, theirs = ([np.array(seed["test"]) for seed in side] for side in (seeds, base))
    return row | Bootstrap(len(ours[0])).difference(ours, theirs)._asdict()


def tabulated(
    plan: Plan, name: str, caption: str, rows: list[Row], columns: dict[str, Any], *notes: str
) -> Display:
    """Write a table, with a note for each corpus in it that is generated."""
    table = display(name, caption, rows, columns)
    corpora = dict.fromkeys(row["corpus"] for row in rows if "corpus" in row)
    abouts = (About(plan.subjects[corpus]) for corpus in corpora)
    table.notes = [*notes, *(about.note for about in abouts if about.status == "generated")]
    write_table(plan.folder / "tables", rows, table)
    return table


def named(*keys: str) -> dict[str, str]:
    return {key.replace("_", " "): key for key in keys}
