"""A paired test of two systems on one set of sentences."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mixtron.evaluation.bootstrap import blocks_that_differ, difference
from mixtron.evaluation.counts import score_of
from mixtron.evaluation.pooling import holm

Counts = tuple[np.ndarray, Mapping[str, np.ndarray]]  # [sentence, 3]: in all, and by type


def compared(first: Counts, second: Counts) -> dict[str, Any]:
    """Give both scores and their difference, with its 95% interval and p, in all and by type."""
    nothing = np.zeros_like(first[0])
    types = {
        name: _tested(first[1].get(name, nothing), second[1].get(name, nothing))
        for name in sorted({*first[1], *second[1]})
    }
    for own, adjusted in zip(
        types.values(), holm([own["p"] for own in types.values()]), strict=True
    ):
        own["p_holm"] = adjusted
    return _tested(first[0], second[0]) | {"sentences": len(nothing), "types": types}


def _tested(first: np.ndarray, second: np.ndarray) -> dict[str, Any]:
    """Test one difference.

    If the systems differ in only k blocks, even an exact test has no p below 2^(1 - k). The
    bootstrap does not know that, so its error is widened until it agrees.
    """
    from scipy.special import stdtrit

    found, differing = difference([first], [second]), blocks_that_differ(first, second)
    if found.difference and found.p_value() < (least := 2.0 ** (1 - differing)):
        distance = max(-float(stdtrit(found.degrees, least / 2)), 1e-9)
        found = found._replace(error=abs(found.difference) / distance)
    _, low, high = found.interval()
    bounds = {"low": max(low, -100.0), "high": min(high, 100.0), "p": found.p_value()}
    return {"difference": found.difference, **bounds, "a": score_of(first), "b": score_of(second)}
