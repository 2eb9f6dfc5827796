"""A paired test of two systems on one set of sentences."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from mixtron.evaluation.bootstrap import difference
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
    found = difference([first], [second])
    # With no spread to judge by, as in one sentence, a difference is no evidence.
    p_value = found.p_value() if len(first) > 1 else 1.0
    return {**found.interval()._asdict(), "p": p_value, "a": score_of(first), "b": score_of(second)}
