import numpy as np
import pytest
from peeking import digest, inner, named_weights

import mixtron
from mixtron.corpus.in_memory import from_sentences
from mixtron.features.extractor import Extractor, hashed
from mixtron.features.templates import parse_templates


def test_the_hashed_inner_product_is_unbiased_with_the_papers_variance():
    """Each template hashes the same six words under another seed."""
    x, y, buckets = np.array([1, -2, 0.5, 3, 0, 1]), np.array([2, 1, -1, 1, 2, 0]), 4
    corpus, products = from_sentences([list("abcdef")], labelled=False), []
    for batch in range(20):
        text = "\n".join(f"U{batch}-{n}:%x[0,0]" for n in range(1000))
        features = hashed(Extractor.blank(text, parse_templates(text, "t")), corpus, 2, 1).extract(
            corpus
        )
        for rows, signs in zip(features.nodes.T, features.scales.T, strict=True):
            products.append(np.bincount(rows, signs * x, 5) @ np.bincount(rows, signs * y, 5))
    terms = np.outer(x**2, y**2) + np.outer(x * y, x * y)
    variance = (terms.sum() - terms.trace()) / buckets
    assert np.mean(products) == pytest.approx(x @ y, abs=4 * np.sqrt(variance / len(products)))
    assert np.var(products) == pytest.approx(variance, rel=0.05)


@pytest.mark.parametrize("learner", ["perceptron", "mira", "ssvm", "maxent", "crf"])
def test_without_collisions_hashing_changes_only_signs(write, tmp_path, learner):
    sentences = [[("a", "X"), ("b", "Y"), ("a", "Y")], [("c", "X"), ("a", "X")], [("b", "X")]]
    given = {
        "task": "pos",
        "learner": learner,
        "features": write("word[0]\nword[1]\npair: word[0]"),
        "epochs": 5,
    }
    plain = mixtron.train(sentences, **given)
    mixtron.train(sentences, hash_bits=18, **given).save(tmp_path / "model")
    model = mixtron.load(tmp_path / "model")
    assert inner(model).summary(0)["hashing"]["colliding_percent"] == 0
    unhashed = {}
    for (name, label), weight in named_weights(model).items():
        _, bucket, rest = name.partition(": ")
        unhashed[rest[1:] if bucket else name, label] = -weight if rest[:1] == "-" else weight
    assert unhashed == pytest.approx(named_weights(plain), abs=1e-3)
    assert any(": -" in name for name, _ in named_weights(model))
    scores = [[s for _, s in m.predict_nbest([["a", "c", "b"]], 8)[0]] for m in (plain, model)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-2)


def test_a_crowded_bucket_names_its_commonest_predicates(ner):
    model = mixtron.train(ner["train"], task="ner", features="words", scheme="iob2", hash_bits=6)
    summary = inner(model).summary(500)
    assert summary["hashing"]["buckets"] == 2**6 // 7
    assert summary["hashing"]["colliding_percent"] == 100
    assert any(
        entry["feature"].split(": ")[-1][1:].startswith("bias, ") for entry in summary["features"]
    )
    with pytest.raises(mixtron.InputError, match="leaves no room"):
        mixtron.train(ner["train"], task="ner", hash_bits=2)


def test_features_mapped_from_disk_and_a_short_index_change_no_weight(ner, monkeypatch):
    def trained():
        model = mixtron.train(ner["train"], task="ner", hash_bits=18, epochs=2)
        return digest(model), inner(model).summary(0)["hashing"]["hashed_predicates"]

    whole = trained()
    monkeypatch.setattr("mixtron.storage.mapped._IN_MEMORY_BYTES", 0)
    monkeypatch.setattr("mixtron.features.extractor.INDEXED_TOKENS", 100)
    mapped = trained()
    assert mapped[0] == whole[0]
    assert mapped[1] < whole[1]
