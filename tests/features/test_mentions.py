from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import mixtron
from mixtron.cli import predict
from mixtron.corpus import text
from mixtron.corpus.in_memory import from_sentences
from mixtron.corpus.options import ReadOptions
from mixtron.features import mentions
from mixtron.features.extractor import Extractor, hashed
from mixtron.models.loading import load_model
from mixtron.recipes import settings_for
from mixtron.structures.interface import begin_epoch
from mixtron.training.ranks import features_of
from mixtron.training.tagger_setup import TaggerSetup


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


@pytest.mark.parametrize("options", [(), ("--text",), ("--text", "--to", "conllu")])
def test_threads_change_no_prediction(cli, toy, ner, write, tmp_path, monkeypatch, options):
    mixtron.train(ner["train"], task="ner", epochs=1, without=["tags"]).save(tmp_path / "m")
    monkeypatch.setattr(text, "_BLOCK_BYTES", 3000)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: range(3), raising=False)
    raw = write("\n\n".join(map(" ".join, ner["dev"].words)), "raw.txt")
    given = "predict", tmp_path / "m", raw if options else toy / "train.conll", *options
    assert cli(*given, "--threads", 1).out == cli(*given).out != ""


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


def test_each_epoch_hides_the_context_of_other_sentences(tables):
    train, settings = tables["train"], settings_for("ner", {})
    setup = TaggerSetup("ner", settings, train, None)
    problem, extractor = setup.problem, setup.design.extractor
    whole, alone = (extractor.extract(own).nodes for own in (train, train.as_separate_documents()))
    some = np.arange(len(train))[::-3]
    selected, varies, hidden = problem.select(some), np.any(whole != alone, axis=1), []
    for epoch in (1, 2):
        begin_epoch(problem, epoch)
        begin_epoch(selected, epoch)
        np.testing.assert_equal(selected.features, problem.features.select(some))
        is_whole, is_alone = (np.all(problem.features.nodes == own, 1) for own in (whole, alone))
        by_sentence = np.logical_and.reduceat([is_whole, is_alone], train.offsets[:-1], axis=1)
        assert by_sentence.any(axis=0).all() and 0.4 < is_alone[varies].mean() < 0.6
        hidden.append(is_alone[varies])
    assert 0.4 < np.mean(hidden[0] != hidden[1]) < 0.6


def test_the_default_model_learns_to_do_without_other_mentions():
    """A name is a person after mister, which its next mention gives away too."""
    train = []
    for number in range(60):
        name, (cue, label) = f"N{number}", [("mister", "B-PER"), ("lake", "B-LOC")][number % 2]
        train += [[(cue, "O"), (name, label)]] * 4

    def margin(**settings):
        model = mixtron.train(train, task="ner", **settings)
        (_, best), (_, second) = model.predict_nbest([["lake", "N99"]], 2)[0]
        return best - second

    assert margin() > 1.2 * margin(context_dropout=0)


@pytest.fixture(scope="module")
def default_model(ner, tmp_path_factory):
    path = tmp_path_factory.mktemp("mentions") / "model"
    mixtron.train(ner["train"], task="ner", epochs=2).save(path)
    return path


def answers(model, pieces, monkeypatch, **options):
    """List how many pieces of a pipe had been read when each sentence was answered."""
    read = []
    monkeypatch.setattr(
        text, "_byte_blocks", lambda _: (read.append(0) or p.encode() for p in pieces)
    )
    frames = predict._frames(load_model(model), Path("-"), ReadOptions(), **options)
    return [len(read) for frame in frames for _ in range(len(frame.batch.corpus))]


@pytest.mark.parametrize("start", ["-DOCSTART- -X-\n\n", "-DOCSTART- -X-\n", "# newdoc id = b\n"])
def test_only_the_end_of_a_document_flushes_unless_asked(default_model, monkeypatch, start):
    one = "Baba NNP\nsang VB\n\n"
    pieces = [f"{start}{one}", one, f"{one}{start}{one}", one, start, one, one]
    assert answers(default_model, pieces, monkeypatch, each_sentence=False) == [3, 3, 3, 5, 5, 7, 7]
    assert answers(default_model, pieces, monkeypatch, each_sentence=True) == [1, 2, 3, 3, 4, 6, 7]


def test_each_sentence_is_labelled_as_a_call_of_its_own(cli, toy, ner, default_model):
    ran = cli("predict", default_model, toy / "dev.conll", "--each-sentence", "--nbest", 1)
    scores = [
        float(line.split()[-1]) for line in ran.out.splitlines() if line.startswith("# score")
    ]
    model = mixtron.load(default_model)
    alone = [model.predict_nbest([sentence], 1)[0][0][1] for sentence in ner["dev"]]
    assert scores == pytest.approx(alone, abs=1e-4)
    assert alone != [best[0][1] for best in model.predict_nbest(ner["dev"], 1)]
