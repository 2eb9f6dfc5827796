import numpy as np
import pytest
from scipy import sparse

from mixtron.methods.boosting import Boosting


def test_boosting_equals_its_naive_version_and_lowers_the_loss():
    rng = np.random.default_rng(0)
    features, errors = rng.integers(2, size=(40, 5, 12)), rng.integers(4, size=(40, 5))
    scores, offsets = rng.normal(size=(40, 5)) - errors / 2, np.arange(0, 201, 5)
    matrix = sparse.csr_array(features.reshape(200, 12).astype(np.float32))
    model = Boosting(scores.ravel(), matrix, errors.ravel(), offsets)
    best = np.arange(40), errors.argmin(axis=1)
    excess, ahead, apart = (
        errors - errors[best][:, None],
        scores[best][:, None] - scores,
        features[best][:, None] - features,
    )

    def losses(weights, of_score=model.score_weight):
        return excess * np.exp(-of_score * ahead - apart @ weights)

    weights = np.zeros(12)
    assert all(
        losses(weights).sum() < losses(weights, model.score_weight + step).sum()
        for step in (-0.01, 0.01)
    )
    for _ in range(30):
        before = losses(weights)
        plus, minus = (np.tensordot(before, apart == sign, 2) for sign in (1, -1))
        chosen, floor = np.abs(plus**0.5 - minus**0.5).argmax(), 0.01 * before.sum()
        weights[chosen] += np.log((plus[chosen] + floor) / (minus[chosen] + floor)) / 2
        assert losses(weights).sum() < before.sum()
    model.run(10, 0.01)
    model.run(20, 0.01)
    assert model.weights == pytest.approx(weights)
    expected = (model.score_weight * scores + features @ weights).argmax(axis=1) + offsets[:-1]
    assert model.predict(scores.ravel(), matrix, offsets).tolist() == expected.tolist()


def test_it_stops_when_the_lists_are_separated():
    features, errors, offsets = (
        sparse.eye_array(4, format="csr"),
        np.array([1, 0, 1, 0]),
        np.array([0, 2, 4]),
    )
    model = Boosting(np.zeros(4), features, errors, offsets)
    model.run(5000, 1e-3)
    assert np.isfinite(model.weights).all() and model.predict(
        np.zeros(4), features, offsets
    ).tolist() == [1, 3]
