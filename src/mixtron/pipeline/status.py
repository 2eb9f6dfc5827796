"""How far a plan has come, and which stored runs no config uses."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from mixtron import console, migrate
from mixtron.errors import InputError
from mixtron.experiments.plan import Plan
from mixtron.pipeline.durations import expected_seconds
from mixtron.runs.folders import LOGS, RESULTS, RUNS
from mixtron.runs.run import Run, short_hash
from mixtron.runs.stored import is_done
from mixtron.storage import atomic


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


def record_runs(plan: Plan, occasion: str) -> None:
    """List a plan's runs in its folder, as of its last `start` or of its `tables`."""
    name = occasion + f"-{short_hash(plan.config.only)}" * bool(plan.config.only)  # for each part
    atomic.write(plan.folder / "uses" / f"{name}.txt", "".join(f"{n}\n" for n in plan.runs))


def unused_runs(plans: Sequence[Plan]) -> list[Path]:
    """List the folders of the runs that neither these plans nor any config in results/ uses."""
    runs = [run for plan in plans for run in plan.runs.values()]
    used = {path.name for run in runs for path in (run.folder, *migrate.earlier_copies(run))}
    named = (path for name in ("logs", "tables", "uses") for path in RESULTS.glob(f"*/{name}"))
    configs = {path.parent for path in named}
    for folder in configs:
        recorded = _recorded_runs(folder)
        is_known = recorded or (folder / "tables/runs.tsv").exists()
        if not is_known and all(own.folder != folder for own in plans):
            cause = "its runs are not known; name its config with --configfile, or delete it"
            raise InputError(cause, folder)
        used |= recorded
    # runs.tsv lists no run of a method.
    keeps_methods = not all(any(folder.glob("uses/tables*.txt")) for folder in configs)
    folders = (path for path in sorted(RUNS.glob("*/")) if path.name not in used)
    return [path for path in folders if not (keeps_methods and (path / "rows.json").exists())]


def _recorded_runs(folder: Path) -> set[str]:
    """Name the runs of a config's last start, and those of its tables."""
    records = (path.read_text(encoding="utf-8") for path in folder.glob("uses/*.txt"))
    names = {name for record in records for name in record.splitlines()}
    for table in folder.glob("tables/runs.tsv"):
        with table.open(encoding="utf-8-sig", newline="") as stream:
            names |= {Path(row["folder"]).name for row in csv.DictReader(stream, delimiter="\t")}
    return names
