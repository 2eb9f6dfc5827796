"""A sweep: the arms (base, variants, feature groups) x grid x trials of a search."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import Field

from mixtron.config.validation import Integer, Names, Seed, StrictModel
from mixtron.errors import ConfigError, InputError, unknown
from mixtron.experiments.arms import Arm, Block, StudyCorpus, describe
from mixtron.experiments.claims import Claim
from mixtron.experiments.search import Range, search_points
from mixtron.experiments.values import Folds, Patterns, Seeds, Values
from mixtron.recipes import BEST
from mixtron.runs.run import templates_used
from mixtron.settings import Settings, setting_fields

MAX_RUNS = 20_000
BASE = "base"
GRID = "grid"  # the variant of a row that differs from the base only along the axes


class Sweep(StrictModel):
    """A study that varies some settings of a base run."""

    corpora: Patterns = ()
    """Its corpora, as names or patterns such as `*-ner`; by default the config's own."""
    base: dict[str, Any] = Field(default_factory=dict)
    """The others are compared with these settings, which go over a `recipe` or the baseline."""
    grid: dict[str, Values] = Field(default_factory=dict)
    """The values to try for each setting, in every combination."""
    variants: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Named changes to the base."""
    leave_one_out: bool = False
    """Drop each feature group in turn."""
    add_one_in: bool = False
    """Add each feature group in turn to the `core` ones."""
    core: Names = ()
    """The groups that `add_one_in` starts from; by default the first."""
    exclude: tuple[dict[str, Any], ...] = ()
    """Leave out the combinations that have all the values of one of these."""
    seeds: Seeds | None = None
    """There is a replicate for each of these; by default the config's."""
    folds: Folds | None = None
    """Cross-validate on the whole corpus. The folds then take the place of the seeds."""
    search: dict[str, Range] = Field(default_factory=dict)
    """Ranges of settings. Every row of the sweep is tuned on dev for itself."""
    trials: Integer = Field(10, ge=1, le=1000)
    """How many points of the search each row tries."""
    search_seed: Seed = 1
    """The seed of those points."""
    claims: dict[str, Claim] = Field(default_factory=dict)
    """Named statements about two variants, each of which gets a verdict."""

    def swept(self, corpus: StudyCorpus, seeds: Sequence[int]) -> tuple[list[Arm], list[str]]:
        """Make the arms on a corpus, the base first, and warn of settings that have no effect."""
        self._check_names()
        points, arms, warnings, impossible = self._points, [], [], []

        def add(label: dict[str, Any], varied: dict[str, Any]) -> None:
            for number, point in enumerate(points, 1):
                values = self.base | point | varied  # what a row varies is not tuned
                settings = corpus.settings(values)
                templates_used(settings)
                for key in _ineffective(settings, corpus.spec.task, varied or self.base):
                    warnings.append(f"{key} has no effect in {describe(label)}")
                arm = replace(corpus.arm(label, settings, seeds), candidate=number)
                if values.get("recipe") == BEST and "order" not in values:
                    arm = replace(arm, runs=tuple(run.with_open_order() for run in arm.runs))
                arms.append(arm)

        try:
            variants = self.variants | self._group_variants(corpus.settings(self.base))
            add({"variant": BASE}, {})
        except InputError as error:
            raise ConfigError(["base"], str(error)) from error
        count = (1 + len(variants)) * math.prod(map(len, self.grid.values()))
        if (count := count * (corpus.folds or len(seeds)) * len(points)) > MAX_RUNS:
            raise ConfigError([], f"{count:,} runs are more than the {MAX_RUNS:,} allowed")
        variants = {GRID: {}, **variants} if self.grid else variants
        for label, varied in Block(grid={"variant": variants, **self.grid}).points():
            try:
                if not self._excludes(label):
                    add(label, varied)
            except InputError as error:
                impossible.append(f"{describe(label)}: {error}")
        unused = set(self.search).intersection(
            *(a.runs[0].settings.unused(corpus.spec.task) for a in arms)
        )
        warnings += [f"{key} has no effect in any row" for key in sorted(unused)]
        if impossible:
            advice = "these combinations cannot be run; change them, or list them under `exclude`:"
            raise ConfigError([], "\n  ".join([advice, *first_few(impossible)]))
        return arms, warnings

    @cached_property
    def _points(self) -> list[dict[str, Any]]:
        return search_points(self.search, self.trials, self.search_seed) if self.search else [{}]

    def _excludes(self, label: dict[str, Any]) -> bool:
        labels = [label, label | {"variant": BASE}] if label["variant"] == GRID else [label]
        return any(values.items() <= own.items() for values in self.exclude for own in labels)

    def _check_names(self) -> None:
        places: dict[tuple[str, ...], dict[str, Any]] = {
            ("base",): self.base,
            ("grid",): self.grid,
            ("search",): self.search,
            **{("variants", name): values for name, values in self.variants.items()},
        }
        for where, values in places.items():
            known = [*setting_fields(), *["recipe"] * (where[0] != "search")]
            for key in values:
                if key == "seed":
                    raise ConfigError([*where, key], "list seeds under `seeds`")
                if key not in known:
                    raise ConfigError([*where, key], unknown("setting", key, known))
                if where[0] in ("variants", "search") and key in self.grid:
                    raise ConfigError([*where, key], "the grid would override this")
        axes = ["variant", *self.grid]
        for index, values in enumerate(self.exclude):
            for key in values.keys() - axes:
                raise ConfigError(["exclude", index, key], unknown("axis", key, axes))
        for name in self.variants.keys() & {BASE, GRID}:
            raise ConfigError(["variants", name], "this name is taken by the base run")

    def _group_variants(self, base: Settings) -> dict[str, dict[str, Any]]:
        groups = templates_used(base).groups
        core = list(self.core or groups[:1])
        for group in set(core).difference(groups):
            raise InputError("core: " + unknown("feature group", group, groups))
        others = [group for group in groups if group not in core]
        dropped: dict[str, list[str]] = {}
        if self.leave_one_out:
            dropped |= {f"without {group}": [group] for group in groups}
        if self.add_one_in:
            dropped[f"only {' + '.join(core)}"] = others
            dropped |= {" + ".join([*core, g]): [o for o in others if o != g] for g in others}
        return {name: {"without": [*base.without, *own]} for name, own in dropped.items()}


def _ineffective(settings: Settings, task: str, given: dict[str, Any]) -> Iterator[str]:
    """Yield the given settings that are not neutral, and yet change nothing."""
    for key in sorted(settings.without_effect(task).intersection(given)):
        if given[key] != setting_fields()[key].default:
            yield key


def first_few(lines: Sequence[str], most: int = 10) -> list[str]:
    """Keep the first few distinct lines, and say how many more there are."""
    distinct = list(dict.fromkeys(lines))
    left_out = len(distinct) - most
    return [*distinct[:most], f"and {left_out} more"] if left_out > 0 else distinct
