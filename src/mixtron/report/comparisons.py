"""Grouping a trial's rows, and comparing them with a base."""

import statistics
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from mixtron.evaluation.bootstrap import difference
from mixtron.evaluation.counts import score_of
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import rows_of
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.tables import number, span
from mixtron.report.tabulating import SCORES
from mixtron.runs.stored import Row

COMPARISON = SCORES | {
    "change": lambda row: number(row["difference"], sign="+"),
    "95% interval": lambda row: "" if row["low"] is None else span(row["low"], row["high"]),
}
NO_DIFFERENCE = dict.fromkeys(("difference", "low", "high"))


def by_corpus(plan: Plan, design: StudyDesign) -> Iterator[tuple[CorpusInfo, list[Row]]]:
    """Yield each corpus with the rows of its trials."""
    for corpus, trials in design.trials.items():
        yield CorpusInfo(plan.corpora[corpus]), rows_of(trials)


def grouped(rows: Iterable[Row], *keys: str) -> dict[tuple[Any, ...], list[Row]]:
    """Group rows by some keys, in the order in which they first occur."""
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(map(row.get, keys))].append(row)
    return groups


def summarised(key: str, values: Sequence[float] | np.ndarray) -> Row:
    """Return the columns for the mean and the standard deviation of some values."""
    spread = statistics.stdev(map(float, values)) if len(values) > 1 else np.nan
    return {key: float(np.mean(values)), f"{key}_sd": float(spread)}


def compared(seeds: list[Row], base: list[Row]) -> Row:
    """Score each seed's counts by sentence, and on test compare them with the base's."""
    row: Row = {"metric": "f1"}
    for split in ("dev", "test"):
        row |= summarised(split, [score_of(np.array(seed[split])) for seed in seeds])
    if seeds is base:
        return row | NO_DIFFERENCE
    ours, theirs = ([np.array(seed["test"]) for seed in side] for side in (seeds, base))
    return row | difference(ours, theirs).interval()._asdict()
