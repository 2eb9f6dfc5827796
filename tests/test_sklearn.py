import itertools
import math
import pickle

import joblib
import numpy as np
import pycrfsuite
import pytest
import sklearn_crfsuite
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import make_scorer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn_crfsuite.metrics import flat_f1_score

import mixtron
from mixtron import InputError
from mixtron.sklearn import CRF, attributes

TO_THE_END = {"epsilon": 1e-7, "delta": 1e-8}


def described(sentences):
    return [
        [
            {"bias": 1.0, "word": word.lower(), "title": word.istitle(), "length": len(word) / 5}
            | {"pos": {"own": pos, "near": {token[1] for token in sentence[t + 1 : t + 3]}}}
            for t, (word, pos, *_) in enumerate(sentence)
        ]
        for sentence in sentences
    ]


@pytest.fixture(scope="module")
def data(ner):
    return described(ner["train"][:150]), ner["train"][:150].labels


@pytest.fixture(scope="module")
def held_out(ner):
    return described(ner["dev"]), ner["dev"].labels


@pytest.fixture(scope="module")
def fitted(data):
    return CRF(c1=0.1, c2=0.1, max_iterations=30).fit(*data)


@pytest.mark.parametrize(
    "token",
    [
        {"a": "x", "b": True, "c": False, "d": 2, "e": -0.5, "f": np.float32(3), "g": np.True_},
        {"a": {"b": {"c": "x", "d": 2.0}, "e": ["x", "y"]}, "f": {"z"}, "g": b"x", "": ""},
        ["a", "b:c", "é\n", b"d"],
        {b"a": 1, b"b": "c"},
        {},
    ],
    ids=str,
)
def test_tokens_are_read_as_python_crfsuite_reads_them(token, monkeypatch):
    monkeypatch.setattr(attributes, "_BATCH", 2)
    sentence = [{"a": "y"}, {"b": 1}, token]
    corpus, found = attributes.corpus_of([sentence], None), [{} for _ in sentence]
    for t, name, value in zip(
        corpus.owners, corpus.attributes.values(), corpus.values, strict=True
    ):
        found[t][name] = value
    assert found == pycrfsuite.ItemSequence(sentence).items()


@pytest.mark.parametrize(
    "arguments",
    [
        {},
        {"c1": 0.3, "c2": 0.3},
        {"c2": 0.1, "min_freq": 2.5, "all_possible_transitions": True},
        {"c1": 0.1, "c2": 0.1, "all_possible_states": True, "all_possible_transitions": True},
    ],
    ids=str,
)
def test_the_minimum_is_crfsuites(data, held_out, arguments):
    ours, theirs = (
        kind(**arguments, **TO_THE_END).fit(*data) for kind in (CRF, sklearn_crfsuite.CRF)
    )
    losses = [own.training_log_.last_iteration["loss"] for own in (ours, theirs)]
    assert losses[0] == pytest.approx(losses[1], rel=1e-4)
    assert ours.classes_ == theirs.classes_
    for name in ("state_features_", "transition_features_"):
        a, b = getattr(ours, name), getattr(theirs, name)
        assert max(abs(a.get(key, 0) - b.get(key, 0)) for key in {*a, *b}) < 0.1
        assert len(a.keys() ^ b.keys()) <= 0.02 * len(b) * ("c1" in arguments)
    assert len({*ours.attributes_} ^ {*theirs.attributes_}) <= 0.02 * theirs.num_attributes_
    for sentence in held_out[0][:20]:
        marginals = (own.predict_marginals_single(sentence) for own in (ours, theirs))
        for found, expected in zip(*marginals, strict=True):
            assert found == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize(
    "arguments",
    [
        {"algorithm": "ap"},
        {"algorithm": "pa"},
        {"algorithm": "pa", "pa_type": 0, "averaging": False},
        {"algorithm": "l2sgd", "c2": 0.1},
    ],
    ids=str,
)
def test_the_other_algorithms_are_as_accurate_as_theirs(data, held_out, arguments):
    ours, theirs = (
        kind(max_iterations=20, **arguments).fit(*data) for kind in (CRF, sklearn_crfsuite.CRF)
    )
    assert ours.score(*held_out) > theirs.score(*held_out) - 0.02
    assert ours.score(*held_out) == pytest.approx(
        flat_f1_score(held_out[1], ours.predict(held_out[0]), average="micro")
    )
    marginals = np.array(
        [[*p.values()] for own in ours.predict_marginals(held_out[0]) for p in own]
    )
    assert marginals.sum(axis=1) == pytest.approx(1, abs=1e-4)


