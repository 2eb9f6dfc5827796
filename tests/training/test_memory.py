"""Each refusal for memory gives advice, and whoever follows it is not refused again."""

import re

import pytest

import mixtron
from mixtron import InputError
from mixtron.config import limits
from mixtron.features import dictionary, extractor
from mixtron.parallel.communicator import Communicator
from mixtron.settings import Settings
from mixtron.tasks import TASKS
from mixtron.training.memory import require_tagger_memory
from mixtron.training.sizes import Size


@pytest.fixture
def leave(monkeypatch):
    """Leave the process so many bytes, as far as its checks can tell."""
    monkeypatch.setattr(limits, "_ALWAYS_FITS", 0)
    return lambda size: monkeypatch.setattr(limits, "available_memory", lambda: int(size))


def ways_in(refusal):
    return str(refusal).strip().partition("it would fit with ")[2].split(", or with ")


def number_in(refusal, pattern):
    return int(re.search(pattern.format(r"([\d,]+)"), str(refusal.value))[1].replace(",", ""))


@pytest.mark.parametrize(
    ("arguments", "available", "names"),
    [
        ("train.trees --task parse", 60e6, "hash_bits"),
        ("train.trees --task parse --set hash_bits=10", 2e6, "fraction"),
        ("train.conll --task ner --learner crf --set cutoff=0", 30e6, "learner cutoff"),
    ],
)
def test_every_advised_option_of_train_works(
    cli, toy, tmp_path, leave, arguments, available, names
):
    leave(available)
    corpus, *options = arguments.split()

    def train(*more):
        replaced = {word.partition("=")[0] for word in more}
        pairs = zip(options[::2], options[1::2], strict=True)
        kept = [w for pair in pairs if pair[1].partition("=")[0] not in replaced for w in pair]
        return cli("train", toy / corpus, "-o", tmp_path / "m", "--epochs", 1, *kept, *more)

    refused = train()
    assert refused.code == 2 and "mistakes" not in refused.err
    for name, way in zip(names.split(), ways_in(refused.err), strict=True):
        assert name in way
        assert train(*way.split()).code == 0


@pytest.mark.parametrize(
    ("values", "continues", "ending"),
    [
        ({"learner": "crf", "cutoff": 1}, False, "perceptron, or with --set hash_bits=27"),
        ({"learner": "crf", "cutoff": 1}, True, "fit with --learner perceptron"),
        ({"learner": "maxent", "optimizer": "gis"}, False, "labels, features or sentences"),
        ({"learner": "hmm"}, False, "labels, features or sentences"),
    ],
)
def test_no_setting_is_advised_that_would_be_refused_or_idle(leave, values, continues, ending):
    leave(4 << 30)
    size = Size(800_000, 1496, 16, 0, 700_000)
    with pytest.raises(InputError, match=f"{ending}$"):
        require_tagger_memory(
            TASKS["pos"], Settings(**values), size, Communicator(), continues=continues
        )
    require_tagger_memory(
        TASKS["pos"], Settings(**values), size._replace(predicates=9_000), Communicator()
    )


def test_a_parser_that_is_too_large_to_load_or_to_use(toy, tmp_path, leave):
    trees = mixtron.read(toy / "train.trees", label_column="head")

    def saved(bits):
        leave(1e9)
        mixtron.train(trees[:10], task="parse", hash_bits=bits, epochs=1).save(tmp_path / "m")
        leave(1e6)
        return tmp_path / "m"

    with pytest.raises(InputError, match="this model needs") as refusal:
        mixtron.load(saved(20))
    model = mixtron.load(saved(number_in(refusal, "--set hash_bits={} would fit")))
    with pytest.raises(InputError, match="arcs") as refusal:
        model.predict(trees)
    most = number_in(refusal, "parts of at most {} tokens")
    assert model.predict(trees[: max(n for n in range(len(trees)) if trees[:n].tokens <= most)])


@pytest.mark.parametrize(
    ("settings", "method", "available"),
    [({"order": 2}, "predict", 1e5), ({"learner": "crf"}, "predict_confidence", 4e5)],
)
def test_a_sentence_of_the_advised_length_is_decoded(leave, settings, method, available):
    model = mixtron.train([[("a", "X"), ("b", "Y")]], task="pos", features="words", **settings)
    leave(available)
    with pytest.raises(InputError, match="2,000 tokens") as refusal:
        getattr(model, method)([["a"] * 2000])
    assert "--order" not in str(refusal.value)  # which would not be enough
    most = number_in(refusal, "sentences of at most {} tokens")
    assert len(getattr(model, method)([["a"] * most])[0]) == most > 100


def test_hashing_is_advised_only_past_the_tokens_that_it_needs_a_dictionary_of(leave, monkeypatch):
    sentences = [[(f"{n}-{k}", "XY"[k % 2]) for k in range(100)] for n in range(600)]
    monkeypatch.setattr(
        "mixtron.training.tagger_setup.require_tagger_memory", lambda *_, **__: None
    )
    leave(3e6)
    with pytest.raises(InputError, match=r"dictionary.*use fewer features"):
        mixtron.train(sentences, task="pos", features="words", epochs=1)
    for module in (dictionary, extractor):
        monkeypatch.setattr(module, "INDEXED_TOKENS", 100)
    with pytest.raises(InputError, match="dictionary") as refusal:
        mixtron.train(sentences, task="pos", features="words", epochs=1)
    bits = number_in(refusal, "--set hash_bits={}")
    assert mixtron.train(sentences, task="pos", features="words", epochs=1, hash_bits=bits)


def test_threads_give_way_before_a_training_is_refused(leave):
    leave(1 << 30)
    workers, size = Communicator(64), Size(800_000, 48, 16, 0, 500_000)
    require_tagger_memory(TASKS["pos"], Settings(shards=100), size, workers)
    assert 1 < workers.threads < 8
