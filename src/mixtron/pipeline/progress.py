"""A progress bar in place of Snakemake's job listings, which still go to its log file."""

import logging
import sys
from typing import Any

from tqdm import tqdm

_LINES_WITHOUT_A_TERMINAL = 10
_WORTH_SAYING = ("Nothing to be done", "Trying to restart", "Complete log")
_AFTERMATH = (
    "Exiting because",
    "Shutting down",
    "WorkflowError:\nAt least one job",
)


class QuietConsole(logging.Filter):
    """Add it to Snakemake's logger; it moves on to the console's handler once there is one."""

    def __init__(self, logger: logging.Logger) -> None:
        super().__init__()
        self._logger = logger
        self._bar: tqdm[Any] | None = None
        self._reported = 0
        self._failed: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        for handler in self._logger.handlers:
            if not isinstance(handler, logging.FileHandler):
                handler.addFilter(self._is_for_console)
        return True

    def _is_for_console(self, record: logging.LogRecord) -> bool:
        event, text = str(getattr(record, "event", "")), record.getMessage()
        if event == "progress":
            self._advance(record.__dict__["done"], record.__dict__["total"])
        elif event == "job_error":
            logs = " ".join(record.__dict__.get("log") or [])
            if logs not in self._failed:
                self._failed.add(logs)
                tqdm.write(
                    f"a job of rule {record.__dict__['rule_name']} failed; see {logs}", sys.stderr
                )
        elif text.startswith("RuleException") and "CalledProcessError" in text:
            pass  # the step has said what went wrong
        elif record.levelno >= logging.WARNING:
            return (
                not (self._failed and text.startswith(_AFTERMATH)) and event != "workflow_started"
            )
        else:
            return text.startswith(_WORTH_SAYING[: 2 + bool(self._failed)])
        return False

    def _advance(self, done: int, total: int) -> None:
        if sys.stderr.isatty():
            self._bar = self._bar or tqdm(total=total, unit="job", leave=False, smoothing=0)
            self._bar.update(done - self._bar.n)
            if done == total:
                self._bar.close()
        elif (tenths := done * _LINES_WITHOUT_A_TERMINAL // total) > self._reported:
            self._reported = tenths
            print(f"{done} of {total} jobs done", file=sys.stderr, flush=True)
