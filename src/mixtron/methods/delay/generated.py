"""Regret by delay, on independent examples and on a stream that repeats each example.

An example is one of a few words with one of two labels, which the word only makes more likely.
Repeating each for as many steps as the delay is the adversary of the paper's lower bound: the
learner hears nothing of an example until it has paid for all its copies.
"""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from mixtron.corpus.in_memory import from_sentences
from mixtron.features.extractor import Extractor
from mixtron.features.templates import parse_templates
from mixtron.learners.online import OnlineLearner, UpdateOptions
from mixtron.learners.rules import Descent
from mixtron.methods.delay.theorem import RegretTheorem
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.chain_rows import chain_rows
from mixtron.structures.tagging import Tagging
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import zero_weights

_CHANCES = np.array([0.35, 0.45, 0.55, 0.65])  # of the second label, by word
BOUND = 1.0  # of each weight
_STREAMS = 5
THEOREM = RegretTheorem(BOUND * math.sqrt(2 * 2 * len(_CHANCES)), math.sqrt(2))


def all_examples() -> Classifying:
    """Make the problem whose example 2w + y is word w with label y."""
    tokens = [[(str(word), label)] for word, label in product(range(len(_CHANCES)), "AB")]
    corpus = from_sentences(tokens, labelled=True)
    extractor, features = Extractor.blank("", parse_templates("word[0]", "")).extended(corpus)
    rows = chain_rows(2, 0, len(extractor.nodes), len(extractor.edges))
    return Classifying.of(Tagging(features, rows, gold=corpus.column("label").codes), soft=True)


def least_fixed_loss(stream: np.ndarray) -> float:
    """Give the loss of the best fixed weights in the box, which count each word's labels."""
    first, second = np.bincount(stream, minlength=2 * len(_CHANCES)).reshape(-1, 2).T
    log_odds = np.clip(np.log((second + 1e-9) / (first + 1e-9)), -2 * BOUND, 2 * BOUND)
    return float(first @ np.logaddexp(0, log_odds) + second @ np.logaddexp(0, -log_odds))


def regret_by_delay(run: Run, delays: list[int], steps: int) -> Iterator[Row]:
    """Yield the mean regret of a few streams, for each kind of stream and each delay."""
    problem = all_examples()
    for is_repeated, delay in product((False, True), delays):
        regrets = []
        for seed in range(_STREAMS):
            random = np.random.default_rng(seed)
            words = random.integers(len(_CHANCES), size=steps)
            stream = 2 * words + (random.random(steps) < _CHANCES[words])
            stream = stream[np.arange(steps) // delay] if is_repeated else stream
            rule, weights = Descent(THEOREM.rate(delay)), zero_weights(problem.shape)
            learner = OnlineLearner(problem.structure(), rule, weights, UpdateOptions(delay, BOUND))
            regrets.append(learner.learn(stream, 0).loss - least_fixed_loss(stream))
        yield {
            "stream": "each example repeated" if is_repeated else "independent examples",
            "delay": delay,
            "metric": "regret",
            "steps": steps,
            "regret": float(np.mean(regrets)),
            "regret_sd": float(np.std(regrets, ddof=1)),
            "regret_over_root": float(np.mean(regrets)) / math.sqrt(delay * steps),
            "guarantee": THEOREM.guarantee(delay, steps),
        }
