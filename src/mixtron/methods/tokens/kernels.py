"""Kernels over single features, against a linear model with hand-made conjunctions of them."""

from collections.abc import Iterator

import numpy as np

from mixtron.errors import InputError
from mixtron.jit.primitives import zeros
from mixtron.methods.tagging_data import HELD_OUT, TaggingData, error, train_voters
from mixtron.methods.tokens.dual import DualClassifying, Similarity, compare_all
from mixtron.methods.tokens.voting import TOKENS_AT_ONCE, VotedPerceptron
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.weights import Weights


def train_dual(
    run: Run, tokens: int, epochs: int, kernel: str, degree: int = 0, width: float = 0
) -> Iterator[Row]:
    """Train under one kernel, and yield the errors of the voted and of the averaged weights."""
    data = TaggingData(run, tokens)
    splits = {split: data.tokens(split) for split in data.splits}
    used = np.array([len(t.atoms) <= 1 for t in data.setup.design.extractor.nodes.templates])
    if not used.any():
        raise InputError("kernels need templates of one cell each", run.settings.features)
    if kernel == "linear, with conjunctions":
        if used.all():
            return
        used[:] = True
    similarity = Similarity.linear(size := int(used.sum()))
    if kernel == "polynomial":
        similarity = Similarity.polynomial(size, degree)
    elif kernel == "Gaussian":
        similarity = Similarity.gaussian(size, width)
    active = {split: np.compress(used, own.active, axis=1) for split, own in splits.items()}
    train = splits["train"]
    problem = DualClassifying(active["train"], train.gold, train.shape.columns, similarity)
    voters, weights = train_voters(problem, epochs, run.settings.seed)
    averaged = weights[-1]["averaged"]
    found = {split: predict(problem, voters, averaged, active[split]) for split in HELD_OUT}
    label = {"kernel": kernel, "degree": degree or None, "width": width or None}
    sizes = {"tokens": len(problem), "support": int(averaged.used[0]) - 1}
    for way in ("voted", "averaged"):
        errors = {split: error(found[split][way], splits[split].gold) for split in HELD_OUT}
        yield {**label, "weights": way, **sizes, **errors}


def predict(
    problem: DualClassifying, voters: VotedPerceptron, averaged: Weights, active: np.ndarray
) -> dict[str, np.ndarray]:
    """Label some tokens by the vote, and by the averaged weights."""
    dual, moves, voted, by_average = problem.structure(), voters.moves.tocsc(), [], []
    slots = averaged.slot_of[moves.indices].astype(np.intp)  # a move has just one row
    for first in range(0, len(active), TOKENS_AT_ONCE):
        some = active[first : first + TOKENS_AT_ONCE]
        table = zeros(len(some), len(averaged.values))
        compare_all(dual, averaged, some, table)
        voted.append(voters.count(table.take(slots, axis=1) * moves.data)[:, -1].argmax(axis=1))
        by_average.append((table @ averaged.values)[:, : problem.labels].argmax(axis=1))
    return {"voted": np.concatenate(voted), "averaged": np.concatenate(by_average)}
