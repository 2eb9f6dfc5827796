"""What a round costs on the workers at hand, and a model of what more workers would buy."""

from typing import Any

import numpy as np

from mixtron.experiments.claims import MARGIN_PERCENT
from mixtron.experiments.design import StudyDesign
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import ArmResult, GroupResults
from mixtron.report.corpus_info import CorpusInfo
from mixtron.report.sections import Section
from mixtron.report.tables import number
from mixtron.report.tabulating import named, tabulated
from mixtron.runs.clock import Network, received_bytes
from mixtron.runs.stored import UNCOUNTED, Row, RunResult
from mixtron.studies.scaling.figure import draw, schedule_of


def present(plan: Plan, design: StudyDesign) -> Section:
    """Tabulate the measured and the modelled times, and draw the latter."""
    section, options = Section("Scaling"), plan.config.study(design.name)
    network = Network(options.latency_microseconds / 1e6, options.gigabytes_per_second * 1e9)
    notes = [
        "Times are modelled from counted work, over an assumed network of"
        f" {options.latency_microseconds:g} microseconds and {options.gigabytes_per_second:g} GB/s."
        " Scores and costs are means over the seeds. A blank was not reached."
        " The .tsv has the last weights too."
    ]
    measured: list[Row] = []
    modelled: list[Row] = []
    shown: list[Row] = []
    for group, corpus in design.groups.items():
        info, results = CorpusInfo(plan.corpora[corpus]), GroupResults(design.arms, group)
        measured += [_measured(corpus, RunResult(path)) for path in plan.probes(corpus).values()]
        last, averaged = (
            _modelled(info, results, kind, options.shortfall, network)
            for kind in ("last", "averaged")
        )
        modelled, shown = modelled + last + averaged, shown + averaged
        notes.append(f"{corpus}: {_knees(averaged)}")
        notes += [] if results.counted else [UNCOUNTED]
        draw(plan.folder / "figures" / f"scaling-{group}", info, averaged)
        section.figures[f"scaling-{group}"] = f"{info.title}: {_knees(averaged)}"
    caption = "The cost of nearing the serial learner's dev score, with a worker for each shard."
    section.tables.append(
        tabulated(plan, design.name, caption, modelled, _COLUMNS, *notes, shown=shown)
    )
    caption = "Means per round of iterative mixing on the workers at hand, measured and modelled."
    columns = named(*measured[0])
    section.tables.append(tabulated(plan, "scaling-measured", caption, measured, columns))
    return section


_COLUMNS: dict[str, Any] = {
    "corpus": "corpus",
    "schedule": schedule_of,
    **named("shards", "dev", "target", "epochs_run"),
    "epochs to target": lambda row: number(row["epochs_to_target"], 0),
    "MB received": lambda row: number(row["received_bytes"] / 1e6, 1),
    "modelled seconds": lambda row: number(row["modelled_seconds"], 3),
    "modelled speed-up": "modelled_speedup",
}


def _measured(corpus: str, probe: RunResult) -> Row:
    rounds, workers = probe.curve, {key: probe.provenance[key] for key in ("ranks", "threads")}
    clocks = {"compute_cpu": "compute", "mixing": "mixing", "exchange": "exchange"}
    modelled = probe.modelled_epochs(workers["ranks"] * workers["threads"], probe.counted).total
    return {
        "corpus": corpus,
        **workers,
        **{f"{k}_ms": 1000 * rounds[f"{field}_seconds"].mean() for k, field in clocks.items()},
        "wall_ms": 1000 * rounds["seconds"].mean(),
        "bytes": int(rounds["update_bytes"].mean()),
        "modelled_ms": 1000 * np.mean(modelled),
    }


def _modelled(
    info: CorpusInfo, group_results: GroupResults, weights: str, shortfall: float, network: Network
) -> list[Row]:
    """Make a row for each arm of one kind of weights, of which the first is serial."""
    results, counted = group_results.where(weights=weights), group_results.counted
    target = results[0].mean("dev") - shortfall
    rows: list[Row] = []
    for result in results:
        epochs, workers = _epochs_to(result, target), result.workers
        costs = [_costs(run, workers, epochs, counted, network) for run in result.seeds]
        reached = 1 if epochs else np.nan  # a factor, to blank the costs
        spent = {key: np.mean([own[key] for own in costs]) * reached for key in costs[0]}
        received = np.round(spent.pop("received_bytes"))
        row = {
            "corpus": info.corpus.name,
            "shards": workers,
            "target": info.in_metric(target),
            "epochs_run": max(len(run.curve) for run in result.seeds),
            "epochs_to_target": epochs * reached,
            **spent,
        }
        serial = (rows[0] if rows else row)["modelled_seconds"]
        row |= {"modelled_speedup": serial / row["modelled_seconds"], **result.arm.label}
        row |= {
            "weights": weights,
            "metric": info.metric,
            "dev": info.in_metric(result.mean("dev")),
        }
        rows.append(row | {"received_bytes": received})
    return rows


def _epochs_to(result: ArmResult, target: float) -> int:
    """Count the epochs until the best dev score so far, as a mean over seeds, is at the target.

    Give 0 if it never is. Curves are flat on top, so one seed's count can be twice another's.
    """
    curves = [np.fmax.accumulate(result.dev_curve(run)) for run in result.seeds]
    longest = max(map(len, curves))
    padded = [np.pad(curve, (0, longest - len(curve)), mode="edge") for curve in curves]
    reached = np.flatnonzero(np.mean(padded, axis=0) >= target)
    return int(reached[0]) + 1 if len(reached) else 0


def _costs(run: RunResult, workers: int, epochs: int, counted: bool, network: Network) -> Row:
    """Add up the modelled seconds and the bytes of a run's first epochs, or of all it ran."""
    parts = run.modelled_epochs(workers, counted, network)
    received = received_bytes(run.curve, workers) if counted else run.curve["update_bytes"]
    by_epoch = {f"{part}_seconds": each for part, each in parts._asdict().items()}
    by_epoch |= {"modelled_seconds": parts.total, "received_bytes": received}
    return {key: each[:epochs].sum() for key, each in by_epoch.items()}


def _knees(rows: list[Row]) -> str:
    """Say for each schedule where more shards stop paying, or that it never beats serial."""
    knees, losers = [], []
    for name in dict.fromkeys(map(schedule_of, rows[1:])):
        own = [row for row in rows if schedule_of(row) in ("serial", name)]
        fastest = np.nanmin([row["modelled_seconds"] for row in own])
        good_enough = fastest / (1 - MARGIN_PERCENT / 100)
        knee = next(row for row in own if row["modelled_seconds"] <= good_enough)
        if knee is rows[0]:
            losers.append(name)
        else:
            knees.append(f"{knee['shards']:,} for {name}")
    faster = f"{MARGIN_PERCENT:g}% faster"
    told = [
        f"more shards stop paying, in that no larger count is {faster}, at {', '.join(knees)}"
    ] * bool(knees)
    told += [f"{name} is never {faster} than serial training" for name in losers]
    return "; ".join(told) + "."
