"""Only this module touches Snakemake's internals: its command line, workflow object and locks.

Snakemake promises to keep none of these. tests/pipeline/test_snakemake_adapter.py names each, and
says which one an upgrade has moved.
"""

import copy
import fcntl
import io
import os
import pwd
import socket
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stderr, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

import platformdirs
import psutil

from mixtron import bundled
from mixtron.config import yamltext

Workflow = Any  # the object that a Snakefile knows as `workflow`

_STATE = Path(".snakemake")
_STARTS = _STATE / "mixtron-starts"  # has a file PID@HOST for each Snakemake that has run jobs here
_LOCAL_EXECUTORS = (None, "local", "dryrun")
_TALKATIVE = (
    "delete_all_output",
    "verbose",
    "printshellcmds",
    "lint",
    "report",
    "summary",
    "unlock",
    "touch",
)


def run(arguments: list[str], check_config: Callable[[Path], None]) -> bool:
    """Run Snakemake in this process, by default on all cores, and say whether it succeeded."""
    from snakemake import benchmark, cli
    from snakemake_interface_logger_plugins.registry import LoggerPluginRegistry

    from mixtron.pipeline import progress

    LoggerPluginRegistry().register_plugin("mixtron", progress)
    benchmark.BENCHMARK_INTERVAL_SHORT = 1  # at its 0.5 s, watching a job costs a tenth of a core
    try:
        pwd.getpwuid(os.getuid())
    except KeyError:  # as in some containers; Snakemake insists on a user's name and home
        os.environ["HOME"] = os.environ.get("HOME") or os.devnull
        os.environ.setdefault("USER", str(os.getuid()))
    parser, options = parse_with_defaults(arguments)
    for path in options.configfile or ():
        check_config(path)
    _move_caches_if_needed(options)
    if not _wants_snakemakes_output(options):
        options.logger = ["mixtron"]
    return cli.args_to_api(options, parser)


def parse_with_defaults(arguments: list[str]) -> tuple[Any, Namespace]:
    """Return Snakemake's parser and options, with our defaults beneath all that the user gave."""
    _, given = _parse(arguments)
    defaults = []
    if given.executor in _LOCAL_EXECUTORS and given.cores is None and given.jobs is None:
        defaults += ["--cores=all"]
    # Of several profiles the last wins, and Snakemake would put the workflow's own last.
    loads_ours = given.workflow_profile is None and not Path("profiles/default").exists()
    if loads_ours and given.profile not in (None, ["none"]):
        profiles = [bundled.WORKFLOW / "profiles/default", *given.profile]
        defaults += ["--workflow-profile=none", *(f"--profile={path}" for path in profiles)]
    return _parse([*defaults, *arguments])


def _parse(arguments: list[str]) -> tuple[Any, Namespace]:
    from snakemake import cli

    said = io.StringIO()
    try:
        with redirect_stderr(said):
            return cli.parse_args(arguments)
    finally:  # all but its announcement of our own default profile
        lines = said.getvalue().splitlines(keepends=True)
        sys.stderr.writelines(line for line in lines if not line.startswith("Using "))


def _move_caches_if_needed(options: Namespace) -> None:
    """Keep caches in the working directory if HOME cannot take them, here or on a cluster's nodes.

    Every Snakemake, also the one in a job, dies at its start if it cannot write to its cache.
    """
    folder = Path(options.directory or "", _STATE, "cache").absolute()
    try:
        usual = platformdirs.user_cache_path("snakemake")
        usual.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=usual).close()
    except OSError:
        os.environ.setdefault("MPLCONFIGDIR", str(folder / "matplotlib"))
    else:
        if options.executor in _LOCAL_EXECUTORS:
            return
        if not os.environ.get("NUMBA_CACHE_DIR"):  # compiled code stays where it is
            os.environ.setdefault("MIXTRON_CACHE", platformdirs.user_cache_dir("mixtron"))
    os.environ["XDG_CACHE_HOME"] = str(folder)


def _wants_snakemakes_output(options: Namespace) -> bool:
    listings = [name for name in vars(options) if name.startswith("list_")]
    return any(getattr(options, name) for name in ("logger", *_TALKATIVE, *listings))


def is_main_process(workflow: Workflow) -> bool:
    """Say whether this is the Snakemake that the user started, and not one inside a job."""
    return workflow.is_main_process


def is_module(workflow: Workflow) -> bool:
    """Say whether another workflow is importing ours."""
    return workflow.modifier.parent_modifier is not None


class Options(NamedTuple):
    """These are the user's options that decide which jobs there are."""

    local_cores: int | None  # None if jobs are submitted to a cluster
    runs_jobs: bool = False  # as a dry run, a listing or a report does not
    is_dry: bool = False
    keeps_going: bool = False
    forces_all: bool = False
    forced: tuple[str, ...] = ()  # rules and files
    named: tuple[str, ...] = ()  # the rules and files that any option singles out


