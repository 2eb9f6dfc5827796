"""The power of a pooled test, and the corpora that it needs."""

import math

from mixtron.evaluation.pooling import FEWEST_TO_GENERALISE

WANTED = 0.8
MOST_TEXTS = 1000


def power(effect: float, spread: float, texts: int, alpha: float) -> float:
    """Give the chance that a two-sided t-test finds an effect, if texts differ with this sd."""
    from scipy.stats import nct, t

    shift = abs(effect) * math.sqrt(texts) / spread if spread else math.inf
    return 1.0 if shift > 1e3 else float(nct.sf(t.isf(alpha / 2, texts - 1), texts - 1, shift))


def texts_needed(effect: float, spread: float, alpha: float) -> int | None:
    """Find the fewest independent texts that give the wanted power, if a thousand do."""
    counts = range(FEWEST_TO_GENERALISE, MOST_TEXTS + 1)
    return next((texts for texts in counts if power(effect, spread, texts, alpha) >= WANTED), None)
