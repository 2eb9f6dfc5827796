"""Opening a model file, and the POS taggers that a user names for it."""

import logging
import os
from collections.abc import Sequence, Set
from pathlib import Path
from typing import Any

from mixtron import migrate
from mixtron.bundled import __version__
from mixtron.config.extensions import Registry
from mixtron.errors import InputError
from mixtron.models.model import (
    MODEL_FORMAT,
    TAG_COLUMNS,
    ModelCard,
    PosTaggers,
    TrainedModel,
    how_to_get_tags,
)
from mixtron.models.parser import Parser
from mixtron.models.tagger import Tagger
from mixtron.storage.archive import Arrays, prefixed
from mixtron.tasks import TASKS

log = logging.getLogger(__name__)

MODELS: Registry[type[TrainedModel]] = Registry("model", {"tagger": Tagger, "parser": Parser})
NamedTagger = str | os.PathLike[str] | TrainedModel  # "auto", a model's file, or a model
AUTO = "auto"
# Two tag sets count as one from this overlap. A model forgets the rare tags that got no weight.
_SAME_TAGS = 0.7


def load_model(path: Path) -> TrainedModel:
    """Read a model file. It names any plugins that it needs, and never imports them itself."""
    with MODEL_FORMAT.reading(path) as (header, arrays):
        try:
            migrate.update_model(header)
            return _restored(header, arrays)
        except InputError as error:
            if plugins := ", ".join(header["plugins"]):
                cause = f"it needs the plugin {plugins:.200}; name that with --plugin, or import it"
            elif (version := str(header["mixtron"])) != __version__:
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
    """Make a model again, with the taggers and the segmenter that it carries."""

    def carried(own: dict[str, Any], prefix: str) -> TrainedModel:
        require_pos_tagger(tagger := _restored(own, prefixed(arrays, prefix)))
        return tagger

    card = ModelCard.restored(header)
    model = MODELS[TASKS[card.task].model_kind].restored(card, header, arrays)
    taggers = {name: carried(own, f"{name}_tagger") for name, own in header["pos_taggers"].items()}
    if not taggers.keys() <= {*TAG_COLUMNS}:
        raise ValueError("it has a tagger for no column of tags")
    segmenter = carried(header["segmenter"], "segmenter") if header["segmenter"] else None
    return model.using(PosTaggers(taggers)).carrying(segmenter)


def require_pos_tagger(model: TrainedModel, source: object = None) -> None:
    """Refuse a model that cannot put POS tags on bare words."""
    if not TASKS[model.card.task].gives_pos_tags:
        cause = (
            f"a POS tagger is trained with --task pos, and this model's task is {model.card.task}"
        )
        raise InputError(cause, source)
    if others := sorted(set(model.input_columns) - {"word"}):
        cause = f"a POS tagger must work on bare words, and this one reads column {others[0]}"
        raise InputError(cause, source)


def matched(taggers: Sequence[TrainedModel], model: TrainedModel) -> dict[str, TrainedModel]:
    """Give each tagger the model's column whose tags are most like its own; warn if they differ."""
    tag_sets = {name: model.known(name) for name in model.tag_columns}  # empty without a record
    if not tag_sets:
        log.warning("the model reads no POS tags, so --pos-tagger has no effect")
        return {}
    if len(taggers) > len(tag_sets):
        cause = (
            f"the model reads only {' and '.join(tag_sets)} tags; give one --pos-tagger a column"
        )
        raise InputError(cause)
    found: dict[str, TrainedModel] = {}
    for tagger in sorted(taggers, key=lambda t: -max(_overlap(t, s) for s in tag_sets.values())):
        free = [name for name in tag_sets if name not in found]
        name = max(free, key=lambda name: _overlap(tagger, tag_sets[name]))
        found[name], own = tagger, set(tagger.output_labels)
        if tag_sets[name] and _overlap(tagger, tag_sets[name]) < _SAME_TAGS:
            log.warning(
                "the tagger's tags are not those that the model was trained with, so expect more"
                " errors: only the tagger has %s, and only the model has %s",
                _some(own - tag_sets[name]),
                _some(tag_sets[name] - own),
            )
    found = {**model.pos_taggers.by_column, **found}
    for name in tag_sets.keys() - found.keys() - model.own_taggers.by_column.keys():
        log.warning("the model also reads %s tags; a second --pos-tagger can give them", name)
    return found


def _overlap(tagger: TrainedModel, tags: Set[str]) -> float:
    own = set(tagger.output_labels)
    return len(own & tags) / max(len(own), len(tags), 1)


def _some(tags: Set[str]) -> str:
    return ", ".join([*sorted(tags)[:4], *["..."] * (len(tags) > 4)]) or "none"
