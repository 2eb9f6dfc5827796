"""Trying a plugin's mixing rule on made-up rounds, so that a slip is named before any training."""

import traceback
from typing import Any

import numpy as np

from mixtron.errors import InputError
from mixtron.parallel.mixing import MixingRule, Round

_WEIGHTS, _ROUNDS = 50, 2


def check_rule(rule: MixingRule, settings: Any) -> None:
    """Refuse a rule that fails, or that would depend on how the weights are dealt to workers."""
    try:
        with np.errstate(all="ignore"):
            fault = _fault(rule, settings)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        fault = f"fails at {place.filename}:{place.lineno}, with {type(error).__name__}: {error}"
    if fault:
        raise InputError(f"the mixing rule {settings.mixing} {fault}")


def _fault(rule: MixingRule, settings: Any) -> str:
    whole, state = _tried(rule, settings, slice(None))
    if any(own.shape != (_WEIGHTS,) for own in whole):
        return "must return a number for each weight"
    if not np.isfinite(whole).all():
        return "gives NaN or infinity. A weight's sum and its count may be 0"
    if not all(own.any() for own in state):
        return "must change its state in place, as in `round.state[name][:] = new`"
    parts = slice(_WEIGHTS // 3), slice(_WEIGHTS // 3, None)
    if not np.array_equal(whole, np.hstack([_tried(rule, settings, own)[0] for own in parts])):
        return (
            "must treat each weight by itself, with no sum or norm over weights, no random numbers"
            " and no memory but its `state`"
        )
    for mistakes in (np.zeros(settings.shards), np.arange(settings.shards, dtype=float)):
        shares = rule.shares(mistakes) if rule.shares else np.ones(settings.shards)
        if np.shape(shares) != mistakes.shape or not 0 < shares.sum() < np.inf:
            return "must give shares that add up to more than 0, also where no shard errs"
    return ""


def _tried(rule: MixingRule, settings: Any, part: slice) -> tuple[list[Any], list[np.ndarray]]:
    """Give what a rule adds to some of the weights in each round, and the arrays of its state."""
    random, shape = np.random.default_rng(0), (_ROUNDS, _WEIGHTS)
    counts = random.integers(1, settings.shards + 1, shape) * (random.random(shape) < 0.8)
    sums = random.normal(0, 3, shape) * counts
    state = {key: np.zeros(_WEIGHTS)[part] for key in rule.state}
    arrays, added = list(state.values()), []
    for number in range(_ROUNDS):
        given = sums[number, part].copy(), counts[number, part].astype(float)
        added.append(
            np.array(rule.added(Round(*given, state, settings.shards, number + 1), settings))
        )
    return added, arrays
