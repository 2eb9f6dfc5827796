import subprocess
import sys

import numpy as np
import pytest
from peeking import digest, inner

import mixtron
from mixtron import InputError
from mixtron.corpus import schemes
from mixtron.corpus.in_memory import from_sentences
from mixtron.corpus.table import concatenate
from mixtron.recipes import settings_for
from mixtron.settings import Settings
from mixtron.training.fit import FitOptions, fit


def test_early_stopping_keeps_the_best_epoch(ner, tables):
    settings = Settings(features="ner", epochs=50, patience=2)
    outcome = fit("ner", settings, tables["train"], tables["dev"])
    model, scores = outcome.models["averaged"], [epoch.dev["averaged"] for epoch in outcome.epochs]
    assert model.card.epoch == np.argmax(scores) + 1 == len(scores) - 2
    assert "not improved for 2" in outcome.stop.reason
    kept = mixtron.score(ner["dev"], model.predict(tables["dev"]), task="ner")
    assert kept["f1"] == pytest.approx(max(scores))


def test_asking_for_both_kinds_of_weights_changes_neither(tables):
    settings, data = Settings(features="ner", patience=2), (tables["train"], tables["dev"])
    both = fit("ner", settings, *data, options=FitOptions(all_weights=True)).models
    for kind, model in both.items():
        alone = fit("ner", settings.model_copy(update={"weights": kind}), *data)
        assert digest(alone.models[kind]) == digest(model)


def test_only_a_run_that_stops_by_itself_has_converged(tables):
    capped, free = (
        fit("ner", Settings(epochs=n, tolerance=0.05), tables["train"]) for n in (3, 500)
    )
    assert (capped.stop.converged, free.stop.converged) == (False, True)
    assert len(free.epochs) < 500


def test_refit_trains_on_train_and_dev_for_the_chosen_epochs(tables):
    refitted = fit("ner", Settings(epochs=6, refit=True), tables["train"], tables["dev"]).models[
        "averaged"
    ]
    both = concatenate([tables["train"], tables["dev"]])
    assert digest(refitted) == digest(
        fit("ner", Settings(epochs=refitted.card.epoch), both).models["averaged"]
    )


@pytest.mark.parametrize("values", [{"order": 1}, {"order": 2}, {"learner": "maxent", "order": 2}])
def test_legal_decoding_gives_only_legal_sequences(tables, values):
    def ill_formed(legal):
        corpus = tables["train"].select(np.arange(40))
        corpus = corpus.with_columns(
            {"label": schemes.convert(corpus.column("label"), corpus.offsets, "iobes")}
        )
        (model,) = fit("ner", Settings(legal=legal, epochs=2, **values), corpus).models.values()
        paths = [
            path
            for best in model.predict_nbest(tables["dev"].select(np.arange(30)), 5)
            for path, _ in best
        ]
        flat = from_sentences([[("w", label) for label in path] for path in paths], labelled=True)
        return (
            schemes.convert(flat.column("label"), flat.offsets, "iobes").values()
            != flat.column("label").values()
        )

    assert ill_formed(legal=False)
    assert not ill_formed(legal=True)


def test_output_is_in_the_inputs_scheme():
    sentence = [("a", "I-X"), ("b", "B-X"), ("c", "O"), ("d", "I-Y"), ("e", "I-Y")]
    model = mixtron.train([sentence] * 5, task="ner", scheme="iobes")
    assert set(inner(model).labels) == {"S-X", "O", "B-Y", "E-Y"}
    assert model.predict([list("abcde")]) == [[label for _, label in sentence]]


def test_an_unseen_label_is_one_warning_and_an_error_in_the_score(caplog):
    train, dev = [[("a", "B-X")]], [[("a", "B-X")], [("a", "B-LST")], [("a", "B-LST")]]
    model = mixtron.train(train, dev=dev, task="chunk")
    assert inner(model).card.dev_score == pytest.approx(100 / 3)
    assert caplog.text.count("B-LST") == 1


@pytest.mark.parametrize(("label", "hint"), [("NN", "--task"), ("o", "capitals")])
def test_other_labels_under_a_span_task_are_refused_by_line(write, label, hint):
    with pytest.raises(InputError, match=f":3: '{label}' is not a span label.*{hint}"):
        mixtron.train(write(f"a O\n\nb {label}\n"), task="ner")


