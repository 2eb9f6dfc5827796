"""Making a sweep's arms: (base, variants, feature groups) x grid x trials of a search."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from mixtron.errors import ConfigError, InputError, unknown
from mixtron.experiments.design import Arm, StudyCorpus
from mixtron.runs.run import templates_used
from mixtron.settings import Settings, setting_fields
from mixtron.studies.sweep.labels import BASE, GRID, TRIAL, describe
from mixtron.studies.sweep.search import search_points

if TYPE_CHECKING:
    from mixtron.studies.sweep import Sweep

MAX_RUNS = 20_000


class ArmBuilder:
    """Makes a sweep's arms, and notes those that are impossible or idle."""

    def __init__(self, name: str, definition: "Sweep", seeds: Sequence[int]) -> None:
        self.keys, self.sweep, self.seeds = ("sweeps", name), definition, seeds
        self.grid, self.fields = definition.grid, setting_fields()
        self.impossible: list[str] = []
        self.idle: list[str] = []
        self._check_names()
        self.points = self._search_points()

    def _check_names(self) -> None:
        sweep = self.sweep
        places: list[tuple[tuple[Any, ...], dict[str, Any]]] = [
            (("base",), sweep.base),
            (("grid",), sweep.grid),
            (("search",), sweep.search),
            *((("variants", name), values) for name, values in sweep.variants.items()),
        ]
        for where, values in places:
            for key in values:
                if key == "seed":
                    raise ConfigError((*self.keys, *where, key), "list seeds under `seeds`")
                if key not in self.fields:
                    cause = unknown("setting", key, self.fields)
                    raise ConfigError((*self.keys, *where, key), cause)
                if where[0] in ("variants", "search") and key in self.grid:
                    raise ConfigError((*self.keys, *where, key), "the grid would override this")
        for index, values in enumerate(sweep.exclude):
            for key in values.keys() - {"variant", *self.grid}:
                cause = unknown("axis", key, ["variant", *self.grid])
                raise ConfigError((*self.keys, "exclude", index, key), cause)
        for name in sweep.variants.keys() & {BASE, GRID}:
            raise ConfigError((*self.keys, "variants", name), "this name is taken by the base run")

    def _search_points(self) -> list[dict[str, Any]]:
        """List the values of each trial; with no search, one trial of none."""
        sweep = self.sweep
        if not sweep.search:
            return [{}]
        whole = {key: self.fields[key].annotation is int for key in sweep.search}
        for key, own in sweep.search.items():
            kind = TypeAdapter(self.fields[key].rebuild_annotation())
            bounds = (
                int(x) if whole[key] and x == int(x) else x
                for x in (own.low, own.high)
                if x is not None
            )
            for value in (*own.choices, *bounds):
                try:
                    kind.validate_python(value)
                except ValidationError as error:
                    cause = f"{key} cannot be {value!r:.40}: {error.errors()[0]['msg']}"
                    raise ConfigError((*self.keys, "search", key), cause) from error
        return search_points(sweep.search, whole, sweep.trials, sweep.search_seed)

    def arms(self, corpus: StudyCorpus) -> Iterator[Arm]:
        """Make the arms on one corpus, the base first."""
        base = corpus.own_settings | self.sweep.base
        try:
            settings = corpus.baseline(**base)
            variants = {BASE: {}, **self.sweep.variants, **self._group_variants(settings)}
            yield from self._trials(corpus, {"variant": BASE}, base, {})
        except InputError as error:
            raise ConfigError((*self.keys, "base"), str(error)) from error
        replicates = (corpus.folds or len(self.seeds)) * len(self.points)
        count = len(variants) * replicates * math.prod(map(len, self.grid.values()))
        if count > MAX_RUNS:
            raise ConfigError(self.keys, f"{count:,} runs are more than the {MAX_RUNS:,} allowed")
        for (variant, changes), *values in product(variants.items(), *self.grid.values()):
            point = dict(zip(self.grid, values, strict=True))
            label = {"variant": variant, **point}
            excluded = any(values.items() <= label.items() for values in self.sweep.exclude)
            if excluded or label == {"variant": BASE}:
                continue
            try:
                yield from self._trials(corpus, label, base, changes | point)
            except InputError as error:
                self.impossible.append(f"{describe(label)}: {error}")

    def _trials(
        self,
        corpus: StudyCorpus,
        label: dict[str, Any],
        base: dict[str, Any],
        varied: dict[str, Any],
    ) -> Iterator[Arm]:
        """Make a row's arms: one for each trial of the search. What the row varies is not tuned."""
        for number, point in enumerate(self.points, 1):
            values = base | point | varied
            settings = corpus.baseline(**values)
            templates_used(settings)
            for key in sorted(
                settings.without_effect(corpus.spec.task).intersection(varied or values)
            ):
                if values[key] != self.fields[key].default:
                    self.idle.append(f"{key} has no effect in {describe(label)} on {corpus.name}")
            yield corpus.arm(label | {TRIAL: number} if point else label, settings, self.seeds)

    def _group_variants(self, base: Settings) -> dict[str, dict[str, Any]]:
        templates = templates_used(base)
        core = list(self.sweep.core or templates.groups[:1])
        for group in set(core).difference(templates.groups):
            raise InputError("core: " + unknown("feature group", group, templates.groups))
        others = [group for group in templates.groups if group not in core]
        dropped: dict[str, list[str]] = {}
        if self.sweep.leave_one_out:
            dropped |= {f"without {group}": [group] for group in templates.groups}
        if self.sweep.add_one_in:
            dropped[f"only {' + '.join(core)}"] = others
            dropped |= {" + ".join([*core, g]): [o for o in others if o != g] for g in others}
        return {name: {"without": [*base.without, *groups]} for name, groups in dropped.items()}
