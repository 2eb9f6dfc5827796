from dataclasses import replace

import numpy as np
import pytest
from scipy.special import log_softmax, softmax

import mixtron
from mixtron.learners.online import OnlineLearner
from mixtron.methods.hindsight import Descent
from mixtron.parallel.shards import visiting_order
from mixtron.parallel.systems import online_trainer
from mixtron.settings import Settings
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import zero_weights
from mixtron.training.fit import fit
from mixtron.training.tagger_setup import TaggerSetup

SETTINGS = Settings(features="ner", learner="logistic", order=0, hash_bits=10, variance=0.05)


@pytest.fixture(scope="module")
def tokens(tables):
    tagging = TaggerSetup("ner", SETTINGS, tables["train"].select(np.arange(20)), None).problem
    return Classifying.of(tagging, soft=True)


def test_lazy_shrinking_equals_shrinking_every_weight_at_every_step(tokens):
    n, (rows, labels, *_) = len(tokens), tokens.shape
    vectors = np.zeros((n, rows))
    np.add.at(vectors, (np.arange(n)[:, None], tokens.active), tokens.scales * (tokens.active > 0))
    eager, strength = np.zeros((rows, labels)), 1 / (SETTINGS.variance * n)
    trainer, t = online_trainer(tokens, SETTINGS), 1 / (SETTINGS.rate * strength)
    for epoch in (1, 2, 3):
        progress, loss = trainer.epoch(epoch), 0
        for token in visiting_order(np.arange(n), 1, 0, epoch):
            t, loss = t + 1, loss - log_softmax(vectors[token] @ eager)[tokens.gold[token]]
            residual = np.eye(labels)[tokens.gold[token]] - softmax(vectors[token] @ eager)
            eager += (np.outer(vectors[token], residual) - strength * eager) / (strength * t)
    values, slot_of, *_ = trainer.weights("last")
    np.testing.assert_allclose(values[slot_of, :labels], eager, atol=1e-5)
    expected = (eager**2).sum() / 2 + SETTINGS.variance * loss
    assert progress.objective == pytest.approx(expected, rel=1e-4)


def test_a_step_touches_only_the_examples_own_rows(tokens):
    wide = replace(tokens, shape=tokens.shape._replace(rows=100_000))
    learner = OnlineLearner(wide.structure(), Descent(1.0), zero_weights(wide.shape))
    updates = learner.learn(np.array([3]), 0).updates
    assert set(updates["row"]) == set(tokens.active[3]) - {0}
    assert len(updates) <= tokens.active.shape[1] * tokens.shape.columns


def test_it_approaches_the_minimum_that_lbfgs_finds(tables):
    def objective(**values):
        settings = Settings(features="ner", order=1, variance=0.05, **values)
        return fit("ner", settings, tables["train"]).epochs[-1].progress.objective

    least = 0.05 * objective(learner="maxent", epochs=200)
    assert least <= objective(learner="logistic", epochs=40) < 1.02 * least


def test_a_saved_model_labels_as_it_did(ner, tmp_path):
    model = mixtron.train(ner["train"], task="ner", learner="logistic", hash_bits=18, epochs=3)
    model.save(tmp_path / "m")
    predicted = mixtron.load(tmp_path / "m").predict(ner["test"])
    assert predicted == model.predict(ner["test"])
    assert mixtron.score(ner["test"], predicted, task="ner")["f1"] > 60
