from collections import defaultdict

import numpy as np
import pytest
from choices import Choices

from mixtron.learners.rules import Perceptron
from mixtron.methods.hindsight import Descent
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.shards import visiting_order
from mixtron.parallel.systems import schedule
from mixtron.settings import Settings

rng = np.random.default_rng(1)
NOISY = Choices(rng.normal(size=(23, 3, 5)).astype(np.float32), rng.integers(3, size=23))


def naive(settings, cost, rate):
    w, queue, seen = np.zeros(5), [np.zeros(5)] * settings.delay, []
    for epoch in range(1, 6):
        for example in visiting_order(np.arange(23), 1, 0, epoch):
            vectors, gold = NOISY.vectors[example], NOISY.gold[example]
            guess = 2 - (vectors @ w + cost * (np.arange(3) != gold))[::-1].argmax()
            queue.append(rate(len(seen) + 1) * (vectors[gold] - vectors[guess]))
            w = np.clip(w + queue.pop(0), -(settings.bound or np.inf), settings.bound or np.inf)
            seen.append(w)
    return {"last": w, "averaged": np.mean(seen, axis=0)}


def trained(trainer, epochs):
    for epoch in epochs:
        trainer.epoch(epoch)
    found = {kind: NOISY.dense(trainer.weights(kind)) for kind in ("last", "averaged")}
    np.testing.assert_array_equal(NOISY.dense(trainer.lent_weights("last")), found["last"])
    return found


@pytest.mark.parametrize("delay", [0, 1, 10, 50])
@pytest.mark.parametrize("bound", [0.0, 0.7])
@pytest.mark.parametrize(
    ("rule", "cost", "rate"),
    [(Perceptron(), 0, lambda t: 1), (Descent(2.0), 1, lambda t: 2 / t**0.5)],
)
def test_delay_and_projection_equal_a_queue_of_dense_updates(delay, bound, rule, cost, rate):
    settings = Settings(delay=delay, bound=bound)
    found = trained(schedule(NOISY, rule, settings, Communicator()), range(1, 6))
    for kind, expected in naive(settings, cost, rate).items():
        np.testing.assert_allclose(found[kind], expected, atol=1e-4)


def test_the_automatic_delay_grows_with_the_steps(monkeypatch):
    monkeypatch.setattr("mixtron.parallel.settings._AUTO_WARM_UP", 5)
    w, due = np.zeros(5), defaultdict(lambda: np.zeros(5))
    orders = (visiting_order(np.arange(23), 1, 0, epoch) for epoch in range(1, 6))
    for step, example in enumerate(np.concatenate(list(orders))):
        vectors = NOISY.vectors[example]
        guess = 2 - (vectors @ w)[::-1].argmax()
        due[step + min(step // 5, 12)] += vectors[NOISY.gold[example]] - vectors[guess]
        w = w + due[step]
    trainer = schedule(NOISY, Perceptron(), Settings(delay="auto"), Communicator())
    np.testing.assert_allclose(trained(trainer, range(1, 6))["last"], w, atol=1e-4)


@pytest.mark.parametrize("threads", [1, 2])
def test_waiting_updates_survive_a_checkpoint(threads, monkeypatch):
    monkeypatch.setattr("mixtron.parallel.schedules._SHORTEST_RELAY", 0)
    first, second = (
        schedule(NOISY, Perceptron(), Settings(delay=30), Communicator(n)) for n in (1, threads)
    )
    trained(first, [1, 2])
    second.restore({name: array.copy() for name, array in first.state().items()})
    np.testing.assert_equal(trained(second, [3, 4]), trained(first, [3, 4]))
