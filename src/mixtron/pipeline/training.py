"""A training job skips the runs of its pack that are stored, and trains the others."""

import gc
import logging
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from mixtron import console, migrate
from mixtron.errors import InputError
from mixtron.experiments.execute import ModelKeeping, execute
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.mpi import open_communicator
from mixtron.pipeline.snapshot import Snapshot, stored_at
from mixtron.pipeline.workers import usable_threads
from mixtron.runs.folders import LOGS
from mixtron.runs.run import Run
from mixtron.runs.stored import is_done
from mixtron.storage import atomic
from mixtron.storage.locks import file_lock

log = logging.getLogger(__name__)

_RUN_LOGS = LOGS / "train_run"


def train_pack(snapshot: Snapshot, threads: str, output: str) -> None:
    """Train the runs of a pack that no other job takes first. A failure holds up no other run."""
    marker, failed = Path(output), []
    for run in map(snapshot.run, snapshot.packs_by_job[marker.stem].runs):
        if not _reserve(reservation := marker.with_name(f"{run.name}.reserved"), marker.stem):
            continue
        with file_lock(run.folder / ".lock"), ExitStack() as own_log:
            try:
                if not _is_stored(run, snapshot):
                    if run.name != marker.stem:  # or else the job's log is the run's
                        path = _RUN_LOGS / f"{run.name}.log"
                        own_log.enter_context(console.also_logging_to(path))
                    _train(run, Communicator(min(int(threads), usable_threads(run))), snapshot)
                reservation.unlink(missing_ok=True)
            except Exception as error:
                log.debug("where it failed", exc_info=True)
                log.error("%s: %s", run.name, console.describe(error))
                failed.append(run.name)
        gc.collect()  # a run's arrays, before the next run makes its own
        gc.freeze()  # what is left stays, and need not be searched again
    if failed:
        cause = f"these runs failed, and have logs in {_RUN_LOGS}; the others are kept:"
        raise InputError("\n  ".join([cause, *failed]))
    atomic.write(marker, "")


def train_on_ranks(snapshot: Snapshot, ranks: str, threads: str, output: str) -> None:
    """Train the one run of a pack, as one of several MPI ranks."""
    run = snapshot.run(Path(output).stem)
    with open_communicator(int(threads), int(ranks)) as communicator:
        if not communicator.broadcast(lambda: _is_stored(run, snapshot)):
            _train(run, communicator, snapshot)
        if communicator.is_root:
            atomic.write(Path(output), "")


def probe(snapshot: Snapshot, name: str, ranks: str, threads: str, scores: str) -> None:
    """Time a run on some workers, in a folder that is not the run's own."""
    with open_communicator(int(threads), int(ranks) if int(ranks) > 1 else None) as communicator:
        execute(snapshot.run(name), communicator, Path(scores).parent)


def _reserve(path: Path, job: str) -> bool:
    """Take a run for a job, unless another job of its pack has it.

    The run's lock would not do: it dies with its holder, so a run that kills its job would kill
    every job of the pack in turn. Some file systems also have no locks.
    """
    try:
        with path.open("x") as stream:
            stream.write(job)
    except FileExistsError:
        with suppress(FileNotFoundError):  # the other job has just finished it
            return path.read_text() == job  # as it is when Snakemake retries the job
        return False
    return True


def _is_stored(run: Run, snapshot: Snapshot) -> bool:
    """Say whether a run is done or could be adopted, or if it is forced, has been trained again."""
    with file_lock(run.folder / ".lock"):  # a job that outlived a killed pipeline may be at work
        if run.name in snapshot.forced:
            return is_done(run) and stored_at(run) != snapshot.forced[run.name]
        return is_done(run) or migrate.adopt_earlier_result(run)


def _train(run: Run, communicator: Communicator, snapshot: Snapshot) -> None:
    log.info("training %s", run.name)
    started = time.perf_counter()
    execute(run, communicator, run.folder, ModelKeeping(snapshot.folder, snapshot.keeps_models))
    log.info("stored after %.1f s", time.perf_counter() - started)
