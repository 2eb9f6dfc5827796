"""Opening a model file, to use it or to train on from it."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from mixtron.defaults import settings_for
from mixtron.errors import InputError
from mixtron.models.parser import Parser
from mixtron.models.tagger import Tagger
from mixtron.models.trained import MODEL_FORMAT, Card, Trained
from mixtron.settings import Settings

log = logging.getLogger(__name__)

_FIXED = ("features", "without", "hash_bits", "order", "scheme")


def load_model(path: Path) -> Trained:
    with MODEL_FORMAT.reading(path) as (header, arrays):
        card = Card.restored(header)
        return (Parser if card.task == "parse" else Tagger).restored(card, header, arrays)


def continued_settings(model: Trained, task: str, given: Mapping[str, Any]) -> Settings:
    """For training on from a model, whose features and structure stay as they are."""
    if task != model.card.task:
        raise InputError(f"the model to go on from is for task {model.card.task}, not {task}")
    if task == "parse":
        raise InputError("only a tagger can be trained on; train the parser anew on all the data")
    before = model.card.settings
    if "hmm" in (before.learner, given.get("learner")):
        raise InputError("an hmm is counted, not trained on; train it anew on all the data")
    inherited = {name: getattr(before, name) for name in (*_FIXED, "learner", "optimizer", "legal")}
    if before.price and "learner" not in given:
        instead = "mira" if before.learner == "ssvm" else "maxent"
        log.info("going on with %s: shrinking would wear away what the model knows", instead)
        inherited["learner"] = instead
    settings = settings_for(task, {**inherited, **given})
    for name in _FIXED:
        if getattr(settings, name) != inherited[name]:
            raise InputError(f"{name} cannot change: the model to go on from has {inherited[name]}")
    return settings
