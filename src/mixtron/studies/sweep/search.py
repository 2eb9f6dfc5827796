"""The points at which a search tries some settings, drawn by Optuna.

They are a scrambled Sobol' sequence, which fills the ranges evenly and does not depend on any
result. So every variant gets the same points, all trials can run at once, and asking for more
trials keeps the earlier ones.
"""

import warnings
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from mixtron.config.validation import StrictModel

_Bound = Annotated[float, Field(allow_inf_nan=False, strict=True, gt=-1e15, lt=1e15)]
_DIGITS = 3  # so that a table can give a value as it was used


class Range(StrictModel):
    """The values of one setting that a search may try."""

    low: _Bound | None = None
    high: _Bound | None = None
    log: bool = False
    """Spread the trials evenly over the logarithm."""
    choices: tuple[Any, ...] = ()
    """Values to choose among, in place of bounds. A bare list stands for this."""

    @model_validator(mode="before")
    @classmethod
    def _a_list_is_choices(cls, given: Any) -> Any:
        return {"choices": given} if isinstance(given, list | tuple) else given

    @model_validator(mode="after")
    def _refuse_an_empty_range(self) -> Self:
        if self.choices and (self.low, self.high, self.log) == (None, None, False):
            return self
        if self.choices or self.low is None or self.high is None:
            raise ValueError("give `low` and `high`, or a list of values")
        if self.low >= self.high:
            raise ValueError(f"low ({self.low:g}) must be less than high ({self.high:g})")
        if self.log and self.low <= 0:
            raise ValueError("a range with `log` must lie above 0")
        return self


def search_points(
    ranges: Mapping[str, Range], whole: Mapping[str, bool], trials: int, seed: int
) -> list[dict[str, Any]]:
    """Draw a value of each setting for each trial. `whole` says which are whole numbers."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # that the sampler's interface may change
        sampler = optuna.samplers.QMCSampler(scramble=True, seed=seed % 2**32)
        study, points = optuna.create_study(sampler=sampler), []
        for _ in range(trials):
            trial = study.ask()
            points.append({n: _drawn(trial, n, own, whole[n]) for n, own in ranges.items()})
            study.tell(trial, state=optuna.trial.TrialState.PRUNED)  # it needs no score
    return points


def _drawn(trial: Any, name: str, own: Range, is_whole: bool) -> Any:
    if own.low is None or own.high is None:
        return own.choices[trial.suggest_int(name, 0, len(own.choices) - 1)]
    if is_whole:
        return trial.suggest_int(name, int(own.low), int(own.high), log=own.log)
    value = trial.suggest_float(name, own.low, own.high, log=own.log)
    return min(max(float(f"{value:.{_DIGITS}g}"), own.low), own.high)
