"""Reading what runs have stored."""

import json
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.config.settings import Settings
from mixtron.errors import InputError
from mixtron.experiments.design import Arm
from mixtron.experiments.folders import CORPORA
from mixtron.experiments.runs import Run, Trial
from mixtron.features.template_files import preset_names
from mixtron.parallel.clock import NO_NETWORK, Network, Seconds, modelled_seconds
from mixtron.storage import atomic
from mixtron.storage.archive import Format
from mixtron.tasks import TASKS

RUN_FORMAT = 1  # of a run's folder, as its scores.json states it
TRIAL_FORMAT = 1
CORPUS_RECORD_FORMAT = 1
COUNTS_FORMAT = Format("counts", 1)
DETAILS = ("accuracy", "precision", "recall", "unknown_accuracy", "las")  # stored of test

UNCOUNTED = (
    "Some runs were stored without counts of their work, so all modelled times here rest on"
    " measured CPU times, perhaps of different releases. Delete their folders to have them counted."
)

_ORDINARY_FILES = ("spec.json", "provenance.json", "curve.tsv", "counts.bin")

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


def is_done(run: Run, folder: Path) -> bool:
    """Tell whether a folder holds all of a run's files."""
    try:
        scores = read_json(folder / "scores.json")
        if "files" in scores:
            return all((folder / n).stat().st_size == size for n, size in scores["files"].items())
        # The first release listed no files, and gave a preset and a file copy of it one folder.
        names = [*_ORDINARY_FILES, *(f"test-{kind}.txt.gz" for kind in scores["weights"])]
        features = read_json(folder / "spec.json")["settings"]["features"], run.settings.features
        alike = len({name in preset_names() for name in features}) == 1
        return alike and all((folder / name).exists() for name in names)
    except (InputError, OSError, LookupError, TypeError):
        return False


def trial_files(trials: Iterable[Trial]) -> list[Path]:
    """List the files that hold some trials' rows, each with its provenance."""
    return [
        path
        for trial in trials
        for path in (
            [trial.stored] if trial.stored else [r.folder / "rows.json" for r in trial.runs]
        )
    ]


def rows_of(trials: Iterable[Trial]) -> list[Row]:
    """Gather some trials' rows."""
    return [row for path in trial_files(trials) for row in read_json(path, TRIAL_FORMAT)["rows"]]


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


