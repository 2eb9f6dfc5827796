"""From what a user asks of `train`, on the command line or in Python, to a model."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mixtron.config.recipes import settings_for
from mixtron.config.settings import Settings
from mixtron.corpus.overlap import require_apart, shared_sentences
from mixtron.corpus.table import Corpus
from mixtron.errors import InputError
from mixtron.features.lexicons.settings import LexiconSettings
from mixtron.learners.catalogue import LEARNERS
from mixtron.tasks import TASKS
from mixtron.tasks.loading import NamedTagger, load_taggers
from mixtron.tasks.model import TrainedModel
from mixtron.tasks.pos_tags import AUTO
from mixtron.training.fit import FitOptions, FitResult, fit
from mixtron.training.pos_taggers import TaggerRequest
from mixtron.training.segmenter import trained_segmenter
from mixtron.training.setup import Precomputed

log = logging.getLogger(__name__)

_FIXED = ("features", "without", "hash_bits", "order", "scheme", *LexiconSettings.model_fields)


class TrainingRequest:
    """The settings and POS taggers that a user asks for, checked before any corpus is read."""

    def __init__(
        self,
        task: str,
        given: Mapping[str, Any],
        init: TrainedModel | None,
        pos_taggers: Sequence[NamedTagger] = (),
    ) -> None:
        if init and not pos_taggers:
            pos_taggers = list(init.pos_taggers.by_column.values())
        self.taggers = TaggerRequest(AUTO in pos_taggers, load_taggers(pos_taggers))
        self.settings = _continued(init, task, given) if init else settings_for(task, given)
        self._order_is_open = "order" not in given and init is None
        self._task, self._init = TASKS[task], init
        for name in sorted(self.settings.without_effect(task).intersection(given) - {"seed"}):
            log.warning("%s has no effect with the other settings", name)

    def fit(self, train: Corpus, dev: Corpus | None, options: FitOptions) -> FitResult:
        """Train the model, and build into it the taggers and the segmenter that it is to carry."""
        if dev is not None and train.tokens and dev.tokens:
            require_apart(train, dev, "dev")
            if shared := shared_sentences(train, dev):
                told = f"{shared:,} of {len(dev):,} sentences are in train too"
                log.info("%s: %s", dev.source, told)
        tagged = self.taggers.tagged(train), dev and self.taggers.tagged(dev)
        given = Precomputed(self._init)
        result = fit(self._task.name, self._settings_on(train), *tagged, given, options)
        models = {kind: self._finished(model, train) for kind, model in result.models.items()}
        return replace(result, models=models)

    def _finished(self, model: TrainedModel, train: Corpus) -> TrainedModel:
        segmenter = trained_segmenter(train, self._init and self._init.segmenter)
        return self.taggers.built_into(model, train).carrying(segmenter)

    def _settings_on(self, train: Corpus) -> Settings:
        """Return the settings, with a default order that suits the training corpus."""
        if not self._order_is_open or self.settings.order < 2:
            return self.settings
        order = self._task.affordable_order(self.settings, train)
        return self.settings.model_copy(update={"order": order})


def _continued(model: TrainedModel, task: str, given: Mapping[str, Any]) -> Settings:
    """Return the settings for going on from a model, whose features and structure stay."""
    if task != model.card.task:
        raise InputError(f"the model to go on from is for task {model.card.task}, not {task}")
    if not TASKS[task].can_continue:
        raise InputError("only a tagger can be trained on; train the parser anew on all the data")
    before = model.card.settings
    for name in (before.learner, str(given.get("learner"))):
        if name in LEARNERS and LEARNERS[name].counted:
            raise InputError(f"the {name} is counted, not trained on; train anew on all the data")
    inherited = {name: getattr(before, name) for name in (*_FIXED, "learner", "legal")}
    if given.get("learner", before.learner) == before.learner:
        inherited["optimizer"] = before.optimizer
    if (instead := before.learner_entry.continues_as) and "learner" not in given:
        log.info("going on with %s: shrinking would wear away what the model knows", instead)
        inherited["learner"] = instead
    settings = settings_for(task, {**inherited, **given})
    for name in _FIXED:
        if getattr(settings, name) != inherited[name]:
            raise InputError(f"{name} cannot change: the model to go on from has {inherited[name]}")
    return settings
