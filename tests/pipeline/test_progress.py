"""What the console shows of a real Snakemake, whose wording and events our logger plugin reads."""

import os
import re
import signal
import subprocess
import sys

import pytest
from cluster.slurm import wait_for

SNAKEFILE = """
rule many:
    input: expand("{n}.txt", n=range(19))

rule write:
    output: "{n}.txt"
    shell: "touch {output}"

rule fail:
    log: "fail.log"
    retries: 1
    shell: "exit 1"

rule wait:
    log: "wait.log"
    shell: "touch {log}; exec sleep 100"
"""
PROGRAM = """
import sys
from mixtron.pipeline import snakemake_adapter
sys.exit(not snakemake_adapter.run(sys.argv[1:], print))
"""


@pytest.fixture
def started(write, tmp_path):
    write(SNAKEFILE, "Snakefile")
    return lambda *arguments: subprocess.Popen(
        [sys.executable, "-c", PROGRAM, *arguments, "--scheduler=greedy", "--cores=1"],
        cwd=tmp_path,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A shell's background jobs, as ./check may be, inherit an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def test_many_jobs_take_ten_lines_and_only_snakemakes_log_lists_them(started, tmp_path):
    lines = started("many").communicate()[1].splitlines()
    assert [int(re.search(r"\d+", line)[0]) for line in lines] == list(range(2, 21, 2))
    (log,) = tmp_path.glob(".snakemake/log/*.log")
    assert log.read_text().count("rule write:") == 19


def test_a_job_that_fails_twice_names_its_log_once(started):
    said = started("fail").communicate()[1]
    assert said.count("fail.log") == 1
    assert "CalledProcessError" not in said and "WorkflowError" not in said


def test_a_job_that_the_user_stops_has_not_failed(started, tmp_path):
    with started("wait") as process:
        wait_for((tmp_path / "wait.log").exists, "the job to start", 120)
        os.killpg(process.pid, signal.SIGINT)  # as Ctrl-C does
        said = process.communicate(timeout=60)[1]
    assert len(said.splitlines()) == 1 and "wait.log" not in said
