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
_ON_THE_SCALE = ("effect", "effect_low", "effect_high", "prediction_low", "prediction_high")


def sensitivity(findings: DataFrame) -> Iterator[Row]:
    """Pool each variation's findings as a sweep's are, and then the main ones in points."""
    is_wanted = findings["of_a_paper"] & findings["pooled"] & ~findings["is_sample"]
    for own in groups(findings[is_wanted], "variation"):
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
    """Judge with no moderators, which a variation has no samples for."""
    rows, _ = verdicts(findings.assign(of_a_paper=False), moderated=False)
    shares = (np.mean([own["unstopped"] for own in row["findings"]]) for row in rows)
    return [r | {"unstopped": s} for r, s in zip(rows, shares, strict=True) if r["is_pooled"]]
