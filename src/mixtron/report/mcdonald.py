"""McDonald, Hall and Mann's table and figures."""

from pathlib import Path

import numpy as np

from mixtron.report.context import About
from mixtron.report.figures import COLOURS, drawing, log_axis, mean_curve
from mixtron.report.sections import Section
from mixtron.report.tables import Row, display, number, with_spread, write_table
from mixtron.studies.claims import SHORTFALL, epochs_to_reach
from mixtron.studies.papers import WEIGHTS
from mixtron.studies.plan import Plan
from mixtron.studies.results import ArmResult, Findings
from mixtron.studies.runs import Study

SYSTEMS = {
    "serial": "serial, all data",
    "subsample": "serial, one shard",
    "mix": "parameter mix",
    "iterative": "iterative parameter mix",
}
MIXINGS = {"uniform": "-", "error": "--"}
DEVIATIONS = [
    "The paper names kinds of feature but no templates; ours are the preset `ner`.",
    "Sentences are dealt to shards at random, and shuffled every epoch.",
    "Dev chooses each run's epoch. The paper's NER scores are on dev; verdicts here use test.",
    "The paper does not define averaging under mixing. Ours is the mean of the local weights after"
    " every example, over all shards and epochs.",
    "A run has converged when its training mistakes barely fall over the last quarter of its"
    " epochs, and at least three. The paper's fixed three would stop 100 shards far too early.",
    "Parsers hash their features, and are scored on all words, punctuation included. At first"
    " order they decode with Eisner's algorithm; the paper has only the second-order model.",
    "Shards share a few cores, so their wall-clock time is modelled: the slowest shard's CPU time"
    " plus mixing, with no network. Measured times stand beside it.",
]
_CAPTIONS = {
    "time": "dev score by time, for the four systems (first seed). Modelled time gives each"
    " shard a core of its own; measured time is on the cores at hand.",
    "mistakes": "training sentences decoded wrongly in each epoch, under both mixings.",
    "shards": "iterative mixing by shard count. Speed-up is over serial training, in time to come"
    f" within {SHORTFALL:g} point of the weakest run's best dev score, with last weights.",
}


def present(plan: Plan, study: Study) -> Section:
    section = Section("McDonald, Hall and Mann 2010", deviations=list(DEVIATIONS))
    rows, times, notes, shards = [], [], [], plan.config.mcdonald2010.shards
    for group, corpus in study.groups.items():
        findings = Findings(study.arms, group)
        about = About(plan.subjects[corpus], "mcdonald", findings.parser)
        rows += [_row(about, result) for result in findings.all]
        own_times = _times(about, findings)
        times += own_times
        notes += [about.note] * (about.note not in notes)
        paths = {
            kind: plan.folder / "figures" / f"mcdonald2010-{kind}-{group}" for kind in _CAPTIONS
        }
        _draw_time(paths["time"], about, findings, shards)
        _draw_mistakes(paths["mistakes"], about, findings, shards)
        _draw_shards(paths["shards"], about, findings, own_times)
        section.figures |= {
            paths[k].name: f"{about.title}: {text}" for k, text in _CAPTIONS.items()
        }

    labelled = any(row.get("test_las", 0) > 0 for row in rows)
    key = {name: name for name in ("corpus", "order", "system", "shards", "mixing")}
    table = display(
        "mcdonald2010",
        "McDonald et al. 2010: ours (mean ± sd over seeds; dev chose the epoch) and as published.",
        [row for row in rows if row["shards"] in (1, shards)],
        {
            **key,
            "weights": "weights",
            "metric": lambda row: (
                row["metric"] + (f", {row['tags']} tags" if "tags" in row else "")
            ),
            "dev": lambda row: with_spread(row, "dev"),
            "test": lambda row: with_spread(row, "test"),
            **({"test LAS": lambda row: number(row.get("test_las"))} if labelled else {}),
            "epochs": lambda row: number(row["epochs"], 0) + "*" * (not row["converged"]),
            "paper dev": lambda row: number(row["paper_dev"], 1),
            "paper test": lambda row: number(row["paper_test"], 1),
        },
    )
    capped = ["* Not converged: stopped by the epoch cap."] * any("*" in r[-3] for r in table.rows)
    table.notes = notes + capped
    write_table(plan.folder / "tables", rows, table)
    section.tables.append(table)
    columns = key | {name.replace("_", " "): name for name in list(times[0])[len(key) :]}
    caption = f"Epochs and seconds to reach a common dev score, with last weights. {DEVIATIONS[-1]}"
    write_table(
        plan.folder / "tables", times, display("mcdonald2010-times", caption, times, columns)
    )
    return section


def _row(about: About, result: ArmResult) -> Row:
    label, weights = result.arm.label, result.arm.weights
    as_in_paper = label["shards"] in (1, 10) and label["mixing"] == "uniform"
    published = about.published(f"{label['system']} {weights}" if as_in_paper else "")
    return {
        **about.identity,
        "order": result.arm.runs[0].settings.order,
        **label,
        "weights": weights,
        **about.scores(result),
        "epochs": float(np.mean([run.scores["epochs"] for run in result.seeds])),
        "converged": all(run.scores["converged"] for run in result.seeds),
        "paper_dev": published["paper_dev"],
        "paper_test": published["paper_test"],
        "chosen_epoch": result.mean("epoch"),
        "corpus_status": about.status,
    }


