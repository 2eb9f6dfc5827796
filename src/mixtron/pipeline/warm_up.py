"""Training on a few tokens compiles every kernel, so that jobs find them in the cache."""

from mixtron.corpus.in_memory import from_sentences, from_trees
from mixtron.learners.catalogue import LEARNERS
from mixtron.recipes import settings_for
from mixtron.settings import checked_settings
from mixtron.training.fit import fit


def warm_up() -> None:
    """Train every learner and structure for a moment."""
    corpus = from_sentences([[("a", "X"), ("b", "Y")], [("b", "Y")]], labelled=True)
    for learner in (name for name in LEARNERS if not LEARNERS.plugins([name])):  # not cached
        settings = checked_settings("pos", {"learner": learner, "epochs": 2})
        for model in fit("pos", settings, corpus, corpus).models.values():
            model.predict_nbest(corpus, 2)
            model.stored()
    trees = from_trees([[("a", "X", 0), ("b", "Y", 1)]])
    fit(
        "parse",
        settings_for("parse", {"recipe": "baseline"} | {"epochs": 1, "hash_bits": 8}),
        trees,
        trees,
    )


if __name__ == "__main__":
    warm_up()
