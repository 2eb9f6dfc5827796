"""Collins's table and learning curves."""

from pathlib import Path
from typing import Any

import numpy as np

from mixtron.experiments.design import StudyDesign
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.figures import (
    COLOURS,
    REPLICATES,
    draw_replicates,
    drawing,
    log_axis,
    whole_numbers,
)
from mixtron.report.sections import Section
from mixtron.report.tables import number
from mixtron.report.tabulating import SCORES, design_notes, named, tabulated
from mixtron.runs.stored import Row

FAMILIES = {  # by the start of a method's code; each has a colour
    "perc-avg": "Perceptron, averaged",
    "perc-last": "Perceptron, last",
    "me-cc": "MaxEnt, GIS",
    "me-l2": "MaxEnt, prior",
}
_LINES = {0: "-", 5: "--"}  # by cut-off; any other is dotted


def present(plan: Plan, design: StudyDesign) -> Section:
    """Write the table of methods, and draw each corpus's learning curves."""
    study = plan.config.study(design.name)
    section, rows, notes = Section(study.title), [], []
    for corpus in design.corpora:
        info = CorpusInfo(plan.corpora[corpus], study.published())
        results = GroupResults(design.arms, corpus)
        codes = dict.fromkeys(result.arm.label["method"] for result in results.all)
        methods = [results.one(method=code) for code in codes]
        rows += [_row(info, result) for result in methods]
        notes.append(info.note)
        name = f"collins2002-curves-{corpus}"
        _draw_curves(plan.folder / "figures" / name, info, methods)
        section.figures[name] = (
            f"{info.title}: dev {info.metric_name} as training goes on. {REPLICATES}"
        )
    caption = "Collins 2002, figure 4: ours, at the iteration that dev chose, and as published."
    columns = named("corpus") | {"method": "_name", "metric": "_metric"} | SCORES
    if any(row["test_precision"] for row in rows):
        columns |= {"test P": "test_precision", "test R": "test_recall"}
    columns["iterations"] = lambda row: number(row["iterations"], 0)
    columns |= named("paper_dev", "paper_test", "paper_iterations")
    notes += design_notes(design)
    section.tables.append(
        tabulated(
            plan,
            design.name,
            caption,
            rows,
            columns,
            *notes,
            detail=("test P", "test R", "paper iterations"),
        )
    )
    return section


def _family(result: ArmResult) -> str:
    return next(start for start in FAMILIES if result.arm.label["method"].startswith(start))


def _name(result: ArmResult) -> str:
    return f"{FAMILIES[_family(result)]}, cut-off {result.settings.cutoff}"


def _row(info: CorpusInfo, result: ArmResult) -> Row:
    method = result.arm.label["method"]
    return {
        **info.identity,
        "method": method,
        **info.scores(result),
        "iterations": result.mean("epoch"),
        **info.published(method),
        "test_unknown_accuracy": result.mean("test_unknown_accuracy"),
        "variance": result.settings.variance if method == "me-l2" else None,
        "corpus_status": info.status,
        **info.precision_and_recall(result, "test"),
        "_name": _name(result),
        "_metric": info.metric_name,
    }


def _draw_curves(path: Path, info: CorpusInfo, methods: list[ArmResult]) -> None:
    with drawing(path, info.title, 3.8, ncols=2, sharey=True) as (online, batch):
        settled = []
        for result in methods:
            axes: Any = online if result.settings.online else batch
            curves = [info.in_metric(result.dev_curve(run)) for run in result.seeds]
            epochs = [np.flatnonzero(np.isfinite(curve)) + 1 for curve in curves]
            mean = draw_replicates(
                axes,
                epochs,
                [curve[np.isfinite(curve)] for curve in curves],
                any(result.capped),
                c=COLOURS[list(FAMILIES).index(_family(result))],
                ls=_LINES.get(result.settings.cutoff, ":"),
                label=_name(result),
            )
            settled += list(mean[min(2, len(mean) - 1) :])
        margin = 0.08 * np.ptp(settled) + 0.05  # the first epochs would flatten all the rest
        online.set_ylim(min(settled) - margin, max(settled) + margin)
        online.set(title="Perceptron", xlabel="epoch", ylabel=f"dev {info.metric_name}")
        batch.set(title="MaxEnt", xlabel="iteration")
        whole_numbers(online.xaxis)
        log_axis(batch.xaxis)
