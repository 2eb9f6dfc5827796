"""The regret of delayed, projected descent: its online loss, less that of the best fixed weights.

On a corpus, one pass is made over the shuffled sentences, and stopped now and then to look back. A
step, and so a delay, is a token for the logistic loss and a sentence for the structured hinge.

A generated example is one of a few words with one of two labels, which the word makes more likely.
Repeating each for as many steps as the delay is the adversary of the paper's lower bound: the
learner hears nothing of an example until it has paid for all its copies.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np

from mixtron.corpus.in_memory import from_sentences
from mixtron.features.extractor import Extractor
from mixtron.features.keys import ABSENT
from mixtron.features.templates import parse_templates
from mixtron.learners.online import OnlineLearner, UpdateOptions
from mixtron.methods.hindsight import Descent, least_loss
from mixtron.methods.tagging_data import TaggingData
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.chain_rows import chain_rows
from mixtron.structures.interface import Problem
from mixtron.structures.tagging import Tagging
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import zero_weights


class RegretTheorem(NamedTuple):
    """The step size and the guarantee of Langford, Smola and Zinkevich 2009."""

    radius: float  # F: F^2 is half the largest squared distance between two feasible points
    lipschitz: float  # L: no gradient is longer

    def rate(self, delay: int) -> float:
        """Return r: the gradient of step t is applied, `delay` steps later, times r / sqrt(t)."""
        return self.radius / (self.lipschitz * math.sqrt(max(2 * delay, 1)))

    def learner(self, problem: Problem, delay: int, bound: float) -> OnlineLearner:
        """Start a descent at that rate, with its weights in a box."""
        rule, weights = Descent(self.rate(delay)), zero_weights(problem.shape)
        return OnlineLearner(problem.structure(), rule, weights, UpdateOptions(delay, bound))

    def guarantee(self, delay: int, steps: int) -> float:
        """Return the most regret at that rate, which is below 4 F L sqrt(delay x steps).

        Zinkevich 2003 gives (F^2 / rate + rate L^2) sqrt(steps) without delay. While a gradient
        waits, `delay` others move the weights, which adds at most 2 delay rate L^2 sqrt(steps).
        """
        rate = self.rate(delay)
        moves = (1 + 2 * delay) * rate * self.lipschitz**2
        return (self.radius**2 / rate + moves) * math.sqrt(steps)


_HALVINGS = 6  # of the stream, at each of which we look back


def measure_regret(
    run: Run, loss: str, delays: list[int], bound: float, passes: int
) -> Iterator[Row]:
    """Measure the regret under one loss, on the training set of a run."""
    chains = TaggingData(run).tagging("train")
    chains = chains.select(np.random.default_rng(run.settings.seed).permutation(len(chains)))
    return regrets(chains, loss, delays, bound, passes)


def regrets(
    chains: Tagging, loss: str, delays: list[int], bound: float, passes: int
) -> Iterator[Row]:
    """Yield, for each delay and stop, the online loss so far and bounds on the least fixed loss."""
    stops = sorted({max(len(chains) >> halvings, 1) for halvings in range(_HALVINGS)})
    problem: Problem = chains
    starts = chains.features.offsets  # the first token of each step
    if loss == "logistic":
        chains = replace(chains, rows=chains.rows._replace(order=0))
        problem, stops = Classifying.of(chains, soft=True), starts[stops].tolist()
        starts = np.arange(len(problem) + 1)
    size = (problem.shape.rows - 1) * problem.shape.columns
    theorem = RegretTheorem(bound * math.sqrt(2 * size), gradient_bound(chains, starts))
    best = [least_loss(problem.select(np.arange(stop)), bound, passes) for stop in stops]
    for delay in delays:
        learner, online = theorem.learner(problem, delay, bound), 0.0
        for (first, last), fixed in zip(pairwise([0, *stops]), best, strict=True):
            online += learner.learn(np.arange(first, last), first).loss
            yield {
                "loss": loss,
                "delay": delay,
                "steps": last,
                "online": online,
                "fixed": fixed.high,
                "fixed_low": fixed.low,
                "rate": theorem.rate(delay),
                "guarantee": theorem.guarantee(delay, last),
            }


def gradient_bound(chains: Tagging, starts: np.ndarray) -> float:
    """Bound the length of every gradient, when step i covers tokens starts[i] to starts[i + 1].

    A predicate that fires c times in a step adds at most c to gold's weights and takes as much from
    others, so it adds at most 2 c^2 to the squared length. Each order of transitions counts as a
    predicate that fires at every token.
    """
    lengths = np.diff(starts)
    steps = np.repeat(np.arange(len(lengths)), lengths)
    squares = chains.rows.order * lengths.astype(float) ** 2
    for ids in (chains.features.nodes, chains.features.edges):
        fired, counts = np.unique((steps[:, None] << 32 | ids)[ids != ABSENT], return_counts=True)
        squares += np.bincount(fired >> 32, counts**2, len(lengths))
    return math.sqrt(2 * squares.max())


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
            learner = THEOREM.learner(problem, delay, BOUND)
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
