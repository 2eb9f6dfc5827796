"""Opening a model file, and the POS taggers that a user names for it."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from mixtron import __version__
from mixtron.errors import InputError
from mixtron.storage.archive import Arrays, prefixed
from mixtron.tasks import TASKS
from mixtron.tasks.model import MODEL_FORMAT, ModelCard, TrainedModel
from mixtron.tasks.pos_tags import (
    AUTO,
    TAG_COLUMNS,
    PosTaggers,
    how_to_get_tags,
    matched,
    require_pos_tagger,
)

NamedTagger = str | os.PathLike[str] | TrainedModel  # "auto", a model's file, or a model


def load_model(path: Path) -> TrainedModel:
    """Read a model file. It names any plugins that it needs, and never imports them itself."""
    with MODEL_FORMAT.reading(path) as (header, arrays):
        try:
            return _restored(header, arrays).using(_carried_taggers(header, arrays))
        except InputError as error:
            if plugins := ", ".join(header.get("plugins", [])):
                cause = f"it needs the plugin {plugins:.200}; name that with --plugin, or import it"
            elif (version := str(header["mixtron"])) != __version__:
                # Later releases read all earlier models, so this one must be a later one's.
                cause = f"mixtron {version:.20} wrote it; upgrade mixtron"
            else:
                raise
            problem = error.cause
    raise InputError(f"{cause} ({problem})", path)


def load_taggers(named: Sequence[NamedTagger]) -> list[TrainedModel]:
    """Open and check the taggers that `--pos-tagger` names, of which `auto` names none."""
    if AUTO in named:
        if len(named) > 1:
            raise InputError(f"give --pos-tagger {AUTO} or the taggers' files, not both")
        return []
    taggers = []
    for each in named:
        if isinstance(each, TrainedModel):
            tagger, source = each, None
        elif isinstance(each, str | os.PathLike):
            tagger, source = load_model(Path(each)), each
        else:
            raise InputError(f"a POS tagger is {AUTO!r}, a path or a model, not {each!r:.40}")
        require_pos_tagger(tagger, source)
        taggers.append(tagger)
    return taggers


def with_named_taggers(model: TrainedModel, named: Sequence[NamedTagger]) -> TrainedModel:
    """Make a model use these taggers, or for `auto` its own, even on text that has tags."""
    if not named:
        return model
    given = load_taggers(named)
    if model.tag_columns and not (
        given or model.pos_taggers.by_column or model.own_taggers.by_column
    ):
        raise InputError(
            f"the model has no tagger; {how_to_get_tags(model.card.columns, model.tag_columns)}"
        )
    taggers = matched(given, model) if given else model.pos_taggers.by_column
    return model.using(PosTaggers(taggers, overrule=True))


def _restored(header: dict[str, Any], arrays: Arrays) -> TrainedModel:
    card = ModelCard.restored(header)
    model = TASKS[card.task].model_class.restored(card, header, arrays)
    if own := header.get("segmenter"):
        require_pos_tagger(segmenter := _restored(own, prefixed(arrays, "segmenter")))
        return model.carrying(segmenter)
    return model


def _carried_taggers(header: dict[str, Any], arrays: Arrays) -> PosTaggers:
    taggers = {
        name: _restored(own, prefixed(arrays, f"{name}_tagger"))
        for name, own in header.get("pos_taggers", {}).items()
    }
    if not taggers.keys() <= {*TAG_COLUMNS}:
        raise ValueError("it has a tagger for no column of tags")
    for tagger in taggers.values():
        require_pos_tagger(tagger)
    return PosTaggers(taggers)
