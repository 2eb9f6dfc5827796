"""The runs that are still to be trained become jobs by way of packs.

A pack is a list of runs that its jobs work through, so that a process starts once for many. On a
cluster it has one job. On one machine it has as many as fit the cores, and each takes the next run
that is free, so they end together. A job's only output is an empty marker, because Snakemake
deletes a job's outputs when it starts and when it fails.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from mixtron import migrate
from mixtron.experiments.plan import Plan
from mixtron.pipeline import estimates
from mixtron.pipeline.snakemake_adapter import Options
from mixtron.pipeline.workers import Workers
from mixtron.runs.run import Run, short_hash
from mixtron.runs.stored import is_done

SEVERAL = "several"  # stands for the corpus of a pack that has many small ones
_MINUTES_ON_A_CLUSTER = 10
_FRAGMENTATION = 1.3  # of a process's memory, after other runs


class Pack(NamedTuple):
    """A pack names some runs, the longest first, and the jobs that train them."""

    runs: list[str]
    rule: str
    jobs: list[str]  # their names, which start with the corpus's key, as the runs' names do
    threads: int
    megabytes: float
    seconds: float

    @property
    def needs(self) -> estimates.Resources:
        """Each job asks for enough memory and time to train all the runs."""
        return estimates.Resources(self.megabytes, self.seconds)

    def priority(self, job: str, ranks: int = 1) -> float:
        """Rank one of its jobs between 0 and 1: the longest first.

        A job for several cores goes before all others, which would each take a core as it came
        free. Every pack gets one job before any gets a second, so that on a first run the cores
        compile different kernels.
        """
        number = self.jobs.index(job)
        return ((self.threads * ranks > 1) + 1 / (1 + number + 1 / self.seconds)) / 2


def make_packs(plan: Plan, options: Options, together: Collection[str] = ()) -> list[Pack]:
    """Pack the runs that are not done or are forced: by corpus, except those that go `together`."""
    workers, by_kind = Workers(plan.config, options.local_cores), defaultdict(list)
    for run in plan.runs.values():
        if rule := _rule_for(run, workers, options):
            threads = workers.threads(run)
            kind = (
                run.depth,  # a pack cannot wait for a run of its own
                threads > 1 if options.local_cores else threads,
                # Features that cannot be extracted then hold up only the runs that need them.
                options.keeps_going and run.stores_features and run.features_key,
                rule == "train_run_mpi" and run.name,  # an error on one rank ends the job
            )
            by_kind[rule, SEVERAL if run.corpus in together else run.corpus, kind].append(run)
    packs = []
    for (rule, corpus, _), runs in by_kind.items():
        needs = {run.name: estimates.to_train(plan, run, workers.threads(run)) for run in runs}
        minutes = math.inf if rule == "adopt_results" else _minutes(plan, options)
        for names in _split(needs, 60 * minutes):
            threads, count = workers.shared_by([plan.runs[name] for name in names])
            jobs, memory = names, max(needs[name].megabytes for name in names)
            if len(names) > 1:
                jobs = [f"{corpus or 'generated'}-{short_hash(names)}-{n}" for n in range(count)]
                memory *= _FRAGMENTATION
            seconds = sum(needs[name].seconds for name in names)
            packs.append(Pack(names, rule, jobs, threads, memory, seconds))
    return packs


def is_forced(run: Run, options: Options) -> bool:
    """Say whether the user has forced everything, the training rule or one of the run's files."""
    parts = ("train_run", f"{run.folder}/")
    return options.forces_all or any(part in name for name in options.forced for part in parts)


def _rule_for(run: Run, workers: Workers, options: Options) -> str | None:
    if not is_forced(run, options):
        if is_done(run):
            return None
        if migrate.has_earlier_result(run):
            return "adopt_results"
    return "train_run_mpi" if workers.ranks(run) > 1 else "train_run"


def _minutes(plan: Plan, options: Options) -> float:
    """Return the longest that a pack of several runs may be."""
    if any("/runs/" in name for name in options.named):
        return 0
    if plan.config.pack_minutes is not None:
        return plan.config.pack_minutes
    if not options.local_cores:
        return _MINUTES_ON_A_CLUSTER
    return 0 if any("train_run" in name for name in options.named) else math.inf


def _split(needs: Mapping[str, estimates.Resources], most_seconds: float) -> Iterator[list[str]]:
    """Yield the runs' names, the longest first, in parts that take at most so long."""
    part: list[str] = []
    filled = 0.0
    for name in sorted(needs, key=lambda name: -needs[name].seconds):
        if part and filled + needs[name].seconds > most_seconds:
            yield part
            part, filled = [], 0.0
        part.append(name)
        filled += needs[name].seconds
    yield part
