"""Ten first-order epochs of the averaged perceptron on one thread, with the same predicates.

CRFsuite's time is what it reports for its epochs alone. Ours includes setting up the weights and
averaging them. The floor is the time to add up each token's final weight rows once an epoch, with
the sentences shuffled, and to do nothing else. Each repeat shuffles differently.
"""

from itertools import count
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import pycrfsuite
from corpora import setup_on, splits_of
from crfsuite import attributes, trainer_for
from timing import heading, in_turn, row, timed, times

import mixtron
from mixtron.jit.kernels import kernel
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.systems import online_trainer
from mixtron.structures.chain import Chain, score_nodes
from mixtron.structures.interface import prefetch_example
from mixtron.structures.weights import Weights, apply, nonzero, zero_weights
from mixtron.training.tagger_setup import TaggerSetup

EPOCHS = 10
CORPORA = ("conll2000-np", "conll2002-es", "conll2000-chunk", "ewt-xpos")


@kernel
def _read_rows(chain: Chain, weights: Weights, order: np.ndarray) -> None:
    for step, sentence in enumerate(order):
        prefetch_example(chain, order[min(step + 1, len(order) - 1)])
        score_nodes(chain, weights, sentence)


def trained(
    setup: TaggerSetup,
    epochs: int = EPOCHS,
    threads: int = 1,
    seed: int = 1,
    kind: str = "averaged",
) -> Weights:
    settings = setup.design.card.settings.model_copy(update={"seed": seed})
    trainer = online_trainer(setup.problem, settings, Communicator(threads))
    for epoch in range(1, epochs + 1):
        trainer.epoch(epoch)
    return trainer.weights(kind)


def _compare(name: str, stored: str, repeats: int) -> float:
    setup, test, seeds = setup_on(name), splits_of(name)["test"], count(1)
    peer = trainer_for(setup, "ap", max_iterations=EPOCHS, epsilon=0)
    final, chain, design = zero_weights(setup.shape), setup.problem.structure(), setup.design
    apply(final, nonzero(trained(setup, kind="last")))
    orders = np.concatenate(
        [np.random.default_rng(e).permutation(len(setup.problem)) for e in range(EPOCHS)]
    )
    _read_rows(chain, final, orders[:0])

    def score(predicted: list[list[str]]) -> float:
        gold = test.by_sentence(test.column("label"))
        return float(mixtron.score(gold, predicted, task=design.card.task)["f1"])

    def theirs() -> list[float]:
        peer.train(stored)
        tagger = pycrfsuite.Tagger()
        tagger.open(stored)
        predicted = [*map(tagger.tag, attributes(design.extractor.extract(test)))]
        return [sum(epoch["time"] for epoch in peer.logparser.iterations), score(predicted)]

    def ours() -> list[float]:
        seconds, weights = timed(lambda: trained(setup, seed=next(seeds)))
        return [seconds, score(setup.model(weights, EPOCHS, None).predict(test))]

    (their_time, their_score), (our_time, our_score), (floor,) = in_turn(
        repeats, theirs, ours, lambda: timed(lambda: _read_rows(chain, final, orders))[:1]
    )
    ratios = times(their_time, our_time), times(our_time, floor)
    row(name, setup.shape.columns, their_time, our_time, *ratios, their_score, our_score)
    return their_time / our_time


def measure(scratch: Path, repeats: int) -> None:
    heading(
        "corpus",
        "labels",
        "CRFsuite (s)",
        "ours (s)",
        "speed-up",
        "ours / floor",
        "its score",
        "ours",
    )
    ratios = [_compare(name, str(scratch / "model"), repeats) for name in CORPORA]
    print(f"\nGeometric mean: {geometric_mean(ratios):.1f}x")
