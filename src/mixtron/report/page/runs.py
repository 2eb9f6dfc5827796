"""The runs, as the report's script sorts, draws and compares them."""

import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.experiments.arms import text_of
from mixtron.experiments.plan import Plan
from mixtron.runs.stored import Row, stored_run, trained_settings
from mixtron.tasks import TASKS

MOST_RUNS = 2000  # rows; more would make the page slow
_MOST_POINTS = 150  # of a curve
# These have columns of their own, or change no model.
_UNSHOWN = {"learner", "score_every", "seed", "permutation"}


def explorable(plan: Plan, rows: Sequence[Row]) -> list[dict[str, Any]]:
    """Describe each row of the table of runs, with its dev curve.

    Its summary has the settings that are not those of all the runs on its corpus.
    """
    described = [_described(plan, row) for row in rows[:MOST_RUNS]]
    for corpus in plan.corpora.keys() & {row["corpus"] for row in described}:
        own = [row for row in described if row["corpus"] == corpus]
        common = set.intersection(*(set(row["summary"]) for row in own))
        for row in own:
            row["summary"] = ", ".join(part for part in row["summary"] if part not in common)
    return described


def _described(plan: Plan, row: Row) -> dict[str, Any]:
    folder, weights = Path(row["folder"]), row["weights"]
    run = plan.runs[folder.name]
    settings = trained_settings(run)
    curve = stored_run(folder).curve[f"dev_{weights}"]
    scored = np.flatnonzero(np.isfinite(curve))
    kept = scored[np.unique(np.linspace(0, len(scored) - 1, _MOST_POINTS).round().astype(int))]
    every = settings.model_dump(exclude=settings.unused(run.task) | {"weights"})
    telling = (key for key in settings.non_neutral(run.task) if key not in _UNSHOWN)
    return {
        "id": f"{run.name} {weights}",
        "corpus": row["corpus"],
        "learner": row["learner"],
        "weights": weights,
        "summary": [f"{key}={text_of(every[key])}" for key in telling],
        "replicate": f"fold {row['fold']}"
        if run.fold
        else f"seed {settings.permutation or settings.seed}",
        "metric": TASKS[run.task].metric_title,
        "dev": round(row["dev"], 2),
        "test": round(row["test"], 2),
        "epochs": row["epochs_run"],
        "settings": {key: text_of(value) for key, value in every.items()},
        "curve": [[epoch + 1, round(curve[epoch], 2)] for epoch in kept.tolist()],
        "testSet": f"{run.corpus} {run.fold}",
        "predictions": shlex.quote(str(folder / f"test-{weights}.txt.gz")),
        "task": shlex.quote(run.task),
    }
