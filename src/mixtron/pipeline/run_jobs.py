"""What a job does with its runs: skip those that are stored, and train the others in turn."""

import gc
import logging
import time
from collections.abc import Iterable
from contextlib import ExitStack

from mixtron import console, migrate
from mixtron.errors import InputError
from mixtron.pipeline.freshness import restore_if_done
from mixtron.pipeline.snapshot import Snapshot
from mixtron.pipeline.workers import usable_threads
from mixtron.runs.folders import LOGS
from mixtron.runs.run import Run
from mixtron.storage.locks import file_lock

log = logging.getLogger(__name__)

_RUN_LOGS = LOGS / "train_run"


def train_in_turn(
    runs: Iterable[Run], threads: int, snapshot: Snapshot, *, retrain: bool = False
) -> None:
    """Train runs one after another, each with a log of its own. A failure holds up no other."""
    failed = []
    for run in runs:
        with file_lock(run.folder / ".lock"), ExitStack() as own_log:
            try:
                if retrain or not is_stored(run):
                    own_log.enter_context(console.also_logging_to(_RUN_LOGS / f"{run.name}.log"))
                    _train(run, threads, snapshot)
            except Exception as error:
                log.debug("where it failed", exc_info=True)
                log.error("%s: %s", run.name, console.describe(error))
                failed.append(run.name)
        gc.collect()  # a run's arrays, before the next run makes its own
        gc.freeze()  # what is left stays, and need not be searched again
    if failed:
        cause = f"these runs failed, and have logs in {_RUN_LOGS}; the others are kept:"
        raise InputError("\n  ".join([cause, *failed]))


def is_stored(run: Run) -> bool:
    """Say whether a run is done, perhaps under the name that an earlier release gave it."""
    with file_lock(run.folder / ".lock"):  # a job that outlived a killed pipeline may be at work
        return restore_if_done(run) or migrate.adopt_earlier_result(run)


def _train(run: Run, threads: int, snapshot: Snapshot) -> None:
    from mixtron.experiments.execute import ModelKeeping, execute
    from mixtron.parallel.communicator import Communicator

    log.info("training %s", run.name)
    started = time.perf_counter()
    keeping = ModelKeeping(snapshot.folder, snapshot.keeps_models)
    execute(run, Communicator(min(threads, usable_threads(run))), run.folder, keeping)
    log.info("stored after %.1f s", time.perf_counter() - started)
