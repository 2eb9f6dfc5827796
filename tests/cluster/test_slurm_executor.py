"""A cluster that is slow, full or partly down, under a real Snakemake with a rule of one line."""

import re
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
from cluster import stand_in
from cluster.slurm import wait_for

pytest.importorskip("snakemake_executor_plugin_slurm")

from mixtron.pipeline.slurm_executor import FORGOTTEN, job_states

SNAKEFILE = """
from mixtron.pipeline import snakemake_adapter

snakemake_adapter.mend_slurm_executor()
sys.modules["mixtron.pipeline.slurm_executor"].MOST_REFUSALS_WITH_NO_JOB = 1

rule write:
    output: "{name}.txt"
    resources: mem_mb=lambda wildcards, attempt: 100 * attempt, runtime=1
    shell: 'echo "$SLURM_CONF" > {output}'
"""
SNAKEMAKE = [
    *(sys.executable, "-m", "snakemake", "--executor=slurm", "--jobs=9", "--latency-wait=0"),
    *("--scheduler=greedy", "--seconds-between-status-checks=1"),
    "--slurm-init-seconds-before-status-checks=1",
]
FULL = "sbatch: error: QOSMaxSubmitJobPerUserLimit"
DOWN = "sbatch: error: Unable to contact slurm controller (connect failure)"
TOO_LONG = "sbatch: error: QOSMaxWallDurationPerJobLimit"
FAILS_ONCE = '[ -e "$slurm/asked" ] || { touch "$slurm/asked"; exit 1; }'
HAS_FORGOTTEN = "exit 0"
HAS_ANOTHER_JOB = 'case "$*" in *--name*) ;; *) echo "99|RUNNING"; exit;; esac'


@pytest.fixture
def started(write, tmp_path):
    @contextmanager
    def started(endings, *arguments, variables=(), **scripts):
        write(SNAKEFILE, "Snakefile")
        environment = stand_in.install(tmp_path / "slurm", endings, **scripts)
        environment |= {"XDG_CACHE_HOME": str(tmp_path / "cache"), **dict(variables)}
        with subprocess.Popen(
            [*SNAKEMAKE, "a.txt", *arguments],
            cwd=tmp_path,
            env=environment,
            stderr=subprocess.PIPE,
            text=True,
            # A shell's background jobs, as ./check may be, inherit an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            try:
                yield process
            finally:
                process.kill()

    return started


def ended(process, code):
    """A run that hangs ends the test with TimeoutExpired."""
    said = process.communicate(timeout=120)[1]
    assert process.returncode == code, said
    return said


def lines(folder, name):
    return (folder / "slurm" / name).read_text().splitlines()


@pytest.mark.parametrize(
    ("scripts", "expected"),
    [
        ({"sacct": "exit 1"}, ["PREEMPTED", "CANCELLED", "RUNNING", FORGOTTEN]),
        ({"squeue": HAS_FORGOTTEN}, ["PREEMPTED", "CANCELLED", "RUNNING", FORGOTTEN]),
        ({"squeue": "echo '1|PENDING'; exit"}, ["PENDING", "CANCELLED", "RUNNING", FORGOTTEN]),
        ({"squeue": HAS_FORGOTTEN, "sacct": None}, [FORGOTTEN] * 4),
        ({"squeue": '[ -z "$SQUEUE_PARTITION" ] || exit 0', "sacct": None}, ["PREEMPTED", "CANCELLED", "RUNNING", FORGOTTEN]),
        ({"squeue": "exit 1"}, []),
    ],
    ids=["accounting-down", "old-jobs", "requeued", "no-record", "own-filter", "controller-down"],
)  # fmt: skip
def test_the_controller_is_believed_before_accounting(tmp_path, monkeypatch, scripts, expected):
    monkeypatch.setenv("PATH", stand_in.install(tmp_path / "slurm", [], **scripts)["PATH"])
    monkeypatch.setenv("SQUEUE_PARTITION", "another")
    (tmp_path / "slurm/states").write_text("1|PREEMPTED\n2|CANCELLED by 1000\n3|RUNNING\n")
    assert list(job_states(["1", "2", "3", "4"], "run").values()) == expected


def test_a_job_is_followed_through_a_time_when_nothing_answers(started):
    with started(["PREEMPTED"], squeue=FAILS_ONCE, sacct="exit 1") as run:
        said = ended(run, 1)
    assert "squeue does not answer" in said and "'PREEMPTED'" in said


def test_a_job_that_slurm_forgot_is_judged_by_the_outputs_that_it_wrote(started, write, tmp_path):
    """This site has no accounting commands, and its config is not in the default place."""
    write("from an earlier run", "a.txt")
    variables = {"SLURM_CONF": "/site/slurm.conf", "SLURM_JOB_ID": "7"}  # started within a job
    site = {"squeue": HAS_FORGOTTEN, "sacct": None, "variables": variables}
    with started(["CANCELLED"], "--force", "--retries=1", **site) as run:
        assert "Traceback" not in ended(run, 0)
    assert len(lines(tmp_path, "submitted")) == 2
    assert lines(tmp_path, "confs") == ["/site/slurm.conf"]
    assert (tmp_path / "a.txt").read_text() == "/site/slurm.conf\n"


def test_a_refusal_that_will_pass_costs_no_attempt_and_any_other_does(started, tmp_path):
    endings = [FULL, FULL, DOWN, TOO_LONG, "TIMEOUT"]
    account = ("--default-resources", "slurm_account=ours")  # with no sacctmgr to check it
    with started(endings, "--retries=1", *account, squeue=HAS_ANOTHER_JOB) as run:
        assert "'TIMEOUT'" in ended(run, 1)
    asked = [re.search(r"-A ours .* --mem (\d+)", line)[1] for line in lines(tmp_path, "submitted")]
    assert asked == ["100", "100", "100", "100", "200"]


def test_a_refusal_that_no_job_of_the_users_explains_ends_the_run(started, tmp_path):
    with started([FULL] * 9) as run:
        assert f"The error message was '{FULL}'" in ended(run, 1)
    assert len(lines(tmp_path, "submitted")) == 2


def test_an_interrupt_cancels_the_jobs_being_checked_and_submits_no_more(started, tmp_path):
    folder = tmp_path / "slurm"
    hangs = 'touch "$slurm/asked"; until [ -s "$slurm/cancelled" ]; do sleep 0.1; done'
    site = {
        "squeue": f"{HAS_ANOTHER_JOB}\n{hangs}",
        "sbatch": '[ ! -s "$slurm/cancelled" ] || touch "$slurm/late"',
    }
    with started(["RUNNING", *[FULL] * 500], "b.txt", "c.txt", "d.txt", **site) as run:
        wait_for((folder / "asked").exists, "a check of the jobs", 120)
        run.send_signal(signal.SIGINT)
        ended(run, 1)
    (name,) = {re.search(r"--job-name (\S+)", line)[1] for line in lines(tmp_path, "submitted")}
    assert lines(tmp_path, "cancelled") == [f"--name={name}"]
    assert not (folder / "late").exists()
