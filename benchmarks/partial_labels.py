"""Dev F on CoNLL-2003 when each training label is hidden independently, with probability 0.3.

The model is that of `mixtron train --task ner` with each learner. Dev has all its labels, and
chooses the epoch. Each repeat hides other labels.
"""

from pathlib import Path

import numpy as np
from corpora import splits_of
from timing import heading, row

from mixtron.config.limits import available_cores
from mixtron.corpus.partial_labels import hiding, wholly_labelled
from mixtron.corpus.table import Corpus
from mixtron.parallel.communicator import Communicator
from mixtron.recipes import settings_for
from mixtron.training.fit import FitOptions, fit

SHARE = 0.3


def _dev_score(learner: str, train: Corpus) -> float:
    settings, dev = settings_for("ner", {"learner": learner}), splits_of("conll2003")["dev"]
    options = FitOptions(Communicator(available_cores()))
    return fit("ner", settings, train, dev, None, options).model.card.dev_score or 0.0


def measure(scratch: Path, repeats: int) -> None:
    whole = splits_of("conll2003")["train"]
    masks = (np.random.default_rng(seed).random(whole.tokens) < SHARE for seed in range(repeats))
    partial = [whole.with_columns({"label": hiding(whole.column("label"), m)}) for m in masks]
    heading("learner", "all labels", "30% hidden", "only the sentences that are then whole")
    for learner in ("ssvm", "perceptron", "crf"):
        hidden = np.mean([_dev_score(learner, own) for own in partial])
        dropped = np.mean([_dev_score(learner, wholly_labelled(own)) for own in partial])
        row(learner, _dev_score(learner, whole), float(hidden), float(dropped))
