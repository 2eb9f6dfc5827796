"""The chain's features and updates, against a perceptron that enumerates labellings."""

import itertools
from collections import Counter

import numpy as np
import pycrfsuite
import pytest
from naive import features_of, same_weights
from peeking import inner, named_weights

import mixtron
from mixtron.corpus.in_memory import from_sentences
from mixtron.parallel.shards import visiting_order
from mixtron.settings import Settings
from mixtron.training.fit import FitOptions, fit
from mixtron.training.setup import Precomputed

LABELS = ["A", "B", "C"]
rng = np.random.default_rng(1)
SENTENCES = [[("a", "A"), ("b", "B"), ("c", "C")]] + [
    [(str(rng.choice(list("abcd"))), str(rng.choice(LABELS))) for _ in range(rng.integers(1, 6))]
    for _ in range(12)
]


@pytest.mark.parametrize("order", [0, 1, 2])
@pytest.mark.parametrize("cutoff", [0, 3])
def test_last_and_averaged_weights_equal_the_naive_perceptrons(write, order, cutoff):
    """It starts from arbitrary real weights, so that no two labellings tie."""
    corpus = from_sentences(SENTENCES, labelled=True)
    template = str(write("bias\nword[0]\npair: word[0]\n"))
    settings = Settings(features=template, order=order, cutoff=cutoff, epochs=3)
    start = fit("pos", settings, corpus).models["averaged"]
    values = inner(start).weights.values[1:, :3]
    values += (values != 0) * np.random.default_rng(2).normal(size=values.shape).astype(np.float32)

    weights, total, steps = Counter(named_weights(start)), Counter(), 0
    in_gold = sum((features_of(*zip(*s, strict=True), order) for s in SENTENCES), Counter())
    for epoch in (1, 2, 3):
        for index in visiting_order(np.arange(len(SENTENCES)), 1, 0, epoch):
            words, gold = zip(*SENTENCES[index], strict=True)
            candidates = [
                features_of(words, y, order) for y in itertools.product(LABELS, repeat=len(words))
            ]
            guess = max(candidates, key=lambda f: sum(weights[k] * n for k, n in f.items()))
            for sign, features in ((1, features_of(words, gold, order)), (-1, guess)):
                weights.update({k: sign * n for k, n in features.items() if in_gold[k] >= cutoff})
            total.update(weights)
            steps += 1

    models = fit(
        "pos", settings, corpus, given=Precomputed(start), options=FitOptions(all_weights=True)
    ).models
    assert not same_weights(named_weights(start), weights)
    assert same_weights(named_weights(models["last"]), weights)
    assert same_weights(named_weights(models["averaged"]), {k: v / steps for k, v in total.items()})


def test_it_scores_like_crfsuite_on_the_same_features(toy, tmp_path):
    train, test = (mixtron.read(toy / f"{s}.conll", label_column=1) for s in ("train", "test"))

    def attributes(words):
        padded = ["<", *words, ">"]
        return [["bias", *(f"{i}={padded[t + i]}" for i in range(3))] for t in range(len(words))]

    trainer = pycrfsuite.Trainer(
        "ap", {"max_iterations": 10, "feature.possible_states": True}, False
    )
    for words, labels in zip(train.words, train.labels, strict=True):
        trainer.append(attributes(words), labels)
    trainer.train(str(tmp_path / "crfsuite"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "crfsuite"))
    theirs = mixtron.score(
        test, [tagger.tag(attributes(words)) for words in test.words], task="pos"
    )
    model = mixtron.train(
        train, task="pos", features="words", epochs=10, order=1, learner="perceptron"
    )
    ours = mixtron.score(test, model.predict(test), task="pos")
    assert ours["accuracy"] == pytest.approx(theirs["accuracy"], abs=1.5)
