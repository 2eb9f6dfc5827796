"""The points at which a search tries some settings.

They are a scrambled Sobol' sequence, which fills the ranges evenly and does not depend on any
result. So every variant gets the same points, all trials can run at once, and asking for more
trials keeps the earlier ones.
"""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, TypeAdapter, ValidationError, model_validator

from mixtron.config.validation import StrictModel
from mixtron.errors import ConfigError
from mixtron.settings import setting_fields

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

    def at(self, share: float, is_whole: bool) -> Any:
        """Give the value that lies a share of the way through the range."""
        if self.low is None or self.high is None:
            return self.choices[int(share * len(self.choices))]
        low, high = self.low - is_whole / 2, self.high + is_whole / 2  # so the ends are as likely
        value = low * (high / low) ** share if self.log else low + (high - low) * share
        value = min(max(value if is_whole else float(f"{value:.{_DIGITS}g}"), self.low), self.high)
        return round(value) if is_whole else value


def search_points(ranges: Mapping[str, Range], trials: int, seed: int) -> list[dict[str, Any]]:
    """Draw a value of each setting for each trial."""
    from scipy.stats.qmc import Sobol  # which takes half a second

    whole = {key: _check(key, own) for key, own in ranges.items()}
    shares = Sobol(len(ranges), rng=seed).random_base2(math.ceil(math.log2(trials)))[:trials]
    return [
        {key: ranges[key].at(share, whole[key]) for key, share in zip(ranges, point, strict=True)}
        for point in shares.tolist()
    ]


def _check(key: str, own: Range) -> bool:
    """Refuse a range that a setting cannot have, and say whether it is of whole numbers."""
    field = setting_fields()[key]
    is_whole = field.annotation is int
    ends = (int(x) if is_whole and x == int(x) else x for x in (own.low, own.high) if x is not None)
    for value in (*own.choices, *ends):
        try:
            TypeAdapter(field.rebuild_annotation()).validate_python(value)
        except ValidationError as error:
            cause = f"{key} cannot be {value!r:.40}: {error.errors()[0]['msg']}"
            raise ConfigError(["search", key], cause) from error
    return is_whole
