"""Opening a model file, to use it or to train on from it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from mixtron.errors import InputError
from mixtron.models.model import MODEL_FORMAT, Card, Model
from mixtron.models.tagger import Tagger
from mixtron.settings import TASKS, Settings, settings_for

_FIXED = ("features", "without", "hash_bits", "order", "scheme")


def load_model(path: Path) -> Model:
    with MODEL_FORMAT.reading(path) as (header, arrays):
        card = TypeAdapter(Card).validate_python(header)
        columns = card.columns
        if card.task not in TASKS or not (
            {"word", "label"} <= columns.names.keys()
            and all(0 <= position < columns.width for position in columns.names.values())
        ):
            raise ValueError("its task or columns make no sense")
        return Tagger._restored(card, header, arrays)


def continued_settings(model: Model, task: str, given: Mapping[str, Any]) -> Settings:
    """For training on from a model, whose features and structure stay as they are."""
    if task != model.task:
        raise InputError(f"the model to go on from is for task {model.task}, not {task}")
    before = model._card.settings
    if "hmm" in (before.learner, given.get("learner")):
        raise InputError("an hmm is counted, not trained on; train it anew on all the data")
    inherited = {name: getattr(before, name) for name in (*_FIXED, "learner", "optimizer", "legal")}
    settings = settings_for(task, {**inherited, **given})
    for name in _FIXED:
        if getattr(settings, name) != inherited[name]:
            raise InputError(f"{name} cannot change: the model to go on from has {inherited[name]}")
    return settings
