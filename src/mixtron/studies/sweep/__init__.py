"""A sweep: a study that a user defines in a few lines of a config."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

from pydantic import Field

from mixtron.config.validation import Integer, Names, Seed
from mixtron.errors import ConfigError
from mixtron.experiments.design import Arm, StudyDesign
from mixtron.experiments.fields import Folds, Seeds, Values
from mixtron.experiments.study import CorpusStudy, StudyContext
from mixtron.studies.sweep import tables
from mixtron.studies.sweep.arms import ArmBuilder
from mixtron.studies.sweep.labels import BASE, untuned
from mixtron.studies.sweep.search import Range


class Sweep(CorpusStudy):
    """A study that varies some settings of a base run."""

    present: ClassVar = staticmethod(tables.present)

    base: dict[str, Any] = Field(default_factory=dict)
    """Settings of the run that the others are compared with, over the task's baseline."""
    grid: dict[str, Values] = Field(default_factory=dict)
    """Values to try for each setting, in every combination."""
    variants: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Named changes to the base."""
    leave_one_out: bool = False
    """Drop each feature group in turn."""
    add_one_in: bool = False
    """Add each feature group in turn to the `core` ones."""
    core: Names = ()
    """By default the first group."""
    exclude: tuple[dict[str, Any], ...] = ()
    """Leave out the combinations that have all the values of one of these."""
    seeds: Seeds | None = None
    """By default the config's."""
    folds: Folds | None = None
    """Cross-validate on the whole corpus. The folds then take the place of the seeds."""
    search: dict[str, Range] = Field(default_factory=dict)
    """Ranges of settings. Every row of the sweep is tuned on dev for itself."""
    trials: Integer = Field(10, ge=1, le=1000)
    """How many points of the search each row tries."""
    search_seed: Seed = 1
    """Of those points."""

    @staticmethod
    def can_present(finished: Sequence[Arm], designed: Sequence[Arm]) -> bool:
        """It needs only its base."""
        return any(untuned(arm.label) == {"variant": BASE} for arm in finished)

    def design(self, context: StudyContext) -> StudyDesign:
        name, builder = context.name, ArmBuilder(context.name, self, self.seeds or context.seeds)
        corpora = (replace(corpus, folds=self.folds or 0) for corpus in context.corpora)
        arms = [arm for corpus in corpora for arm in builder.arms(corpus)]
        if builder.impossible:
            advice = "these combinations cannot be run; change them, or list them under `exclude`:"
            raise ConfigError(builder.keys, "\n  ".join([advice, *_some(builder.impossible)]))
        return StudyDesign(
            name,
            arms,
            more_tables=[f"{name}-differences", *[f"{name}-trials"] * bool(self.search)],
            figures=[name],
            notes=[f"sweep {name}: {note}" for note in _some(builder.idle)],
        )


def _some(lines: list[str], most: int = 10) -> list[str]:
    distinct = list(dict.fromkeys(lines))
    left_out = len(distinct) - most
    return [*distinct[:most], f"and {left_out} more"] if left_out > 0 else distinct
