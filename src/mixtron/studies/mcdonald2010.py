"""The systems of McDonald, Hall and Mann, and the columns that their tables and claims need."""

from bisect import bisect
from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from mixtron.errors import ConfigError
from mixtron.experiments.arms import Block, StudyCorpus, further_systems
from mixtron.experiments.claims import SLACK
from mixtron.experiments.results import (
    Frame,
    Options,
    column,
    curve_of,
    epochs_to_reach,
    groups,
    in_metric,
    records,
    target_near,
    where,
    with_precision_and_recall,
)
from mixtron.runs.stored import Row, stored_run
from mixtron.tasks import TASKS
from mixtron.tasks.tagging import TaggingTask

_SYSTEMS = ("serial", "subsample", "mix", "iterative")
_OF_MIXING = {"system", "mixing", "rounds", "mix_every", "assignment"}
_PAPERS_SHARDS, _MOST_SHARDS = 10, 100
_KNEE = 25, 50  # the counts of shards at which the paper's time stops improving
_MIXING_COSTS = np.outer(10.0 ** np.arange(-4, 0), [1, 1.5, 2, 3, 5, 7]).ravel()

Values = dict[str, Any]  # of some settings


def arms(corpus: StudyCorpus, options: Options) -> Iterator[Block]:
    """Yield the paper's systems, the user's, and the four of the main table in each variation."""
    is_tagging, main = isinstance(corpus.task, TaggingTask), options["shards"]
    prefix = "" if is_tagging else "parsing_"
    seeds, fewer = options[f"{prefix}seeds"], options["sweep_replicates"]

    def budgeted(own: Values) -> Values:
        """Give a system its budget. Shards that are never mixed in training are serial learners."""
        shards = 1 if own.get("system") in ("subsample", "mix") else own.get("shards", 1)
        budget = options[f"{prefix}budgets"][bisect([2, main + 1], shards)]
        return {"epochs": budget} | own if options["protocol"] == "fixed" else own

    def block(settings: Values, system: str, shards: int, mixing: str, **label: Any) -> Block:
        point = {"system": system, "shards": shards, "mixing": mixing}
        # The average is over the shards' own weights, which a single final mix never touches.
        weights = ["last"] if (system, mixing) == ("mix", "error") else ["last", "averaged"]
        return Block(
            settings=protocol | budgeted(point) | settings,
            grid={key: [value] for key, value in point.items()} | {"weights": weights},
            label=label,
            seeds=seeds,
            replicates=None if shards in (1, main) and not label else fewer,
        )

    # A system that says how its shards are mixed has the paper's number of them.
    further = {
        n: {"shards": main} | s if s.keys() & _OF_MIXING and s.get("system") != "serial" else s
        for n, s in options["systems"].items()
    }
    for order in [1] if is_tagging else options["parsing_orders"]:
        protocol = _protocol(options, is_tagging) | {"order": order, "projective": order == 1}
        yield from (block({}, *system) for system in _systems(options, is_tagging))
        for name, values in further_systems(corpus, further, protocol, _SYSTEMS):
            kinds = ["last", "averaged"] if corpus.settings(values).online else ["last"]
            values = values | budgeted(further[name])
            yield Block(
                settings=values, grid={"weights": kinds}, label={"system": name}, seeds=seeds
            )
        for (values, label), system in product(_variations(corpus, options, protocol), _SYSTEMS):
            yield block(values, system, 1 if system == "serial" else main, "uniform", **label)


def _protocol(options: Options, is_tagging: bool) -> Values:
    """Give the settings that all systems share."""
    name = options["protocol"]
    settings = {key: options[key] for key in ("epochs", "fraction", "assignment")}
    settings["recipe"] = "mcdonald" if name == "published" else f"mcdonald-{name}"
    if name != "fixed":
        settings["tolerance"] = options["threshold" if name == "published" else "tolerance"]
    if not is_tagging:
        settings |= {"epochs": options["parsing_epochs"], "tags": options["parsing_tags"]}
    return settings


def _systems(options: Options, is_tagging: bool) -> Iterator[tuple[str, int, str]]:
    """Yield each system with its shards and its mixing."""
    main, protocol = options["shards"], options["protocol"]
    yield from [("serial", 1, "uniform"), ("subsample", main, "uniform"), ("mix", main, "uniform")]
    if is_tagging and protocol != "fixed":  # the paper has no one-shot parser at all
        yield "mix", main, "error"
    yield from [("iterative", main, "uniform"), ("iterative", main, "error")]
    counts = options["shard_counts" if is_tagging else "parsing_shard_counts"]
    for count in sorted(set(counts) - {main}):
        yield "iterative", count, "uniform"
        # The paper tried error mixing on only the largest count.
        if protocol == "ours" or (protocol == "published" and count == max(counts)):
            yield "iterative", count, "error"
        if protocol == "fixed" and count == _MOST_SHARDS:
            yield "iterative", count, "per-weight"


def _variations(
    corpus: StudyCorpus, options: Options, protocol: Values
) -> Iterator[tuple[Values, Values]]:
    """Yield the settings and the label of each variation, and of each sample of a tagger's data."""
    for name, _ in further_systems(corpus, options["variations"], protocol, [""], "variations"):
        yield options["variations"][name], {"variation": name}
    for tokens in options["samples"] if isinstance(corpus.task, TaggingTask) else ():
        if not (whole := corpus.spec.train_tokens):
            raise ConfigError(["samples"], f"to be sampled, {corpus.name} needs its `counts`")
        if tokens < whole:
            label = {"variation": f"{tokens:,} training tokens", "is_sample": True}
            yield {"fraction": round(tokens / whole, 4)}, label


