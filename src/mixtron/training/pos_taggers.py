"""Building POS taggers into a model, so that it can label bare words."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mixtron.config.recipes import settings_for
from mixtron.corpus.roles import ColumnPlan
from mixtron.corpus.table import Corpus
from mixtron.corpus.trees import for_parsing, has
from mixtron.tasks.model import TrainedModel
from mixtron.tasks.pos_tags import PosTaggers, matched
from mixtron.training.fit import fit

log = logging.getLogger(__name__)

_TASK, _EPOCHS = "pos", 5


def with_trained_taggers(
    model: TrainedModel, train: Corpus, *, small: bool = False
) -> TrainedModel:
    """Train a tagger for each column of tags that a model reads, on the model's corpus.

    A `small` one is the task's baseline, and any other has the defaults of `mixtron train`.
    """
    given = {"epochs": _EPOCHS, "seed": model.card.settings.seed}
    settings = settings_for(_TASK, {"recipe": "baseline" if small else "best"} | given)
    train, taggers = for_parsing(train), {}
    for name in () if model.own_taggers.by_column else model.tag_columns:
        log.info("training a tagger for the %s column", name)
        table = [train.column("word"), train.column(name)]
        tagged = replace(train, table=table, names={"word": 0, "label": 1})
        taggers[name] = fit(_TASK, settings, tagged).model
    return model.using(PosTaggers(taggers))


@dataclass(frozen=True)
class TaggerRequest:
    """The taggers that a user asks a new model to carry: trained with it, given, or none."""

    auto: bool = False
    given: Sequence[TrainedModel] = ()

    def tagged(self, corpus: Corpus) -> Corpus:
        """Give a corpus that has no POS tags those of the given tagger, for features to use."""
        if not self.given or not corpus.tokens or has(for_parsing(corpus), "pos"):
            return corpus
        log.info("%s: there are no POS tags, so the tagger's are used", corpus.source)
        return corpus.with_columns(PosTaggers({"pos": self.given[0]}).tags(corpus, ["pos"]))

    def built_into(self, model: TrainedModel, train: Corpus) -> TrainedModel:
        """Return the model with its taggers. `train` is its corpus before it was `tagged`."""
        if not (self.auto or self.given):
            return model
        if self.given and model.own_taggers.by_column:
            log.warning("the model trains its own taggers, so it does not carry the one given")
            return model
        if self.auto and model.tag_columns:
            return with_trained_taggers(model, train)
        model = model.using(PosTaggers(matched(self.given, model)))
        if len(train.table) < model.card.columns.width:  # the user's files lack the added column
            model.card = replace(model.card, columns=ColumnPlan.of(train))
        return model
