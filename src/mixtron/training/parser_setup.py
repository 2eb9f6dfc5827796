"""Setting a parser up for training, with the taggers before it and the labeller after it."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from mixtron.corpus.habits import habits_of
from mixtron.corpus.roles import ColumnPlan
from mixtron.corpus.table import Column, Corpus, tokens_of
from mixtron.corpus.trees import NO_HEAD, arc_table, for_parsing, has, heads_of
from mixtron.errors import InputError
from mixtron.evaluation.attachment import attachment_counts
from mixtron.evaluation.counts import per_sentence
from mixtron.features.template_files import template_text
from mixtron.jit.threads import Threads
from mixtron.learners.trainer import Trainer
from mixtron.models.model import ModelCard, TrainedModel
from mixtron.models.parser import Parser, ParserDesign
from mixtron.models.tagger import Tagger
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.shards import sample
from mixtron.parallel.systems import online_trainer
from mixtron.recipes import settings_for
from mixtron.settings import Settings
from mixtron.structures.interface import LazyProblem
from mixtron.structures.parsing import Parsing, hashed_shape
from mixtron.structures.weights import Shape, Weights
from mixtron.tasks import TASKS
from mixtron.training.jackknife import FOLDS, folds, without_fold
from mixtron.training.memory import require_parser_memory
from mixtron.training.setup import Precomputed
from mixtron.training.tagger_setup import fit_tagger, with_labels

log = logging.getLogger(__name__)


class ParserSetup:
    """A treebank's arc features, as a `TrainingSetup`."""

    def __init__(
        self, task: str, settings: Settings, corpus: Corpus, dev: Corpus | None, given: Precomputed
    ) -> None:
        self.task, self.settings = TASKS[task], settings
        train, tags = _training_trees(settings, corpus)
        card = ModelCard(task, settings, ColumnPlan.of(train), habits=habits_of(train))
        design = ParserDesign(card, template_text(settings.features), list(tags), {})
        rows = Counter(zip(*(column.values() for column in tags.values()), strict=True))
        design = replace(design, tag_rows=[list(row) for row, _ in rows.most_common()])
        design.tagged(train, tags)  # refuse an endless sentence before any tagger is trained
        require_parser_memory(design, train, dev, given.communicator)
        if settings.tags == "predicted":
            taggers: Any = given.jackknife or [
                fit_taggers(settings, corpus, fold) for fold in range(FOLDS + 1)
            ]
            design = replace(design, taggers=taggers[FOLDS])
            tags = {name: _jackknifed(train, name, taggers) for name in tags}
        self.design, self._train, self._tagged = design, train, design.tagged(train, tags)
        self._dev, self._threads = None, Threads(given.communicator.threads)
        if dev is not None and given.communicator.is_root:
            self.task.check_held_out(train, dev)
            self._dev = design.parsing_of(self._with_tags(dev)), dev

    @cached_property
    def problem(self) -> Parsing:
        """The problem of all the training sentences."""
        return self.design.parsing_of(self._tagged).with_heads(heads_of(self._train))

    def _problem_of(self, sentences: np.ndarray) -> Parsing:
        heads = heads_of(self._train)[tokens_of(self._train.offsets, sentences)[0]]
        return self.design.parsing_of(self._tagged.select(sentences)).with_heads(heads)

    def _with_tags(self, corpus: Corpus) -> Corpus:
        return self.design.tagged(corpus, self.design.tags_of(for_parsing(corpus)))

    @cached_property
    def _labeller(self) -> Tagger | None:
        if not has(self._train, "deprel"):
            return None
        arcs = arc_table(self._tagged, heads_of(self._train))
        arcs = arcs.with_columns({"label": self._train.column("deprel")})
        given = {"recipe": "arc-labeller", "seed": self.settings.seed}
        return fit_tagger(settings_for("pos", given), arcs)

    @property
    def shape(self) -> Shape:
        return hashed_shape(self.settings.hash_bits)

    def trainer(self, communicator: Communicator) -> Trainer:
        own = LazyProblem(self.shape, len(self._train), self._problem_of)
        problem = own if communicator.size > 1 else self.problem
        return online_trainer(problem, self.settings, communicator)

    def dev_counts(self, weights: Weights) -> np.ndarray:
        assert self._dev
        parsing, gold = self._dev
        return attachment_counts(gold, parsing.predict(weights, self._threads))

    def check_input(self, corpus: Corpus) -> None:
        self._with_tags(corpus)

    def model(self, weights: Weights, epoch: int, dev_score: float | None) -> Parser:
        card = replace(self.design.card, epoch=epoch, dev_score=dev_score)
        return Parser(replace(self.design, card=card, labeller=self._labeller), weights)

    def identity(self) -> list[np.ndarray]:
        dev = [*self._dev[0].features, heads_of(self._dev[1])] if self._dev else []
        problem = self._problem_of(np.arange(len(self._train)))  # not kept: a rank has its own
        return [*problem.features, problem.gold, *dev]


def fit_taggers(settings: Settings, corpus: Corpus, fold: int) -> dict[str, TrainedModel]:
    """Train a tagger for each column of tags, on the parser's sentences less one fold."""
    train, tags = _training_trees(settings, corpus, quiet=True)
    own = settings_for("pos", {"recipe": "jackknife-tagger", "seed": settings.seed})
    return {name: fit_tagger(own, without_fold(with_labels(train, name), fold)) for name in tags}


def _training_trees(
    settings: Settings, corpus: Corpus, *, quiet: bool = False
) -> tuple[Corpus, dict[str, Column]]:
    """Return the complete trees that are trained on, and their columns of tags."""
    corpus = for_parsing(corpus)
    missing = per_sentence(np.flatnonzero(heads_of(corpus) == NO_HEAD), corpus.offsets) > 0
    if missing.all():
        raise InputError("no sentence has all its heads", corpus.source)
    if missing.any() and not quiet:
        count = missing.sum()
        log.warning("%s: %d sentences with missing heads are left out", corpus.source, count)
    complete = np.flatnonzero(~missing)
    train = corpus.select(complete[sample(len(complete), settings.fraction, settings.seed)])
    if not has(train, "pos"):
        raise InputError("a parser is trained with POS tags, and there are none", train.source)
    return train, {name: train.column(name) for name in ("pos", "xpos") if has(train, name)}


def _jackknifed(train: Corpus, name: str, taggers: Sequence[dict[str, TrainedModel]]) -> Column:
    """Tag each fold with the tagger that has not seen it."""
    corpus, types = with_labels(train, name), train.column(name).types
    parts = [
        by[name].predicted_columns(corpus.select(fold))["label"].codes_in(types)
        for fold, by in zip(folds(corpus), taggers, strict=False)
    ]
    return Column(types, np.concatenate(parts))