def test_two_thousand_labels_train_and_words_as_labels_are_refused():
    def corpus(labels):
        return [[(f"w{n}", f"L{n}"), (f"w{n + 1}", f"L{n + 1}")] for n in range(0, labels, 2)]

    assert (
        len(
            mixtron.train(
                corpus(2000)[:1000], task="pos", features="words", order=1, epochs=1
            ).labels
        )
        == 2000
    )
    with pytest.raises(InputError, match=r"5,000 different labels.*--label-column"):
        mixtron.train(corpus(5000), task="pos", order=1)
    with pytest.raises(InputError, match="--order 1"):
        mixtron.train(corpus(300), task="pos", order=2)


@pytest.mark.parametrize("order", [1, 2])
def test_a_sentence_of_100_000_tokens(order):
    sentence = [("a", "X"), ("b", "Y")] * 50_000
    model = mixtron.train([sentence], task="pos", features="words", epochs=3, order=order)
    assert model.predict([[word for word, _ in sentence]]) == [[label for _, label in sentence]]


def test_a_legal_labelling_exists_whatever_training_held():
    model = mixtron.train([[("a", "B-X"), ("b", "E-X")]], task="ner")
    assert model.predict([["a"]]) == [["O"]]


def test_a_label_that_conversion_makes_known_is_no_warning(caplog):
    mixtron.train([[("a", "I-X"), ("b", "O")]], dev=[[("a", "I-X"), ("a", "B-X")]], task="ner")
    assert not caplog.text


def test_a_span_corpus_without_spans_is_warned_of(caplog):
    mixtron.train([[("a", "O")]], task="ner", epochs=1)
    assert "every label is O" in caplog.text


def test_the_published_rule_stops_at_the_first_three_steady_epochs_and_keeps_the_last(tables):
    settings = Settings(epochs=200, tolerance=2.0, steady_epochs=3, final_weights=True)
    outcome = fit("ner", settings, tables["train"], tables["dev"])
    errors = [100 * epoch.progress.mistakes / len(tables["train"]) for epoch in outcome.epochs]
    steady = [np.abs(np.diff(errors[end - 4 : end])).max() < 2 for end in range(4, len(errors) + 1)]
    assert steady == [False] * (len(steady) - 1) + [True]
    without_dev = fit("ner", Settings(epochs=len(errors)), tables["train"])
    assert digest(outcome.model) == digest(without_dev.model)


def test_without_shuffling_the_seed_changes_nothing_and_a_permutation_does(tables):
    first, second, permuted = (
        digest(fit("ner", Settings(epochs=2, shuffle=False, **values), tables["train"]).model)
        for values in ({"seed": 1}, {"seed": 2}, {"permutation": 2})
    )
    assert first == second != permuted


def test_shards_default_to_the_mixing_that_keeps_up_with_serial_training(ner):
    def dev_score(**settings):
        model = mixtron.train(ner["train"], task="ner", dev=ner["dev"], epochs=5, **settings)
        return inner(model).card.dev_score

    assert dev_score(shards=100) > dev_score() - 2 > dev_score(shards=100, mixing="uniform")


def test_the_baseline_and_other_systems_keep_the_papers_mixing():
    for recipe, given in [
        ("baseline", {}),
        ("best", {"mixing": "uniform"}),
        ("best", {"system": "mix"}),
    ]:
        start = {"recipe": recipe, "learner": "ssvm"}
        settings = settings_for("ner", start | {"shards": 4} | given)
        serial = settings_for("ner", start)
        assert (settings.mixing, settings.rounds, settings.c) == ("uniform", 1, serial.c)
    chosen = settings_for("ner", {"shards": 4, "c": 2, "rounds": 3})
    assert (chosen.mixing, chosen.rounds, chosen.c) == ("per-weight", 3, 2)


def test_a_recipe_is_chosen_by_name(cli, toy, tmp_path):
    def command(recipe):
        options = "--task", "ner", "--epochs", 2, "--set", f"recipe={recipe}"
        return cli("train", toy / "dev.conll", "-o", tmp_path / "m", *options)

    assert command("collins").code == 0
    model = mixtron.train(toy / "dev.conll", task="ner", recipe="collins", epochs=2)
    assert model.settings == mixtron.load(tmp_path / "m").settings
    chosen = {"learner": "perceptron", "order": 2, "shuffle": False, "epochs": 2}
    assert chosen.items() <= model.settings.items()
    refused = command("colins")
    assert refused.code == 2 and "unknown recipe 'colins'; did you mean 'collins'?" in refused.err


def test_predict_parses_no_yaml(ner_model, toy):
    command = [sys.executable, "-X", "importtime", "-m", "mixtron", "predict", ner_model]
    ran = subprocess.run([*command, toy / "dev.conll"], capture_output=True, text=True, check=True)
    assert "ruamel" not in ran.stderr
