"""`mixtron status` says how far a config has come, and `mixtron clean` what no config uses."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mixtron import console
from mixtron.cli.reproduce import shipped
from mixtron.config.limits import available_cores
from mixtron.errors import InputError
from mixtron.experiments.plan import Plan
from mixtron.experiments.sweep import first_few
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.pipeline.status import Status, unused_runs, work_left
from mixtron.storage.locks import file_lock


def _plan(paths: Sequence[str]) -> Plan:
    return ConfigFiles.given([Path(shipped(path)).absolute() for path in paths], {}).plan()


def run(paths: Sequence[str], *, as_json: bool) -> None:
    """Count a config's runs by their state, and name those that have failed."""
    status = Status.of(plan := _plan(paths))
    if as_json:
        print(json.dumps({state: len(runs) for state, runs in status._asdict().items()}))
        return
    print("{:,} done, {:,} to do, {:,} failed.".format(*map(len, status)))
    print(work_left(plan, [*status.to_do, *status.failed], available_cores()))
    for line in first_few([f"{log}: {console.last_error(log)}" for log in status.failed.values()]):
        print(f"  {line}")


def clean(paths: Sequence[str], *, deletes: bool) -> None:
    """List the runs that no config uses, or delete them."""
    plans = [_plan(paths)] if paths else []
    for path in paths if len(paths) > 1 else ():  # they may be layers, or configs of their own
        with suppress(InputError):
            plans.append(_plan([path]))
    folders = unused_runs(plans)
    size = sum(path.lstat().st_size for folder in folders for path in folder.iterdir())
    for folder in folders:
        print(folder)
        if deletes and folder.is_symlink():
            folder.unlink()
        elif deletes:
            with file_lock(folder / ".lock"):  # a job that outlived its pipeline may be at work
                (folder / "scores.json").unlink(missing_ok=True)
            shutil.rmtree(folder)
    said = f"{len(folders):,} runs, of {size / 1e6:,.0f} MB, that no config uses"
    print(
        f"Deleted {said}."
        if deletes
        else f"There are {said}." + " --delete deletes them." * bool(folders)
    )
