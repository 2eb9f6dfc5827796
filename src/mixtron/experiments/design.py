"""A study's design: the runs that it needs, arranged as the rows and groups that it presents."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from mixtron.recipes import settings_for
from mixtron.runs.run import Fold, Run, Trial
from mixtron.settings import Settings
from mixtron.sources.registry import CorpusSpec
from mixtron.tasks import TASKS
from mixtron.tasks.task import Task

GENERATED = "generated"  # stands for the corpus of a trial that makes its own data


@dataclass(frozen=True)
class Arm:
    """One row of a study: a run of the same settings for each replicate."""

    corpus: str  # its name
    label: dict[str, Any]
    runs: tuple[Run, ...]
    weights: str
    group: str  # arms are compared within a group: the corpus, or for parsing one order on it

    @property
    def folds(self) -> int:
        """The number of folds that its replicates are taken from, or 0 if they are not folds."""
        fold = self.runs[0].fold
        return fold.folds if fold else 0

    def first(self, replicates: int) -> "Arm":
        """Keep only its first few replicates."""
        return replace(self, runs=self.runs[:replicates])


@dataclass(frozen=True)
class StudyCorpus:
    """A corpus, as studies see it."""

    name: str
    spec: CorpusSpec
    key: str  # names its folder and its runs, and changes with its content
    folds: int = 0  # if it is cross-validated

    @property
    def task(self) -> Task:
        """The task that it is annotated for."""
        return TASKS[self.spec.task]

    @property
    def own_settings(self) -> dict[str, Any]:
        """The settings that the corpus's own entry in the config gives."""
        return {"features": self.spec.features} if self.spec.features else {}

    def baseline(self, **changes: Any) -> Settings:
        """Return the task's baseline settings, with some changes."""
        return settings_for(self.spec.task, {"recipe": "baseline"} | self.own_settings | changes)

    def runs(self, settings: Settings, seeds: Iterable[int]) -> tuple[Run, ...]:
        """Make a run for each fold or else each seed, but just one where all would be alike.

        Without shuffling, the first seed takes the corpus as it is, and the others permute it.
        """
        first, *others = seeds
        settings = settings.model_copy(update={"seed": first})
        if self.folds:
            folds = (Fold(number, self.folds) for number in range(self.folds))
            return tuple(Run.of(self.key, self.spec.task, settings, fold) for fold in folds)
        varied = ["seed"] if settings.shuffle or settings.permutation else ["seed", "permutation"]
        replicates = (settings.model_copy(update=dict.fromkeys(varied, seed)) for seed in others)
        runs = (Run.of(self.key, self.spec.task, each) for each in (settings, *replicates))
        return tuple(dict.fromkeys(runs))

    def arm(
        self, label: dict[str, Any], settings: Settings, seeds: Iterable[int], group: str = ""
    ) -> Arm:
        """Make a row of a study. Its label says what sets it apart from the others."""
        runs = self.runs(settings, seeds)
        return Arm(self.name, label, runs, settings.kept_weights, group or self.name)

    def group(self, settings: Settings) -> str:
        """Name the group of arms whose models are of the same family as these settings'."""
        return self.name + settings.model_family(self.task.name)[0]


@dataclass(frozen=True)
class StudyDesign:
    """What a study trains, and the names of the tables and figures that it will write."""

    name: str
    arms: list[Arm] = field(default_factory=list)
    trials: dict[str, list[Trial]] = field(default_factory=dict)  # by corpus, or under GENERATED
    more_tables: list[str] = field(default_factory=list)  # than the one of its own name
    figures: list[str] = field(default_factory=list)  # each drawn for each group, as NAME-GROUP
    probes: dict[str, Run] = field(default_factory=dict)  # by corpus; timed on each set of workers
    notes: list[str] = field(default_factory=list)  # told to the user before anything starts
    single_figures: list[str] = field(default_factory=list)  # each drawn once, under its own name

    @property
    def rule(self) -> str:
        """The name of the Snakemake rule that presents it."""
        return "present_" + re.sub(r"\W", "_", self.name)

    @property
    def tables(self) -> list[str]:
        """The names of all its tables."""
        return [self.name, *self.more_tables]

    @property
    def corpora(self) -> list[str]:
        """The names of its corpora."""
        return [corpus for corpus in dict.fromkeys(self.groups.values()) if corpus != GENERATED]

    @property
    def groups(self) -> dict[str, str]:
        """The corpus of each group."""
        return {arm.group: arm.corpus for arm in self.arms} | {name: name for name in self.trials}

    @property
    def all_trials(self) -> list[Trial]:
        """Its trials on every corpus."""
        return [trial for trials in self.trials.values() for trial in trials]

    @property
    def runs(self) -> list[Run]:
        """The distinct runs whose results it reads."""
        parts = [*(arm.runs for arm in self.arms), *(trial.runs for trial in self.all_trials)]
        return list({run.name: run for runs in parts for run in runs}.values())

    @property
    def figure_names(self) -> list[str]:
        """The names of all its figures."""
        by_group = (f"{figure}-{group}" for group in self.groups for figure in self.figures)
        return [*by_group, *self.single_figures]


def text_of(value: Any) -> str:
    """Write a setting's value as a table shows it."""
    if isinstance(value, list | tuple):
        return "+".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)
