"""What the Snakefile does before its rules: read the config, make the plan, claim the folder."""

import fcntl
import logging
import os
import socket
import warnings
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from mixtron import bundled, console
from mixtron.pipeline.jobs import Jobs
from mixtron.sources.fetch import allowed_ways
from mixtron.studies.configfiles import ConfigError, ConfigFiles
from mixtron.studies.plan import Plan

log = logging.getLogger(__name__)

_STATE = Path(".snakemake")


def start(workflow: Any, config: Mapping[str, Any]) -> Jobs:
    """A mistake ends the process here, with one message, before any job starts."""
    # Snakemake's own, whenever default resources are set and a job's input does not exist yet.
    warnings.filterwarnings("ignore", "coroutine 'InputFiles.* was never awaited")
    with console.command():
        files = _config_files(workflow, config)
        allowed_ways()
        try:
            plan = Plan(files.config())
        except ConfigError as error:
            raise files.located(error) from error
        jobs = Jobs(plan, lambda: workflow.non_local_exec or workflow.remote_exec)
        if workflow.is_main_process:
            for note in plan.notes:
                log.warning("%s", note)
            claim_folder()
            jobs.reopen_incomplete_packs()
    return jobs


def is_module(workflow: Any) -> bool:
    """Whether another workflow is importing ours."""
    return workflow.modifier.parent_modifier is not None


def _config_files(workflow: Any, config: Mapping[str, Any]) -> ConfigFiles:
    if is_module(workflow):
        return ConfigFiles([], config)
    # Snakemake has read them already, but as YAML 1.1 and without keeping line numbers.
    paths = list(workflow.config_settings.configfiles)
    default = next(
        filter(Path.exists, [Path("config/config.yaml"), bundled.CONFIG / "config.yaml"])
    )
    given = workflow.config_settings.config or {}
    if not paths and "run" in given:  # other studies must not overwrite the default run's results
        studies = given["run"] if isinstance(given["run"], list) else [given["run"]]
        given = {"name": "-".join(map(str, studies))[:60], **given}
    return ConfigFiles(paths or [default], given)


def claim_folder() -> None:
    """Remove the locks of a Snakemake that is dead.

    Every live one holds a shared `flock`, which the system drops however a process ends. Some
    network file systems keep such locks per host, so another host's locks are left alone.
    """
    with suppress(OSError):
        _STATE.mkdir(exist_ok=True)
        held = os.open(_STATE / "mixtron-alive", os.O_RDWR | os.O_CREAT)  # until the process ends
        host, locks = socket.gethostname().encode(), _STATE / "locks"
        with suppress(BlockingIOError):
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if os.pread(held, 256, 0) in (host, b"") or not any(locks.glob("*")):
                for lock in locks.glob("*.lock"):
                    lock.unlink()
                os.ftruncate(held, 0)
                os.pwrite(held, host, 0)
        fcntl.flock(held, fcntl.LOCK_SH)
