from dataclasses import replace

import numpy as np
import pytest

import mixtron
from mixtron.corpus import text
from mixtron.corpus.in_memory import from_sentences
from mixtron.features import mentions
from mixtron.features.extractor import Extractor, hashed
from mixtron.tasks.tagging.ranks import features_of


@pytest.mark.parametrize("anchor", mentions.ANCHORS)
def test_anchors_equal_a_plain_search(anchor, monkeypatch):
    monkeypatch.setattr(mentions, "REACH", 12)
    rng = np.random.default_rng(0)
    sentences = [rng.choice(["Al", "al", "AL", "Bo", "x"], 4).tolist() for _ in range(40)]
    corpus = replace(from_sentences(sentences, labelled=False), documents=np.arange(40) // 7)
    words, expected = corpus.column("word").values(), []
    for t, word in enumerate(words):
        near = [u for u in range(160) if u != t and abs(u - t) <= 12 and u // 28 == t // 28]
        same = sorted(
            (u for u in near if words[u].lower() == word.lower()), key=lambda u: abs(u - t)
        )
        if anchor == "cased":
            same = [u for u in same if u % 4 and words[u] != "AL"]
        else:
            same = [u for u in same if (u > t) == anchor.startswith("next")][int(anchor[-1]) - 1 :]
        expected.append(same[0] if same and word[0].isupper() else mentions.NONE)
    assert mentions.Mentions(corpus).tokens(anchor).tolist() == expected


def test_streaming_in_small_batches_sees_the_same_mentions(cli, toy, ner, tmp_path, monkeypatch):
    model = mixtron.train(ner["train"], task="ner", features="rich-ner", epochs=2)
    model.save(tmp_path / "m")
    monkeypatch.setattr(text, "_BLOCK_BYTES", 3000)
    lines = cli("predict", tmp_path / "m", toy / "train.conll", "--nbest", 1).out.splitlines()
    scores = [float(line.split()[-1]) for line in lines if line.startswith("# score")]
    assert scores == pytest.approx(
        [best[0][1] for best in model.predict_nbest(ner["train"], 1)], abs=1e-4
    )


@pytest.mark.parametrize("bits", [0, 16])
def test_some_sentences_get_the_features_that_they_have_in_the_whole(tables, monkeypatch, bits):
    for module in ("mentions", "extractor"):
        monkeypatch.setattr(f"mixtron.features.{module}.REACH", 40)
    train = tables["train"]
    blank = Extractor.for_corpus(train, "rich-ner", ())
    extractor, whole = (hashed(blank, train, bits, 9) if bits else blank).extended(train)
    for count in (1, 7, len(train) // 3, len(train)):
        sentences = np.random.default_rng(count).permutation(len(train))[:count]
        np.testing.assert_equal(features_of(extractor, train, sentences), whole.select(sentences))
    apart = extractor.extract(train.select(sentences))
    assert not np.array_equal(apart.nodes, whole.select(sentences).nodes)
