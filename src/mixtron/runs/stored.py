"""Reading what runs have stored."""

import json
from collections import defaultdict
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.models.labelling import affordable
from mixtron.runs.clock import NO_NETWORK, Network, Seconds, modelled_seconds
from mixtron.runs.folders import CORPORA
from mixtron.runs.run import Run
from mixtron.settings import Settings
from mixtron.storage import atomic
from mixtron.storage.archive import Arrays, Format
from mixtron.tasks import TASKS

RUN_FORMAT = 1  # of a run's folder, as its scores.json states it
ROWS_FORMAT = 1
CORPUS_RECORD_FORMAT = 1
COUNTS_FORMAT = Format("counts", 1)
DETAILS = ("accuracy", "precision", "recall", "unknown_accuracy", "las")  # stored of test

Row = dict[str, Any]  # of a method, of the results, or of a table


def write_json(path: Path, value: Any) -> None:
    """Write a JSON file, whole or not at all."""
    atomic.write(path, json.dumps(value, indent=2) + "\n")


def read_json(path: Path, newest_format: int | None = None) -> Any:
    """Read a JSON file that we stored, unless its format is newer than this release's."""
    try:
        value = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot be read; delete its folder and run again ({error})", path
        ) from error
    if newest_format and value["format"] > newest_format:
        raise InputError(f"its format {value['format']} is newer than this mixtron", path)
    return value


def corpus_record(key: str) -> dict[str, Any]:
    """Return the sizes, checksums and notes of a prepared corpus."""
    return _record_at((CORPORA / key / "corpus.json").absolute())


@cache
def _record_at(path: Path) -> dict[str, Any]:
    return dict(read_json(path, CORPUS_RECORD_FORMAT))


def trained_settings(run: Run) -> Settings:
    """Return a run's settings as it is trained: with no more shards than it has sentences."""
    settings = _affordable(run) if run.order_is_open else run.settings
    sizes = corpus_record(run.corpus)["sizes"]
    available = sizes["train"][0]
    if run.fold:  # no fold has less than half its share
        available = sum(size[0] for size in sizes.values()) // (2 * run.fold.folds) or 1
        available *= run.fold.folds - 2
    sentences = max(1, round(settings.fraction * available))
    return settings.model_copy(update={"shards": min(settings.shards, sentences)})


@cache
def _affordable(run: Run) -> Settings:
    return affordable(
        TASKS[run.task], run.settings, Corpus.load(CORPORA / run.corpus / "train.bin")
    )


def is_done(run: Run) -> bool:
    """Tell whether a run's folder holds all its files."""
    folder = run.folder
    try:
        files = read_json(folder / "scores.json")["files"]
        return all((folder / name).stat().st_size == size for name, size in files.items())
    except (InputError, OSError, LookupError, TypeError):
        return False


def stored_rows(folder: Path) -> dict[str, Any]:
    """Read the `rows` that a method gave, and their `provenance`."""
    return dict(read_json(folder / "rows.json", ROWS_FORMAT))


class StoredRun:
    """What an ordinary run has stored."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scores = read_json(folder / "scores.json", RUN_FORMAT)

    @cached_property
    def curve(self) -> dict[str, np.ndarray]:
        """The columns of curve.tsv, with a value for each epoch. What it lacks is NaN."""
        table = np.atleast_1d(np.genfromtxt(self.folder / "curve.tsv", delimiter="\t", names=True))
        columns = {name: table[name] for name in table.dtype.names or ()}
        return defaultdict(lambda: np.full(len(table), np.nan), columns)

    @property
    def provenance(self) -> dict[str, Any]:
        """The versions, data and machine that it was trained with."""
        return dict(read_json(self.folder / "provenance.json"))

    def counts(self) -> Arrays:
        """Load the counts test.WEIGHTS [sentence, 3] and dev.WEIGHTS [epoch, sentence, 3]."""
        with COUNTS_FORMAT.reading(self.folder / "counts.bin") as (_, arrays):
            return arrays

    def chosen_counts(self, name: str) -> np.ndarray:
        """Load some of its counts [sentence, 3], at the epoch whose weights were kept."""
        return _chosen_counts(self)[name]

    def modelled_epochs(self, workers: int, network: Network = NO_NETWORK) -> Seconds:
        """Model each epoch's time on so many workers. It is NaN where no work was counted."""
        known = np.where(self.curve["reads"] > 0, 1, np.nan)
        return Seconds(*(part * known for part in modelled_seconds(self.curve, workers, network)))


@lru_cache(256)
def _chosen_counts(run: StoredRun) -> Arrays:
    counts = run.counts()
    for kind, own in run.scores["weights"].items():
        scored = np.isfinite(run.curve[f"dev_{kind}"][: own["epoch"]]).sum()
        counts[f"dev.{kind}"] = counts[f"dev.{kind}"][scored - 1].copy()
    return counts


def stored_run(folder: str | Path) -> StoredRun:
    """Open an ordinary run's folder, once."""
    return _stored_run_at(Path(folder).absolute())


_stored_run_at = cache(StoredRun)
