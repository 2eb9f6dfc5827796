"""A run: the unit that is trained once, whichever studies need it."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from mixtron.features.templates import TemplateSet, parse_templates, template_text
from mixtron.settings import Settings, checked_settings
from mixtron.sources.registry import SPLITS, CorpusSpec

# Raise this when a change to the library alters results: stored runs are then trained again.
RESULTS_VERSION = 1

GENERATED = "generated"  # stands for the corpus of a trial that makes its own data
RESULTS = Path("results")
DOWNLOADS, CORPORA, FEATURES, RUNS, TRIALS = (
    RESULTS / n for n in ("downloads", "corpora", "features", "runs", "trials")
)
_SLUG_SETTINGS = (
    "learner",
    "optimizer",
    "system",
    "shards",
    "mixing",
    "delay",
    "cutoff",
    "order",
    "seed",
)


def short_hash(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def corpus_key(name: str, spec: CorpusSpec) -> str:
    """Corpora of one name that are read differently are kept apart, whatever their paths."""
    if spec.source is not None:
        return name
    reading = spec.model_dump(exclude_defaults=True, exclude={*SPLITS, "features"})
    return f"{name}-{short_hash(reading)}"


@cache
def templates_of(features: str) -> TemplateSet:
    return parse_templates(template_text(features), features)


@cache
def _feature_hash(features: str, without: tuple[str, ...]) -> str:
    """Of the templates themselves, so comments and the file's name change nothing."""
    used = templates_of(features).without(without)
    meaning = [(t.pattern, list(map(str, t.atoms)), t.on_pairs) for t in used.templates]
    return short_hash([meaning, used.transitions])


@dataclass(frozen=True)
class Run:
    corpus: str  # its key
    task: str
    settings: Settings

    @classmethod
    def of(cls, corpus: str, task: str, settings: Settings) -> "Run":
        """Settings without effect are made neutral. So is `weights`: a run gives both kinds."""
        essential = settings.essential(task) | {"without": sorted(set(settings.without))}
        essential.pop("weights", None)
        return cls(corpus, task, checked_settings(essential))

    @cached_property
    def features_key(self) -> str:
        return f"{self.corpus}-{_feature_hash(self.settings.features, self.settings.without)}"

    @cached_property
    def name(self) -> str:
        values = self.settings.essential(self.task)
        words = [
            values[key] if isinstance(values[key], str) else f"{key}{values[key]}"
            for key in _SLUG_SETTINGS
            if key in values
        ]
        if "learner" not in values:
            words.insert(0, self.settings.learner)
        values |= {"features": self.features_key, "without": None}
        return "-".join([self.corpus, *words, short_hash(values)])

    @property
    def stores_features(self) -> bool:
        """Hashed ones, as all of a parser's are, need no dictionary and are made afresh."""
        return not self.settings.hash_bits

    @property
    def folder(self) -> Path:
        return RUNS / self.name

    def as_json(self) -> dict[str, Any]:
        return {
            "corpus": self.corpus,
            "task": self.task,
            "settings": self.settings.essential(self.task),
        }

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Run":
        return cls(values["corpus"], values["task"], checked_settings(values["settings"]))


@dataclass(frozen=True)
class Trial:
    """An experiment that is more than one training: `mixtron.studies.trials.KIND.perform`."""

    kind: str
    run: Run | None  # the corpus, features and seed that it starts from; None if it makes its own
    options: dict[str, Any]

    @cached_property
    def name(self) -> str:
        corpus, run = ([self.run.corpus], self.run.name) if self.run else ([], None)
        return "-".join([self.kind, *corpus, short_hash([run, self.options])])

    @property
    def path(self) -> Path:
        return TRIALS / f"{self.name}.json"

    def as_json(self) -> dict[str, Any]:
        return {"kind": self.kind, "run": self.run and self.run.as_json(), "options": self.options}

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Trial":
        return cls(
            values["kind"], values["run"] and Run.from_json(values["run"]), values["options"]
        )


@dataclass(frozen=True)
class Subject:
    """A corpus, as studies see it."""

    name: str
    spec: CorpusSpec

    @cached_property
    def key(self) -> str:
        return corpus_key(self.name, self.spec)

    def runs(self, settings: Settings, seeds: Iterable[int]) -> tuple[Run, ...]:
        """One for each seed; just one where the seed can make no difference."""
        seeded = (settings.model_copy(update={"seed": seed}) for seed in seeds)
        return tuple(dict.fromkeys(Run.of(self.key, self.spec.task, each) for each in seeded))


@dataclass(frozen=True)
class Arm:
    """One row of a study: the same settings under each seed."""

    corpus: str  # its name
    label: dict[str, Any]
    runs: tuple[Run, ...]
    weights: str
    group: str  # arms are compared within a group: the corpus, or for parsing one order on it


def group_name(subject: Subject, order: int) -> str:
    return subject.name + "-order2" * (subject.spec.task == "parse" and order == 2)


@dataclass(frozen=True)
class Study:
    name: str
    kind: str  # which module of `mixtron.report` presents it
    arms: list[Arm]
    tables: list[str]
    figures: list[str]  # each is drawn once for each group, as NAME-GROUP
    notes: list[str] = field(default_factory=list)  # told to the user before anything starts
    trials: dict[str, list[Trial]] = field(default_factory=dict)  # by corpus, or under GENERATED

    @property
    def corpora(self) -> list[str]:
        return [corpus for corpus in dict.fromkeys(self.groups.values()) if corpus != GENERATED]

    @property
    def groups(self) -> dict[str, str]:
        """Each with its corpus."""
        return {arm.group: arm.corpus for arm in self.arms} | {name: name for name in self.trials}

    @property
    def all_trials(self) -> list[Trial]:
        return [trial for trials in self.trials.values() for trial in trials]

    @property
    def runs(self) -> list[Run]:
        return list({run.name: run for arm in self.arms for run in arm.runs}.values())

    @property
    def figure_names(self) -> list[str]:
        return [f"{figure}-{group}" for group in self.groups for figure in self.figures]
