"""A run's corpus, as the problems that the methods of studies start from."""

from dataclasses import replace

import numpy as np

from mixtron.errors import InputError
from mixtron.learners.online import Pass
from mixtron.learners.trainer import Trainer
from mixtron.methods.voting import VotedPerceptron
from mixtron.parallel.systems import online_trainer
from mixtron.runs.inputs import labelled_splits
from mixtron.runs.run import Run
from mixtron.settings import Settings
from mixtron.structures.interface import Problem
from mixtron.structures.tagging import Tagging
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import Weights
from mixtron.training.tagger_setup import TaggerSetup

HELD_OUT = ("dev", "test")


class TaggingData:
    """A run's three splits, with the features and labels that its settings give."""

    def __init__(self, run: Run, most_tokens: int | None = None) -> None:
        self.splits = labelled_splits(run.corpus)
        if most_tokens:
            train = self.splits["train"]
            order = np.random.default_rng(run.settings.seed).permutation(len(train))
            size = np.searchsorted(np.diff(train.offsets)[order].cumsum(), most_tokens, "right")
            self.splits["train"] = train.select(np.sort(order[: max(size, 1)]))
        self.setup = TaggerSetup(run.task, run.settings, self.splits["train"], None)

    def tagging(self, split: str) -> Tagging:
        """Make a split's chains. On dev and test, gold is -1 for a label that is unknown."""
        design, corpus = self.setup.design, self.splits[split]
        if split == "train":
            return self.setup.problem
        gold = corpus.column("label").codes_in(design.labelling.labels)
        return replace(design.tagging_of(corpus), gold=gold)

    def tokens(self, split: str) -> Classifying:
        """Make a split's tokens, with no feature that looks at the label before."""
        tagging = self.tagging(split)
        if self.setup.design.extractor.templates.reads_numbers:
            raise InputError("this study counts features, so no template may read a number")
        features = tagging.features._replace(edges=tagging.features.edges[:, :0])
        return Classifying.of(replace(tagging, features=features))

    def counts(self, split: str, codes: np.ndarray) -> np.ndarray:
        """Score a split's predicted codes, as counts [sentence, 3]."""
        corpus = self.splits[split]
        return self.setup.counts(corpus.column("label"), codes, corpus.offsets)


def error(predicted: np.ndarray, gold: np.ndarray) -> float:
    """Return the percentage of labels that are wrong."""
    return 100 * float(np.mean(predicted != gold))


def logging_trainer(problem: Problem, settings: Settings) -> tuple[Trainer, list[Pass]]:
    """Make an online trainer, and a list to which it adds each pass, with its updates."""
    trainer, passes = online_trainer(problem, settings), list[Pass]()
    trainer.on_round = passes.extend
    return trainer, passes


def train_voters(
    problem: Problem, epochs: int, seed: int
) -> tuple[VotedPerceptron, list[dict[str, Weights]]]:
    """Train a perceptron. Return its voters, and its last and averaged weights after each epoch."""
    (trainer, passes), weights = logging_trainer(problem, Settings(seed=seed)), []
    for epoch in range(1, epochs + 1):
        trainer.epoch(epoch)
        weights.append({kind: trainer.weights(kind) for kind in ("last", "averaged")})
    return VotedPerceptron(passes, problem.shape, epochs), weights
