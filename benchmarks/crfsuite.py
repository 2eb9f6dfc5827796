"""python-crfsuite on exactly our predicates."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pycrfsuite

from mixtron.features.extractor import Features
from mixtron.training.tagger_setup import TaggerSetup


def attributes(features: Features) -> Iterator[list[list[str]]]:
    for start, end in pairwise(features.offsets):
        yield [[str(p) for p in token if p] for token in features.nodes[start:end].tolist()]


def trainer_for(setup: TaggerSetup, algorithm: str, **parameters: Any) -> Any:
    """It keeps only the features that gold has, which is its default and its fastest setting."""
    trainer, problem = pycrfsuite.Trainer(algorithm, parameters, verbose=False), setup.problem
    labels = [setup.design.labelling.labels[code] for code in problem.gold.tolist()]
    for own, (start, end) in zip(
        attributes(problem.features), pairwise(problem.features.offsets), strict=True
    ):
        trainer.append(own, labels[start:end])
    return trainer
