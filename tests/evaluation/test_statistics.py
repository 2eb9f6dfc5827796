"""The intervals, against simulations whose true effect is known."""

from collections import defaultdict

import numpy as np
import pytest
from scipy import stats

from mixtron.evaluation import contrast
from mixtron.evaluation.estimates import Estimate, estimate, estimate_from_replicates
from mixtron.evaluation.pooling import holm, of_one_text, pooled
from mixtron.experiments.measures import Costs, swing
from mixtron.experiments.verdicts import judged_alone

TOKENS = 20


@pytest.fixture
def few_resamplings(monkeypatch):
    monkeypatch.setattr(contrast, "RESAMPLINGS", 600)
    contrast._times_drawn.cache_clear()
    yield
    contrast._times_drawn.cache_clear()


def counts(correct, tokens=1):
    return np.stack(
        [correct, np.full_like(correct, tokens), np.full_like(correct, tokens)], axis=-1
    )


def coverage(estimates, truth):
    return 100 * np.mean(
        [found.interval().low <= truth <= found.interval().high for found in estimates]
    )


def test_the_interval_is_that_of_the_paired_normal_approximation():
    rng = np.random.default_rng(0)
    first = (rng.random(3000) < 0.7).astype(int)
    second = np.where(rng.random(3000) < 0.1, rng.integers(2, size=3000), first)
    found = contrast.Contrast([counts(first)], [counts(second)]).estimate()
    assert found.difference == pytest.approx(100 * (first - second).mean())
    assert found.error == pytest.approx(100 * (first - second).std() / np.sqrt(3000), rel=0.2)


def test_disagreeing_seeds_widen_the_interval():
    def system(share):
        return counts((np.arange(2000) * 7 % 100 < 100 * share).astype(int))

    steady = contrast.Contrast([system(0.82)] * 3, [system(0.8)]).estimate().interval()
    shaky = (
        contrast.Contrast([*map(system, (0.76, 0.82, 0.88))], [system(0.8)]).estimate().interval()
    )
    assert steady.difference == pytest.approx(shaky.difference)
    assert shaky.low < 0 < steady.low


@pytest.mark.parametrize(
    ("replicates", "document_sd", "seed_sd", "folds"),
    [
        pytest.param(1, 0.02, 0.0, False, id="a learner with no seed"),
        pytest.param(3, 0.03, 0.0, False, id="seeds differ only sentence by sentence"),
        pytest.param(5, 0.03, 0.003, False, id="both kinds of noise"),
        pytest.param(5, 0.0, 0.02, False, id="seeds are most of the noise"),
        pytest.param(5, 0.03, 0.0, True, id="folds"),
    ],
)
def test_intervals_cover_a_known_effect(few_resamplings, replicates, document_sd, seed_sd, folds):
    rng, documents = np.random.default_rng(7), 100

    def system(accuracy):
        # A system suits some documents, of three sentences each, whatever its seed.
        suits = rng.normal(0, document_sd, (replicates if folds else 1, documents)).repeat(3, 1)
        chance = accuracy + suits + rng.normal(0, seed_sd, (replicates, 1))
        return list(counts(rng.binomial(TOKENS, chance), TOKENS))

    found = [
        contrast.Contrast(system(0.81), system(0.8), folds=folds).estimate() for _ in range(4000)
    ]
    if folds:  # these share no training data, so Nadeau and Bengio's allowance is taken off
        found = [own._replace(error=own.error / np.sqrt(1 + 5 / 3)) for own in found]
    assert 93 <= coverage(found, 1.0) <= 97


def test_the_interval_of_an_effect_covers_the_share_of_errors_saved(few_resamplings):
    rng, found = np.random.default_rng(8), []
    for _ in range(1500):
        hardness = rng.gamma(4, 1 / 4, 100).repeat(3)  # of each document, for both systems
        wrong = (rng.binomial(TOKENS, rate * hardness, (3, 300)) for rate in (0.04, 0.05))
        a, b = (100 - contrast.resampled_scores(counts(TOKENS - own, TOKENS)) for own in wrong)
        found.append(Costs(a, b, 100).effect())
    assert 93 <= coverage(found, 100 * np.log(5 / 4)) <= 97


