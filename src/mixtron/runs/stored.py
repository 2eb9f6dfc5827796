"""Reading what runs have stored."""

import json
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.errors import InputError
from mixtron.runs.clock import NO_NETWORK, Network, Seconds, modelled_seconds
from mixtron.runs.folders import CORPORA
from mixtron.runs.run import Run
from mixtron.settings import Settings
from mixtron.storage import atomic
from mixtron.storage.archive import Format

RUN_FORMAT = 1  # of a run's folder, as its scores.json states it
TRIAL_FORMAT = 1
CORPUS_RECORD_FORMAT = 1
COUNTS_FORMAT = Format("counts", 1)
DETAILS = ("accuracy", "precision", "recall", "unknown_accuracy", "las")  # stored of test

UNCOUNTED = (
    "Some runs were stored without counts of their work, so all modelled times here rest on"
    " measured CPU times, perhaps of different releases. Delete their folders to have them counted."
)


Row = dict[str, Any]  # of a trial, or of a table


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
    settings, sizes = run.settings, corpus_record(run.corpus)["sizes"]
    available = sizes["train"][0]
    if run.fold:  # no fold has less than half its share
        available = sum(size[0] for size in sizes.values()) // (2 * run.fold.folds) or 1
        available *= run.fold.folds - 2
    sentences = max(1, round(settings.fraction * available))
    return settings.model_copy(update={"shards": min(settings.shards, sentences)})


def is_done(run: Run) -> bool:
    """Tell whether a run's folder holds all its files."""
    folder = run.folder
    try:
        files = read_json(folder / "scores.json")["files"]
        return all((folder / name).stat().st_size == size for name, size in files.items())
    except (InputError, OSError, LookupError, TypeError):
        return False


class RunResult:
    """What an ordinary run has stored."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.scores = read_json(folder / "scores.json", RUN_FORMAT)

    @cached_property
    def curve(self) -> np.ndarray:
        """A record for each epoch, with the fields of curve.tsv; NaN where it is blank."""
        return np.atleast_1d(np.genfromtxt(self.folder / "curve.tsv", delimiter="\t", names=True))

    @property
    def provenance(self) -> dict[str, Any]:
        """The versions, data and machine that it was trained with."""
        return dict(read_json(self.folder / "provenance.json"))

    def counts(self, name: str) -> np.ndarray:
        """Load its per-sentence counts of one name, such as test.averaged."""
        with COUNTS_FORMAT.reading(self.folder / "counts.bin") as (_, arrays):
            return arrays[name]

    @property
    def counted(self) -> bool:
        """Whether its work was counted in every epoch. The first release counted none."""
        return "reads" in (self.curve.dtype.names or ()) and bool(self.curve["reads"].all())

    def modelled_epochs(
        self, workers: int, counted: bool, network: Network = NO_NETWORK
    ) -> Seconds:
        """Model each epoch's time on so many workers, from its counts or else its CPU times."""
        if counted:
            return modelled_seconds(self.curve, workers, network)
        sending = self.curve["update_bytes"] / network.bandwidth * (workers > 1)
        exchange = network.latency * np.log2(workers) + sending
        return Seconds(self.curve["slowest_seconds"], self.curve["mixing_seconds"], exchange)


result_in = cache(RunResult)
