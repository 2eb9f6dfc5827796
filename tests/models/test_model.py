import json
import os
import resource
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from peeking import digest, named_weights

import mixtron
from mixtron import InputError
from mixtron.models.model import MODEL_FORMAT
from mixtron.storage.archive import Format

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize(
    "values", [{}, {"order": 2, "scheme": "iobes"}, {"learner": "maxent"}], ids=str
)
def test_a_loaded_model_is_the_saved_one(ner, write, tmp_path, values):
    template = write("word[0].lower\nword[-1] word[0].suffix(2)\npair: pos[0]\nbias")
    model = mixtron.train(ner["train"], task="ner", features=template, epochs=3, **values)
    mixtron.save(model, tmp_path / "model")
    template.unlink()
    loaded = mixtron.load(tmp_path / "model")
    assert loaded.predict_nbest(ner["dev"], 2) == model.predict_nbest(ner["dev"], 2)
    assert digest(loaded) == digest(model)
    assert named_weights(loaded) == named_weights(model)
    assert loaded.settings == model.settings


@pytest.mark.parametrize("path", sorted(STORED.glob("*.model")), ids=lambda path: path.name)
def test_models_of_every_format_still_open_whole(path):
    expected, model = json.loads(path.with_suffix(".json").read_text()), mixtron.load(path)
    assert digest(model) == expected["weights_sha256"]
    assert json.loads(json.dumps(model.predict(expected["sentences"]))) == expected["predicted"]


def test_the_current_format_has_a_stored_model():
    assert list(STORED.glob(f"v{MODEL_FORMAT.version}-*.model"))


def test_damaged_newer_and_foreign_files_are_refused(ner_model, write, tmp_path):
    content = ner_model.read_bytes()
    Format("model", MODEL_FORMAT.version + 1).write(tmp_path / "newer", {}, {})
    Format("model", 1).write(tmp_path / "hollow", {}, {})
    for path, cause in (
        (write(content[:-1], "cut"), "damaged or cut off"),
        (write(content[:99] + bytes([content[99] ^ 1]) + content[100:], "flipped"), "damaged"),
        (tmp_path / "newer", "newer than"),
        (tmp_path / "hollow", "damaged"),
        (write("a O\n"), "not a mixtron model"),
        (tmp_path, "cannot read"),
    ):
        with pytest.raises(InputError, match=cause):
            mixtron.load(path)


def test_a_full_disk_leaves_the_old_file_and_nothing_else(ner_model, write, tmp_path):
    old = b"\x89mixtron model 1\nold"
    model, path = mixtron.load(ner_model), write(old, "model")
    limits, handler = (
        resource.getrlimit(resource.RLIMIT_FSIZE),
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(InputError, match="model: cannot write"):
            model.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert (os.listdir(tmp_path), path.read_bytes()) == (["model"], old)  # noqa: PTH208


def test_the_digest_ignores_label_order_but_not_a_weight():
    def model(sentences):
        return mixtron.train(sentences, task="pos", learner="maxent", optimizer="gis", epochs=1)

    first, second = [("a", "X"), ("c", "Y")], [("b", "Y"), ("c", "X")]
    digests = [digest(model(s)) for s in ([first, second], [second, first], [first, second, first])]
    assert digests[0] == digests[1] != digests[2]


def test_threads_may_share_a_model(ner):
    model = mixtron.train(ner["train"], task="ner", order=2, epochs=2)
    parts = [ner["train"][n::8] for n in range(8)] * 3
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(model.predict, parts)) == [model.predict(part) for part in parts]


@pytest.mark.parametrize("values", [{"order": 2}, {"learner": "maxent"}], ids=str)
def test_training_goes_on_with_new_features_and_labels(values):
    old = [[("Al", "B-PER"), ("sings", "O")], [("in", "O"), ("Rome", "B-LOC")]]
    new = [[("buy", "O"), ("Acme", "B-ORG")]]
    first = mixtron.train(old * 5, task="ner", features="words", **values)
    second = mixtron.train(new, task="ner", init=first)
    assert set(second.labels) > set(first.labels)
    assert second.predict([["buy", "Acme"], ["Al", "sings"]]) == [["O", "B-ORG"], ["B-PER", "O"]]
    untouched = {k: v for k, v in named_weights(first).items() if "Rome" in k[0]}
    assert untouched and untouched.items() <= named_weights(second).items()
    with pytest.raises(InputError, match="features cannot change"):
        mixtron.train(new, task="ner", init=first, features="ner")


def test_a_later_releases_setting_asks_for_an_upgrade(ner_model, tmp_path):
    with MODEL_FORMAT.reading(ner_model) as (header, arrays):
        header["settings"]["dropout"] = 0.5
    for version, cause in (("9.0", "mixtron 9.0 wrote it"), (mixtron.__version__, "damaged")):
        MODEL_FORMAT.write(tmp_path / "later", header | {"mixtron": version}, arrays)
        with pytest.raises(InputError, match=cause):
            mixtron.load(tmp_path / "later")
