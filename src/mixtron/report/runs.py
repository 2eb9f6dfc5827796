"""The table of every run."""

import logging
from dataclasses import replace

from mixtron.experiments.design import text_of
from mixtron.experiments.plan import Plan
from mixtron.report.tables import display, write_table
from mixtron.runs.stored import DETAILS, Row, RunResult, trained_settings
from mixtron.tasks import TASKS

log = logging.getLogger(__name__)

_SCORES = ("dev", "test", *(f"test_{name}" for name in DETAILS), "colliding_percent")


def write_runs(plan: Plan) -> list[Row]:
    """Write and return a row for each run and kind of weights. For POS, scores are accuracy."""
    rows = []
    for run in plan.ordinary_runs:
        scores = RunResult(run.folder).scores
        trained = trained_settings(run)
        if trained.shards < run.settings.shards:
            cause = f"its sentences make only {trained.shards} of {run.settings.shards} shards"
            log.warning("%s: %s", run.name, cause)
        settings = {
            key: text_of(value) if isinstance(value, tuple) else value
            for key, value in trained.model_dump().items()
        }
        rows += [
            {
                "corpus": plan.by_key[run.corpus].name,
                "task": run.task,
                **settings,
                "weights": weights,
                "metric": TASKS[run.task].metric,
                "chosen_epoch": own["epoch"],
                **{key: own.get(key) for key in _SCORES},
                "epochs_run": scores["epochs"],
                "converged": scores["converged"],
                "folder": str(run.folder),
                "fold": run.fold.number + 1 if run.fold else None,
            }
            for weights, own in scores["weights"].items()
        ]
    columns = {key: key for key in ("folder", "weights", "metric", "dev", "test", "chosen_epoch")}
    caption = "Every run. runs.tsv has all settings and scores."
    shown = replace(display("runs", caption, rows, columns), best=[])  # they are not all rivals
    write_table(plan.folder / "tables", rows, shown)
    return rows
