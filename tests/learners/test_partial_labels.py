import itertools
import logging

import numpy as np
import pytest
from naive import assert_gradient

import mixtron
from mixtron import InputError
from mixtron.corpus import partial_labels, schemes
from mixtron.corpus.table import Column
from mixtron.parallel.communicator import Communicator
from mixtron.settings import Settings
from mixtron.sources.held_out import fold_splits
from mixtron.sources.prepare import prepare
from mixtron.sources.registry import CorpusSpec
from mixtron.tasks import TASKS
from mixtron.training.fit import fit
from mixtron.training.tagger_setup import TaggerSetup

SCHEMES = ("io", "iob1", "iob2", "ioe1", "ioe2", "iobes")


def hidden(sentences, share=0.3, blank=None):
    random = np.random.default_rng(0)
    return [
        [(*token[:-1], blank if random.random() < share else token[-1]) for token in own]
        for own in sentences
    ]


def as_text(sentences):
    return "".join("".join(" ".join(token) + "\n" for token in own) + "\n" for own in sentences)


def learnable(sentences):
    return TASKS["ner"].learnable(TASKS["ner"].from_sentences(sentences))


@pytest.mark.parametrize("given", SCHEMES)
@pytest.mark.parametrize("wanted", ["iob1", "iob2", "iobes"])
def test_a_converted_label_is_any_that_some_completion_has(given, wanted):
    offsets, possible = np.array([0, 4]), {}
    for labels in itertools.product(["O", "B-X", "I-X", "B-Y"], repeat=4):
        own = schemes.convert(Column.of(labels), offsets, given)
        other = schemes.convert(own, offsets, wanted).values()
        for mask in ((1, 0, 0, 0), (0, 1, 0, 0), (0, 1, 0, 1)):
            seen = tuple(
                schemes.NOT_KNOWN if m else x for m, x in zip(mask, own.values(), strict=True)
            )
            possible.setdefault(seen, []).append(other)
    for seen, completions in possible.items():
        found = partial_labels.converted(Column.of(seen), offsets, given, wanted).values()
        for t in (t for t in range(4) if seen[t] != schemes.NOT_KNOWN):
            truth, options = {own[t] for own in completions}, set(found[t].split(partial_labels.OR))
            assert truth <= options
            if schemes.NOT_KNOWN not in seen[max(t - 1, 0) : t + 2]:
                assert options == truth


def test_a_hidden_start_does_not_pass_for_another_scheme():
    labels = Column.of(["\0", "I-X", "O", "\0", "I-X", "O", "B-X", "I-X", "O"])
    assert partial_labels.scheme_of(labels, np.array([0, 9])) == "iob2"


@pytest.mark.parametrize("values", [{"cutoff": 1}, {"scheme": "iobes", "legal": True}], ids=str)
@pytest.mark.parametrize("pairs", ["", "pair: pos[0]"])
def test_the_crfs_gradient_matches_finite_differences(ner, write, values, pairs):
    settings = Settings(
        features=str(write(f"word[0].suffix(1)\npos[0]\n{pairs}")), learner="crf", **values
    )
    trainer = TaggerSetup("ner", settings, learnable(hidden(ner["train"][:25])), None).trainer(
        Communicator(2)
    )
    assert_gradient(trainer.objective, len(trainer.state()["point"]))


def test_the_crfs_loss_is_that_of_all_the_labellings_that_agree():
    sentences = [
        [("a", "B-X"), ("b", None), ("c", "O")],
        [("b", None), ("a", "I-X")],
        [("c", "B-X"), ("b", "I-X")],
    ]
    settings = Settings(learner="crf", scheme="iobes", legal=True, epochs=3, variance=1e30)
    result, loss = fit("ner", settings, learnable(sentences)), 0
    for own, found in zip(
        sentences, result.model.predict_nbest(learnable(sentences), 999), strict=True
    ):
        agreeing = [
            s
            for labels, s in found
            if all(x in (None, y) for (_, x), y in zip(own, labels, strict=True))
        ]
        loss += np.logaddexp.reduce([s for _, s in found]) - np.logaddexp.reduce(agreeing)
    assert result.epochs[-1].progress.objective == pytest.approx(loss, abs=1e-4)


@pytest.mark.parametrize(
    ("values", "lost"),
    [
        ({}, 4),
        ({"learner": "perceptron", "shards": 3, "cutoff": 1}, 4),
        ({"learner": "crf", "epochs": 40}, 4),
        ({"learner": "logistic", "scheme": "input"}, 8),
        ({"learner": "maxent", "order": 1, "scheme": "input", "epochs": 40}, 8),
    ],
    ids=str,
)
def test_little_is_lost_with_a_third_of_the_labels(ner, values, lost):
    def score(data, threads=2):
        model = mixtron.train(data, task="ner", threads=threads, **{"epochs": 6} | values)
        return mixtron.score(ner["dev"], model.predict(ner["dev"]), task="ner")["f1"]

    partial = score(hidden(ner["train"]))
    assert partial > score(ner["train"]) - lost
    assert partial == score(hidden(ner["train"]), threads=1)


