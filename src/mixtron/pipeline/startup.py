"""What the Snakefile does before its rules: read the config, make the plan, claim the folder."""

import logging
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mixtron import bundled, console
from mixtron.errors import ConfigError
from mixtron.experiments.plan import Plan
from mixtron.pipeline import progress
from mixtron.pipeline import snakemake_adapter as snakemake
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.pipeline.freshness import reconcile
from mixtron.pipeline.jobs import Jobs
from mixtron.pipeline.snapshot import Snapshot
from mixtron.pipeline.stale_locks import claim_folder
from mixtron.runs.run import short_hash
from mixtron.sources.local import allowed_sources

log = logging.getLogger(__name__)


def start(workflow: Any, config: Mapping[str, Any]) -> tuple[Jobs, Path]:
    """Make the plan, and return its jobs and its snapshot. A mistake ends the process here."""
    # Snakemake's own, whenever default resources are set and a job's input does not exist yet.
    warnings.filterwarnings("ignore", "coroutine 'InputFiles.* was never awaited")
    # A cluster's job reads the Snakefile again, and inherits the snapshot through the environment.
    variable = "mixtron_plan_" + short_hash(repr(config) if snakemake.is_module(workflow) else "")
    is_main = snakemake.is_main_process(workflow)
    with console.command():
        if is_main or variable not in os.environ:
            plan = _new_plan(workflow, config)
            os.environ[variable] = str(Snapshot.of(plan).save())
        else:
            plan = Snapshot.activate(Path(os.environ[variable])).plan()
        jobs = Jobs(plan, lambda: snakemake.is_on_cluster(workflow))
        if is_main:
            for note in plan.notes:
                log.warning("%s", note)
            claim_folder()
            jobs.workers.local_cores = snakemake.local_cores(workflow)
            jobs.one_by_one = snakemake.is_named(workflow, "train_run", "/runs/")
            jobs.keeps_going = snakemake.keeps_going(workflow)
            jobs.deleting = snakemake.deletes_outputs()
            is_forced = snakemake.is_forced(workflow, "train_", "/runs/")
            reconcile(jobs, retrain=is_forced or jobs.deleting)
            progress.AWAITED[:] = [plan.runs[n].folder / "scores.json" for n in jobs.unfinished]
    return jobs, Path(os.environ[variable])


def _new_plan(workflow: Any, config: Mapping[str, Any]) -> Plan:
    files = _config_files(workflow, config)
    allowed_sources()
    try:
        return Plan(files.config())
    except ConfigError as error:
        raise files.located(error) from error


def _config_files(workflow: Any, config: Mapping[str, Any]) -> ConfigFiles:
    if snakemake.is_module(workflow):
        return ConfigFiles([], config)
    # Snakemake has read them already, but as YAML 1.1 and without keeping line numbers.
    paths = snakemake.config_paths(workflow)
    own = Path("config/config.yaml")
    default = own if own.exists() else bundled.CONFIG / own.name
    if (
        not paths
        and snakemake.is_main_process(workflow)
        and not default.samefile(bundled.CONFIG / own.name)
    ):
        log.info("no --configfile was given, so this folder's %s is used", own)
    given = snakemake.config_overrides(workflow)
    if not paths and "run" in given:  # other studies must not overwrite the default run's results
        studies = given["run"] if isinstance(given["run"], list) else [given["run"]]
        given = {"name": "-".join(map(str, studies))[:60], **given}
    return ConfigFiles(paths or [default], given)
