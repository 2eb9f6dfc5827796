"""Training on a few tokens compiles kernels, so that other processes find them in the cache."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from mixtron.corpus.in_memory import from_sentences, from_trees
from mixtron.corpus.table import Corpus
from mixtron.jit.cache import cache_folder
from mixtron.learners.catalogue import LEARNERS
from mixtron.recipes import settings_for
from mixtron.settings import Settings
from mixtron.structures.weights import nonzero, zero_weights
from mixtron.training.fit import SETUPS, fit
from mixtron.training.setup import Precomputed


def _example(model_kind: str) -> tuple[str, Settings, Corpus]:
    if model_kind == "parser":
        settings = settings_for("parse", {"epochs": 1, "hash_bits": 8})
        return "parse", settings, from_trees([[("a", "X", 0), ("b", "Y", 1)]])
    corpus = from_sentences([[("a", "X"), ("b", "Y")], [("b", "Y")]], labelled=True)
    return "pos", Settings(epochs=2), corpus


def warm_up() -> None:
    """Train every learner and structure for a moment."""
    task, settings, corpus = _example("tagger")
    ours = [name for name in LEARNERS if not LEARNERS.plugins([name])]  # others are not cached
    variants: list[dict[str, object]] = [{"learner": name} for name in ours]
    variants += {"order": 2}, {"order": 2, "learner": "maxent"}
    for changes in variants:
        changed = Settings.model_validate(dict(settings) | changes)
        for model in fit(task, changed, corpus, corpus).models.values():
            model.predict_nbest(corpus, 2)
            model.stored()
    task, settings, trees = _example("parser")
    fit(task, settings_for(task, dict(settings) | {"learner": "perceptron"}), trees, trees)


@contextmanager
def compiling_ahead(model_kind: str, cores: int) -> Iterator[None]:
    """In a machine's first training, have a spare core compile what follows the first epoch."""
    if cores < 2 or any(cache_folder().glob("_learn-*.code")):
        yield
        return
    command = sys.executable, "-P", "-m", __name__, model_kind
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet) as helper:
        try:
            yield
        finally:
            helper.kill()


def _score_dev(model_kind: str) -> None:
    task, settings, corpus = _example(model_kind)
    setup = SETUPS[model_kind](task, settings, corpus, corpus, Precomputed())
    setup.dev_counts(weights := zero_weights(setup.shape))
    nonzero(weights)


if __name__ == "__main__":
    if sys.argv[1:]:
        _score_dev(sys.argv[1])
    else:
        warm_up()