def test_predictions_follow_from_the_listed_weights(fitted, held_out):
    sentence = held_out[0][0][:3]
    items, states, pairs = (
        pycrfsuite.ItemSequence(sentence).items(),
        fitted.state_features_,
        fitted.transition_features_,
    )
    scores = {
        path: sum(
            value * states.get((name, label), 0)
            for item, label in zip(items, path, strict=True)
            for name, value in item.items()
        )
        + sum(pairs.get(pair, 0) for pair in itertools.pairwise(path))
        for path in itertools.product(fitted.classes_, repeat=3)
    }
    for known in (None, [None, "I-PER", None]):
        ranked = sorted(
            (p for p in scores if not known or p[1] == known[1]), key=scores.get, reverse=True
        )
        assert fitted.predict_single(sentence, known) == list(ranked[0])
        (found,) = fitted.predict_nbest([sentence], 4, known and [known])
        assert found == [(list(path), pytest.approx(scores[path], abs=1e-4)) for path in ranked[:4]]
        mass = [
            sum(math.exp(scores[p]) for p in ranked if p[2] == label) for label in fitted.classes_
        ]
        marginals = fitted.predict_marginals_single(sentence, known)[2]
        assert [*marginals.values()] == pytest.approx(np.array(mass) / sum(mass), abs=1e-4)


@pytest.mark.parametrize("algorithm", ["lbfgs", "ap", "pa"])
def test_vectors_with_no_positive_value_separate_their_classes(algorithm):
    random = np.random.default_rng(0)
    labels = random.integers(2, size=(200, 4))
    vectors = -random.random((200, 4, 2)) - np.eye(2)[labels]
    sentences, y = [[{"v": v} for v in own] for own in vectors], np.array(["a", "_"])[labels]
    assert CRF(algorithm).fit(sentences[:150], y[:150]).score(sentences[150:], y[150:]) > 0.98


@pytest.mark.parametrize("algorithm", ["lbfgs", "ap", "pa"])
def test_labels_may_be_none(data, held_out, algorithm):
    random = np.random.default_rng(0)
    partial = [[None if random.random() < 0.3 else label for label in own] for own in data[1]]
    whole, model = (
        CRF(algorithm, max_iterations=30).fit(data[0], y, data[0], y) for y in (data[1], partial)
    )
    assert set(model.classes_) == set(whole.classes_)
    assert model.score(*held_out) > whole.score(*held_out) - 0.03
    assert model.training_log_.last_iteration["item_accuracy_float"] == pytest.approx(
        model.score(data[0], partial)
    )


def test_dev_and_threads_change_nothing_and_the_seed_does(data, held_out, fitted, capsys):
    again = (
        clone(fitted)
        .set_params(threads=1, verbose=True)
        .fit(*data, X_dev=held_out[0], y_dev=held_out[1])
    )
    assert again.state_features_ == fitted.state_features_
    assert len(capsys.readouterr().out.splitlines()) == 30
    ways = [{"threads": 1}, {"threads": 2}, {"random_state": 7}, {"shards": 1}]
    first, same, *others = (
        CRF("ap", max_iterations=3, **{"shards": 3} | own).fit(*data).state_features_
        for own in ways
    )
    assert first == same
    assert first not in others


def test_a_warm_start_goes_on_to_the_same_minimum_and_keeps_what_it_knew(data):
    cold = CRF(c2=0.1, **TO_THE_END).fit(*data)
    warm = CRF(c2=0.1, max_iterations=15, warm_start=True, **TO_THE_END).fit(*data)
    before = warm.training_log_.last_iteration["loss"]
    losses = [
        own["loss"]
        for own in warm.set_params(max_iterations=None).fit(*data).training_log_.iterations
    ]
    assert losses[0] < before
    assert losses[-1] == pytest.approx(cold.training_log_.last_iteration["loss"], rel=1e-4)
    states = warm.state_features_
    warm.fit([[["new"], ["newer"]]], [["X", "O"]])
    assert warm.classes_ == [*cold.classes_, "X"]
    assert states.items() < warm.state_features_.items()


def test_it_is_searched_over_in_a_pipeline_by_several_processes(ner):
    pipeline = make_pipeline(FunctionTransformer(list), CRF(max_iterations=20))
    scorer, sentences = make_scorer(flat_f1_score, average="weighted"), described(ner["dev"])
    search = GridSearchCV(
        pipeline,
        {"crf__c1": np.array([1000, 0.01])},
        scoring=scorer,
        cv=2,
        n_jobs=2,
        error_score="raise",
    )
    assert search.fit(sentences, ner["dev"].labels).best_params_ == {"crf__c1": 0.01}
    assert search.best_estimator_.score(sentences, ner["dev"].labels) > 0.95


