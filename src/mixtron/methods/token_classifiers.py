"""Token classifiers: four ways to predict from one perceptron, its kernels, and two baselines."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from mixtron.errors import InputError
from mixtron.jit.primitives import zeros
from mixtron.methods.counting import Counts, naive_bayes, rocchio
from mixtron.methods.dual import DualClassifying, Similarity, compare_all
from mixtron.methods.tagging_data import HELD_OUT, TaggingData, error, train_voters
from mixtron.methods.voting import TOKENS_AT_ONCE, VotedPerceptron, drawn
from mixtron.parallel.shards import deal
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import Weights

_SHARDS = 4
_SMOOTHINGS = (0.001, 0.01, 0.1, 1.0)  # dev chooses


def classify_tokens(run: Run, epochs: int) -> Iterator[Row]:
    """Yield each method's test error by epoch, for a multiclass and a binary problem."""
    data = TaggingData(run)
    splits = [data.tokens(split) for split in data.splits]
    commonest = int(np.bincount(splits[0].gold).argmax())
    name = data.setup.design.labelling.labels[commonest]
    for problem, (train, dev, test) in (
        ("multiclass", splits),
        (f"{name} or not", [_binary(tokens, commonest) for tokens in splits]),
    ):
        curves = _perceptrons(train, test, epochs, run.settings.seed)
        curves |= {method: [e] * epochs for method, e in _baselines(train, dev, test).items()}
        yield from ({"problem": problem, "method": m, "errors": c} for m, c in curves.items())


def _binary(tokens: Classifying, label: int) -> Classifying:
    """Relabel tokens for the binary perceptron: two labels' weights stay opposite."""
    gold = (tokens.gold != label).astype(np.int32)
    return replace(tokens, gold=gold, shape=tokens.shape._replace(columns=2))


def _perceptrons(
    train: Classifying, test: Classifying, epochs: int, seed: int
) -> dict[str, list[float]]:
    voters, weights = train_voters(train, epochs, seed)
    votes = voters.votes(test.active)
    predictions = {
        "last": [test.predict(each["last"]) for each in weights],
        "random": drawn(votes, np.random.default_rng(seed)).T,
        "voted": votes.argmax(axis=2).T,
        "averaged": [test.predict(each["averaged"]) for each in weights],
    }
    return {way: [error(p, test.gold) for p in by_epoch] for way, by_epoch in predictions.items()}


def _baselines(train: Classifying, dev: Classifying, test: Classifying) -> dict[str, float]:
    shards = deal(len(train), min(_SHARDS, len(train)), "contiguous", 0)
    counts = reduce(operator.add, (Counts.of(train.select(shard)) for shard in shards))
    smoothed = (naive_bayes(counts, smoothing) for smoothing in _SMOOTHINGS)
    bayes = min(smoothed, key=lambda model: error(model.predict(dev.active), dev.gold))
    models = {"naive Bayes": bayes, "Rocchio": rocchio(counts)}
    return {name: error(model.predict(test.active), test.gold) for name, model in models.items()}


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
