"""From a sweep's few lines to its runs: (base, variants, feature groups) x grid x sizes x seeds."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from mixtron.defaults import BASELINES, settings_for
from mixtron.errors import InputError, unknown
from mixtron.settings import Settings
from mixtron.studies.config import Sweep
from mixtron.studies.configfiles import ConfigError
from mixtron.studies.runs import Arm, Study, Subject, templates_of

BASE = "base"
MAX_RUNS = 20_000


def sweep(name: str, definition: Sweep, seeds: Sequence[int], subjects: Sequence[Subject]) -> Study:
    builder = _Builder(name, definition, definition.seeds or seeds)
    arms = [arm for subject in subjects for arm in builder.arms(subject)]
    if builder.impossible:
        advice = "these combinations cannot be run; change them, or list them under `exclude`:"
        raise ConfigError(builder.keys, "\n  ".join([advice, *_some(builder.impossible)]))
    notes = [f"sweep {name}: {note}" for note in _some(builder.idle)]
    return Study(name, "sweep", arms, [name, f"{name}-differences"], [name], notes)


def describe(label: dict[str, Any]) -> str:
    """As in "without shapes, order=2". The base's own label is just "base"."""
    parts = [f"{key}={text_of(value)}" for key, value in label.items() if key != "variant"]
    return ", ".join([label["variant"]] * (label["variant"] != BASE or not parts) + parts)


def text_of(value: Any) -> str:
    if isinstance(value, list | tuple):
        return "+".join(map(str, value)) or "none"
    return str(value).lower() if isinstance(value, bool) else str(value)


def _some(lines: list[str], most: int = 10) -> list[str]:
    distinct = list(dict.fromkeys(lines))
    return distinct[:most] + [f"and {len(distinct) - most} more"] * (len(distinct) > most)


class _Builder:
    def __init__(self, name: str, definition: Sweep, seeds: Sequence[int]) -> None:
        self.keys, self.sweep, self.seeds = ("sweeps", name), definition, seeds
        self.grid = definition.grid | (
            {"fraction": list(definition.sizes)} if definition.sizes else {}
        )
        self.impossible: list[str] = []
        self.idle: list[str] = []
        self._check_names()

    def _check_names(self) -> None:
        sweep = self.sweep
        places: list[tuple[tuple[Any, ...], dict[str, Any]]] = [
            (("base",), sweep.base),
            (("grid",), sweep.grid),
            *((("variants", name), values) for name, values in sweep.variants.items()),
        ]
        for where, values in places:
            for key in values:
                if key == "seed":
                    raise ConfigError((*self.keys, *where, key), "list seeds under `seeds`")
                if key not in Settings.model_fields:
                    cause = unknown("setting", key, Settings.model_fields)
                    raise ConfigError((*self.keys, *where, key), cause)
                if where[0] == "variants" and key in self.grid:
                    raise ConfigError((*self.keys, *where, key), "the grid would override this")
        for index, values in enumerate(sweep.exclude):
            for key in values.keys() - {"variant", *self.grid}:
                cause = unknown("axis", key, ["variant", *self.grid])
                raise ConfigError((*self.keys, "exclude", index, key), cause)
        if BASE in sweep.variants:
            raise ConfigError((*self.keys, "variants", BASE), "this name is taken by the base run")
        if sweep.sizes and "fraction" in sweep.grid:
            raise ConfigError(
                (*self.keys, "sizes"), "give either `sizes` or a grid over `fraction`"
            )

    def arms(self, subject: Subject) -> Iterator[Arm]:
        """The base comes first."""
        own_features = {"features": subject.spec.features} if subject.spec.features else {}
        base = own_features | self.sweep.base
        try:
            settings = settings_for(subject.spec.task, base, BASELINES)
            variants = {BASE: {}, **self.sweep.variants, **self._group_variants(settings)}
            yield self._arm(subject, {"variant": BASE}, base)
        except InputError as error:
            raise ConfigError((*self.keys, "base"), str(error)) from error
        count = len(variants) * len(self.seeds) * math.prod(map(len, self.grid.values()))
        if count > MAX_RUNS:
            raise ConfigError(self.keys, f"{count:,} runs are more than the {MAX_RUNS:,} allowed")
        for (variant, changes), *values in product(variants.items(), *self.grid.values()):
            point = dict(zip(self.grid, values, strict=True))
            label = {"variant": variant, **point}
            if label == {"variant": BASE} or any(
                e.items() <= label.items() for e in self.sweep.exclude
            ):
                continue
            try:
                yield self._arm(subject, label, base | changes | point, varied=changes | point)
            except InputError as error:
                self.impossible.append(f"{describe(label)}: {error}")

    def _arm(
        self,
        subject: Subject,
        label: dict[str, Any],
        values: dict[str, Any],
        varied: dict[str, Any] | None = None,
    ) -> Arm:
        settings = settings_for(subject.spec.task, values, BASELINES)
        runs = subject.runs(settings, self.seeds)
        templates_of(settings.features).without(settings.without)
        for key in sorted(settings.idle(subject.spec.task).intersection(varied or values)):
            if key in values and values[key] != Settings.model_fields[key].default:
                self.idle.append(f"{key} has no effect in {describe(label)} on {subject.name}")
        return Arm(
            subject.name, label, runs, settings.weights if settings.online else "last", subject.name
        )

    def _group_variants(self, base: Settings) -> dict[str, dict[str, Any]]:
        templates = templates_of(base.features).without(base.without)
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
