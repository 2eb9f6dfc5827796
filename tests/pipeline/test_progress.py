import logging

import pytest

from mixtron.pipeline.progress import QuietConsole

FAILURE = {"event": "job_error", "rule_name": "train_run", "log": ["a.log"]}


@pytest.fixture
def snakemake():
    """A logger like Snakemake's."""
    logger = logging.Logger("snakemake")
    logger.addFilter(QuietConsole(logger))
    return logger


def test_listings_are_dropped_and_a_warning_is_said_once(snakemake, capsys):
    snakemake.addHandler(logging.StreamHandler())
    snakemake.info("rule train_run: input: ...")
    for _ in range(3):
        snakemake.warning("No SLURM account given")
        snakemake.error("Error in rule", extra=FAILURE)
    assert capsys.readouterr().err.splitlines() == [
        "No SLURM account given",
        "a job of rule train_run failed; see a.log",
    ]


def test_jobs_that_the_user_stopped_have_not_failed(snakemake, capsys):
    snakemake.addHandler(logging.StreamHandler())
    snakemake.info("Terminating processes on user request, this might take some time.")
    snakemake.error("Error in rule", extra=FAILURE)
    assert capsys.readouterr().err == "stopped; the same command goes on from here\n"
