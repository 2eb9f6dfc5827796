"""The runs, as the report's script sorts, draws and compares them."""

import shlex
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.experiments.arms import Arm, describe, text_of
from mixtron.experiments.plan import Plan
from mixtron.experiments.study import Study
from mixtron.runs.run import Run
from mixtron.runs.stored import Row, stored_run, trained_settings
from mixtron.tasks import TASKS

_MOST_POINTS = 100  # of a curve
# These have columns of their own, or change no model.
_UNSHOWN = {"learner", "score_every", "seed", "permutation"}


def replicate_of(run: Run) -> str:
    """Name the replicate that a run is. Where nothing is shuffled, its seed reorders the corpus."""
    seed = run.settings.permutation or run.settings.seed
    return f"fold {run.fold.number + 1}" if run.fold else f"seed {seed}"


def explorable(plan: Plan, rows: Sequence[Row], verdicts: Sequence[Row]) -> dict[str, Any]:
    """Describe each row of the table of runs, and list those behind each verdict.

    A row's summary has the settings that are not those of all the runs on its corpus. Its other
    settings are in the list of `settings`, which many rows share.
    """
    names = defaultdict[str, dict[tuple[str, str], None]](dict)  # with their weights, by run
    for study, design in plan.designs.items():
        for arm in design.arms:
            for run in arm.runs:
                names[run.name][f"{study}: {_name(arm, design.study)}", arm.weights] = None
    described = [_described(plan, row) for row in rows]
    for corpus in plan.corpora.keys() & {row["corpus"] for row in described}:
        of_corpus = [row for row in described if row["corpus"] == corpus]
        common = set.intersection(*(set(row["summary"]) for row in of_corpus))
        for row in of_corpus:
            row["summary"] = ", ".join(part for part in row["summary"] if part not in common)
    settings: dict[tuple[tuple[str, str], ...], int] = {}
    for row in described:
        own = [name for name, weights in names[row["run"]] if weights == row["weights"]]
        row["name"] = "; ".join(own or dict.fromkeys(name for name, _ in names[row["run"]]))
        row["settings"] = settings.setdefault(row["settings"], len(settings))
    at = {(row["folder"], row["weights"]): number for number, row in enumerate(rows)}
    claims = [
        {
            "text": row["text"],
            "runs": [at[key] for own in row["findings"] for key in own["runs"] if key in at],
        }
        for row in verdicts
    ]
    return {"runs": described, "settings": [*map(dict, settings)], "claims": claims}


def _name(arm: Arm, study: Study) -> str:
    """Call an arm as its study's first table does."""
    if "variant" in arm.label or not {"method", "system"} & arm.label.keys():
        return describe(arm.label)
    key = "method" if "method" in arm.label else "system"
    name = study.views[0].names.get(key, {}).get(arm.label[key], arm.label[key])
    return f"{arm.label['kind']} ({name})" if arm.label.get("kind", name) != name else str(name)


def _described(plan: Plan, row: Row) -> dict[str, Any]:
    folder, weights = Path(row["folder"]), row["weights"]
    run = plan.runs[folder.name]
    settings = trained_settings(run)
    curve = stored_run(folder).curve[f"dev_{weights}"]
    scored = np.flatnonzero(np.isfinite(curve))
    # The first epochs change the most, so more of them are kept.
    kept = scored[np.unique(np.geomspace(1, len(scored), _MOST_POINTS).round().astype(int) - 1)]
    kept = scored if len(scored) <= _MOST_POINTS else kept
    every = settings.model_dump(
        exclude=settings.unused(run.task) | {"weights", "seed", "permutation"}
    )
    telling = (key for key in settings.non_neutral(run.task) if key not in _UNSHOWN)
    return {
        "run": run.name,
        "corpus": row["corpus"],
        "learner": row["learner"],
        "weights": weights,
        "summary": [f"{key}={text_of(every[key])}" for key in telling],
        "replicate": replicate_of(run),
        "metric": TASKS[run.task].metric_title,
        "dev": round(row["dev"], 2),
        "test": round(row["test"], 2),
        "epochs": row["epochs_run"],
        "settings": tuple((key, text_of(value)) for key, value in every.items()),
        "curve": " ".join(f"{epoch + 1}:{curve[epoch]:.2f}" for epoch in kept.tolist()),
        "task": shlex.quote(run.task),
    }
