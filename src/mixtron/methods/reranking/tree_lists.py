"""A parser's k-best trees, for training sentences by parsers that have not seen them."""

from collections.abc import Iterator
from typing import cast

from mixtron.corpus.trees import for_parsing
from mixtron.methods.tagging_data import HELD_OUT
from mixtron.runs.inputs import load_splits
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.tasks.parsing.model import Parser
from mixtron.tasks.task import FOLDS
from mixtron.training.jackknife import fit_without_fold, folds


def list_trees(run: Run, fold: int, nbest: int) -> Iterator[Row]:
    """Train a parser without one fold, and yield that fold's lists; with all, dev's and test's."""
    splits = load_splits(run.corpus)
    train = splits["train"]
    parser = cast(Parser, fit_without_fold(run.task, run.settings, train, fold))
    parts = (
        {"train": train.select(folds(train)[fold])}
        if fold < FOLDS
        else {s: splits[s] for s in HELD_OUT}
    )
    design = parser.design
    for split, corpus in parts.items():
        parsing = design.parsing_of(design.tagged(corpus, design.tags_of(for_parsing(corpus))))
        yield {"split": split, "lists": list(parsing.predict_k_best(parser.weights, nbest))}
