import numpy as np
import pytest
from scipy import optimize

from mixtron.learners.online import OnlineLearner, UpdateOptions
from mixtron.learners.rules import Mira
from mixtron.methods.pipeline import Pipeline
from mixtron.methods.regret import BOUND, least_fixed_loss, regret_by_delay
from mixtron.settings import Settings
from mixtron.structures.weights import nonzero, zero_weights
from mixtron.training.tagger_setup import TaggerSetup


@pytest.mark.parametrize(("delay", "threads"), [(1, 2), (7, 1), (7, 3), (50, 2), (500, 2)])
def test_threads_give_the_weights_of_the_plain_delayed_loop(tables, delay, threads):
    problem = TaggerSetup("ner", Settings(features="ner"), tables["dev"], None).problem
    plain = OnlineLearner(
        problem.structure(), Mira(0.1), zero_weights(problem.shape), UpdateOptions(delay)
    )
    pipeline, order = Pipeline(problem, Mira(0.1), delay, threads), np.arange(333) % len(problem)
    for clock in (0, 333):
        assert pipeline.learn(order) == plain.learn(order, clock).mistakes
        np.testing.assert_array_equal(nonzero(pipeline.weights), nonzero(plain.weights))
    assert len(nonzero(plain.weights))


def test_the_least_fixed_loss_is_what_an_optimiser_finds():
    stream = np.array([0, 0, 1, 2, 3, 3, 3, 4, 4, 4, 7])

    def loss(weights):
        return (np.logaddexp(weights[0::2], weights[1::2])[stream // 2] - weights[stream]).sum()

    found = optimize.minimize(loss, np.zeros(8), bounds=[(-BOUND, BOUND)] * 8)
    assert least_fixed_loss(stream) == pytest.approx(found.fun, rel=1e-6)


def test_only_the_adversary_makes_regret_grow_as_the_root_of_the_delay():
    rows = list(regret_by_delay(None, [4, 64], 2**16))
    short, long, short_repeated, long_repeated = (row["regret"] for row in rows)
    assert 3 < long_repeated / short_repeated < 5.5 and long / short < 1.5
    assert all(row["regret"] < row["guarantee"] for row in rows)
