"""A study has the keys of a sweep, or else arms of its own, and adds views."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from typing import Annotated, Any

from pydantic import Discriminator, Field, Tag, ValidationInfo, field_validator

from mixtron.config.validation import Names
from mixtron.experiments.arms import Block
from mixtron.experiments.claims import Claim, Reading
from mixtron.experiments.sweep import Sweep
from mixtron.experiments.values import Folds, Patterns
from mixtron.experiments.views import Difference, Function, View
from mixtron.tasks.tagging import TaggingTask
from mixtron.tasks.task import Task

_Arms = Annotated[
    Annotated[tuple[Block, ...], Tag("blocks")] | Annotated[Function, Tag("function")],
    Discriminator(lambda given: "blocks" if isinstance(given, list | tuple) else "function"),
]


def is_listed(corpus: str, patterns: Iterable[str]) -> bool:
    """Say whether a corpus is among some names or patterns."""
    return any(fnmatchcase(corpus, pattern) for pattern in patterns)


class Study(Sweep):
    """All that a study's file says, with the values of its options filled in."""

    title: str
    paper: bool = False  # whether it reproduces one
    deviations: Names = ()  # from that paper. The manual has the same words
    usual_corpora: Names = ()
    tasks: Names = ("any",)  # that a sweep is for
    options: dict[str, Any] = Field(default_factory=dict)
    # In place of the keys of a sweep: by task, blocks or a function of (corpus, options) to blocks.
    arms: dict[str, _Arms] = Field(default_factory=dict)
    folds_without_test: Folds | None = None  # for a corpus that has no test set of its own
    published: tuple[dict[str, Any], ...] = ()  # paper_... columns, for rows that match the rest
    tidy: Function | None = None  # of (results, options), to results with further columns
    differences: tuple[Difference, ...] = ()
    shown: Patterns = ("*",)  # the corpora that have figures, and rows in the tables for people
    unpooled: Patterns = ()  # the corpora that no verdict rests on
    # These two are variations of the analysis, by name.
    subsets: dict[str, Patterns] = Field(default_factory=dict)
    readings: dict[str, Reading] = Field(default_factory=dict)
    views: tuple[View, ...] = ()  # by default those of a sweep

    @field_validator("grid", mode="before")
    @classmethod
    def _an_option_may_empty_an_axis(cls, grid: Any) -> Any:
        return {k: own for k, own in grid.items() if own != []} if isinstance(grid, dict) else grid

    @field_validator("claims")
    @classmethod
    def _complete(cls, claims: dict[str, Claim], info: ValidationInfo) -> dict[str, Claim]:
        return {
            name: claim.completed([*info.data.get("grid", ())]) for name, claim in claims.items()
        }

    def kind_of(self, task: Task) -> str | None:
        """Find what the study calls a task: its name, `tagging` or `any`, if it is for it."""
        kinds = [task.name, *["tagging"] * isinstance(task, TaggingTask), "any"]
        return next((kind for kind in kinds if kind in (self.arms or self.tasks)), None)
