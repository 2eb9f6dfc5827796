"""Carrying out one run."""

import json
import logging
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path
from pkgutil import resolve_name

from mixtron.corpus.table import Corpus
from mixtron.experiments.folders import CORPORA, FEATURES
from mixtron.experiments.lexicons import stored_lexicon
from mixtron.experiments.results import Row, trained_settings
from mixtron.experiments.runs import Fold, Run
from mixtron.experiments.shortlist import Shortlist, keep_models
from mixtron.experiments.storing import store_rows, store_run
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.features.lexicons.table import Lexicon
from mixtron.features.stored import cached_features
from mixtron.parallel.communicator import Communicator
from mixtron.sources.held_out import fold_splits
from mixtron.sources.registry import SPLITS
from mixtron.storage.locks import file_lock
from mixtron.tasks import TASKS
from mixtron.tasks.loading import load_model
from mixtron.tasks.model import TrainedModel
from mixtron.training.fit import FitOptions, fit
from mixtron.training.history import Epoch
from mixtron.training.segmenter import trained_segmenter
from mixtron.training.setup import Precomputed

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
            store_rows(run, list(resolve_name(run.method)(run, **json.loads(run.options))))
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


def load_splits(corpus: str, fold: Fold | None = None) -> dict[str, Corpus]:
    """Load a prepared corpus's train, dev and test sets, or those of one of its folds."""
    splits = {split: Corpus.load(CORPORA / corpus / f"{split}.bin") for split in SPLITS}
    return fold_splits(splits, *fold) if fold else splits


@lru_cache(1)
def segmenter_of(corpus: str, fold: Fold | None = None) -> TrainedModel | None:
    """Train the segmenter that the kept models of a corpus carry, if its script needs one."""
    return trained_segmenter(load_splits(corpus, fold)["train"])


def precomputed(run: Run) -> Precomputed:
    """Gather what earlier jobs have made for an ordinary run."""
    jackknife = list(map(fold_models, run.upstream))
    given = Precomputed(jackknife=jackknife, lexicon=lambda source, _: lexicon_of(run, source))
    if not run.stores_features:
        return given
    return replace(given, extract=partial(cached_features, FEATURES / run.features_key))


def lexicon_of(run: Run, source: LexiconSource) -> Lexicon:
    """Load one of a run's lexicons, or make it."""
    key = run.lexicons[source]
    return stored_lexicon(source, key, lambda: load_splits(run.corpus, run.fold)["train"])


def train_fold(run: Run, fold: int) -> Iterable[Row]:
    """Train the taggers of one jackknife fold, and keep them in the run's folder."""
    train = load_splits(run.corpus, run.fold)["train"]
    for column, model in TASKS[run.task].fit_fold(run.settings, train, fold).items():
        model.save(run.folder / f"{column}.model")
    return []


def fold_models(run: Run) -> dict[str, TrainedModel]:
    """Load the taggers that `train_fold` kept, by the column that each predicts."""
    return {path.stem: load_model(path) for path in sorted(run.folder.glob("*.model"))}


def _log(epoch: Epoch) -> None:
    log.info("epoch %d: %.3f s, dev %s", epoch.number, epoch.seconds, epoch.dev)
