"""A progress bar in place of Snakemake's job listings, which still go to its log file."""

import logging
import sys
from typing import Any

from tqdm import tqdm

_LINES_WITHOUT_A_TERMINAL = 10
_WORTH_SAYING = ("Nothing to be done", "Trying to restart")
_AFTERMATH = ("Exiting because", "Shutting down", "WorkflowError:\nAt least one job")
_STOPPING = {
    "Terminating processes": "stopped; the same command goes on from here",
    "Will exit after": "stopping after the running jobs; the same command goes on from there",
}


class QuietConsole(logging.Filter):
    """Add it to Snakemake's logger; it moves on to the console's handler once there is one."""

    def __init__(self, logger: logging.Logger) -> None:
        super().__init__()
        self._logger = logger
        self._bar: tqdm[Any] | None = None
        self._reported = 0
        self._failed = self._stopping = False
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        for handler in self._logger.handlers:
            if not isinstance(handler, logging.FileHandler):
                handler.addFilter(self._is_for_console)
        return True

    def _is_for_console(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", "")), record.getMessage()
        if event == "progress":
            self._advance(record.__dict__["done"], record.__dict__["total"])
        elif stop := next(filter(text.startswith, _STOPPING), None):
            self._stopping = True
            self._say_once(_STOPPING[stop])
        elif event == "job_error":
            if not self._stopping:
                self._failed, logs = True, " ".join(record.__dict__.get("log") or [])
                self._say_once(f"a job of rule {record.__dict__['rule_name']} failed; see {logs}")
        elif text.startswith("RuleException") and "CalledProcessError" in text:
            pass  # the step has said what went wrong
        elif text.startswith(_AFTERMATH):
            return not (self._failed or self._stopping)
        elif record.levelno == logging.WARNING and event != "workflow_started":
            self._say_once(text.strip())  # Slurm's executor repeats its own for every job
        elif text.startswith("Complete log"):
            return self._failed
        else:
            return record.levelno > logging.WARNING or text.startswith(_WORTH_SAYING)
        return False

    def _say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            tqdm.write(text, sys.stderr)

    def _advance(self, done: int, total: int) -> None:
        if sys.stderr.isatty():
            self._bar = self._bar or tqdm(total=total, unit="job", leave=False, smoothing=0)
            self._bar.update(done - self._bar.n)
            if done == total:
                self._bar.close()
        elif (tenths := done * _LINES_WITHOUT_A_TERMINAL // total) > self._reported:
            self._reported = tenths
            print(f"{done} of {total} jobs done", file=sys.stderr, flush=True)
