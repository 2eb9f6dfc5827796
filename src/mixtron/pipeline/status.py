"""How far a plan has come, and which stored runs no config uses. Nothing here writes a file."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from mixtron import console, migrate
from mixtron.errors import InputError
from mixtron.experiments.plan import Plan
from mixtron.pipeline.durations import expected_seconds
from mixtron.runs.folders import LOGS, RESULTS, RUNS
from mixtron.runs.run import Run
from mixtron.runs.stored import is_done, read_json


class Status(NamedTuple):
    """A plan's runs, each in one of three states."""

    done: list[Run]
    to_do: list[Run]
    failed: dict[Run, Path]  # with the log that says why

    @classmethod
    def of(cls, plan: Plan) -> "Status":
        """Look at the stored runs, and at the last logs of the others."""
        status = cls([], [], {})
        for run in plan.runs.values():
            if is_done(run) or migrate.has_earlier_result(run):
                status.done.append(run)
            elif log := next(filter(console.last_error, _logs(run)), None):
                status.failed[run] = log
            else:
                status.to_do.append(run)
        return status


def _logs(run: Run) -> Iterator[Path]:
    """Yield the logs of the jobs that a run needs."""
    yield LOGS / "train_run" / f"{run.name}.log"
    if run.corpus:
        yield LOGS / "prepare_corpus" / f"{run.corpus}.log"
        yield from (LOGS / "make_lexicon" / f"{key}.log" for key in run.lexicons.values())
        yield LOGS / "extract_features" / f"{run.features_key}.log"


def work_left(plan: Plan, runs: Iterable[Run], cores: int | None) -> str:
    """Say how many runs are to be trained and for how long: on so many cores, or on a cluster."""
    runs = list(runs)
    reused = len(plan.runs) - len(runs)
    said = f"{plan.config.name}: {len(runs):,} runs to train, and {reused:,} to reuse."
    if not runs:
        return said
    seconds = expected_seconds(plan, runs, cores or 1)
    time = f"{seconds / 3600:,.1f} hours" if seconds > 5400 else f"{seconds / 60:.0f} minutes"
    time = f"{round(seconds, -1):.0f} seconds" if seconds < 100 else time
    place = f"on {cores} core{'s' * (cores > 1)}" if cores else "of CPU time"
    return f"{said} That takes roughly {time} {place}, without downloading or compiling."


def unused_runs(plans: Iterable[Plan]) -> list[Path]:
    """List the folders of the runs that neither these plans nor any config in results/ uses.

    A config there uses the runs of its last start, and those that its tables name.
    """
    used, by_config = {name for plan in plans for name in plan.runs}, {}
    for path in sorted(LOGS.glob("plans/*.json"), key=lambda path: path.stat().st_mtime_ns):
        with suppress(InputError, LookupError):
            snapshot = read_json(path)
            by_config[snapshot["config"].get("name", "default")] = snapshot["runs"]
    used.update(*(runs for name, runs in by_config.items() if (RESULTS / name).is_dir()))
    keeps_methods = False
    for table in RESULTS.glob("*/tables/runs.tsv"):
        with table.open(encoding="utf-8-sig", newline="") as stream:
            rows = csv.DictReader(stream, delimiter="\t")
            used.update(Path(row["folder"]).name for row in rows)
        keeps_methods |= table.parents[1].name not in by_config  # that table lists none of those
    folders = (path for path in sorted(RUNS.glob("*/")) if path.name not in used)
    return [path for path in folders if not (keeps_methods and (path / "rows.json").exists())]
