"""McDonald, Hall and Mann's claims."""

from collections.abc import Iterator, Sequence

import numpy as np

from mixtron.evaluation.estimates import estimate_from_replicates
from mixtron.experiments.claims import (
    LOG_RATIO,
    MARGIN_PERCENT,
    Claim,
    Finding,
    compare_scores,
    cost_to_reach,
    dev_curves,
    estimate_on_dev,
    log_ratio,
)
from mixtron.experiments.results import ArmResult, GroupResults

SHORTFALL = 1.0  # "reaching" a dev score is coming this near to it
KNEE = range(25, 51)  # shards
_BY_SHARDS = "mcdonald2010-shards"

ONE_SHARD = Claim("one-shard-is-not-enough", "One shard is not enough")
ONE_SHOT = Claim("one-shot-falls-short", "One-shot mixing falls short of serial training")
MATCHES = Claim(
    "iterative-matches-serial", "Averaged, iterative mixing matches serial training", "nothing"
)
BEATS_LAST = Claim(
    "iterative-beats-serial-last", "Unaveraged, iterative mixing beats serial training"
)
FASTER = Claim("iterative-faster-than-serial", "Iterative mixing is faster than serial training")
SAME_SCORE = Claim("mixings-barely-differ", "Error and uniform mixing score alike", "nothing")
SAME_MISTAKES = Claim(
    "mixings-make-the-same-mistakes",
    "Error and uniform mixing make as many mistakes",
    "nothing",
    figure="mcdonald2010-mistakes",
)
MORE_EPOCHS = Claim("more-shards-more-epochs", "More shards need more epochs", figure=_BY_SHARDS)
# "Time stops improving at about 25-50 shards" says two things.
IMPROVES = Claim(
    "time-improves-to-25-50", "Time still improves up to 25-50 shards", figure=_BY_SHARDS
)
STOPS = Claim(
    "time-stops-improving", "Time stops improving beyond 25-50 shards", "no gain", figure=_BY_SHARDS
)


def main_shards(results: GroupResults) -> int:
    """Return the shard count of the main table, which a tiny corpus may have lowered."""
    return int(results.one(system="subsample").arm.label["shards"])


def findings(results: GroupResults, split: str) -> Iterator[Finding]:
    """Measure each claim on one corpus, comparing scores on `split`."""
    shards = main_shards(results)

    def of(system: str, weights: str = "averaged", mixing: str = "uniform") -> ArmResult:
        count = 1 if system == "serial" else shards
        return results.one(system=system, shards=count, mixing=mixing, weights=weights)

    serial, uniform, error = of("serial"), of("iterative"), of("iterative", mixing="error")
    yield compare_scores(ONE_SHARD, serial, of("subsample"), split)
    yield compare_scores(ONE_SHOT, serial, of("mix"), split)
    yield compare_scores(MATCHES, uniform, serial, split)
    yield compare_scores(BEATS_LAST, of("iterative", "last"), of("serial", "last"), split)
    yield _compare_costs(FASTER, results, [serial], [uniform], "time")
    yield compare_scores(SAME_SCORE, error, uniform, split)
    yield _compare_mistakes(error, uniform)
    yield from _shard_counts(results, shards)


def _compare_mistakes(first: ArmResult, second: ArmResult) -> Finding:
    """Compare the training mistakes of all the epochs that both ran."""
    totals = np.array(
        [
            # A mistake is added to each, for a corpus on which there are none.
            [
                1 + run.curve["mistakes"][: min(len(each.curve) for each in pair)].sum()
                for run in pair
            ]
            for pair in zip(first.seeds, second.seeds, strict=True)
        ]
    )
    found = estimate_from_replicates(log_ratio(*totals.T))
    return Finding(
        SAME_MISTAKES,
        f"training mistakes, {LOG_RATIO}",
        found,
        (first, second),
        MARGIN_PERCENT,
        needs_convergence=False,
    )


def _shard_counts(results: GroupResults, main: int) -> Iterator[Finding]:
    swept = results.where(system="iterative", mixing="uniform", weights="last")
    of = {result.arm.label["shards"]: result for result in swept}
    most = max(of)
    if len(of) > 1:
        fewer = main if main < most else min(of)
        yield _compare_costs(MORE_EPOCHS, results, [of[most]], [of[fewer]], "epochs")
    if knee := [result for count, result in of.items() if count in KNEE]:
        if main < KNEE[0]:
            yield _compare_costs(IMPROVES, results, [of[main]], knee, "time")
        if most > KNEE[-1]:
            yield _compare_costs(STOPS, results, knee, [of[most]], "time")


def _compare_costs(
    claim: Claim,
    results: GroupResults,
    first: Sequence[ArmResult],
    second: Sequence[ArmResult],
    cost: str,
) -> Finding:
    """Compare the "time" or "epochs" that two sides need to reach a dev score that both reach.

    A side of several arms has their geometric mean.
    """
    replicates = min(len(result.seeds) for result in (*first, *second))
    arms = [result.first(replicates) for result in (*first, *second)]
    ratios = []
    for replicate, curves in enumerate(zip(*map(dev_curves, arms), strict=True)):
        target = np.min([curve.max(axis=1) for curve in curves], axis=0) - SHORTFALL
        logs = []
        for result, curve in zip(arms, curves, strict=True):
            seconds = results.seconds(result, result.seeds[replicate], "modelled")
            spent = seconds if cost == "time" else np.arange(len(seconds)) + 1.0
            logs.append(np.log(cost_to_reach(curve, target, spent)))
        sides = logs[: len(first)], logs[len(first) :]
        ratios.append(log_ratio(*(np.exp(np.mean(side, axis=0)) for side in sides)))
    return Finding(
        claim,
        f"{'modelled time' if cost == 'time' else cost}, {LOG_RATIO}",
        estimate_on_dev(np.stack(ratios, axis=1), arms[0]),
        arms,
        margin=0.0 if claim.expects == "positive" else MARGIN_PERCENT,
        timed=cost == "time" and not results.counted,
    )
