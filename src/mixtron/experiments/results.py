"""Reading what runs have stored."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from mixtron.experiments.design import Arm
from mixtron.runs.run import Run, Trial
from mixtron.runs.stored import TRIAL_FORMAT, Row, RunResult, read_json, result_in, trained_settings
from mixtron.settings import Settings
from mixtron.tasks import TASKS


def trial_files(trials: Iterable[Trial]) -> list[Path]:
    """List the files that hold some trials' rows, each with its provenance."""
    return [run.folder / "rows.json" for trial in trials for run in trial.runs]


def rows_of(trials: Iterable[Trial]) -> list[Row]:
    """Gather some trials' rows."""
    return [row for path in trial_files(trials) for row in read_json(path, TRIAL_FORMAT)["rows"]]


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
        is_fixed = "seed" in run.settings.unused(run.task) and not run.settings.online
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
    return trained_settings(run).non_neutral(run.task)


class GroupResults:
    """The results of a study's arms in one group."""

    def __init__(self, arms: Sequence[Arm], group: str) -> None:
        self.all = [ArmResult(arm) for arm in _as_trained(a for a in arms if a.group == group)]
        self.task, self.settings = self.all[0].arm.runs[0].task, self.all[0].settings

    @property
    def family(self) -> str:
        """What sets the group's models apart, to be added to its corpus's name."""
        return self.settings.model_family(self.task)[1]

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