@dataclass(frozen=True)
class ArmResult:
    """What an arm's runs have stored."""

    arm: Arm

    @property
    def seeds(self) -> list[RunResult]:
        """The result of each replicate: a seed, an order of the corpus, or a fold."""
        return [result_in(run.folder.absolute()) for run in self.arm.runs]

    @property
    def settings(self) -> Settings:
        """The settings that its first seed was trained with."""
        return trained_settings(self.arm.runs[0])

    def first(self, replicates: int) -> "ArmResult":
        """Return the results of its first few replicates."""
        return ArmResult(self.arm.first(replicates))

    @property
    def capped(self) -> list[bool]:
        """For each replicate, whether the epoch cap stopped it."""
        cap = self.settings.epochs
        return [run.scores["epochs"] >= cap and not run.scores["converged"] for run in self.seeds]

    @property
    def workers(self) -> int:
        """The workers that it can use: one for each shard that is trained on."""
        return 1 if self.settings.system == "subsample" else self.settings.shards

    @property
    def cut_short(self) -> bool:
        """Whether the epoch cap stopped it while dev was still improving.

        That is so if, over the capped seeds, dev's best lies in the last quarter of the scores, and
        that quarter's mean is above the one before by a tenth of the task's margin. The averaged
        weights' scores speak for the last weights too, whose own are mostly noise.
        """
        kind, gains = "averaged" if self.settings.online else "last", []
        for run, is_capped in zip(self.seeds, self.capped, strict=True):
            if is_capped:
                scores = run.curve[f"dev_{kind}"]
                scores = scores[np.isfinite(scores)]
                if not (quarter := len(scores) // 4):
                    return True  # too few scores to show that it had levelled off
                before, last = scores[:-quarter], scores[-quarter:]
                gains.append((last.max() - before.max(), last.mean() - before[-quarter:].mean()))
        best, mean = np.mean(gains or [(0, 0)], axis=0)
        return bool(best > 0 and mean > TASKS[self.arm.runs[0].task].negligible / 10)

    def values(self, key: str) -> np.ndarray:
        """Return a stored score for each seed."""
        return np.array(
            [run.scores["weights"][self.arm.weights].get(key) for run in self.seeds], float
        )

    def mean(self, key: str) -> float:
        """Return a stored score's mean over the seeds."""
        return float(self.values(key).mean())

    def spread(self, key: str) -> float:
        """Return its standard deviation: 0 if seeds cannot matter, NaN if only one was run."""
        if len(self.seeds) > 1:
            return statistics.stdev(self.values(key).tolist())
        run = self.arm.runs[0]
        is_fixed = "seed" in run.settings.idle(run.task) and not run.settings.online
        return 0.0 if is_fixed else float("nan")

    def counts(self, split: str) -> list[np.ndarray]:
        """Load each seed's counts: [sentence, 3] on test, [scored epoch, sentence, 3] on dev."""
        return [run.counts(f"{split}.{self.arm.weights}") for run in self.seeds]

    def chosen_counts(self, split: str) -> list[np.ndarray]:
        """Load each seed's counts [sentence, 3] at the epoch that dev chose."""
        if split == "test":
            return self.counts(split)
        chosen = zip(self.seeds, self.counts(split), self.values("epoch"), strict=True)
        return [c[np.isfinite(self.dev_curve(run)[: int(e)]).sum() - 1] for run, c, e in chosen]

    def dev_curve(self, run: RunResult) -> np.ndarray:
        """Return one seed's dev score after each epoch."""
        return run.curve[f"dev_{self.arm.weights}"]


def best_on_dev(results: Sequence[ArmResult]) -> ArmResult:
    """Return the arm with the highest mean on dev.

    One fold's dev is another's test. So among cross-validated arms each fold chooses for itself,
    and the result has each fold's own choice, under the first's label.
    """
    best = max(results, key=lambda result: result.mean("dev"))
    if not best.arm.folds:
        return best
    rivals = [
        own
        for own in results
        if (own.arm.weights, len(own.arm.runs)) == (best.arm.weights, len(best.arm.runs))
    ]
    chosen = [
        rivals[index].arm for index in np.argmax([own.values("dev") for own in rivals], axis=0)
    ]
    return ArmResult(
        replace(chosen[0], runs=tuple(arm.runs[fold] for fold, arm in enumerate(chosen)))
    )


def _as_trained(arms: Iterable[Arm]) -> Iterable[Arm]:
    """Label each arm with the shards that it had, and drop one that then repeats another."""
    distinct: dict[str, Arm] = {}
    for arm in arms:
        if "shards" in arm.label:
            arm = replace(arm, label=arm.label | {"shards": trained_settings(arm.runs[0]).shards})
        distinct.setdefault(repr([arm.label, arm.weights, *map(_trained_as, arm.runs[:1])]), arm)
    return distinct.values()


def _trained_as(run: Run) -> dict[str, Any]:
    return trained_settings(run).essential(run.task)


class GroupResults:
    """The results of a study's arms in one group."""

    def __init__(self, arms: Sequence[Arm], group: str) -> None:
        self.all = [ArmResult(arm) for arm in _as_trained(a for a in arms if a.group == group)]
        self.task, self.settings = self.all[0].arm.runs[0].task, self.all[0].settings

    @property
    def family(self) -> str:
        """What sets the group's models apart, to be added to its corpus's name."""
        return TASKS[self.task].model_family(self.settings)[1]

    @cached_property
    def counted(self) -> bool:
        """Whether all runs' work was counted. If not, CPU times stand in for all, to be alike."""
        return all(run.counted for result in self.all for run in result.seeds)

    def seconds(self, result: ArmResult, run: RunResult, clock: str) -> np.ndarray:
        """Return the "measured" or "modelled" time of an arm's run, by the end of each epoch."""
        if clock == "measured":
            return np.cumsum(run.curve["seconds"])
        return np.cumsum(run.modelled_epochs(result.workers, self.counted).total)

    def where(self, **wanted: Any) -> list[ArmResult]:
        """Select arms by the items of their labels, and by `weights`."""
        return [
            result
            for result in self.all
            if wanted.items() <= {"weights": result.arm.weights, **result.arm.label}.items()
        ]

    def one(self, **wanted: Any) -> ArmResult:
        """Select one arm. Among several, dev chooses."""
        return best_on_dev(self.where(**wanted))
