"""A start of the pipeline makes the plan of its config, and finds the jobs that are left to do."""

import atexit
import logging
import os
import subprocess
import sys
import warnings
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from mixtron import console
from mixtron.config.limits import available_memory
from mixtron.pipeline import progress, rule_inputs
from mixtron.pipeline import snakemake_adapter as snakemake
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.pipeline.estimates import small_corpora
from mixtron.pipeline.packs import is_forced, make_packs
from mixtron.pipeline.snapshot import Snapshot, stored_at
from mixtron.pipeline.status import record_runs, work_left
from mixtron.pipeline.workers import Workers
from mixtron.runs.folders import CORPORA, LOGS, PACKS
from mixtron.runs.run import Run, short_hash
from mixtron.sources.local import allowed_sources

log = logging.getLogger(__name__)

_RULES_BY_CORPUS = {"prepare_corpus", "extract_features", "save_model"}


class Start:
    """A start answers the rules' questions about the plan and its jobs.

    Making one reads the config and writes nothing, and a mistake ends the process there. The rest
    waits until a rule asks, since Snakemake knows most options only once it has read the Snakefile.
    """

    def __init__(self, workflow: snakemake.Workflow, config: Mapping[str, Any]) -> None:
        # Snakemake's own, whenever default resources are set and a job's input does not exist yet.
        warnings.filterwarnings("ignore", "coroutine 'InputFiles.* was never awaited")
        self._workflow, self.time = workflow, snakemake.start_time(workflow)
        is_module = snakemake.is_module(workflow)
        # A cluster's job reads the Snakefile again, and inherits the snapshot's path in this.
        self._variable = "mixtron_plan_" + short_hash(repr(config) if is_module else "")
        with console.command():
            if not snakemake.is_main_process(workflow) and self._variable in os.environ:
                self.snapshot = Snapshot.activate(Path(os.environ[self._variable]))
                self.plan, self.markers = self.snapshot.plan(), Path(self.snapshot.markers)
                return
            allowed_sources()
            # Snakemake has read the config too, but as YAML 1.1 and with no lines.
            given = snakemake.config_paths(workflow), snakemake.config_overrides(workflow)
            files = ConfigFiles([], config) if is_module else ConfigFiles.given(*given)
            self.plan = files.plan()
            for note in self.plan.notes:
                log.warning("%s", note)
            self._before_packing = replace(Snapshot.of(self.plan), rows=files.rows)
        self.markers = PACKS / self.plan.config.name / f"{self.time:%Y%m%d-%H%M%S-%f}"

    @cached_property
    def workers(self) -> Workers:
        """These are the ranks, threads and cores that the jobs may use."""
        return Workers(self.plan.config, snakemake.options(self._workflow).local_cores)

    @cached_property
    def together(self) -> list[str]:
        """These are the keys of the small corpora that share their jobs.

        They would also share a failure, so they do not if the user wants to go on after one.
        """
        options = snakemake.options(self._workflow)
        is_plain = options.local_cores and not (options.keeps_going or snakemake.deletes_outputs())
        is_plain = is_plain and self.plan.config.pack_minutes != 0
        is_plain = is_plain and _RULES_BY_CORPUS.isdisjoint(options.named)
        return small_corpora(self.plan) if is_plain else []

    @cached_property
    def digests(self) -> dict[str, rule_inputs.Digest]:
        """These are the digests of the report, the models and the probes, by name."""
        return rule_inputs.digests(self.plan)

    @cached_property
    def snapshot(self) -> Snapshot:
        """This is the plan with its packs. Its first use also tells Snakemake what is outdated."""
        workflow, runs, options = self._workflow, self.plan.runs, snakemake.options(self._workflow)
        packs = make_packs(self.plan, options, self.together)
        forced = {name: stored_at(run) for name, run in runs.items() if is_forced(run, options)}
        markers = str(self.markers) if packs else ""  # so that idle starts share one snapshot
        snapshot = replace(self._before_packing, packs=packs, forced=forced, markers=markers)
        for name, digest in self.digests.items():
            path = rule_inputs.digest_path(self.plan, name)
            waits = any(job.startswith(digest.after) for job in snapshot.packs_by_job)
            if waits or _first_word(path) != digest.value:
                snakemake.force_output(workflow, path)
        # On one machine, Snakemake itself counts neither memory nor the threads of several ranks.
        if options.local_cores:
            snakemake.limit_resource(workflow, "busy_cores", options.local_cores)
            snakemake.limit_resource(workflow, "mem_mb", available_memory() // 10**6)
            progress.RUNS_TO_TRAIN[:] = [runs[name] for pack in packs for name in pack.runs]
        if options.runs_jobs and options.local_cores:
            snakemake.lift_the_default_job_rate(workflow)
        if options.runs_jobs:
            snakemake.remove_stale_locks()
            with console.command():
                snakemake.pass_to_jobs(workflow, self._variable, str(snapshot.save()))
                record_runs(self.plan, "start")  # which `mixtron clean` then spares
            if not (options.keeps_going or options.named or snakemake.uses_conda(workflow)):
                self._prepare_corpora(snapshot)
        elif options.is_dry:
            trained = (runs[name] for p in packs if p.rule != "adopt_results" for name in p.runs)
            # At the end, where it is seen after Snakemake's own listing.
            atexit.register(print, work_left(self.plan, trained, options.local_cores))
        return snapshot

    def _prepare_corpora(self, snapshot: Snapshot) -> None:
        """Read the user's corpora in one process, if they are small or from a sheet.

        That spares Snakemake a job for each, and one that cannot be read stops the start before any
        training. A rule for all of them would delete and redo them all whenever one was missing.
        """
        corpora = (own for name, own in self.plan.corpora.items() if name in self.plan.user_files)
        wanted = (
            own.key for own in corpora if own.key in self.together or own.name in snapshot.rows
        )
        if keys := [key for key in wanted if not (CORPORA / key / "corpus.json").exists()]:
            step = "mixtron.pipeline.steps", str(snapshot.path), "prepare_several", *keys
            if failed := subprocess.call(
                [sys.executable, "-m", *step, LOGS / "prepare_several.log"]
            ):
                sys.exit(failed)

    def markers_of(self, runs: Iterable[Run]) -> list[Path]:
        """List the outputs of this start's jobs that train any of these runs."""
        names = {run.name for run in runs}
        packs = (pack for pack in self.snapshot.packs if names.intersection(pack.runs))
        return [self.markers / pack.rule / f"{job}.done" for pack in packs for job in pack.jobs]

    def markers_before(self, digest: str) -> list[Path]:
        """List the outputs of all jobs that a digest waits for, also those of earlier starts.

        Snakemake runs a job again whenever the list of its inputs changes. This list is the same
        at the next start, unless there is more to train.
        """
        own = self.markers_of(self.plan.runs.values())
        markers = {*self.markers.parent.glob("*/*/*.done"), *own}
        return sorted(path for path in markers if path.name.startswith(self.digests[digest].after))


def _first_word(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(errors="replace").partition(" ")[0]
    return ""
