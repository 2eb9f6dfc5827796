"""Compiling every kernel, by training on a few tokens, so that jobs find them in the cache."""

from typing import get_args

from mixtron.corpus.table import from_sentences
from mixtron.corpus.treebank import from_trees
from mixtron.defaults import BASELINES, settings_for
from mixtron.settings import Learner, Settings
from mixtron.training.fit import fit


def warm_up() -> None:
    corpus = from_sentences([[("a", "X"), ("b", "Y")], [("b", "Y")]], labelled=True)
    for learner in get_args(Learner):
        settings = Settings.model_validate({"learner": learner, "epochs": 2})
        for model in fit("pos", settings, corpus, corpus).models.values():
            model.predict_nbest(corpus, 2)
            model._stored()
    trees = from_trees([[("a", "X", 0), ("b", "Y", 1)]])
    fit("parse", settings_for("parse", {"epochs": 1, "hash_bits": 8}, BASELINES), trees, trees)
