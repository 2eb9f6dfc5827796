"""What a round costs on the workers at hand, and a model of what more workers would buy.

    seconds per round = slowest shard + mixing + latency x log2(workers) + bytes / bandwidth

All but the network is measured, on runs with that many logical shards. Every worker receives every
shard's updates, so the last three terms do not shrink as workers are added.
"""

from pathlib import Path

import numpy as np

from mixtron.report.context import About
from mixtron.report.figures import COLOURS, drawing, log_axis
from mixtron.report.sections import Section
from mixtron.report.tables import Row, display, number, write_table
from mixtron.studies.claims import MARGIN_TIME_PERCENT, epochs_to_reach
from mixtron.studies.plan import Plan
from mixtron.studies.results import Findings, RunResult
from mixtron.studies.runs import Study

_PARTS = ("compute", "mixing", "network")


def present(plan: Plan, study: Study) -> Section:
    section = Section("Scaling")
    measured, modelled, notes = [], [], []
    for corpus in study.corpora:
        about = About(plan.subjects[corpus])
        probes = [RunResult(folder) for folder in plan.probes(corpus).values()]
        measured += [_measured(corpus, probe) for probe in probes]
        latency, bandwidth, origin = _network(plan, probes)
        rows = _modelled(plan, about, Findings(study.arms, corpus), latency, bandwidth)
        modelled += rows
        knee = _knee(rows)
        notes.append(
            f"{corpus}: more shards stop paying at {knee['workers']}, in that no larger count is"
            f" {MARGIN_TIME_PERCENT:g}% faster. The network ({1e6 * latency:.0f} microseconds,"
            f" {bandwidth / 1e9:.2f} GB/s) is {origin}."
        )
        _draw(plan.folder / "figures" / f"scaling-{corpus}", about, rows, knee)
        section.figures[f"scaling-{corpus}"] = f"{about.title}: modelled time. {notes[-1]}"
    for name, caption, rows in (
        (
            "measured",
            "Measured means per round of iterative mixing, on the workers at hand.",
            measured,
        ),
        (
            "modelled",
            "Modelled seconds to reach a dev score, with one worker for each shard.",
            modelled,
        ),
    ):
        columns = {
            key.replace("_", " "): (lambda row, k=key: number(row[k], 3))
            if "seconds" in key
            else key
            for key in rows[0]
        }
        table = display(f"scaling-{name}", caption, rows, columns)
        table.notes = notes if name == "modelled" else []
        write_table(plan.folder / "tables", rows, table)
        section.tables.append(table)
    return section


def _measured(corpus: str, probe: RunResult) -> Row:
    rounds = probe.curve[1:] if len(probe.curve) > 1 else probe.curve  # the first loads the kernels
    clocks = {"compute_cpu": "compute", "mixing": "mixing", "communication": "exchange"}
    return {
        "corpus": corpus,
        **{key: probe.provenance[key] for key in ("ranks", "threads")},
        **{
            f"{name}_ms": 1000 * rounds[f"{field}_seconds"].mean() for name, field in clocks.items()
        },
        "wall_ms": 1000 * rounds["seconds"].mean(),
        "bytes": int(rounds["update_bytes"].mean()),
    }


def _network(plan: Plan, probes: list[RunResult]) -> tuple[float, float, str]:
    """Latency in seconds, bandwidth in bytes a second, and where they come from."""
    for probe in probes:
        rounds, ranks = probe.curve[1:], probe.provenance["ranks"]
        if ranks > 1 and len(np.unique(rounds["update_bytes"])) > 2:
            from scipy.stats import theilslopes  # robust to the odd round that was descheduled

            slope, intercept, *_ = theilslopes(rounds["exchange_seconds"], rounds["update_bytes"])
            if slope > 0:
                latency = max(intercept, 0) / np.log2(ranks)
                return latency, 1 / slope, f"fitted to the exchanges between {ranks} MPI ranks"
    assumed = plan.config.scaling
    return assumed.latency_microseconds / 1e6, assumed.gigabytes_per_second * 1e9, "assumed"


def _modelled(
    plan: Plan, about: About, findings: Findings, latency: float, bandwidth: float
) -> list[Row]:
    target = findings.one(system="serial").mean("dev") - plan.config.scaling.shortfall
    rows: list[Row] = []
    for result in findings.all:
        workers, run = result.arm.label["shards"], result.seeds[0]
        reached = result.mean("dev") >= target
        rounds = run.curve[: epochs_to_reach(result.dev_curve(run), target) + 1]
        network = latency * np.log2(workers) + rounds["update_bytes"] / bandwidth * (workers > 1)
        spent = rounds["slowest_seconds"], rounds["mixing_seconds"], network
        seconds = [float(each.sum()) if reached else np.nan for each in spent]
        row = {
            "corpus": about.subject.name,
            "workers": workers,
            "target": about.in_metric(target),
            "epochs": len(rounds) if reached else f"over {len(run.curve)}",
            **{f"{part}_seconds": value for part, value in zip(_PARTS, seconds, strict=True)},
            "modelled_seconds": sum(seconds),
        }
        rows.append(row | {"speedup": (rows or [row])[0]["modelled_seconds"] / sum(seconds)})
    return rows


def _knee(rows: list[Row]) -> Row:
    fastest = np.nanmin([row["modelled_seconds"] for row in rows])
    return next(
        r for r in rows if r["modelled_seconds"] * (1 - MARGIN_TIME_PERCENT / 100) <= fastest
    )


def _draw(path: Path, about: About, rows: list[Row], knee: Row) -> None:
    title = f"{about.title}: modelled time to reach dev {about.metric_name} {knee['target']:.1f}"
    with drawing(path, title, 3.6) as axes:
        workers = [row["workers"] for row in rows]
        axes.plot(
            workers, [row["modelled_seconds"] for row in rows], "o-", c="black", label="total"
        )
        for colour, part in zip(COLOURS, _PARTS, strict=False):
            seconds = [row[f"{part}_seconds"] or np.nan for row in rows]
            axes.plot(workers, seconds, ".--", c=colour, label=part)
        axes.axvline(knee["workers"], c=COLOURS[-1], ls=":", label="more shards stop paying")
        for row in rows:
            if np.isnan(row["modelled_seconds"]):
                where = {"transform": axes.get_xaxis_transform(), "ha": "center", "rotation": 90}
                axes.text(row["workers"], 0.5, "not reached", va="center", c=COLOURS[-1], **where)
        axes.set(xlabel="workers, one for each shard", ylabel="modelled time (s)")
        log_axis(axes.xaxis, workers)
        axes.set_xlim(workers[0] / 1.3, workers[-1] * 1.3)
        log_axis(axes.yaxis)
