"""A request turns what a user asks of `train`, as a command or in Python, into a model."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from mixtron.corpus.overlap import require_apart, shared_sentences
from mixtron.corpus.roles import ColumnPlan
from mixtron.corpus.table import Corpus
from mixtron.corpus.trees import for_parsing, has
from mixtron.errors import InputError
from mixtron.features.lexicons.settings import LexiconSettings
from mixtron.learners.catalogue import LEARNERS
from mixtron.models.labelling import affordable
from mixtron.models.loading import AUTO, NamedTagger, load_taggers, matched
from mixtron.models.model import PosTaggers, TrainedModel
from mixtron.recipes import settings_for
from mixtron.settings import Settings
from mixtron.tasks import TASKS
from mixtron.training.fit import FitOptions, FitResult, fit
from mixtron.training.segmenter import trained_segmenter
from mixtron.training.setup import Precomputed
from mixtron.training.tagger_setup import fit_tagger, with_labels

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
        self._trains_taggers, self._taggers = AUTO in pos_taggers, load_taggers(pos_taggers)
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
        tagged = self._tagged(train), dev and self._tagged(dev)
        given = Precomputed(self._init)
        result = fit(self._task.name, self._settings_on(train), *tagged, given, options)
        models = {}
        for kind, model in result.models.items():
            segmenter = trained_segmenter(train, self._init and self._init.segmenter)
            models[kind] = self._with_taggers(model, train).carrying(segmenter)
        return replace(result, models=models)

    def _tagged(self, corpus: Corpus) -> Corpus:
        """Give a corpus that has no POS tags those of the given tagger, for features to use."""
        if not self._taggers or not corpus.tokens or has(for_parsing(corpus), "pos"):
            return corpus
        log.info("%s: there are no POS tags, so the tagger's are used", corpus.source)
        return corpus.with_columns(PosTaggers({"pos": self._taggers[0]}).tags(corpus, ["pos"]))

    def _with_taggers(self, model: TrainedModel, train: Corpus) -> TrainedModel:
        """Build the taggers into a model. `train` is its corpus as the user gave it."""
        if not (self._trains_taggers or self._taggers):
            return model
        if self._taggers and model.own_taggers.by_column:
            log.warning("the model trains its own taggers, so it does not carry the one given")
            return model
        if self._trains_taggers and model.tag_columns:
            return with_trained_taggers(model, train)
        model = model.using(PosTaggers(matched(self._taggers, model)))
        if len(train.table) < model.card.columns.width:  # the user's files lack the added column
            model.card = replace(model.card, columns=ColumnPlan.of(train))
        return model

    def _settings_on(self, train: Corpus) -> Settings:
        """Return the settings, in which a default order gives way to many labels."""
        if self._order_is_open:
            return affordable(self._task, self.settings, train)
        return self.settings


def _continued(model: TrainedModel, task: str, given: Mapping[str, Any]) -> Settings:
    """Return the settings for going on from a model, whose features and structure stay."""
    if task != model.card.task:
        raise InputError(f"the model to go on from is for task {model.card.task}, not {task}")
    if TASKS[task].model_kind != "tagger":
        raise InputError("only a tagger can be trained on; train the parser anew on all the data")
    before = model.card.settings
    for name in (before.learner, str(given.get("learner"))):
        if name in LEARNERS and LEARNERS[name].count_based:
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


def with_trained_taggers(
    model: TrainedModel, train: Corpus, *, small: bool = False
) -> TrainedModel:
    """Train a tagger for each column of tags that a model reads, on the model's corpus."""
    recipe = "small-pos-tagger" if small else "pos-tagger"
    settings = settings_for("pos", {"recipe": recipe, "seed": model.card.settings.seed})
    train, taggers = for_parsing(train), {}
    for name in () if model.own_taggers.by_column else model.tag_columns:
        log.info("training a tagger for the %s column", name)
        taggers[name] = fit_tagger(settings, with_labels(train, name))
    return model.using(PosTaggers(taggers))
