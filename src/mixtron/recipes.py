"""Recipes: the named sets of settings in recipes.yaml, from which every training starts."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from mixtron import bundled
from mixtron.config import yamltext
from mixtron.errors import InputError, unknown
from mixtron.learners.catalogue import LEARNERS
from mixtron.parallel.mixing import lone_divisor
from mixtron.settings import Settings, checked_settings
from mixtron.tasks import TASKS

BEST, BASELINE = "best", "baseline"


@cache
def recipes() -> dict[str, dict[str, Any]]:
    """Read the recipes, by name."""
    path = bundled.PACKAGE / "recipes.yaml"
    return dict(yamltext.parse(path.read_text(encoding="utf-8"), path))


def settings_for(task: str, given: Mapping[str, Any]) -> Settings:
    """Fill in what is not given from a recipe: the one under the key `recipe`, or else the best."""
    given = dict(given)
    if not isinstance(name := given.pop("recipe", BEST), str) or name not in recipes():
        raise InputError(unknown("recipe", name, recipes()))
    learner = str((_values(name, task, "") | given).get("learner", Settings().learner))
    values = _values(name, task, learner)
    values |= LEARNERS[learner].defaults if learner in LEARNERS else {}
    settings = checked_settings(task, values | given)
    mixing = recipes()[name].get("with_shards", {})
    takes_that_mixing = mixing and given.get("mixing", mixing["mixing"]) == mixing["mixing"]
    if settings.system == "iterative" and takes_that_mixing:
        # The mix divides a rare feature's updates, and not the shrinking that they work against.
        factor = lone_divisor(settings.shards) if settings.learner_entry.shrinks else 1
        values |= mixing | {"c": round(settings.c * factor, 12)}
        settings = checked_settings(task, values | given)
    settings.check_for(task)
    return settings


def _values(name: str, task: str, learner: str) -> dict[str, Any]:
    """Gather what a recipe, and any that it extends, gives for a task and a learner."""
    recipe = recipes()[name]
    inherited = _values(recipe["extends"], task, learner) if "extends" in recipe else {}
    of_task = recipe.get("by_task", {}).get(task, {} if inherited else _of_a_plugin(name, task))
    return inherited | recipe["settings"] | of_task | recipe.get("by_learner", {}).get(learner, {})


def _of_a_plugin(name: str, task: str) -> dict[str, Any]:
    """Give what a plugin's task declares in place of a recipe's entry: for a paper, features."""
    baseline = TASKS[task].baseline
    own = {BEST: TASKS[task].defaults or baseline, BASELINE: baseline}
    return own.get(name, {key: baseline[key] for key in baseline.keys() & {"features"}})
