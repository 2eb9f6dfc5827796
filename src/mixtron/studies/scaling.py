"""What a round costs on the workers at hand, and a model of what more workers would buy."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from mixtron.experiments.arms import Block, StudyCorpus
from mixtron.experiments.results import (
    Frame,
    Options,
    curve_of,
    groups,
    in_metric,
    records,
)
from mixtron.runs.clock import Network, received_bytes
from mixtron.runs.stored import Row, stored_run

_FEWEST_PROBED_SHARDS = 12
_WORTHWHILE = 0.1  # the share of the time that more shards must save


def arms(corpus: StudyCorpus, options: Options) -> Iterator[Block]:
    """Yield serial training, each schedule at each count of shards, and a short run to time."""
    settings = {"recipe": "mcdonald-ours", **{key: options[key] for key in ("epochs", "tolerance")}}
    parallel = product(dict.fromkeys(options["schedules"]), options["shard_counts"])
    for schedule, shards in [("serial", 1), *parallel]:
        own = {"system": schedule} if schedule in ("serial", "minibatch") else {"mixing": schedule}
        if schedule != "minibatch" or shards >= options["smallest_batch"]:
            grid = {"schedule": {schedule: own}, "shards": shards, "weights": ["last", "averaged"]}
            yield Block(settings=settings, grid=grid)
    shards = max(_FEWEST_PROBED_SHARDS, options["workers"])
    short = {"shards": shards, "epochs": 20, "score_every": 20, "tolerance": 0}
    yield Block(settings=settings | short, seeds=(1,), probe=True)


def measured(results: Frame, options: Options) -> Iterator[Row]:
    """Yield the means per round of each timed run."""
    clocks = {"compute_cpu": "compute_", "mixing": "mixing_", "exchange": "exchange_", "wall": ""}
    for corpus in results["corpus"].unique():
        for probe in map(stored_run, options["probes"][corpus].values()):
            workers = {key: probe.provenance[key] for key in ("ranks", "threads")}
            modelled = probe.modelled_epochs(workers["ranks"] * workers["threads"]).total
            yield {
                "corpus": corpus,
                **workers,
                **{f"{k}_ms": 1000 * probe.curve[f"{v}seconds"].mean() for k, v in clocks.items()},
                "bytes": int(probe.curve["update_bytes"].mean()),
                "modelled_ms": 1000 * np.mean(modelled),
            }


def tidy(results: Frame, options: Options) -> Iterator[Row]:
    """Add what each row spends to reach the serial learner's dev score, less the shortfall."""
    network = Network(options["latency_microseconds"] / 1e6, options["gigabytes_per_second"] * 1e9)
    costs: dict[int, Row] = {}
    for alike in groups(results, "group", "weights"):
        arms = [records(own) for own in groups(alike, "row")]
        if arms[0][0]["shards"] > 1:  # the serial runs have failed, and so there is no target
            continue
        target = np.mean([row["dev_score"] for row in arms[0]]) - options["shortfall"]
        own = [rows[0] | _costs(rows, target, network) for rows in arms]
        knees = _knees(own) if own[0]["weights"] == "averaged" else None
        for row in own:
            speedup = own[0]["modelled_seconds"] / row["modelled_seconds"]
            costs[row["row"]] = row | {"modelled_speedup": speedup, "knees": knees}
    return (costs.get(row["row"], row) | {"dev": row["dev"]} for row in records(results))


def _costs(replicates: list[Row], target: float, network: Network) -> Row:
    """Add up the modelled seconds and the bytes of the epochs until the target is reached.

    Curves are flat on top, so one seed's count can be twice another's. So the epochs are those
    until the best dev score so far, as a mean over seeds, is at the target.
    """
    curves = [np.fmax.accumulate(curve_of(row)["dev_score"]) for row in replicates]
    longest, workers = max(map(len, curves)), replicates[0]["workers"]
    padded = [np.pad(curve, (0, longest - len(curve)), "edge") for curve in curves]
    is_reached = np.mean(padded, axis=0) >= target
    epochs, blank = int(is_reached.argmax()) + 1, 1 if is_reached.any() else np.nan
    totals = []
    for run in (stored_run(row["folder"]) for row in replicates):
        parts = run.modelled_epochs(workers, network)
        by_epoch = {f"{part}_seconds": each for part, each in parts._asdict().items()}
        by_epoch["modelled_seconds"] = parts.total
        by_epoch["received_bytes"] = received_bytes(run.curve, workers)
        totals.append({key: each[:epochs].sum() for key, each in by_epoch.items()})
    spent = {key: blank * np.mean([own[key] for own in totals]) for key in totals[0]}
    return spent | {
        "received_bytes": np.round(spent["received_bytes"]),
        "megabytes": spent["received_bytes"] / 1e6,
        "target": in_metric(target, replicates[0]["metric"]),
        "reached": bool(is_reached.any()),
        "epochs_run": longest,
        "epochs_to_target": blank * epochs,
    }


def _knees(rows: list[Row]) -> str:
    """Say for each schedule where more shards stop paying, or that it never beats serial."""
    if np.isnan(rows[0]["modelled_seconds"]):
        return "the serial runs' work was not counted; delete their folders to have it counted."
    knees, losers = [], []
    for name in dict.fromkeys(row["schedule"] for row in rows[1:]):
        own = [row for row in rows if row["schedule"] in ("serial", name)]
        good_enough = np.nanmin([row["modelled_seconds"] for row in own]) / (1 - _WORTHWHILE)
        knee = next(row for row in own if row["modelled_seconds"] <= good_enough)
        if knee is rows[0]:
            losers.append(name)
        else:
            knees.append(f"{knee['shards']:,} for {name}")
    faster = f"{_WORTHWHILE:.0%} faster"
    told = [f"more shards stop paying, in that no larger count is {faster}, at {', '.join(knees)}"]
    told = told if knees else []
    told += [f"{name} is never {faster} than serial training" for name in losers]
    return "; ".join(told) + "."
