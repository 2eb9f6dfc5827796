"""Carrying out one run."""

import json
import logging
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from mixtron.experiments.shortlist import Shortlist, keep_models
from mixtron.experiments.storing import store_rows, store_run
from mixtron.parallel.communicator import Communicator
from mixtron.runs.inputs import load_splits, precomputed, segmenter_of
from mixtron.runs.run import METHODS, Run
from mixtron.runs.stored import trained_settings
from mixtron.storage.locks import file_lock
from mixtron.training.fit import FitOptions, fit
from mixtron.training.history import Epoch

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ModelKeeping:
    """Which of its runs' models a config keeps."""

    config_folder: Path  # has the shortlists of the best
    every_model: bool  # in its run's folder


def execute(
    run: Run, communicator: Communicator, folder: Path, keeping: ModelKeeping | None = None
) -> None:
    """Train a run, store its results in a folder, and keep those of its models that are wanted."""
    # A job that outlived a killed pipeline may still be at work here.
    with file_lock(folder / ".lock") if communicator.is_root else nullcontext():
        if run.method:
            store_rows(run, list(METHODS[run.method](run, **json.loads(run.options))))
            return
        splits = load_splits(run.corpus, run.fold)
        checkpoint = folder / "checkpoint.bin"
        options = FitOptions(communicator, checkpoint, _log, all_weights=True, test=splits["test"])
        given = splits["train"], splits["dev"], precomputed(run)
        result = fit(run.task, trained_settings(run), *given, options)
        if communicator.is_root:
            log.info("stopped: %s", result.stop.reason)
            if keeping and keeping.every_model:
                segmenter = segmenter_of(run.corpus, run.fold)
                keep_models(run, {kind: m.carrying(segmenter) for kind, m in result.models.items()})
            elif keeping and not run.fold:
                Shortlist(keeping.config_folder, run.corpus).offer(run, result.models)
            store_run(run, communicator, folder, splits, result)
            result.remove_checkpoints()


def _log(epoch: Epoch) -> None:
    log.info("epoch %d: %.3f s, dev %s", epoch.number, epoch.seconds, epoch.dev)
