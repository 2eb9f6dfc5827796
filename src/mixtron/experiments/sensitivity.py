"""How the papers' verdicts would come out under other choices. None of this decides anything."""

from collections.abc import Iterator

import numpy as np
from pandas import DataFrame

from mixtron.experiments.claims import MARGIN
from mixtron.experiments.results import groups
from mixtron.experiments.verdicts import verdicts
from mixtron.runs.stored import Row

_POINTS, _POINTS_OF_POS = 0.5, 0.2  # the margins of release 0.2.0
_IN_POINTS = f"a margin of {_POINTS} points, or {_POINTS_OF_POS} for POS"
_ON_THE_SCALE = ("effect", "effect_low", "effect_high")


def sensitivity(findings: DataFrame) -> Iterator[Row]:
    """Pool each variation's findings as a sweep's are, and then the main ones in points."""
    for own in groups(findings[findings["of_a_paper"] & findings["pooled"]], "variation"):
        if name := own["variation"].iloc[0]:
            yield from (row | {"variation": name} for row in _judged(own))
            continue
        scores = own[own["measure"] == "score"]
        scale = MARGIN / np.where(scores["task"] == "pos", _POINTS_OF_POS, _POINTS)
        scores = scores.assign(
            effect=scores["difference"] * scale, effect_error=scores["error"] * scale
        )
        unscaled = dict.fromkeys(_ON_THE_SCALE, np.nan) | {"variation": _IN_POINTS}
        yield from (row | unscaled for row in _judged(scores))


def _judged(findings: DataFrame) -> list[Row]:
    return [row for row in verdicts(findings.assign(of_a_paper=False))[0] if row["is_pooled"]]
