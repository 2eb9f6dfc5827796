"""Queues of runs, which a few jobs on one machine work through together.

A job then starts Python and loads the kernels once for many runs. It claims one run at a time, so
the jobs end together, however long each run turns out to be. Its only output is an empty marker.
"""

import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from mixtron.experiments.plan import Plan, with_upstream
from mixtron.pipeline.workers import WorkerAllocation, usable_threads
from mixtron.runs.folders import PACKS
from mixtron.runs.run import Run, short_hash

MOST_RUNS_IN_A_JOB = 200  # their names, of up to 255 bytes, are one argument of up to 128 KiB
_CLAIMS = "claims"


@dataclass(frozen=True)
class Queue:
    """Runs of one study on one corpus, the longest first."""

    name: str
    runs: Sequence[Run]
    threads: int  # of each job
    most_jobs: int  # that can run at once

    def markers(self, unfinished: set[str]) -> list[Path]:
        """List the outputs of its jobs, or none if its runs were all finished in some other way.

        Snakemake makes a table again whenever the list of its inputs changes. So a finished queue
        has just the jobs that finished it, whatever `--cores` is now.
        """
        done = set((PACKS / self.name).glob("*.done"))
        if waiting := sum(run.name in unfinished for run in self.runs):
            jobs = range(len(done) + min(waiting, self.most_jobs))
            return sorted(done | {PACKS / self.name / f"{job}.done" for job in jobs})
        trained = max((run.folder / "scores.json").stat().st_mtime for run in self.runs)
        return sorted(done) if any(path.stat().st_mtime >= trained for path in done) else []

    def drop_claims(self) -> None:
        """Free the runs that the jobs of an earlier start have taken."""
        shutil.rmtree(PACKS / self.name / _CLAIMS, ignore_errors=True)


def queues_of(
    plan: Plan,
    workers: WorkerAllocation,
    seconds: Callable[[Run], float],
    by_features: bool = False,
) -> Iterator[Queue]:
    """Sort a plan's runs into queues. One across MPI ranks, or with none like it, is in none.

    With `by_features`, features that cannot be extracted hold up only the runs that need them.
    """
    by_kind, seen = defaultdict(list), set()
    for study, design in plan.designs.items():
        for run in with_upstream(design.runs):
            if run.name not in seen and workers.ranks(run) == 1:
                seen.add(run.name)
                # A queue cannot wait for a run of its own, so its runs are of one depth.
                kind = (
                    run.corpus,
                    run.depth,
                    usable_threads(run) > 1,
                    by_features and run.stores_features and run.features_key,
                )
                by_kind[study, *kind].append(run)
    for (study, corpus, *_), runs in by_kind.items():
        runs.sort(key=seconds, reverse=True)
        for first in range(0, len(runs) - 1, MOST_RUNS_IN_A_JOB):
            part = runs[first : first + MOST_RUNS_IN_A_JOB]
            # Runs side by side keep cores busier than one run's threads do.
            spare = max(1, workers.cores // len(part))
            threads = min(spare, max(map(workers.threads, part)))
            name = f"{corpus or study}-{short_hash(sorted(run.name for run in part))}"
            yield Queue(name, part, threads, workers.cores // threads)


def claim(run: Run, marker: Path) -> bool:
    """Take a run for the job with this marker, unless another job of its queue has taken it."""
    path = marker.with_name(_CLAIMS) / run.name
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with path.open("x") as stream:
            stream.write(marker.name)
    except FileExistsError:
        return path.read_text() == marker.name  # as it is when Snakemake retries the job
    return True
