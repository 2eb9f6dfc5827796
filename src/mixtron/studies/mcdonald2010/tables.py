"""McDonald, Hall and Mann's tables."""

from collections.abc import Iterator

import numpy as np

from mixtron.experiments.claims import epochs_to_reach
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.papers import WEIGHTS
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults
from mixtron.report.comparisons import grouped
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.figures import REPLICATES
from mixtron.report.sections import Section
from mixtron.report.tables import number, starred, with_spread
from mixtron.report.tabulating import design_notes, named, tabulated
from mixtron.runs.stored import UNCOUNTED, Row
from mixtron.studies.mcdonald2010.claims import SHORTFALL, main_shards
from mixtron.studies.mcdonald2010.figures import SYSTEMS, draw_mistakes, draw_shards, draw_time

_CAPTIONS = {
    "time": "dev score by time, for the four systems. Modelled time gives each shard a core of its"
    f" own; measured time is on the cores at hand. {REPLICATES}",
    "mistakes": f"training sentences decoded wrongly in each epoch. {REPLICATES}",
    "shards": "iterative mixing by shard count. Speed-up is over serial training, in time to come"
    f" within {SHORTFALL:g} point of its best dev score with the same kind of weights. A run that"
    " never did has no point. Bars are standard deviations over replicates.",
}


def present(plan: Plan, design: StudyDesign) -> Section:
    """Write the tables of scores and of times, and draw each group's three figures."""
    study = plan.config.study(design.name)
    section, rows, times, notes, uncounted = Section(study.title), [], [], [], []
    shown: list[Row] = []
    for group, corpus in design.groups.items():
        group_results = GroupResults(design.arms, group)
        info = CorpusInfo(plan.corpora[corpus], study.published(), group_results.family)
        shards, split = main_shards(group_results), study.split_of(group_results.task)
        own_rows = [_row(info, result) for result in group_results.all]
        own_times = [row for kind in WEIGHTS for row in _times(info, group_results, kind)]
        uncounted += [] if group_results.counted else [UNCOUNTED]
        rows += own_rows
        shown += _side_by_side(info, [r for r in own_rows if r["shards"] in (1, shards)], split)
        times += own_times
        notes.append(info.note)
        paths = {
            kind: plan.folder / "figures" / f"{design.name}-{kind}-{group}" for kind in _CAPTIONS
        }
        draw_time(paths["time"], info, group_results, shards)
        draw_mistakes(paths["mistakes"], info, group_results, shards)
        draw_shards(paths["shards"], info, own_rows, own_times, split)
        for kind, caption in _CAPTIONS.items():
            section.figures[paths[kind].name] = f"{info.title}: {caption}"

    notes += design_notes(design)
    if any(row["epochs"].endswith("*") for row in shown):
        notes.append("* Not converged: stopped by the epoch cap.")
    kept = "final weights" if study.protocol == "published" else "the epoch that dev chose"
    caption = f"McDonald et al. 2010: the four systems, ours with {kept}, and as published."
    filled = [key for key in shown[0] if any(row[key] for row in shown)]
    table = tabulated(
        plan,
        design.name,
        caption,
        rows,
        named(*filled),
        *notes,
        shown=shown,
        detail=("averaged P", "averaged R"),
    )
    section.tables.append(table)
    caption = "Epochs and seconds to come near the serial learner's dev score."
    note = "Modelled time is counted work, with a core for each shard and no network."
    tabulated(
        plan,
        f"{design.name}-times",
        caption,
        times,
        named(*times[0]),
        note,
        *uncounted,
        detail=("workers measured", "measured seconds", "target"),
    )
    return section


def _side_by_side(info: CorpusInfo, rows: list[Row], split: str) -> Iterator[Row]:
    """Set each system's last and averaged weights in one row of text, as the paper does."""
    for (system, mixing), pair in grouped(rows, "system", "mixing").items():
        by_weights = {row["weights"]: row for row in pair}
        if by_weights.keys() == set(WEIGHTS):
            averaged = by_weights["averaged"]
            yield {
                "corpus": info.corpus.name + info.detail,
                "system": SYSTEMS[system] + (", by error" if mixing == "error" else ""),
                "metric": f"{split} {info.metric_name}",
                **{kind: with_spread(by_weights[kind], split) for kind in WEIGHTS},
                "averaged P": number(averaged[f"{split}_precision"], 1),
                "averaged R": number(averaged[f"{split}_recall"], 1),
                "epochs": starred(number(averaged["epochs"], 0), not averaged["converged"]),
                **{f"paper {k}": number(by_weights[k][f"paper_{split}"], 1) for k in WEIGHTS},
            }


def _row(info: CorpusInfo, result: ArmResult) -> Row:
    label, weights = result.arm.label, result.arm.weights
    as_in_paper = label["shards"] in (1, 10) and label["mixing"] == "uniform"
    published = info.published(f"{label['system']} {weights}" if as_in_paper else "")
    return {
        **info.identity,
        "order": result.settings.order,
        **label,
        "weights": weights,
        **info.scores(result),
        "epochs": float(np.mean([run.scores["epochs"] for run in result.seeds])),
        "converged": all(run.scores["converged"] for run in result.seeds),
        "paper_dev": published["paper_dev"],
        "paper_test": published["paper_test"],
        **info.parser_scores(result),
        "chosen_epoch": result.mean("epoch"),
        "corpus_status": info.status,
        **info.precision_and_recall(result, "dev"),
        **info.precision_and_recall(result, "test"),
    }


def _times(info: CorpusInfo, group_results: GroupResults, weights: str) -> list[Row]:
    """Time serial training and iterative mixing to one dev score. NaN is for never reaching it."""
    serial = group_results.one(system="serial", weights=weights)
    mixed = group_results.where(system="iterative", weights=weights)
    target = _lowest_peak(serial) - SHORTFALL
    rows: list[Row] = []
    for result in [serial, *sorted(mixed, key=lambda result: result.workers)]:
        reached = [(run, epochs_to_reach(result.dev_curve(run), target)) for run in result.seeds]
        mean = np.mean if _lowest_peak(result) >= target else lambda _: np.nan
        row = {
            "corpus": info.corpus.name,
            "order": group_results.settings.order,
            **result.arm.label,
            "target": info.in_metric(target),
            "epochs_to_target": float(mean([epoch + 1 for _, epoch in reached])),
        }
        for clock in ("measured", "modelled"):
            key = f"{clock}_seconds"
            spent = [group_results.seconds(result, run, clock)[epoch] for run, epoch in reached]
            row[key] = float(mean(spent))
            row[f"{clock}_speedup"] = (rows[0] if rows else row)[key] / row[key]
        provenance = result.seeds[0].provenance
        workers = provenance["threads"] * provenance["ranks"]
        rows.append(row | {"workers_measured": workers, "weights": weights})
    return rows


def _lowest_peak(result: ArmResult) -> float:
    return float(min(result.dev_curve(run).max() for run in result.seeds))
