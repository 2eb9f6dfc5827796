import itertools
import math

import numpy as np
import pycrfsuite
import pytest
from naive import all_paths, assert_gradient, path_score, random_lattice

import mixtron
from mixtron.inference.forward_backward import forward_backward
from mixtron.learners import crf
from mixtron.parallel.communicator import Communicator
from mixtron.settings import Settings
from mixtron.training.fit import fit
from mixtron.training.tagger_setup import TaggerSetup


@pytest.mark.parametrize(
    ("length", "labels", "varies"), [(1, 3, False), (4, 3, True), (3, 17, False)]
)
def test_marginals_equal_enumeration(length, labels, varies):
    lattice = random_lattice(
        np.random.default_rng(0), length, labels, 1, varies=varies, forbidden=0.3, peaked=3
    )
    mass = {path: math.exp(path_score(lattice, path)) for path in all_paths(lattice, length)}
    expected = np.zeros((length + 1, *lattice.pair.shape[1:]))
    for path, weight in mass.items():
        expected[range(length), [labels, *path[:-1]], path] += weight / sum(mass.values())
    nodes, pairs = np.zeros_like(lattice.emit), np.zeros(expected.shape, np.float32)
    log_z = forward_backward(
        lattice, length, nodes, pairs, np.zeros((2, nodes.shape[1]), np.float32)
    )
    assert log_z == pytest.approx(math.log(sum(mass.values())), abs=1e-4)
    np.testing.assert_allclose(pairs, expected, atol=1e-5)
    np.testing.assert_allclose(nodes, expected[:length].sum(axis=1), atol=1e-5)


@pytest.mark.parametrize("values", [{}, {"cutoff": 1, "legal": True}, {"hash_bits": 10}], ids=str)
@pytest.mark.parametrize("pairs", ["", "pair: pos[0]"])
def test_the_gradient_matches_finite_differences(tables, write, monkeypatch, values, pairs):
    monkeypatch.setattr(crf, "_BLOCK_BYTES", 6000)  # several blocks
    template = write(f"bias\nword[0].suffix(1)\nb: pos[0]\nb: pos[1]\n{pairs}")
    settings = Settings(features=str(template), learner="crf", variance=2.0, **values)
    trainer = TaggerSetup("ner", settings, tables["train"].select(np.arange(25)), None).trainer(
        Communicator(2)
    )
    assert_gradient(trainer.objective, len(trainer.state()["point"]))


def test_objective_and_marginals_agree_with_crfsuite(ner, tables, write, tmp_path):
    def attributes(sentence):
        return [[f"w={word}", f"s={word[-1]}", f"p={pos}"] for word, pos, *_ in sentence]

    peer = pycrfsuite.Trainer("lbfgs", {"c2": 0.5, "epsilon": 1e-7, "delta": 1e-8}, verbose=False)
    for sentence, labels in zip(ner["train"], ner["train"].labels, strict=True):
        peer.append(attributes(sentence), labels)
    peer.train(str(tmp_path / "crfsuite"))
    tagger = pycrfsuite.Tagger()
    tagger.open(str(tmp_path / "crfsuite"))

    template = str(write("word[0]\nword[0].suffix(1)\npos[0]"))
    settings = Settings(features=template, learner="crf", cutoff=1, variance=1.0, epochs=500)
    outcome = fit("ner", settings, tables["train"])
    assert outcome.epochs[-1].progress.objective == pytest.approx(
        peer.logparser.last_iteration["loss"], rel=1e-4
    )
    agree = []
    for sentence, ours in zip(
        ner["dev"], outcome.models["last"].predict_confidence(tables["dev"]), strict=True
    ):
        agree.append(tagger.tag(attributes(sentence)) == [label for label, _, _ in ours])
        theirs = [tagger.marginal(label, t) for t, (label, _, _) in enumerate(ours)]
        assert [p for _, p, _ in ours] == pytest.approx(theirs, abs=0.02)
    assert np.mean(agree) > 0.98


@pytest.mark.parametrize(
    "values", [{"scheme": "iob1", "legal": False}, {"scheme": "iobes"}], ids=str
)
def test_a_spans_confidence_is_the_mass_of_the_labellings_that_have_it(ner, values):
    model = mixtron.train(
        ner["dev"], task="ner", learner="crf", features="words", variance=4.0, **values
    )
    words = [["in", "Baba", "."]]
    (everything,) = model.predict_nbest(words, 5000)
    whole = np.logaddexp.reduce([score for _, score in everything])

    def spans(labels):
        starts = [t for t, label in enumerate(labels) if label[0] == "B"]
        return {
            (t, labels[t], len(list(itertools.takewhile(lambda x: x[0] == "I", labels[t + 1 :]))))
            for t in starts
        }

    (found,) = model.predict_confidence(words)
    predicted = spans([label for label, _, _ in found])
    assert predicted
    assert found[0][2] is None
    for span in predicted:
        mass = sum(math.exp(score - whole) for labels, score in everything if span in spans(labels))
        assert found[span[0]][2] == pytest.approx(mass, abs=1e-4)
