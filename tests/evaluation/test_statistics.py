"""The intervals, against simulations whose true effect is known."""

import numpy as np
import pytest
from scipy import stats

from mixtron.evaluation import contrast
from mixtron.evaluation.estimates import Estimate, estimate, estimate_from_replicates
from mixtron.evaluation.pooling import holm, of_one_text, pooled, power, texts_needed
from mixtron.experiments.contrasts import swing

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
    assert 93 <= coverage(found, 1.0) <= 97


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


@pytest.mark.parametrize(("corpora", "between"), [(3, 0.3), (5, 0.0), (5, 0.3), (7, 1.0), (2, 0.0)])
def test_pooled_intervals_cover_a_known_effect(corpora, between):
    rng, errors = np.random.default_rng(3), np.linspace(0.15, 0.3, corpora)
    found = [
        pooled([Estimate(rng.normal(0.4, np.hypot(error, between)), error, 99) for error in errors])
        for _ in range(2000)
    ]
    assert 93 <= coverage(found, 0.4) <= 97


def test_the_same_text_twice_is_no_more_evidence():
    once = Estimate(0.3, 0.2, 99)
    assert of_one_text([once, once]).interval() == pytest.approx(once.interval())


def test_holm_by_hand_and_its_familywise_error():
    assert holm([0.01, 0.04, 0.03, 0.005]) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    nulls = np.random.default_rng(4).random((4000, 10))
    assert 0.04 < np.mean([min(holm(family)) < 0.05 for family in nulls]) < 0.06


def test_power_is_how_often_a_t_test_succeeds():
    texts = texts_needed(0.3, 0.4, 0.05)
    samples = np.random.default_rng(5).normal(0.3, 0.4, (texts, 10_000))
    found = (stats.ttest_1samp(samples, 0).pvalue < 0.05).mean()
    assert found == pytest.approx(power(0.3, 0.4, texts, 0.05), abs=0.015)
    assert power(0.3, 0.4, texts - 1, 0.05) < 0.8 <= power(0.3, 0.4, texts, 0.05)


@pytest.mark.parametrize("between", [0.1, 0.3])
def test_they_cover_it_with_corpora_of_very_different_sizes(between):
    rng, errors = np.random.default_rng(6), (0.03, 0.08, 0.08, 0.1, 0.12, 0.2)
    found = [
        pooled([Estimate(rng.normal(0, np.hypot(e, between)), e, 99) for e in errors])
        for _ in range(4000)
    ]
    assert 93 <= coverage(found, 0) <= 97
