"""This mends Snakemake's Slurm executor, so that a slow, full or failing cluster loses no job.

This is the only code that touches the executor's internals, so pyproject.toml holds it to the minor
version that tests/cluster has passed with. All the jobs of a run have one name, which no other
job has.
"""

import os
import re
import shlex
import subprocess
import sys
import threading
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

import snakemake_executor_plugin_slurm as plugin
import snakemake_executor_plugin_slurm_jobstep as jobstep
from snakemake_interface_executor_plugins.registry import ExecutorPluginRegistry

# These lead Slurm's commands to their cluster. Both plugins drop them with the other SLURM_*.
_CLUSTER = {k: os.environ[k] for k in ("SLURM_CONF", "SLURM_CONF_SERVER") if k in os.environ}
_MOST_SECONDS_BETWEEN_CHECKS = 120  # Slurm forgets a job 300 s after its end, by default
# A refusal while the user has no job may never pass, as when a spent account's limit is 0.
MOST_REFUSALS_WITH_NO_JOB = 60
# A job that is put back in the queue is PENDING again, so each of these is final.
FAILURES = (
    *("BOOT_FAIL", "CANCELLED", "DEADLINE", "FAILED", "NODE_FAIL"),
    *("OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"),
)
FORGOTTEN = "FORGOTTEN"  # our word for a job that has ended, and of which no record is to be had

# The reasons for which sbatch refuses a job that it would take later. The limits on queued jobs
# have names such as QOSMaxSubmitJobPerUserLimit and AssocGrpSubmitJobsLimit.
PASSING_REFUSAL = re.compile(
    r"\w*(Max|Grp)SubmitJob\w*|Resource temporarily unavailable"
    r"|Unable to contact slurm controller \(connect failure\)"
)
_SECONDS_TO_ANSWER = 60


class Executor(plugin.Executor):
    """The executor submits jobs from the login node, and follows them to their end."""

    next_seconds_between_status_checks: float

    def __init__(self, workflow: Any, logger: Any) -> None:
        self._stopping = threading.Event()
        self._refusals: dict[Any, str | None] = {}  # of the jobs that are being submitted
        self._refusals_with_no_job = 0
        super().__init__(workflow, logger)

    def __post_init__(self) -> None:
        os.environ.update(_CLUSTER)
        self._settings.status_command = None  # we choose, so its advice on that would mislead
        super().__post_init__()

    def get_account_arg(self, job: Any) -> Iterator[str]:
        """Name the account, if one is given. The plugin would guess and check it by accounting."""
        accounts = re.findall(r"[^,\s]+", str(job.resources.get("slurm_account") or ""))
        yield f" -A {shlex.quote(accounts[0])}" if accounts else ""

    def run_job_pre(self, job: Any) -> None:
        """Remove a job's old outputs, which could pass for its work if Slurm forgets it."""
        super().run_job_pre(job)
        self.workflow.async_run(job.remove_existing_output())

    def run_job(self, job: Any) -> None:
        """Submit a job, again and again while Slurm has no room for it. That costs no attempt."""
        while not self._stopping.is_set():
            self._refusals[job] = None
            super().run_job(job)
            if not (reason := self._refusals.pop(job, None)):
                return
            self.logger.warning(f"Slurm takes no job for now ({reason}); waiting until it does")
            self._stopping.wait(self._least_seconds)

    def report_job_error(self, job_info: Any, msg: str = "", **details: Any) -> None:
        """Fail a job, unless sbatch has only refused it for now."""
        is_being_submitted = job_info.external_jobid is None and job_info.job in self._refusals
        if is_being_submitted and (refusal := PASSING_REFUSAL.search(msg)):
            has_jobs = _states_by("squeue", "--me", "--all", "--format=%i|%T", *self._clusters)
            self._refusals_with_no_job = 0 if has_jobs else self._refusals_with_no_job + 1
            if self._refusals_with_no_job <= MOST_REFUSALS_WITH_NO_JOB:
                self._refusals[job_info.job] = refusal[0]
                return
        self._refusals.pop(job_info.job, None)
        super().report_job_error(job_info, msg, **details)

    async def check_active_jobs(self, active_jobs: list[Any]) -> AsyncIterator[Any]:
        """Report the jobs that have ended, and yield all others.

        The plugin drops every job when one query fails, and does not know all the final states.
        """
        ids = [job.external_jobid for job in active_jobs]
        states = job_states(ids, self.run_uuid, *self._clusters) if ids else {}
        if self._stopping.is_set():
            return
        if ids and not states:
            self.logger.warning("squeue does not answer; waiting until it does")
        pause = min(self.next_seconds_between_status_checks * 1.5, _MOST_SECONDS_BETWEEN_CHECKS)
        for job in active_jobs:
            state, log = states.get(job.external_jobid), job.aux["slurm_logfile"]
            if state in FAILURES:
                cause = f"Slurm's job {job.external_jobid} ended as '{state}'. "
                self.report_job_error(job, cause, aux_logs=[str(log)])
            elif state in ("COMPLETED", FORGOTTEN):
                self.report_job_success(job)  # Snakemake still fails it if an output is missing
                if state == "COMPLETED" and not self._settings.keep_successful_logs:
                    with suppress(OSError):
                        log.unlink()
            else:
                yield job
                continue
            pause = 0
        self.next_seconds_between_status_checks = max(pause if ids else 0, self._least_seconds)

    async def sleep(self) -> None:
        """Pause between checks, in the thread that makes them, but not beyond the run's end."""
        self._stopping.wait(self.next_seconds_between_status_checks)

    def cancel_jobs(self, active_jobs: list[Any]) -> None:
        """Cancel the run's jobs by name: the list lacks those being checked or submitted."""
        self._stopping.set()
        self._job_submission_executor.shutdown()
        if _output("scancel", f"--name={self.run_uuid}", *self._clusters) is None:
            self.logger.error(f"jobs may still be running; run `scancel --name={self.run_uuid}`")

    def shutdown(self) -> None:
        """End the pauses of the other threads, and wait for them."""
        if not self.workflow.remote_execution_settings.immediate_submit:
            self._stopping.set()
        super().shutdown()

    @property
    def _settings(self) -> Any:
        return self.workflow.executor_settings

    @property
    def _least_seconds(self) -> int:
        return self._settings.init_seconds_before_status_checks

    @property
    def _clusters(self) -> list[str]:
        elsewhere = self._submitted_job_clusters or os.environ.get("SBATCH_CLUSTERS")
        return ["--clusters=all"] if elsewhere else []


