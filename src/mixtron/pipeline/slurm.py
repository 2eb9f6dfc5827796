"""What we ask of Slurm's own commands: the states of a run's jobs, and to cancel them.

All the jobs of a run have one name, which no other job has.
"""

import os
import re
import subprocess
from collections.abc import Collection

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


def states(jobs: Collection[str], name: str, *options: str) -> dict[str, str]:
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


def user_has_jobs(*options: str) -> bool:
    """Say whether any job of this user, of whichever run, is waiting or running."""
    return bool(_states_by("squeue", "--me", "--all", "--format=%i|%T", *options))


def cancel(name: str, *options: str) -> bool:
    """Cancel a run's jobs, and say whether Slurm took the request."""
    return _output("scancel", f"--name={name}", *options) is not None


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