def test_a_file_says_so_by_an_underscore_and_options_still_drop_sentences(write, caplog):
    def words(text, **options):
        model = mixtron.train(
            write(f"a X\nb Y\n\n{text}"),
            task="pos",
            recipe="baseline",
            features=str(write("word[0]", "t")),
            learner="crf",
            **options,
        )
        assert model.labels == ["X", "Y"]
        return model._inner.known("word")

    with caplog.at_level(logging.WARNING):
        assert words("c Y\nd _\n\ne _\n") == {"a", "b", "c", "d"}
    assert "corpus.txt:5: 1 of 4 labels are `_`" in caplog.text
    assert "corpus.txt:7: left out 1 tokens in 1 of the 3 sentences" in caplog.text
    assert words("c Y\nd ?\n", label_map={"?": ""}) == {"a", "b", "c", "d"}
    assert words("c Y\nd nil\n\nf X\ng _\n", label_map={"nil": "_"}) == {"a", "b", "f", "g"}


def test_what_is_held_out_has_all_its_labels(ner, write):
    path = write(as_text(hidden(ner["train"], 0.02, "_")))
    splits, _ = prepare(
        CorpusSpec(title="t", task="ner", train=[str(path)], types=["PER"]), {"train": [path]}
    )
    for own in (splits, fold_splits(splits, 0, 3)):
        assert [
            schemes.NOT_KNOWN in own[s].column("label").types for s in ("train", "dev", "test")
        ] == [True, False, False]


def test_labels_that_contradict_each_other_are_refused_by_line(write):
    path = write("a B-X\nb E-X\nc O\nd S-Y\n\na B-X\nb _\nc E-Y\n")
    with pytest.raises(InputError, match=r"corpus.txt:8: in this tag scheme"):
        mixtron.train(path, task="ner")


@pytest.mark.parametrize(
    "values",
    [{}, {"order": 2}, {"learner": "maxent", "epochs": 9}, {"learner": "crf", "epochs": 9}],
    ids=str,
)
@pytest.mark.parametrize("scheme", ["iob1", "iob2", "ioe1"])
def test_a_prediction_is_the_best_that_keeps_the_known_labels(scheme, values):
    spans = Column.of(["B-X", "B-X", "I-X", "O", "B-Y", "B-X", "B-Y", "B-Y"])
    labels = schemes.convert(spans, np.array([0, 8]), scheme).values()
    sentences = [list(zip("abcdeaee", labels, strict=True))] * 3
    model = mixtron.train(sentences, task="ner", **{"epochs": 2, "features": "words"} | values)
    words = [["a", "b", "d"]]
    (ranked,) = model.predict_nbest(words, 5000)
    for known in itertools.product([None, "O", *(x for x in model.labels if "X" in x)], repeat=3):
        agreeing = [
            own for own in ranked if all(x in (None, y) for x, y in zip(known, own[0], strict=True))
        ]
        if not agreeing:
            with pytest.raises(InputError, match="no labelling has"):
                model.predict(words, known=[known])
            continue
        (found,) = model.predict_nbest(words, 5000, known=[known])
        assert sorted(x for x, _ in found) == sorted(x for x, _ in agreeing)
        assert found[0][1] == pytest.approx(agreeing[0][1], abs=1e-3)
        assert model.predict(words, known=[known]) == [found[0][0]]


def test_misc_may_lack_a_known_label_but_a_file_needs_the_column(cli, ner_model, ner, write):
    sentence = ner["dev"][0]
    rows = "".join(
        f"{t}\t{word}\t_\t{pos}\t_\t_\t_\t_\t_\t{'NER=B-ORG' if t == len(sentence) else 'A=b'}\n"
        for t, (word, pos, *_) in enumerate(sentence, 1)
    )
    options = "--label-column", "NER", "--keep-labels"
    lines = cli("predict", ner_model, write(rows, "a.conllu"), *options).out.split()
    expected = mixtron.predict(ner_model, [sentence])[0]
    assert {*expected} != {"O"}
    assert [own for own in lines if "NER=" in own] == [
        *(f"A=b|NER={label}" for label in expected[:-1]),
        "NER=B-ORG",
    ]
    assert "finds no labels" in cli("predict", ner_model, write("a X B-ORG\n"), options[2]).err


def test_the_command_keeps_a_files_labels(cli, ner_model, ner, write):
    rows = [
        [(*token[:-1], "B-ORG" if t == 1 else "_") for t, token in enumerate(own)]
        for own in ner["dev"][:9]
    ]
    found = [
        block.splitlines()
        for block in cli("predict", ner_model, write(as_text(rows)), "--keep-labels").out.split(
            "\n\n"
        )[:9]
    ]
    expected = mixtron.predict(ner_model, ner["dev"][:9])
    assert [own[1].split()[-1] for own in found] == ["B-ORG"] * 9 != [own[1] for own in expected]
    assert [own[-1].split()[-1] for own in found] == [own[-1] for own in expected]
    rows[1][0] = (*rows[1][0][:-1], "B-ORGS")
    said = cli("predict", ner_model, write(as_text(rows)), "--keep-labels").err
    assert f"corpus.txt:{len(rows[0]) + 2}: unknown label 'B-ORGS'; did you mean 'B-ORG'?" in said


def test_nothing_is_drawn_from_a_corpus_of_mostly_partial_sentences(ner, write):
    path = write(as_text(hidden(ner["train"], blank="_")))
    with pytest.raises(InputError, match="give a dev and a test set"):
        prepare(CorpusSpec(title="t", task="ner", train=[str(path)]), {"train": [path]})