def options(workflow: Workflow) -> Options:
    """Return the user's options, which are known only once the Snakefile has been read."""
    dag, sizes = workflow.dag_settings, workflow.resource_settings
    running = workflow.execution_settings
    # A dry run has its own executor, and only this flag is left of the one that it stands for.
    stands_for_a_cluster = workflow.dryrun and running.use_threads
    on_cluster = workflow.non_local_exec or workflow.remote_exec or stands_for_a_cluster
    named = [*dag.targets, *dag.forcerun, *dag.until, *dag.omit_from]
    for rules in (dag.allowed_rules, sizes.overwrite_threads, sizes.overwrite_resources):
        named += rules or ()
    return Options(
        local_cores=None if on_cluster else sizes.cores or 1,
        runs_jobs=bool(running) and not workflow.dryrun,
        is_dry=bool(running and workflow.dryrun),
        keeps_going=bool(running and running.keep_going),
        forces_all=dag.forceall,
        forced=tuple(map(str, [*dag.forcerun, *(dag.targets if dag.forcetargets else ())])),
        named=tuple(map(str, named)),
    )


def force_output(workflow: Workflow, path: Path) -> None:
    """Have a file made again, if the DAG that is being built has a job for it."""
    workflow.dag.forcefiles.add(str(path))


def uses_conda(workflow: Workflow) -> bool:
    """Say whether the user gave `--sdm conda`."""
    from snakemake.settings.types import DeploymentMethod

    return DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


def deletes_outputs() -> bool:
    """Say whether the user gave `--delete-all-output`, which the workflow object is never told."""
    return any(argument.startswith("--delete-a") for argument in sys.argv)


def start_time(workflow: Workflow) -> datetime:
    """Return the time at which this Snakemake started."""
    return workflow.start_time


def pass_to_jobs(workflow: Workflow, name: str, value: str) -> None:
    """Set an environment variable here and in every job, whichever executor starts it."""
    os.environ[name] = value
    workflow.register_envvars(name)


def config_paths(workflow: Workflow) -> list[Path]:
    """Return the files given with --configfile, in order."""
    return list(workflow.config_settings.configfiles)


def config_overrides(workflow: Workflow) -> dict[str, Any]:
    """Return the values given with --config. Lists and mappings are read as in a config file."""
    from snakemake.cli import parse_key_value_arg
    from snakemake.utils import update_config

    overrides = copy.deepcopy(dict(workflow.config_settings.config or {}))
    for entry in workflow.config_settings.config_args or ():
        key, text = parse_key_value_arg(entry, errmsg="")
        if isinstance(overrides[key], list | dict):  # Snakemake leaves all that is in them as text
            update_config(overrides, {key: yamltext.parse(text, "--config")})
    return overrides


def limit_resource(workflow: Workflow, name: str, amount: int) -> None:
    """Let the running jobs together use at most so much, unless --resources says otherwise."""
    if name not in workflow.global_resources:
        workflow.register_resource(name, amount)


def lift_the_default_job_rate(workflow: Workflow) -> None:
    """Let jobs start at any rate, unless the user has set one.

    Under a limit, each job that ends starts a timer that wakes the scheduler every second from then
    on. After a hundred jobs those take a third of a core.
    """
    rate = workflow.scheduling_settings and workflow.scheduling_settings.max_jobs_per_timespan
    if rate and (rate.max_jobs, rate.timespan) == (100, 1):
        workflow.scheduling_settings.max_jobs_per_timespan = None


def has_default_resource(workflow: Workflow, name: str) -> bool:
    """Say whether --default-resources, or a profile, gives this resource to every rule."""
    return name in (workflow.resource_settings.default_resources or ())


def remove_stale_locks() -> None:
    """Remove Snakemake's locks if all who may have made them are dead, and record our own start."""
    with suppress(OSError):
        _STARTS.mkdir(parents=True, exist_ok=True)
        locks, starts = list(_STATE.glob("locks/*.lock")), list(_STARTS.glob("[0-9]*@*"))
        if not any(_may_be_alive(start, bool(locks)) for start in starts):
            for path in (*locks, *starts):
                path.unlink(missing_ok=True)
        # The file stays open, so the system drops the `flock` when and however this process ends.
        own = _STARTS / f"{os.getpid()}@{socket.gethostname()}"
        fcntl.flock(os.open(own, os.O_RDWR | os.O_CREAT, 0o666), fcntl.LOCK_SH)


def _may_be_alive(start: Path, is_locked: bool) -> bool:
    pid, _, host = start.name.partition("@")
    if host != socket.gethostname():  # some network file systems keep `flock` per host
        return is_locked
    try:
        with start.open("r+") as stream:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except OSError:  # a file system without `flock`
        return int(pid) != os.getpid() and psutil.pid_exists(int(pid))
    return False


def mend_slurm_executor() -> None:
    """Replace Slurm's executor with ours, if it is installed. Snakemake has then imported it."""
    if "snakemake_executor_plugin_slurm" in sys.modules:
        from mixtron.pipeline import slurm_executor

        slurm_executor.install()
