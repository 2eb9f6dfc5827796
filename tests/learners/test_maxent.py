from dataclasses import replace

import numpy as np
import pytest
import scipy.optimize
from naive import assert_gradient, path_score
from peeking import named_weights
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from mixtron.corpus.in_memory import from_sentences
from mixtron.learners.lbfgs import LBFGS
from mixtron.learners.likelihood import IterativeScaling, PenalisedLikelihood
from mixtron.learners.maxent import LocalLikelihood
from mixtron.parallel.communicator import Communicator
from mixtron.settings import Settings
from mixtron.training.fit import fit
from mixtron.training.tagger_setup import TaggerSetup


@pytest.fixture
def problem(tables, write):
    template = write("bias\nword[0].suffix(1)\npair: pos[0]\n")
    settings = Settings(features=str(template), order=2, learner="maxent")
    return TaggerSetup("ner", settings, tables["train"].select(np.arange(25)), None).problem


@pytest.mark.parametrize("cutoff", [0, 2])
def test_the_gradient_matches_finite_differences(problem, cutoff):
    likelihood = LocalLikelihood(problem, cutoff)
    assert_gradient(PenalisedLikelihood(likelihood, 2.0).objective, len(likelihood.point))


@pytest.mark.parametrize("labels", [3, 4, 5, 33, 70])
@pytest.mark.parametrize("values", [{}, {"hash_bits": 15}], ids=str)
@pytest.mark.parametrize("learner", ["maxent", "crf"])
def test_the_gradient_is_right_for_rows_of_every_width(write, labels, values, learner):
    tokens = [(f"w{t % 7}", f"L{t % labels}") for t in range(75)]
    corpus = from_sentences([tokens[:2], tokens[2:]], labelled=True)
    template = write("".join(f"word[{offset}]\n" for offset in range(-2, 3)) + "pair: word[0]")
    settings = Settings(features=str(template), learner=learner, **values)
    trainer = TaggerSetup("pos", settings, corpus, None).trainer(Communicator())
    assert_gradient(trainer.objective, len(trainer.state()["point"]))


@pytest.mark.filterwarnings("error")
def test_a_huge_variance_is_no_prior(problem):
    likelihood = LocalLikelihood(problem, 1)
    value, gradient = PenalisedLikelihood(likelihood, 1e300).objective(
        point := likelihood.point + 1
    )
    assert value == likelihood(point)[0]
    np.testing.assert_array_equal(gradient, likelihood(point)[1])


def test_training_and_decoding_agree_on_the_probability_of_gold(problem):
    likelihood = LocalLikelihood(problem, 0)
    point = np.random.default_rng(0).normal(size=len(likelihood.point)).astype(np.float32)
    golds = np.split(problem.gold, problem.features.offsets[1:-1])
    for normalised in (False, True):
        lattices = replace(problem, locally_normalised=normalised).decoded(likelihood.at(point))
        pairs = zip(lattices, golds, strict=True)
        total = sum(
            path_score(lattice, gold, normalised=not normalised) for (lattice, _), gold in pairs
        )
        assert likelihood(point)[0] == pytest.approx(-total, rel=1e-5)


def test_gis_never_lowers_the_likelihood_and_matches_the_observed_counts(problem):
    likelihood = LocalLikelihood(problem, 1)
    trainer = IterativeScaling(likelihood)
    values = [trainer.epoch(number).objective for number in range(1500)]
    assert np.all(np.diff(values) < 1e-3)
    assert np.abs(likelihood(trainer.state()["point"])[1] / likelihood.observed).max() < 0.02


def test_without_history_it_is_scikit_learns_logistic_regression(ner, tables, write):
    corpus = tables["train"].select(np.arange(80))
    template = str(write("pos[0]\nword[0].suffix(1)"))
    settings = Settings(features=template, order=0, learner="maxent", variance=2.0, epochs=500)
    ours = named_weights(fit("pos", settings, corpus).models["last"])
    vectorizer = DictVectorizer()
    rows = [
        {"pos[0]": pos, "word[0].suffix(1)": word[-1]}
        for s in ner["train"][:80]
        for word, pos, *_ in s
    ]
    theirs = LogisticRegression(C=2.0, fit_intercept=False, tol=1e-8, max_iter=2000)
    theirs.fit(vectorizer.fit_transform(rows).toarray(), corpus.column("label").values())
    found = [[ours[name, label] for name in vectorizer.feature_names_] for label in theirs.classes_]
    np.testing.assert_allclose(found, theirs.coef_, atol=0.02)


def test_lbfgs_finds_scipys_minimum():
    def rosenbrock(point):
        return scipy.optimize.rosen(point.astype(float)), scipy.optimize.rosen_der(point)

    start = np.linspace(0.2, 1.5, 37, dtype=np.float32)
    optimizer = LBFGS(rosenbrock, start)
    assert any(optimizer.step() for _ in range(2000))
    expected = scipy.optimize.minimize(
        rosenbrock, start.astype(float), jac=True, method="L-BFGS-B"
    ).x
    np.testing.assert_allclose(optimizer.point, expected, atol=2e-3)
