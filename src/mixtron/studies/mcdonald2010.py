"""The systems of McDonald, Hall and Mann, and the columns that their tables and claims need."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np

from mixtron.experiments.arms import Block, StudyCorpus
from mixtron.experiments.results import (
    SHORTFALL,
    curve_of,
    frame_of,
    groups,
    in_metric,
    records,
    where,
    with_precision_and_recall,
)
from mixtron.runs.stored import Row, stored_run
from mixtron.tasks import TASKS
from mixtron.tasks.tagging import TaggingTask

if TYPE_CHECKING:
    from pandas import DataFrame

_MIXINGS = ("uniform", "error")
_KNEE = 25, 50  # shards


def arms(corpus: StudyCorpus, options: dict[str, Any]) -> Iterator[Block]:
    """Yield the four systems, and iterative mixing at the other counts of shards."""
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
        orders, counts, seeds = (
            options[f"parsing_{key}"] for key in ("orders", "shard_counts", "seeds")
        )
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


def tidy(results: DataFrame, options: dict[str, Any]) -> DataFrame:
    """Add the score that the paper compares, each count's place in the sweep, and the times."""
    results = with_precision_and_recall(with_precision_and_recall(results, "dev"), "test")
    rows = []
    for group in groups(results, "group"):
        is_tagging = isinstance(TASKS[group["task"].iloc[0]], TaggingTask)
        split = "dev" if is_tagging and options["protocol"] == "published" else "test"
        main = int(
            where(group, {"system": "subsample"})["shards"].iloc[0]
        )  # a tiny corpus lowers it
        swept, times = where(group, {"system": "iterative"})["shards"], _times(group)
        for row in records(group):
            shards, is_averaged = row["shards"], row["weights"] == "averaged"
            row |= times.get(row["row"], {}) | {
                "split": split,
                "score": row[split],
                "paper_score": row[f"paper_{split}"],
                **{
                    k: row[f"{split}_{k}"] if is_averaged else np.nan
                    for k in ("precision", "recall")
                },
                "tags": None if is_tagging else row["tags"],
                "by_error": row["mixing"] == "error",
                "main_shards": main,
                "is_main": shards == main,
                "is_most": shards == swept.max(),
                "is_main_or_most": shards in (main, swept.max()),
                "is_fewer": swept.max() > shards == (main if main < swept.max() else swept.min()),
                "is_listed": shards in (1, main)
                and (row["system"], row["mixing"]) != ("mix", "error"),
                "knee": "below"
                if shards < _KNEE[0]
                else "beyond"
                if shards > _KNEE[1]
                else "within",
            }
            rows.append(row)
    return frame_of(rows)


def _times(group: DataFrame) -> dict[int, Row]:
    """Time each row to the serial learner's dev score, less a shortfall. NaN is for never."""
    times: dict[int, Row] = {}
    for alike in groups(where(group, {"system": ["serial", "iterative"]}), "weights"):
        curves = {
            own["row"].iloc[0]: [*map(curve_of, records(own))] for own in groups(alike, "row")
        }
        peaks = {row: min(c["dev_score"].max() for c in own) for row, own in curves.items()}
        serial = next(iter(curves))
        target = peaks[serial] - SHORTFALL
        for first in records(alike.groupby("row").head(1)):
            own, reached = curves[first["row"]], 1 if peaks[first["row"]] >= target else np.nan

            def spent(key: str) -> float:
                return reached * np.mean([c[key][np.argmax(c["dev_score"] >= target)] for c in own])  # noqa: B023

            workers = stored_run(first["folder"]).provenance
            row = times[first["row"]] = {"target": in_metric(target, first["metric"])}
            row |= {
                "epochs_to_target": spent("epoch"),
                "workers_measured": workers["threads"] * workers["ranks"],
            }
            for clock in ("measured", "modelled"):
                row[f"{clock}_seconds"] = spent(f"{clock}_seconds")
                row[f"{clock}_speedup"] = (
                    times[serial][f"{clock}_seconds"] / row[f"{clock}_seconds"]
                )
            row["uncounted"] = any(np.isnan(c["modelled_seconds"][-1]) for c in own)
    return times