def _times(about: About, findings: Findings) -> list[Row]:
    results = [r for s in ("serial", "iterative") for r in findings.where(system=s, weights="last")]
    target = min(result.values("dev").min() for result in results) - SHORTFALL
    rows: list[Row] = []
    for result in sorted(results, key=lambda result: result.arm.label["shards"]):
        reached = [(run, epochs_to_reach(result.dev_curve(run), target)) for run in result.seeds]
        row = {"corpus": about.subject.name, "order": findings.settings.order, **result.arm.label}
        row["target"] = about.in_metric(target)
        row["epochs"] = float(np.mean([epoch + 1 for _, epoch in reached]))
        for clock in ("measured", "modelled"):
            seconds = [getattr(run, f"{clock}_seconds")[epoch] for run, epoch in reached]
            row[f"{clock}_seconds"] = float(np.mean(seconds))
            row[f"{clock}_speedup"] = (rows or [row])[0][f"{clock}_seconds"] / row[
                f"{clock}_seconds"
            ]
        provenance = result.seeds[0].provenance
        rows.append(row | {"workers_measured": provenance["threads"] * provenance["ranks"]})
    return rows


def _draw_time(path: Path, about: About, findings: Findings, shards: int) -> None:
    title = f"{about.title}, {shards} shards"
    with drawing(path, title, 5.4, nrows=2, ncols=2, sharex=True, sharey=True) as grid:
        for row, clock in zip(grid, ("modelled", "measured"), strict=True):
            for axes, weights in zip(row, WEIGHTS, strict=True):
                for colour, (system, legend) in zip(COLOURS, SYSTEMS.items(), strict=False):
                    count = 1 if system == "serial" else shards
                    result = findings.one(
                        system=system, shards=count, mixing="uniform", weights=weights
                    )
                    run = result.seeds[0]
                    seconds, scores = getattr(run, f"{clock}_seconds"), result.dev_curve(run)
                    axes.plot(seconds, about.in_metric(scores), c=colour, label=legend)
                axes.set(title=f"{weights} weights", xlabel=f"{clock} time (s)")
                axes.tick_params(labelbottom=True)
            row[0].set_ylabel(f"dev {about.metric_name}")
        log_axis(grid[0, 0].xaxis)


def _draw_mistakes(path: Path, about: About, findings: Findings, shards: int) -> None:
    most = max(result.arm.label["shards"] for result in findings.all)
    with drawing(path, about.title) as axes:
        for colour, count in zip(COLOURS, sorted({shards, most}), strict=False):
            for mixing, style in MIXINGS.items():
                runs = findings.one(system="iterative", shards=count, mixing=mixing).seeds
                mistakes = mean_curve([run.curve["mistakes"] for run in runs])
                legend = f"{count} shards, {mixing}"
                axes.plot(np.arange(len(mistakes)) + 1, mistakes, style, c=colour, label=legend)
        axes.set(xlabel="epoch", ylabel="training mistakes", ylim=(0, None), xlim=(0, None))


def _draw_shards(path: Path, about: About, findings: Findings, times: list[Row]) -> None:
    with drawing(path, about.title, 3.3, ncols=3, sharex=True) as (score, epochs, speed):
        for mixing, style in MIXINGS.items():
            for colour, weights in zip(COLOURS, reversed(WEIGHTS), strict=False):
                results = findings.where(system="serial", weights=weights)
                results += findings.where(system="iterative", mixing=mixing, weights=weights)
                rows = sorted((_row(about, r) for r in results), key=lambda row: row["shards"])
                counts, legend = [row["shards"] for row in rows], f"{weights}, {mixing} mixing"
                score.plot(
                    counts, [row["test"] for row in rows], "o" + style, c=colour, label=legend
                )
            lengths = [row["epochs"] for row in rows]
            epochs.plot(counts, lengths, "o" + style, c="black", label=f"epochs, {mixing} mixing")
            if capped := [(row["shards"], row["epochs"]) for row in rows if not row["converged"]]:
                epochs.plot(
                    *zip(*capped, strict=True), "o", c="black", mfc="white", label="not converged"
                )
        uniform = [row for row in times if row["mixing"] == "uniform"]
        workers = max(row["workers_measured"] for row in uniform)
        clocks = {
            "modelled": "modelled, a core per shard",
            "measured": f"measured, {workers} cores",
        }
        for colour, (clock, legend) in zip(COLOURS[2:], clocks.items(), strict=False):
            speed.plot(
                counts, [r[f"{clock}_speedup"] for r in uniform], "o-", c=colour, label=legend
            )
        score.set(ylabel=f"test {about.metric_name}", xlabel="shards")
        epochs.set(ylabel="epochs to converge", xlabel="shards", ylim=(0, None))
        speed.set(ylabel="speed-up over serial", xlabel="shards", ylim=(0, None))
        log_axis(score.xaxis, counts)
        for axes in (score, epochs, speed):
            axes.tick_params(axis="x", labelsize=7)
