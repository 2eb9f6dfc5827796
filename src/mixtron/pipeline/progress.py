"""This logger plugin for Snakemake shows a progress bar and failures, and no listings of jobs.

Everything still goes to Snakemake's log file.
"""

import logging
import sys
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

from mixtron.runs.folders import LOGS
from mixtron.runs.run import Run

_LINES_WITHOUT_A_TERMINAL = 10
# Snakemake has no event for these messages, so they are known by their first words.
_WORTH_SAYING = ("Nothing to be done", "Trying to restart")
_AFTERMATH = ("Exiting because", "Shutting down", "WorkflowError:\nAt least one job")
_STOPPING = {
    "Terminating processes": "stopped; the same command goes on from here",
    "Will exit after": "stopping after the running jobs; the same command goes on from there",
}

# Snakemake sees only a pack's jobs end, so on one machine the start lists their runs here.
RUNS_TO_TRAIN: list[Run] = []
_SECONDS_BETWEEN_LOOKS = 1.0


class _Meter:
    """A meter shows progress as a bar on a terminal, and elsewhere in a few lines."""

    def __init__(self, unit: str) -> None:
        self._unit, self._lines = unit, 0
        self._bar: tqdm[Any] | None = None

    def show(self, done: int, total: int, running: Iterable[str] = ()) -> None:
        names = ", ".join(running)
        if sys.stderr.isatty():
            self._bar = self._bar or tqdm(total=total, unit=self._unit, leave=False, smoothing=0)
            self._bar.set_postfix_str(names)
            self._bar.update(done - self._bar.n)
            if done == total:
                self._bar.close()
        elif (lines := done * _LINES_WITHOUT_A_TERMINAL // total) > self._lines:
            self._lines = lines
            sys.stderr.write(
                f"{done} of {total} {self._unit}s done{names and '; running '}{names}\n"
            )


class LogHandler(LogHandlerBase):
    """This handler takes the place of Snakemake's own on the console."""

    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        self._jobs = _Meter("job")
        self._watcher = threading.Thread(target=self._watch_runs, daemon=True)
        self._failed = self._stopping = False
        self._said: set[str] = set()
        self._running: dict[int, str] = {}  # by job id
        self._done_of_total, self._started = (0, 0), time.time()

    def emit(self, record: logging.LogRecord) -> None:
        """Show the record if it is progress, a failure or a warning."""
        fields, text = vars(record), record.getMessage()
        if fields.get("event") == LogEvent.PROGRESS:
            self._done_of_total = fields["done"], fields["total"]
            self._jobs.show(*self._done_of_total, self._running.values())
        elif fields.get("event") == LogEvent.JOB_FINISHED:
            self._running.pop(fields["job_id"], None)
        elif fields.get("event") == LogEvent.JOB_INFO and not self.common_settings.dryrun:
            subject = list(fields.get("wildcards", {}).values())[:1]
            self._running[fields["jobid"]] = " ".join([fields["rule_name"], *subject])
            if self._done_of_total[1]:
                self._jobs.show(*self._done_of_total, self._running.values())
            if fields.get("rule_name") == "train_run" and self._watcher.ident is None:
                self._watcher.start()
        elif fields.get("event") == LogEvent.RUN_INFO and self.common_settings.dryrun:
            self._say_once(text.strip(), sys.stdout)  # the count of each rule's jobs
        elif stop := next(filter(text.startswith, _STOPPING), None):
            self._stopping = True
            self._say_once(_STOPPING[stop])
        elif fields.get("event") == LogEvent.JOB_ERROR:
            self._running.pop(fields["jobid"], None)
            if not self._stopping:
                self._failed = True
                self._say_once(_describe_failure(fields))
        elif self._is_worth_saying(text, record.levelno):
            self._say_once(self.format(record).strip())

    def _is_worth_saying(self, text: str, level: int) -> bool:
        if text.startswith("RuleException") and "CalledProcessError" in text:
            return False  # the step has said what went wrong
        if text.startswith(_AFTERMATH):
            return not (self._failed or self._stopping)
        if text.startswith("Complete log"):
            return self._failed
        return level >= logging.WARNING or text.startswith(_WORTH_SAYING)

    def _say_once(self, text: str, stream: TextIO | None = None) -> None:
        if text not in self._said:  # Slurm's executor repeats its warnings for every job
            self._said.add(text)
            tqdm.write(text, stream or sys.stderr)

    def _watch_runs(self) -> None:
        meter, waiting = _Meter("run"), RUNS_TO_TRAIN
        while waiting:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
            waiting = [run for run in waiting if not self._is_new(run.folder / "scores.json")]
            begun = (r.name for r in waiting if self._is_new(LOGS / f"train_run/{r.name}.log"))
            meter.show(len(RUNS_TO_TRAIN) - len(waiting), len(RUNS_TO_TRAIN), begun)

    def _is_new(self, path: Path) -> bool:
        with suppress(OSError):
            return path.stat().st_mtime >= self._started
        return False


def _describe_failure(job: dict[str, Any]) -> str:
    """Word a job's failure, with the executor's reason, such as Slurm's OUT_OF_MEMORY."""
    reason = (job["rule_msg"] or "").partition("For further error details")[0].strip()
    return f"a job of rule {job['rule_name']} failed; see {' '.join(job['log'])}\n{reason}".strip()
