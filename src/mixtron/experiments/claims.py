"""A claim, what one corpus shows of it, and the rule that judges it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from mixtron.evaluation import bootstrap
from mixtron.evaluation.estimates import LEVEL, Estimate, estimate
from mixtron.experiments.results import ArmResult
from mixtron.tasks import TASKS

MARGIN_PERCENT = 10.0  # of time, or of mistakes
ALPHA = 1 - LEVEL
LOG_RATIO = "100 ln of the ratio"  # near to a percentage when small, and symmetric


@dataclass(frozen=True)
class Claim:
    """A statement about a difference: it is positive, within ± a margin, or below a margin."""

    name: str
    text: str
    expects: Literal["positive", "nothing", "no gain"] = "positive"
    origin: Literal["paper", "ours"] = "paper"
    figure: str = ""  # of its study, that shows it; by default the first

    def boundary(self, found: Estimate, margin: float) -> float:
        """Return the nearest difference at which the claim turns from true to false."""
        nearest = math.copysign(margin, found.difference)
        return {"positive": 0.0, "nothing": nearest, "no gain": margin}[self.expects]

    def p_value(self, found: Estimate, margin: float) -> float:
        """Give the p that is below 0.05 just when the 95% interval is clear of the boundary."""
        return found.p_value(self.boundary(found, margin))

    def verdict(self, found: Estimate, margin: float, p_value: float) -> str:
        """Say whether it holds, fails or is inconclusive, given its p, which may be adjusted."""
        if p_value >= ALPHA:
            return "inconclusive"
        is_true = {
            "positive": found.difference > 0,
            "nothing": abs(found.difference) < margin,
            "no gain": found.difference < margin,
        }
        return "holds" if is_true[self.expects] else "fails"


@dataclass(frozen=True)
class Finding:
    """What some arms on one corpus show of a claim."""

    claim: Claim
    measure: str  # what `found` is a difference of
    found: Estimate
    arms: Sequence[ArmResult]  # that it rests on
    margin: float = 0.0
    timed: bool = False  # it rests on clocks, so it differs from run to run
    by_split: dict[str, Estimate] | None = None  # for a difference of scores
    needs_convergence: bool = True

    @property
    def cut_short(self) -> bool:
        """Whether an epoch cap stopped one of its arms while that was still improving."""
        return self.needs_convergence and any(arm.cut_short for arm in self.arms)

    @property
    def verdict(self) -> str:
        """The verdict of this corpus alone, with no allowance for other claims."""
        p_value = 1.0 if self.cut_short else self.claim.p_value(self.found, self.margin)
        return self.claim.verdict(self.found, self.margin, p_value)


def score_difference(first: ArmResult, second: ArmResult, split: str) -> Estimate:
    """Compare two arms' scores on dev or test: the first minus the second."""
    counts = first.chosen_counts(split), second.chosen_counts(split)
    return bootstrap.difference(*counts, folds=bool(first.arm.folds))


def compare_scores(claim: Claim, first: ArmResult, second: ArmResult, split: str) -> Finding:
    """Measure a claim about how far one arm's score lies above another's."""
    task = TASKS[first.arm.runs[0].task]
    by_split = {each: score_difference(first, second, each) for each in ("dev", "test")}
    margin = 0.0 if claim.expects == "positive" else task.negligible
    measure = f"{split} {task.metric_title}"
    return Finding(claim, measure, by_split[split], (first, second), margin, by_split=by_split)


def dev_curves(result: ArmResult) -> list[np.ndarray]:
    """Resample an arm's dev scores: for each replicate, [resampling, epoch]."""
    return bootstrap.resampled_replicates(result.counts("dev"), folds=bool(result.arm.folds))


def estimate_on_dev(values: np.ndarray, result: ArmResult) -> Estimate:
    """Summarise values [resampling, replicate] that were computed from an arm's `dev_curves`."""
    return estimate(
        values, bootstrap.blocks_in(result.seeds[0].counts(f"dev.{result.arm.weights}"))
    )


def log_ratio(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Compare positive amounts on the scale of LOG_RATIO."""
    return 100 * np.log(first / second)


def epochs_to_reach(curves: np.ndarray, target: np.ndarray | float) -> np.ndarray:
    """Return the index of the first epoch at or above the target."""
    return np.argmax(curves >= np.asarray(target)[..., None], axis=-1)


def cost_to_reach(curves: np.ndarray, targets: np.ndarray, spent: np.ndarray) -> np.ndarray:
    """Find what each curve [resampling, epoch] has spent when it first reaches its target.

    Within any epoch but the first, the score is taken to rise evenly. Whole epochs would be too
    coarse for a learner that needs three or four.
    """
    rows, after = np.arange(len(curves)), epochs_to_reach(curves, targets)
    before = np.maximum(after - 1, 0)
    low, high = curves[rows, before], curves[rows, after]
    share = np.divide(targets - low, high - low, out=np.ones(len(rows)), where=after > 0)
    return np.asarray(spent[before] + share * (spent[after] - spent[before]))
