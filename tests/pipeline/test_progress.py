"""What the logger plugin shows of Snakemake's records, and what it keeps back."""

import logging
import re

import pytest
from snakemake_interface_logger_plugins.common import LogEvent

from mixtron.pipeline.progress import LogHandler

JOB = {"event": LogEvent.JOB_INFO, "jobid": 1, "rule_name": "fit", "wildcards": {"run": "a"}}
FAILURE = JOB | {"event": LogEvent.JOB_ERROR, "log": ["a.log"], "rule_msg": None}


@pytest.fixture
def snakemake():
    logger = logging.Logger("snakemake")
    logger.addHandler(LogHandler(None, None))
    return logger


def test_listings_are_dropped_and_a_repeated_warning_is_shown_once(snakemake, capsys):
    snakemake.info("a listing", extra=JOB)
    for _ in range(3):
        snakemake.warning("a warning")
    snakemake.error("an error")
    assert capsys.readouterr().err.splitlines() == ["a warning", "an error"]


def test_a_failure_names_its_rule_its_log_and_each_attempts_reason(snakemake, capsys):
    for reason in ("OUT_OF_MEMORY", "TIMEOUT"):
        snakemake.error("", extra=FAILURE | {"rule_msg": reason})
    said = capsys.readouterr().err
    assert all(part in said for part in ("fit", "a.log", "OUT_OF_MEMORY", "TIMEOUT"))


def test_jobs_that_the_user_stopped_have_not_failed(snakemake, capsys):
    snakemake.info("Terminating processes on user request, this might take some time.")
    snakemake.error("", extra=FAILURE)
    said = capsys.readouterr().err
    assert said and "a.log" not in said


def test_without_a_terminal_progress_takes_ten_lines(snakemake, capsys):
    for done in range(1, 501):
        snakemake.info("", extra={"event": LogEvent.PROGRESS, "done": done, "total": 500})
    lines = capsys.readouterr().err.splitlines()
    assert [int(re.search(r"\d+", line)[0]) for line in lines] == list(range(50, 501, 50))


def test_progress_names_the_jobs_that_are_running(snakemake, capsys):
    for event in (
        JOB,
        JOB | {"jobid": 2, "wildcards": {"run": "b"}},
        {"event": LogEvent.JOB_FINISHED, "job_id": 1},
        {"event": LogEvent.PROGRESS, "done": 1, "total": 2},
    ):
        snakemake.info("", extra=event)
    assert capsys.readouterr().err == "1 of 2 jobs done; running fit b\n"
