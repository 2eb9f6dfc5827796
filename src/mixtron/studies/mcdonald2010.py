"""The systems of McDonald, Hall and Mann, and the columns that their tables and claims need."""

from bisect import bisect
from collections.abc import Iterator
from itertools import product

import numpy as np

from mixtron.experiments.arms import Block, StudyCorpus, further_systems
from mixtron.experiments.results import (
    SHORTFALL,
    Frame,
    Options,
    curve_of,
    groups,
    in_metric,
    records,
    where,
    with_precision_and_recall,
)
from mixtron.runs.stored import Row, stored_run
from mixtron.tasks import TASKS
from mixtron.tasks.tagging import TaggingTask

_MIXINGS = ("uniform", "error")
_SYSTEMS = ("serial", "subsample", "mix", "iterative")
_OF_MIXING = {"system", "mixing", "rounds", "mix_every", "assignment"}
_KNEE = 25, 51  # the first count of shards in it, and the first beyond


def arms(corpus: StudyCorpus, options: Options) -> Iterator[Block]:
    """Yield the four systems, iterative mixing at the other counts of shards, and the user's."""
    is_published, main = options["protocol"] == "published", options["shards"]
    settings = {
        "recipe": "mcdonald" if is_published else "mcdonald-ours",
        "tolerance": options["threshold" if is_published else "tolerance"],
        **{key: options[key] for key in ("epochs", "fraction")},
    }
    systems = [("serial", 1, "uniform"), ("subsample", main, "uniform")]
    systems += product(("mix", "iterative"), [main], _MIXINGS)
    orders, counts, seeds = [1], options["shard_counts"], None
    if not isinstance(corpus.task, TaggingTask):
        systems.remove(("mix", main, "error"))  # the paper has no one-shot parser at all
        settings |= {"epochs": options["parsing_epochs"], "tags": options["parsing_tags"]}
        orders, counts = options["parsing_orders"], options["parsing_shard_counts"]
        seeds = options["parsing_seeds"]
    for count, mixing in product(sorted(set(counts) - {main}), _MIXINGS):
        # The paper tried error mixing on only the largest count.
        if mixing == "uniform" or count == max(counts) or not is_published:
            systems.append(("iterative", count, mixing))
    for order, (system, shards, mixing) in product(orders, systems):
        # The average is over the shards' own weights, which a single final mix never touches.
        weights = ["last"] if (system, mixing) == ("mix", "error") else ["last", "averaged"]
        yield Block(
            settings=settings | {"order": order, "projective": order == 1},
            grid={"system": [system], "shards": [shards], "mixing": [mixing], "weights": weights},
            seeds=seeds,
            replicates=None if shards in (1, main) else options["sweep_replicates"],
        )
    # A system that says how its shards are mixed has the paper's number of them.
    own = {
        n: {"shards": main} | s if s.keys() & _OF_MIXING and s.get("system") != "serial" else s
        for n, s in options["systems"].items()
    }
    for order in orders:
        protocol = settings | {"order": order, "projective": order == 1}
        for name, values in further_systems(corpus, own, protocol, _SYSTEMS):
            kinds = ["last", "averaged"] if corpus.settings(values).online else ["last"]
            yield Block(
                settings=values, grid={"weights": kinds}, label={"system": name}, seeds=seeds
            )


def tidy(results: Frame, options: Options) -> Iterator[Row]:
    """Add the score that the paper compares, each count's place in the sweep, and the times."""
    results = with_precision_and_recall(with_precision_and_recall(results, "dev"), "test")
    for group in groups(results, "group"):
        is_tagging = isinstance(TASKS[group["task"].iloc[0]], TaggingTask)
        split = "dev" if is_tagging and options["protocol"] == "published" else "test"
        # These are the counts as they were trained, which a tiny corpus lowers.
        main = int(where(group, {"system": "subsample"})["shards"].iloc[0])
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
                "knee": ("below", "within", "beyond")[bisect(_KNEE, shards)],
            }


def _times(group: Frame) -> dict[int, Row]:
    """Time each row to the serial learner's dev score, less a shortfall. NaN is for never."""
    times: dict[int, Row] = {}
    for alike in groups(where(group, {"system": ["serial", "iterative"]}), "weights"):
        arms = [records(own) for own in groups(alike, "row")]  # of which the first is serial
        target = min(curve_of(row)["dev_score"].max() for row in arms[0]) - SHORTFALL
        serial = _spent(arms[0], target)
        for replicates in arms:
            own = times[replicates[0]["row"]] = _spent(replicates, target)
            for clock in ("measured", "modelled"):
                own[f"{clock}_speedup"] = serial[f"{clock}_seconds"] / own[f"{clock}_seconds"]
    return times


def _spent(replicates: list[Row], target: float) -> Row:
    """Give the mean epochs and seconds until an arm's dev score is at the target."""
    curves = list(map(curve_of, replicates))
    means = {
        key: np.mean([next(iter(own[key][own["dev_score"] >= target]), np.nan) for own in curves])
        for key in ("epoch", "measured_seconds", "modelled_seconds")
    }
    workers = stored_run(replicates[0]["folder"]).provenance
    return {
        "epochs_to_target": means.pop("epoch"),
        **means,
        "target": in_metric(target, replicates[0]["metric"]),
        "workers_measured": workers["threads"] * workers["ranks"],
        "uncounted": any(np.isnan(curve["modelled_seconds"][-1]) for curve in curves),
    }
