"""Seconds to bring the same objective as low as the peer has it after its first 100 iterations.

The CRF has the features that gold has, as is CRFsuite's default, and variance 1. MaxEnt is of
order 0, and scikit-learn gets the same matrix in float32. Our times include our set-up.
"""

import time
import warnings
from pathlib import Path

import numpy as np
from corpora import setup_on
from crfsuite import trainer_for
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from timing import heading, in_turn, row, timed, times

from mixtron.parallel.communicator import Communicator
from mixtron.training.tagger_setup import TaggerSetup

ITERATIONS = 100
CORPORA = ("conll2000-np", "conll2002-es")


def _seconds_to(target: float, setup: TaggerSetup, threads: int = 1) -> list[float]:
    started, trainer = time.perf_counter(), setup.trainer(Communicator(threads))
    for iteration in range(1, 10 * ITERATIONS):
        progress = trainer.epoch(iteration)
        if progress.objective is not None and progress.objective <= target:
            return [time.perf_counter() - started]
        if progress.finished:
            break
    return [float("inf")]


def _crf(name: str, stored: str, repeats: int) -> None:
    setup = setup_on(name, learner="crf", cutoff=1, variance=1.0)
    peer = trainer_for(setup, "lbfgs", c2=0.5, max_iterations=ITERATIONS)
    setup.trainer(Communicator()).epoch(1)

    def theirs() -> list[float]:
        peer.train(stored)
        return [sum(step["time"] for step in peer.logparser.iterations)]

    def ours(threads: int) -> list[float]:
        return _seconds_to(peer.logparser.last_iteration["loss"], setup, threads)

    (their_time,), (one,), (two,) = in_turn(repeats, theirs, lambda: ours(1), lambda: ours(2))
    reached = peer.logparser.last_iteration["loss"]
    row(
        f"CRF, {name}",
        reached,
        their_time,
        one,
        times(their_time, one),
        two,
        times(their_time, two),
    )


def _maxent(name: str, repeats: int) -> None:
    setup = setup_on(name, learner="maxent", order=0, variance=1.0)
    ids, gold = setup.problem.features.nodes, setup.problem.gold
    places = np.nonzero(ids)[0].astype(np.int32), ids[ids > 0].astype(np.int32) - 1
    matrix = sparse.csr_array((np.ones(len(places[0]), np.float32), places))
    peer = LogisticRegression(C=1.0, fit_intercept=False, max_iter=ITERATIONS, tol=0)
    setup.trainer(Communicator()).epoch(1)

    def reached() -> float:
        loss = log_loss(gold, peer.predict_proba(matrix), normalize=False)
        return float(loss + np.square(peer.coef_, dtype=float).sum() / 2)

    with warnings.catch_warnings(action="ignore"):  # that it has not converged
        (their_time,), (one,) = in_turn(
            repeats,
            lambda: timed(lambda: peer.fit(matrix, gold))[:1],
            lambda: _seconds_to(reached(), setup),
        )
    row(f"MaxEnt, {name}", reached(), their_time, one, times(their_time, one), "", "")


def measure(scratch: Path, repeats: int) -> None:
    heading(
        "model", "objective", "peer (s)", "1 thread (s)", "speed-up", "2 threads (s)", "speed-up"
    )
    for name in CORPORA:
        _crf(name, str(scratch / "model"), repeats)
    _maxent(CORPORA[0], repeats)