def job_states(jobs: Collection[str], name: str, *options: str) -> dict[str, str]:
    """Return the jobs' states by their ids, or none while the controller does not answer.

    The controller knows a job until MinJobAge after its end. Only then is accounting asked, which
    can lag, be down or not exist.
    """
    squeue = ("squeue", "--me", "--all", "--array", "--states=all", "--format=%i|%T")
    if (known := _states_by(*squeue, f"--name={name}", *options)) is None:
        return {}
    if gone := [job for job in jobs if job not in known]:
        sacct = ("sacct", "--allocations", "--parsable2", "--format=JobID,State", "--clusters=all")
        known = (_states_by(*sacct, f"--name={name}", f"--jobs={','.join(gone)}") or {}) | known
    return {job: known.get(job, FORGOTTEN) for job in jobs}


def _states_by(*command: str) -> dict[str, str] | None:
    if (said := _output(*command, "--noheader")) is None:
        return None
    return dict(re.findall(r"^(\S+)\|(\w+)", said, re.MULTILINE))  # as in "7|CANCELLED by 1000"


def _output(*command: str) -> str | None:
    # A user's own defaults, such as SQUEUE_PARTITION, would hide jobs.
    plain = {k: v for k, v in os.environ.items() if not k.startswith(("SQUEUE_", "SCANCEL_"))}
    try:
        return subprocess.check_output(
            command, env=plain, stderr=subprocess.DEVNULL, text=True, timeout=_SECONDS_TO_ANSWER
        )
    except (OSError, subprocess.SubprocessError):
        return None


def _start_step(command: str, env: dict[str, str], **options: Any) -> "subprocess.Popen[str]":
    return subprocess.Popen(command, env=env | _CLUSTER, **options)


def install() -> None:
    """Put our executor in the plugin's place, and mend the one that starts a job's step."""
    ExecutorPluginRegistry().get_plugin("slurm").executor = Executor
    jobstep.subprocess = SimpleNamespace(Popen=_start_step, PIPE=subprocess.PIPE)
    if (python := shlex.quote(sys.executable)) != sys.executable:  # both give it to a shell
        for executor in (Executor, jobstep.Executor):
            executor.get_python_executable = lambda _: python