def tidy(results: Frame, options: Options) -> Iterator[Row]:
    """Add the score that the paper compares, each count's place in the sweep, and the times."""
    for group in groups(results, "group", "variation"):
        group = with_precision_and_recall(with_precision_and_recall(group, "dev"), "test")
        first = records(group[:1])[0]
        is_tagging = isinstance(TASKS[first["task"]], TaggingTask)
        split = "dev" if is_tagging and first["final_weights"] else "test"
        # These are the counts as they were trained, which a tiny corpus lowers.
        unmixed = where(group, {"system": ["subsample", "mix"]})["shards"]
        main = int(next(iter(unmixed), options["shards"]))
        swept, times = where(group, {"system": "iterative"})["shards"], _times(group)
        for row in records(group):
            shards, is_by_error = row["shards"], row["mixing"] == "error"
            is_further = row["system"] not in _SYSTEMS
            row |= times.get(row["row"], {})
            if row["weights"] == "averaged":
                row |= {key: row[f"{split}_{key}"] for key in ("precision", "recall")}
            yield row | {
                "split": split,
                "score": row[split],
                "paper_score": row[f"paper_{split}"],
                "is_papers_model": main == _PAPERS_SHARDS and (is_tagging or row["order"] == 2),
                "dev_chooses": not first["final_weights"],
                "capped": row["capped"] and bool(first["tolerance"]),
                "tags": None if is_tagging else row["tags"],
                "by_error": is_by_error and not is_further,
                "main_shards": main,
                "is_main": shards == main,
                "is_most": shards == swept.max(),
                "is_main_or_most": shards in (main, swept.max()),
                "is_fewer": swept.max() > shards == (main if main < swept.max() else swept.min()),
                "is_listed": is_further
                or (shards in (1, main) and not (is_by_error and row["system"] == "mix")),
                "is_drawn": is_further or (shards in (1, main) and not is_by_error),
                "ends_the_knee": shards == swept[swept.between(*_KNEE)].max(),
                "knee": ("below", "within", "beyond")[(shards >= _KNEE[0]) + (shards > _KNEE[1])],
            }


def _times(group: Frame) -> dict[int, Row]:
    """Time each row to the target that the serial learner sets with the same kind of weights."""
    times: dict[int, Row] = {}
    for alike in groups(where(group, {"system": ["serial", "iterative"]}), "weights"):
        arms = [records(own) for own in groups(alike, "row")]
        if arms[0][0]["system"] != "serial":  # its runs have failed
            continue
        best = np.array([np.nanmax(curve_of(row)["dev_score"]) for row in arms[0]])
        targets = target_near(best, SLACK)
        serial = _spent(arms[0], targets)
        for replicates in arms:
            own = times[replicates[0]["row"]] = _spent(replicates, targets)
            for clock in ("measured", "modelled"):
                own[f"{clock}_speedup"] = serial[f"{clock}_seconds"] / own[f"{clock}_seconds"]
    return times


def _spent(replicates: list[Row], targets: np.ndarray) -> Row:
    """Give the mean epochs and seconds until replicates reach their targets. NaN is for never."""
    first, curves = replicates[0], list(map(curve_of, replicates))
    epochs = []
    for curve, target in zip(curves, targets, strict=False):
        scored = np.isfinite(curve["dev_score"])
        scores, at = curve["dev_score"][None, scored], curve["epoch"][scored]
        epochs.append(epochs_to_reach(scores, target[None], at)[0])
    seconds = {
        key: np.mean(
            [np.interp(n, c["epoch"], c[key]) for n, c in zip(epochs, curves, strict=False)]
        )
        for key in ("measured_seconds", "modelled_seconds")
    }
    workers = stored_run(first["folder"]).provenance
    return seconds | {
        "epochs_to_target": np.mean(epochs),
        "median_epochs": np.median(np.nan_to_num(epochs, nan=np.inf)),
        "target": in_metric(targets.mean(), first["metric"]),
        "workers_measured": workers["threads"] * workers["ranks"],
        "uncounted": any(np.isnan(curve["modelled_seconds"][-1]) for curve in curves),
    }


def best_shard_counts(results: Frame, options: Options) -> Iterator[Row]:
    """Find the count of shards that is first at the target, for each cost of mixing.

    In units of a serial epoch, S shards take epochs(S) x (1 / S + the cost of one mix). Only the
    corpora that were swept the most are used, and of those the pooled ones, if any are.
    """
    results = results[column(results, "median_epochs").notna()]  # which needs the serial runs
    results = results[results["pooled"] == results["pooled"].any()]
    epochs = [own.groupby("shards")["median_epochs"].first() for own in groups(results, "group")]
    swept = [own for own in epochs if len(own) == max(map(len, epochs))]
    for cost in _MIXING_COSTS:
        best = [(own * (1 / own.index + cost * (own.index > 1))).idxmin() for own in swept]
        quartiles = np.quantile(np.array(best), [0.25, 0.5, 0.75], method="nearest")
        yield {
            "mixing_cost": float(f"{cost:.2g}"),
            "corpora": len(swept),
            **dict(zip(("lower", "median", "upper"), quartiles.tolist(), strict=True)),
            **dict(zip(("paper_least", "paper_most"), _KNEE, strict=True)),
        }
