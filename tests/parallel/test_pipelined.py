import threading

import numpy as np
import pytest
from scipy import optimize

from mixtron.jit.threads import Threads
from mixtron.learners.online import OnlineLearner, UpdateOptions, learn_in_relay
from mixtron.learners.rules import Perceptron
from mixtron.methods.regret import BOUND, least_fixed_loss, regret_by_delay
from mixtron.parallel.communicator import Communicator
from mixtron.settings import Settings
from mixtron.structures.weights import nonzero, zero_weights
from mixtron.training.fit import FitOptions, fit
from mixtron.training.tagger_setup import TaggerSetup


@pytest.mark.parametrize(
    "values",
    [
        {"learner": "ssvm", "delay": "auto"},
        {"learner": "ssvm", "delay": 9, "bound": 0.2},
        {"learner": "mira", "delay": 50},
        {"learner": "perceptron", "delay": 700},
    ],
    ids=str,
)
def test_threads_in_a_relay_give_the_model_of_one(tables, monkeypatch, values):
    monkeypatch.setattr("mixtron.parallel.schedules._SHORTEST_RELAY", 0)
    monkeypatch.setattr("mixtron.parallel.schedules._LONGEST_RELAY", 150)
    monkeypatch.setattr("mixtron.parallel.settings._AUTO_WARM_UP", 20)
    monkeypatch.setattr("mixtron.learners.online._FIRST_LOG", 10)  # so that every log has to grow

    def trained(threads):
        settings = Settings(features="rich-ner", epochs=3, **values)
        options = FitOptions(Communicator(threads), all_weights=True)
        outcome = fit("ner", settings, tables["train"], tables["dev"], options=options)
        weights = [nonzero(model.weights).tobytes() for model in outcome.models.values()]
        return weights, [(epoch.progress.mistakes, epoch.dev) for epoch in outcome.epochs]

    assert trained(1) == trained(2) == trained(3)


def test_a_thread_that_fails_holds_up_no_other(tables):
    problem = TaggerSetup("ner", Settings(features="ner"), tables["dev"], None).problem

    class Failing:
        def learn(self, order, clock, relay):
            relay.claimed[0] += 1  # a step that it will never post
            has_claimed.set()
            raise MemoryError

    class Late(OnlineLearner):
        def learn(self, *arguments):
            has_claimed.wait()
            return super().learn(*arguments)

    has_claimed = threading.Event()
    late = Late(problem.structure(), Perceptron(), zero_weights(problem.shape), UpdateOptions(3))
    with pytest.raises(MemoryError):
        learn_in_relay([late, Failing()], Threads(2), np.arange(len(problem)), 0)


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
