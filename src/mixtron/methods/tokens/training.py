"""Token classifiers: four ways to predict from one perceptron, and two baselines that count."""

import operator
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce

import numpy as np

from mixtron.methods.tagging_data import TaggingData, error, train_voters
from mixtron.methods.tokens.counting import Counts, naive_bayes, rocchio
from mixtron.methods.tokens.voting import drawn
from mixtron.parallel.shards import deal
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures.tokens import Classifying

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