def test_it_is_stored_by_joblib_or_in_a_model_file(fitted, data, held_out, tmp_path, cli, toy):
    joblib.dump(fitted, tmp_path / "crf.joblib")
    path = tmp_path / "crf.model"
    clone(fitted).set_params(model_filename=str(path)).fit(*data)
    for again in (joblib.load(tmp_path / "crf.joblib"), CRF(model_filename=path)):
        assert again.predict(held_out[0]).tolist() == fitted.predict(held_out[0]).tolist()
        assert (again.state_features_, again.size_) == (fitted.state_features_, path.stat().st_size)
    assert mixtron.load(path).labels == fitted.classes_
    assert "lacks" in cli("predict", path, toy / "dev.conll").err
    unfitted = pickle.loads(pickle.dumps(clone(fitted)))
    assert unfitted.classes_ is None
    with pytest.raises(NotFittedError):
        unfitted.predict(held_out[0])


def test_another_file_is_neither_opened_nor_replaced(data, write, ner_model):
    path = write("lCRF")
    with pytest.raises(InputError, match="not replaced"):
        CRF(model_filename=path).fit(*data)
    assert path.read_text() == "lCRF"
    with pytest.raises(InputError, match="templates"):
        CRF(model_filename=ner_model).predict(data[0])


def test_nothing_is_predicted_for_nothing(fitted):
    assert fitted.predict([]).tolist() == []
    assert [len(own) for own in fitted.predict([[], [{}], [{"unseen": 2}]])] == [0, 1, 1]
    assert fitted.predict_single([]) == fitted.predict_marginals_single([]) == []
    assert CRF().fit([[], [{}, ["a"]]], [[], ["x", "y"]]).predict_single([["a"]]) == ["y"]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({"algorithm": "arow"}, "'arow' is not offered"),
        ({"algorithm": "lbgfs"}, "did you mean 'lbfgs'"),
        ({"algorithm": "ap", "c1": 0.1}, "c1=0.1: mixtron's ap cannot honour"),
        ({"algorithm": "l2sgd", "calibration_eta": 1}, "calibration_eta=1"),
        ({"algorithm": "pa", "pa_type": 2}, "pa_type=2"),
        ({"linesearch": "StrongBacktracking"}, "linesearch="),
        ({"trainer_cls": dict}, "trainer_cls="),
        ({"shards": 2}, "shards=2"),
        ({"c2": math.nan}, "c2=nan"),
    ],
    ids=str,
)
def test_what_cannot_be_honoured_is_refused_by_name(arguments, said):
    with pytest.raises(ValueError, match=said):
        CRF(**arguments).fit([[["a"]]], [["x"]])


@pytest.mark.parametrize(
    ("token", "labels", "said"),
    [
        ({"v": math.nan}, [["x"], ["x", "y"]], "X[1][1]: 'v' is nan"),
        ({"v": {"w": [0, -math.inf]}}, [["x"], ["x", "y"]], "X[1][1]: 'v:w:1' is -inf"),
        ({"v": None}, [["x"], ["x", "y"]], "X[1][1]: 'v' is None"),
        ("word", [["x"], ["x", "y"]], "X[1][1]: a token is a dict or a list"),
        ({}, [["x"]], "y has 1 sentences, where there are 2"),
        ({}, [["x"], ["x"]], "y[1] has 1 labels for 2 tokens"),
        ({}, [["x"], ["x", 3]], "y[1][1] is 3"),
        ({}, [[None], [None, None]], "every label in y is None"),
    ],
)
def test_bad_data_is_named_with_its_place(token, labels, said):
    with pytest.raises(InputError) as caught:
        CRF().fit([[{"a": 1}], [{"a": 1}, token]], labels)
    assert said in str(caught.value)


def test_a_later_call_may_have_more_attributes_than_the_first():
    wide = {f"f{number}": True for number in range(40)}
    crf = CRF(max_iterations=5).fit([pycrfsuite.ItemSequence([wide, {"a": True}])], ["AB"])
    crf.predict_single([{"a": True}])
    assert crf.predict_single([wide] * 150) == ["A"] * 150


def test_a_warm_clone_does_not_start_from_anothers_file(data, tmp_path):
    crf = CRF("ap", max_iterations=1, warm_start=True, model_filename=tmp_path / "crf.model")
    assert clone(crf).fit(*data).state_features_ == clone(crf).fit(*data).state_features_


def test_large_weights_have_marginals_and_huge_values_are_refused(data):
    sentences = [[token | {"size": 5 * token["length"]} for token in own] for own in data[0]]
    crf = CRF("ap", max_iterations=20).fit(sentences, data[1])
    for sentence in sentences[:20]:
        (ranked,) = crf.predict_nbest([sentence], 200)
        mass = np.exp([score - ranked[0][1] for _, score in ranked])
        expected = [mass @ [own[0] == label for own, _ in ranked] for label in crf.classes_]
        found = crf.predict_marginals_single(sentence)[0]
        assert [*found.values()] == pytest.approx(np.array(expected) / mass.sum(), abs=0.01)
    with pytest.raises(InputError, match="scale the features"):
        CRF().fit([[token | {"time": 1e9} for token in own] for own in data[0]], data[1])