def test_swing_is_centred_on_what_was_observed_and_covers_the_truth(few_resamplings):
    rng, accuracy = np.random.default_rng(2), 0.8 + 0.02 * (np.arange(9) % 2)
    found, offsets = [], []
    for _ in range(1000):
        curves = counts(rng.binomial(TOKENS, accuracy[:, None], (9, 300)), TOKENS)
        values = swing(contrast.resampled_scores(curves))
        found.append(estimate(values[:, None], 100))
        offsets.append(values[1:].mean() - values[0])
    assert abs(np.mean(offsets)) < 0.01
    assert 93 <= coverage(found, 2.0) <= 97


def test_replicates_alone_give_students_interval():
    values = np.array([1.0, 2.5, 0.3, 1.9])
    expected = stats.ttest_1samp(values, 0)
    found = estimate_from_replicates(values)
    assert found.interval()[1:] == pytest.approx(tuple(expected.confidence_interval()))
    assert found.p_value() == pytest.approx(expected.pvalue)
    assert estimate_from_replicates(values[:1]).p_value() == 1


def simulated(sizes, between, slope=0.0, trials=3000):
    """Draw effects [text, trial] around 0, of languages with so many texts, whose errors span 1 to 5."""
    rng, languages = np.random.default_rng(len(sizes)), np.repeat(np.arange(len(sizes)), sizes)
    errors = np.tile(rng.permutation(np.geomspace(1, 5, len(languages)))[:, None], trials)
    of_language, of_text = rng.normal(0, between / np.sqrt(2), (2, *errors.shape))
    effects = of_language[languages] + of_text + rng.normal(0, errors) + slope * np.log(errors)
    clusters = list(map(str, languages)) if max(sizes) > 1 else None
    return effects, errors, clusters


PANELS = [
    [1] * 3,
    [1] * 5,
    [1] * 10,
    [4, 2, 2, *[1] * 5],
    [5, 3, 2, 2, *[1] * 14],
    [4, 2, *[1] * 27],
]


@pytest.mark.parametrize("between", [1.5, 4, 10])
@pytest.mark.parametrize("sizes", PANELS, ids=len)
def test_pooled_intervals_cover_a_null_effect_which_seldom_holds(sizes, between):
    means = [pool.coefficients[0] for pool in pooled(*simulated(sizes, between))]
    assert 93 <= coverage(means, 0) <= 97
    rows = (
        dict(zip(("effect", "effect_low", "effect_high"), own.interval(), strict=True))
        for own in means
    )
    assert (
        np.mean([judged_alone("better", defaultdict(int, row)) == "holds" for row in rows]) < 0.05
    )


@pytest.mark.parametrize("between", [1.5, 4])
@pytest.mark.parametrize("sizes", [PANELS[2], *PANELS[4:]], ids=len)
def test_a_prediction_covers_a_new_corpus(sizes, between):
    _, low, high = np.array([pool.prediction() for pool in pooled(*simulated(sizes, between))]).T
    assert 93 <= 100 * np.mean(np.diff(stats.norm.cdf([low, high], 0, between), axis=0)) <= 97


@pytest.mark.parametrize("sizes", [PANELS[2], PANELS[5]], ids=len)
def test_a_moderators_interval_covers_its_slope(sizes):
    effects, errors, clusters = simulated(sizes, 4, slope=3)
    fits = pooled(effects, errors, clusters, [np.log(errors[:, 0])])
    assert 93 <= coverage([pool.coefficients[1] for pool in fits], 3) <= 97


def test_ignoring_repeated_languages_would_not_cover():
    effects, errors, _ = simulated(PANELS[3], 10)
    assert coverage([pool.coefficients[0] for pool in pooled(effects, errors)], 0) < 92


def test_systems_that_happen_to_agree_on_a_corpus_do_not_decide_the_pool():
    values, errors = np.array([[0, 0, 9, 10, 11, 10], [0, 0, 2, 2, 2, 2]], float)[..., None]
    assert pooled(values, errors)[0].coefficients[0].difference == pytest.approx(values.mean())


def test_the_same_text_twice_is_no_more_evidence():
    once = Estimate(0.3, 0.2, 99)
    assert of_one_text([once, once]).interval() == pytest.approx(once.interval())


def test_holm_by_hand_and_its_familywise_error():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    nulls = np.random.default_rng(4).random((4000, 10))
    assert 0.04 < np.mean([min(holm(family)) < 0.05 for family in nulls]) < 0.06
