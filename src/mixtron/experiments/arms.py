"""Arms: the rows of a study, each with a run of the same settings for every replicate."""

from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, Self

from pydantic import Field

from mixtron.config.validation import StrictModel, name_in
from mixtron.errors import ConfigError, InputError, unknown
from mixtron.experiments.values import Count, Seeds, Values, listed
from mixtron.recipes import BASELINE, settings_for
from mixtron.runs.run import METHODS, Fold, Run, templates_used
from mixtron.settings import Settings, setting_fields
from mixtron.sources.registry import CorpusSpec
from mixtron.tasks import TASKS
from mixtron.tasks.task import Task
from mixtron.training.jackknife import FOLDS

GENERATED = "generated"  # stands for the corpus of a method that makes its own data
_Axis = Annotated[dict[str, dict[str, Any]] | Values, Field(union_mode="left_to_right")]


@dataclass(frozen=True)
class Arm:
    """One row of a study on one corpus. Arms with equal labels are candidates, and dev chooses."""

    corpus: str  # its name
    label: dict[str, Any]
    runs: tuple[Run, ...]
    weights: str
    group: str  # arms are compared within a group: the corpus, or for parsing one order on it
    family: str = ""  # what sets the group apart, to be added to its corpus's title
    candidate: int = 1

    @property
    def folds(self) -> int:
        """The number of folds that its replicates are taken from, or 0 if they are not folds."""
        fold = self.runs[0].fold
        return fold.folds if fold else 0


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

    def settings(self, given: dict[str, Any]) -> Settings:
        """Put some settings over the corpus's own, and those over a recipe or else the baseline."""
        own = {"features": self.spec.features} if self.spec.features else {}
        return settings_for(self.spec.task, {"recipe": BASELINE} | own | given)

    def arm(self, label: dict[str, Any], settings: Settings, seeds: Sequence[int]) -> Arm:
        """Make a run for each fold or else each seed, but just one where all would be alike.

        Without shuffling, the first seed takes the corpus as it is, and the others permute it.
        """
        settings = settings.model_copy(update={"seed": seeds[0]})
        varied = ["seed"] if settings.shuffle or settings.permutation else ["seed", "permutation"]
        others = (settings.model_copy(update=dict.fromkeys(varied, seed)) for seed in seeds[1:])
        runs = [Run.of(self.key, self.spec.task, each) for each in (settings, *others)]
        if self.folds:
            runs = [replace(runs[0], fold=Fold(number, self.folds)) for number in range(self.folds)]
        return Arm(self.name, label, tuple(dict.fromkeys(runs)), settings.kept_weights, self.name)


class Call(StrictModel):
    """A method that runs call in place of an ordinary training."""

    id: Annotated[str, name_in(METHODS)]
    arguments: dict[str, Any] = Field(default_factory=dict)
    each: dict[str, list[Any]] = Field(default_factory=dict)  # a run for each of these arguments
    after_folds: Self | None = None  # a method that is first called on each fold of a jackknife

    def runs(self, base: Run) -> Iterator[Run]:
        """Make the runs that call it on the corpus and settings of a base run."""
        needs = []
        if first := self.after_folds:
            needs = [
                base.with_method(first.id, fold=f, **first.arguments) for f in range(FOLDS + 1)
            ]
        for values in product(*self.each.values()):
            varied = dict(zip(self.each, values, strict=True))
            yield base.with_method(self.id, needs, **self.arguments, **varied)


class Block(StrictModel):
    """Some arms of a study: one for each point of a grid.

    An axis of the grid lists the values of a setting, or maps names to changes of the settings.
    Either way it is a column of the results.
    """

    settings: dict[str, Any] = Field(default_factory=dict)  # None leaves one to the recipe
    grid: dict[str, _Axis] = Field(default_factory=dict)
    label: dict[str, Any] = Field(default_factory=dict)  # further columns
    candidates: Sequence[dict[str, Any]] = ({},)  # changes that each arm tries
    seeds: Seeds | None = None
    replicates: Count | None = None  # to keep only the first few
    track: str = ""  # ends the name of a group that is not compared with the corpus's other arms
    method: Call | None = None
    probe: bool = False  # it is not a row, but is timed on each set of workers at hand

    def points(self) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """Yield the label and the changed settings of each point of the grid."""
        for values in product(*self.grid.values()):
            point, changes = dict(zip(self.grid, values, strict=True)), dict[str, Any]()
            for key, value in point.items():
                axis = self.grid[key]
                changes |= axis[value] if isinstance(axis, dict) else {key: value}
            yield self.label | point, changes

    def arms(self, corpus: StudyCorpus | None, seeds: Sequence[int]) -> Iterator[Arm]:
        """Make its arms on a corpus, or with none, on the data that its method generates."""
        for (label, changes), (number, candidate) in product(
            self.points(), enumerate(self.candidates, 1)
        ):
            arm = Arm(GENERATED, label, (Run("", "", Settings()),), "", GENERATED)
            if corpus:
                given = self.settings | changes | candidate
                settings = corpus.settings({k: v for k, v in given.items() if v is not None})
                ending, family = settings.model_family(corpus.spec.task)
                arm = corpus.arm(label, settings, self.seeds or seeds)
                arm = replace(arm, group=corpus.name + ending + self.track, family=family)
            bases = arm.runs[: self.replicates]
            for runs in zip(*map(self.method.runs, bases), strict=True) if self.method else [bases]:
                yield replace(arm, runs=runs, candidate=number)


def further_systems(
    corpus: StudyCorpus,
    systems: Mapping[str, dict[str, Any]],
    protocol: dict[str, Any],
    taken: Container[str],
    option: str = "systems",
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the name and settings of each system that a user adds to a paper, over its protocol."""
    for name, own in systems.items():
        for key in own.keys() - (known := setting_fields().keys() - {"seed"}):
            raise ConfigError([option, name, key], unknown("setting", key, sorted(known)))
        if name in taken:
            raise ConfigError([option, name], "one of the paper's systems has this name")
        settings = {key: value for key, value in (protocol | own).items() if value is not None}
        try:
            templates_used(corpus.settings(settings))
        except InputError as error:
            raise ConfigError([option, name], f"on {corpus.name}: {error}") from error
        yield name, settings


def selected(arms: Sequence[Arm], wanted: Mapping[str, Any], keys: list[Any]) -> list[Arm]:
    """Select the arms that have some values. A mistake is put at `keys`."""
    rows = [
        dict(arm.runs[0].settings) | {"corpus": arm.corpus, "weights": arm.weights} | arm.label
        for arm in arms
    ]
    for key, values in wanted.items():
        if not (known := {text_of(row[key]) for row in rows if key in row}):
            raise ConfigError([*keys, key], unknown("column", key, sorted(set().union(*rows))))
        for value in {*map(text_of, listed(values))} - known:
            raise ConfigError([*keys, key], unknown(key, value, sorted(known)))
        rows = [row if row.get(key) in listed(values) else {} for row in rows]
    return [arm for arm, row in zip(arms, rows, strict=True) if row]


def text_of(value: Any) -> str:
    """Write a setting's value as a table shows it."""
    if isinstance(value, list | tuple):
        return "+".join(map(str, value)) or "none"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def describe(label: dict[str, Any]) -> str:
    """Word a label, as in "without shapes, order=2"."""
    parts = [f"{key}={text_of(value)}" for key, value in label.items() if key != "variant"]
    return ", ".join(
        parts if label.get("variant", "grid") == "grid" else [label["variant"], *parts]
    )
