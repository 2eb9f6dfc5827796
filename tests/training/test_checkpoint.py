import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from peeking import digest

import mixtron
from mixtron.settings import Settings
from mixtron.training.fit import FitOptions, fit


class KilledError(Exception):
    pass


@pytest.fixture
def run(tables, tmp_path, monkeypatch):
    monkeypatch.setenv("MIXTRON_CHECKPOINT_SECONDS", "0")

    def run(settings, die_after=None, train="train"):
        """Return the models' digests, the dev curve, and how many epochs this call ran."""
        ran = []

        def count(epoch):
            ran.append(epoch.number)
            if len(ran) == die_after:
                raise KilledError

        how = FitOptions(checkpoint=tmp_path / "checkpoint", on_epoch=count, all_weights=True)
        outcome = fit("ner", settings, tables[train], tables["dev"], options=how)
        outcome.remove_checkpoints()
        digests = [digest(model) for model in outcome.models.values()]
        return digests, [epoch.dev for epoch in outcome.epochs], len(ran)

    return run


@pytest.mark.parametrize(
    "values",
    [
        {"order": 2, "patience": 3},
        {"shards": 3, "mixing": "error", "rounds": 2},
        {"shards": 3, "system": "mix"},
        {"shards": 6, "mixing": "per-weight"},
        {"shards": 40, "system": "minibatch"},
        {"learner": "maxent"},
        {"learner": "maxent", "optimizer": "gis", "score_every": 3},
        {"refit": True},
        {"learner": "ssvm", "shards": 2},
        {"learner": "crf"},
    ],
    ids=str,
)
def test_a_resumed_run_ends_like_an_undisturbed_one(run, values):
    settings = Settings(epochs=8, **values)
    *expected, epochs = run(settings)
    for _ in range(2):
        with pytest.raises(KilledError):
            run(settings, die_after=epochs // 2)
    *resumed, remaining = run(settings)
    assert resumed == expected
    assert remaining < epochs // 2 + 2


STORED = Path(__file__).parent / "stored"  # earlier releases saved these after three epochs
STORED_SETTINGS = {
    "iterative": {"shards": 2},
    "mix": {"shards": 2, "system": "mix"},
    "ssvm": {"learner": "ssvm", "shuffle": False, "context_dropout": 0.5},
    "crf": {"learner": "crf", "cutoff": 3},
}


@pytest.mark.parametrize("path", sorted(STORED.iterdir()), ids=lambda path: path.stem)
def test_a_checkpoint_of_an_earlier_version_is_resumed(run, tmp_path, path):
    settings = Settings(epochs=6, fraction=0.02, **STORED_SETTINGS[path.stem[3:]])
    *expected, epochs = run(settings)
    shutil.copy(path, tmp_path / "checkpoint")
    assert run(settings) == (*expected, epochs - 3)
    assert not list(tmp_path.iterdir())


def test_an_earlier_checkpoint_is_found_beside_anothers_which_is_left_alone(run, tmp_path):
    settings = Settings(epochs=6, fraction=0.02, shards=2)
    *expected, epochs = run(settings)
    other = shutil.copy(STORED / "v2-mix.checkpoint", tmp_path / "checkpoint")
    shutil.copy(STORED / "v2-iterative.checkpoint", tmp_path / "checkpoint-6cff3486e831")
    assert run(settings) == (*expected, epochs - 3)
    assert list(tmp_path.iterdir()) == [other]
    assert other.read_bytes() == (STORED / "v2-mix.checkpoint").read_bytes()


@pytest.mark.parametrize("change", ["settings", "data", "damage"])
def test_a_stale_or_damaged_checkpoint_is_noticed(run, tmp_path, caplog, change):
    expected = run(Settings(epochs=5))
    with pytest.raises(KilledError):
        run(
            Settings(epochs=5, seed=1 + (change == "settings")),
            3,
            "test" if change == "data" else "train",
        )
    if change == "damage":
        path = tmp_path / "checkpoint"
        path.write_bytes(path.read_bytes()[:-100])
    assert run(Settings(epochs=5)) == expected
    assert ("damaged" if change == "damage" else "stale") in caplog.text


def test_another_tasks_checkpoint_is_not_resumed(run, tables, tmp_path):
    settings, ran = Settings(epochs=5), []
    with pytest.raises(KilledError):
        run(settings, 3)
    options = FitOptions(checkpoint=tmp_path / "checkpoint", on_epoch=ran.append, all_weights=True)
    fit("pos", settings, tables["train"], tables["dev"], options=options)
    assert len(ran) == 5


def test_the_command_resumes_after_sigkill(toy, ner, tmp_path):
    settings = {"learner": "maxent", "optimizer": "gis", "epochs": 150, "features": "words"}
    command = [sys.executable, "-m", "mixtron", "train", toy / "train.conll", "-o", tmp_path / "m"]
    command += ["--task", "ner", *(f"--set={key}={value}" for key, value in settings.items())]
    environment = os.environ | {"MIXTRON_CHECKPOINT_SECONDS": "0"}
    process = subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL)
    while process.poll() is None and not (tmp_path / "m.checkpoint").exists():
        time.sleep(0.005)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert "resuming after epoch" in subprocess.run(command, capture_output=True, text=True).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["m"]
    undisturbed = mixtron.train(ner["train"], task="ner", **settings)
    assert digest(mixtron.load(tmp_path / "m")) == digest(undisturbed)
