"""MIRA and the structured SVM, against the quadratic programs that define them."""

import itertools

import numpy as np
import pytest
import scipy.optimize
from choices import Choices
from naive import features_of
from peeking import digest, named_weights

from mixtron.corpus.in_memory import from_sentences
from mixtron.methods.cutting_planes import cutting_planes, objective
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.shards import visiting_order
from mixtron.parallel.systems import online_trainer
from mixtron.settings import Settings
from mixtron.training.fit import FitOptions, fit
from mixtron.training.tagger_setup import TaggerSetup

SENTENCES = [("aba", "XYX"), ("ab", "XX"), ("bb", "YX"), ("aab", "YXY")]
CORPUS = from_sentences([list(zip(*pair, strict=True)) for pair in SENTENCES], labelled=True)
C = 0.4


@pytest.fixture
def template(write):
    return str(write("bias\nword[0]\npair: word[0]\n"))


class Program:
    """Row j says: w . differences[j] >= costs[j] - slack[example[j]]."""

    def __init__(self):
        outputs = [
            (
                i,
                features_of(words, gold, 1),
                features_of(words, y, 1),
                sum(map(str.__ne__, gold, y)),
            )
            for i, (words, gold) in enumerate(SENTENCES)
            for y in itertools.product("XY", repeat=len(words))
        ]
        self.names = sorted({name for _, _, features, _ in outputs for name in features})
        self.example = np.array([output[0] for output in outputs])
        self.differences = np.array(
            [[g[n] - f[n] for n in self.names] for _, g, f, _ in outputs], float
        )
        self.costs = np.array([output[3] for output in outputs], float)

    def vector(self, model):
        weights = named_weights(model)
        return np.array([weights.get(name, 0.0) for name in self.names])

    def hinges(self, w):
        return np.array(
            [(self.costs - self.differences @ w)[self.example == i].max() for i in range(4)]
        )

    def objective(self, w):
        return w @ w / 2 + C * self.hinges(w).sum()

    def solve(self, constraint):
        size = len(self.names)
        found = scipy.optimize.minimize(
            lambda x: x[:size] @ x[:size] / 2 + C * x[size:].sum(),
            np.append(np.linspace(0, 0.01, size), [5] * 4),
            constraints={"type": "ineq", "fun": lambda x: constraint(x[:size], x[size:])},
            method="SLSQP",
            options={"maxiter": 2000, "ftol": 1e-10},
        )
        return found.x[:size], found.fun


@pytest.mark.parametrize("shards", [1, 2])
def test_the_svm_solves_the_quadratic_program_in_both_forms(template, shards):
    program = Program()
    explicit = program.solve(
        lambda w, slack: program.differences @ w - program.costs + slack[program.example]
    )
    folded = program.solve(lambda w, slack: slack - program.hinges(w))
    settings = Settings(features=template, learner="ssvm", c=C, epochs=2500, shards=shards)
    outcome = fit("pos", settings, CORPUS, options=FitOptions(all_weights=True))
    for (solution, minimum), model in itertools.product(
        (explicit, folded), outcome.models.values()
    ):
        assert program.objective(program.vector(model)) == pytest.approx(minimum, rel=0.005)
        np.testing.assert_allclose(program.vector(model), solution, atol=0.03)


@pytest.mark.parametrize("values", [{}, {"shards": 2}], ids=str)
def test_the_reported_objective_closes_on_that_of_the_last_weights(template, values):
    settings = Settings(features=template, learner="ssvm", c=C, epochs=300, weights="last")
    outcome, program = (
        fit("pos", Settings(**settings.non_neutral("pos"), **values), CORPUS),
        Program(),
    )
    expected = program.objective(program.vector(outcome.models["last"]))
    assert outcome.epochs[-1].progress.objective == pytest.approx(expected, rel=0.02)


def test_lazy_regularisation_equals_shrinking_every_weight_at_every_step():
    rng = np.random.default_rng(0)
    problem = Choices(rng.normal(size=(9, 3, 4)).astype(np.float32), rng.integers(3, size=9))
    trainer = online_trainer(problem, Settings(learner="ssvm", c=C), Communicator(), None)
    w, t = np.zeros(4), 9
    for epoch in range(1, 6):
        trainer.epoch(epoch)
        for i in visiting_order(np.arange(9), 1, 0, epoch):
            scores = problem.vectors[i] @ w + (np.arange(3) != problem.gold[i])
            guess, t = 2 - scores[::-1].argmax(), t + 1
            w = (1 - 1 / t) * w + C * 9 / t * (
                problem.vectors[i, problem.gold[i]] - problem.vectors[i, guess]
            )
    np.testing.assert_allclose(problem.dense(trainer.weights("last")), w, atol=1e-5)


@pytest.mark.parametrize("c", [0.01, 10.0])
def test_a_mira_step_is_the_smallest_that_pays_the_cost(template, c):
    """With features that the difference lists several times."""
    settings = Settings(features=template, learner="mira", c=c, epochs=1, weights="last")
    corpus = from_sentences([[("a", "X"), ("a", "X"), ("a", "X"), ("b", "Y")]], labelled=True)
    weights = named_weights(fit("pos", settings, corpus).models["last"])
    difference = features_of("aaab", "XXXY", 1)
    difference.subtract(features_of("aaab", "YYYX", 1))
    step = min(c, 4 / sum(value**2 for value in difference.values()))
    assert weights == pytest.approx(
        {name: step * value for name, value in difference.items() if value}
    )


@pytest.mark.parametrize(
    "values",
    [
        {"learner": "mira", "shards": 5},
        {"learner": "ssvm", "shards": 5},
        {"learner": "crf"},
        {"learner": "crf", "hash_bits": 16},
    ],
    ids=str,
)
def test_threads_change_no_bit_of_real_valued_weights(tables, values):
    def result(threads):
        settings = Settings(features="rich-ner", epochs=3, **values)
        outcome = fit("ner", settings, tables["train"], options=FitOptions(Communicator(threads)))
        (model,) = outcome.models.values()
        return digest(model), round(outcome.epochs[-1].progress.objective or 0, 5)

    assert result(1) == result(3)


def test_cutting_planes_close_on_the_optimum_of_the_whole_program(template):
    program = Program()
    _, minimum = program.solve(
        lambda w, slack: program.differences @ w - program.costs + slack[program.example]
    )
    settings = Settings(features=template, learner="ssvm", c=C)
    setup = TaggerSetup("pos", settings, CORPUS, None)
    problem = setup.problem
    low, high, _ = cutting_planes(problem, C)
    assert (low, high) == pytest.approx((minimum, minimum), rel=2e-5)
    assert low <= high * (1 + 1e-12)  # they meet here, and BLAS kernels round differently
    trainer = online_trainer(problem, settings)
    trainer.epoch(1)
    expected = program.objective(program.vector(setup.model(trainer.weights("last"), 1, None)))
    assert objective(problem, trainer.weights("last"), C) == pytest.approx(expected, rel=1e-5)
