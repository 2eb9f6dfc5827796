"""This module gives each run its MPI ranks and threads, and says how the ranks are launched."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from mixtron.experiments.config import Config
from mixtron.runs.run import Run

_SRUN = "srun --ntasks {ranks} --cpus-per-task {threads} --kill-on-bad-exit"
_MPIEXEC = "mpiexec -n {ranks}"
_PRINT_MPI_LIBRARY = """
import mpi4py
mpi4py.rc.initialize = False
from mpi4py import MPI
print(MPI.Get_library_version())
"""


def usable_threads(run: Run, ranks: int = 1) -> int:
    """Return the most threads that each of a run's ranks has work for."""
    if run.method and "threads" in (options := json.loads(run.options)):  # it times them itself
        return int(options["threads"])
    if run.settings.learner_entry.threaded:
        return sys.maxsize
    return max(1, (1 if run.settings.system == "subsample" else run.settings.shards) // ranks)


@dataclass(frozen=True)
class Workers:
    """These are the ranks and threads that a config and the machine allow."""

    config: Config
    local_cores: int | None  # that all jobs share; None on a cluster

    def ranks(self, run: Run) -> int:
        """Return the run's MPI ranks: more than one only if enough shards mix every round."""
        mixes = run.settings.system in ("iterative", "minibatch")
        return self.config.ranks if mixes and run.settings.shards >= self.config.ranks else 1

    def threads(self, run: Run) -> int:
        """Return the threads of each of the run's ranks."""
        most, ranks = self.config.threads, self.ranks(run)
        if ranks > 1 and self.local_cores:
            most = min(most, self.local_cores // ranks)
        return max(1, min(most, usable_threads(run, ranks)))

    def shared_by(self, runs: Sequence[Run]) -> tuple[int, int]:
        """Return the threads of each job of a pack, and the number of its jobs."""
        most = max(map(self.threads, runs))
        if not self.local_cores:
            return most, 1
        # Runs side by side keep cores busier than one run's threads do.
        threads = min(most, max(1, self.local_cores // len(runs)))
        return threads, min(len(runs), self.local_cores // threads)

    def launcher(self, threads: int) -> str:
        """Return the words that start a command on every rank."""
        text = self.config.mpi_launcher or self._default_launcher
        return text.replace("{ranks}", str(self.config.ranks)).replace("{threads}", str(threads))

    @cached_property
    def _default_launcher(self) -> str:
        library = _output(sys.executable, "-c", _PRINT_MPI_LIBRARY)
        is_open_mpi = library.startswith("Open MPI")
        if self.local_cores or not shutil.which("srun"):
            # Open MPI would bind a rank's threads to one core, and refuse more ranks than cores.
            return f"{_MPIEXEC} --bind-to none --oversubscribe" if is_open_mpi else _MPIEXEC
        # MPICH and its kin speak PMI-2. Open MPI speaks PMIx, and since version 5 nothing else.
        may_speak_pmi2 = library.startswith(("Open MPI v3", "Open MPI v4"))
        pmix = is_open_mpi and (not may_speak_pmi2 or "pmix" in _output("srun", "--mpi=list"))
        return f"{_SRUN} --mpi={'pmix' if pmix else 'pmi2'}"


def _output(*command: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    return done.stdout + done.stderr
