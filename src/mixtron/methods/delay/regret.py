"""The regret of delayed, projected descent: its online loss, less that of the best fixed weights.

One pass is made over the shuffled sentences, and stopped now and then to look back. A step, and so
a delay, is a token for the logistic loss and a sentence for the structured hinge.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from mixtron.features.keys import ABSENT
from mixtron.learners.online import OnlineLearner, UpdateOptions
from mixtron.learners.rules import Descent
from mixtron.methods.delay.hindsight import least_loss
from mixtron.methods.delay.theorem import RegretTheorem
from mixtron.methods.tagging_data import TaggingData
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.tagging import Tagging
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import zero_weights

if TYPE_CHECKING:
    from mixtron.structures.interface import Problem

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
        rule, weights, online = Descent(theorem.rate(delay)), zero_weights(problem.shape), 0.0
        learner = OnlineLearner(problem.structure(), rule, weights, UpdateOptions(delay, bound))
        for (first, last), fixed in zip(pairwise([0, *stops]), best, strict=True):
            online += learner.learn(np.arange(first, last), first).loss
            yield {
                "loss": loss,
                "delay": delay,
                "steps": last,
                "online": online,
                "fixed": fixed.high,
                "fixed_low": fixed.low,
                "rate": rule.rate,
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
