"""The table of every run."""

import logging
from collections.abc import Sequence
from pathlib import Path

from mixtron.experiments.plan import Plan
from mixtron.experiments.results import run_row
from mixtron.report.cells import filled
from mixtron.report.shown import Table
from mixtron.report.table_files import write_table
from mixtron.runs.stored import Row, stored_run, trained_settings
from mixtron.tasks import TASKS

log = logging.getLogger(__name__)


def run_rows(plan: Plan) -> list[Row]:
    """Make a row for each run and kind of weights. For POS, scores are accuracy."""
    rows = []
    for run in plan.ordinary_runs:
        if (shards := trained_settings(run).shards) < run.settings.shards:
            log.warning(
                "%s: its sentences make only %d of %d shards", run.name, shards, run.settings.shards
            )
        start = {"corpus": plan.by_key[run.corpus].name, "task": run.task}
        end = {"metric": TASKS[run.task].metric, "fold": run.fold.number + 1 if run.fold else None}
        rows += [
            start | run_row(run, kind) | end for kind in stored_run(run.folder).scores["weights"]
        ]
    return rows


def write_runs(folder: Path, rows: Sequence[Row]) -> None:
    """Write those rows as the table `runs`."""
    header = ["folder", "weights", "metric", "dev", "test", "chosen_epoch"]
    cells = [[filled(f"{{{key}}}", row) for key in header] for row in rows]
    caption = "Every run. runs.tsv has all settings and scores."
    write_table(folder, rows, Table("runs", caption, header, cells))
