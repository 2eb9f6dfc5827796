"""The only code that touches Snakemake's internals: its command line, workflow object and locks.

Snakemake promises to keep none of these. tests/pipeline/test_snakemake_adapter.py names each, and
says which one an upgrade has moved.
"""

import copy
import io
import os
import pwd
import sys
import tempfile
import traceback
from argparse import Namespace
from collections.abc import Callable
from contextlib import redirect_stderr
from datetime import datetime
from pathlib import Path
from typing import Any

import platformdirs

from mixtron import bundled
from mixtron.config import yamltext

Workflow = Any  # the object that a Snakefile knows as `workflow`

STATE = Path(".snakemake")
_LOCAL_EXECUTORS = (None, "local", "dryrun")
_TALKATIVE = ("dryrun", "verbose", "printshellcmds", "lint", "report", "summary", "unlock", "touch")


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
    folder = Path(options.directory or "", STATE, "cache").absolute()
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


def is_on_cluster(workflow: Workflow) -> bool:
    """Say whether jobs are submitted. This is known only once the Snakefile has been read."""
    return workflow.non_local_exec or workflow.remote_exec


def is_forced(workflow: Workflow, *parts: str) -> bool:
    """Say whether the user has forced everything, or a rule or file with one of these in its name.

    Inside a cluster's job the answer is no: Snakemake starts every one with a --force of its own.
    """
    if (settings := _dag_settings(workflow)) is None:
        return False
    names = [*settings.forcerun, *(settings.targets if settings.forcetargets else ())]
    return bool(settings.forceall or any(part in str(name) for name in names for part in parts))


def is_named(workflow: Workflow, *parts: str) -> bool:
    """Say whether the user's options single out a rule or file with one of these in its name."""
    if (settings := _dag_settings(workflow)) is None:
        return False
    sizes = workflow.resource_settings
    names = [*settings.targets, *settings.forcerun, *settings.until, *settings.omit_from]
    for rules in (settings.allowed_rules, sizes.overwrite_threads, sizes.overwrite_resources):
        names += rules or ()
    return any(part in str(name) for name in names for part in parts)


def _dag_settings(workflow: Workflow) -> Any:
    settings = workflow.dag_settings or _callers_variable("snakemake.api", "dag_settings")
    return settings if is_main_process(workflow) else None


def local_cores(workflow: Workflow) -> int | None:
    """Return the cores of a run that stays on this machine, and None for one on a cluster."""
    options = _callers_variable("snakemake.cli", "args")
    is_local = options and options.executor in _LOCAL_EXECUTORS and is_main_process(workflow)
    return workflow.resource_settings.cores if is_local else None


def _callers_variable(module: str, name: str) -> Any:
    """While the Snakefile is being read, some options are known only to the code that reads it."""
    for frame, _ in traceback.walk_stack(None):
        if frame.f_globals.get("__name__") == module and name in frame.f_locals:
            return frame.f_locals[name]
    return None


def uses_conda(workflow: Workflow) -> bool:
    """Say whether the user gave `--sdm conda`."""
    from snakemake.settings.types import DeploymentMethod

    return DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


def keeps_going(workflow: Workflow) -> bool:
    """Say whether the user gave `--keep-going`."""
    settings = workflow.execution_settings or _callers_variable("snakemake.cli", "args")
    return bool(settings and settings.keep_going)


def deletes_outputs() -> bool:
    """Say whether the user gave `--delete-all-output`."""
    options = _callers_variable("snakemake.cli", "args")
    return bool(options and options.delete_all_output)


def start_time(workflow: Workflow) -> datetime:
    """Return the time at which this Snakemake started."""
    return workflow.start_time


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


def has_default_resource(workflow: Workflow, name: str) -> bool:
    """Say whether --default-resources, or a profile, gives this resource to every rule."""
    return name in (workflow.resource_settings.default_resources or ())


def lock_files() -> list[Path]:
    """Return the files by which a Snakemake, alive or dead, has locked the working directory."""
    return list(STATE.glob("locks/*.lock"))


def mend_slurm_executor() -> None:
    """Replace Slurm's executor with ours, if it is installed. Snakemake has then imported it."""
    if "snakemake_executor_plugin_slurm" in sys.modules:
        from mixtron.pipeline import slurm_executor

        slurm_executor.install()
