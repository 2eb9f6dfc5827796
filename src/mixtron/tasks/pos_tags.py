"""POS tags for a model whose features read them: the text's own, or those of a tagger."""

import logging
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from mixtron.corpus.roles import ColumnPlan
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError
from mixtron.tasks import TASKS

if TYPE_CHECKING:
    from mixtron.tasks.model import TrainedModel

log = logging.getLogger(__name__)

TAG_COLUMNS = ("pos", "xpos")
AUTO = "auto"
# Two tag sets count as one from this overlap. A model forgets the rare tags that got no weight.
_SAME_TAGS = 0.7


@dataclass(frozen=True)
class PosTaggers:
    """The taggers that run before a model, by the column that each fills."""

    by_column: Mapping[str, "TrainedModel"] = field(default_factory=dict)
    overrule: bool = False  # whether they also replace the tags that a text has

    @property
    def reach(self) -> int:
        """How many tokens beyond a sentence their tags may depend on."""
        return max((tagger.reach for tagger in self.by_column.values()), default=0)

    def tags(self, corpus: Corpus, columns: Sequence[str]) -> dict[str, Column]:
        """Predict, from the words alone, those of these columns that there is a tagger for."""
        words = replace(corpus, table=[corpus.column("word")], names={"word": 0})
        return {
            name: tagger.predicted_columns(words)["label"]
            for name, tagger in self.by_column.items()
            if name in columns
        }


def require_pos_tagger(model: "TrainedModel", source: object = None) -> None:
    """Refuse a model that cannot put POS tags on bare words."""
    if not TASKS[model.card.task].gives_pos_tags:
        cause = (
            f"a POS tagger is trained with --task pos, and this model's task is {model.card.task}"
        )
        raise InputError(cause, source)
    if others := sorted(set(model.input_columns) - {"word"}):
        cause = f"a POS tagger must work on bare words, and this one reads column {others[0]}"
        raise InputError(cause, source)


def matched(taggers: Sequence["TrainedModel"], model: "TrainedModel") -> dict[str, "TrainedModel"]:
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


def how_to_get_tags(trained: ColumnPlan, columns: Sequence[str]) -> str:
    """Word the commands that give a model, trained on such a corpus, these columns of tags."""

    def option(role: str) -> str:
        position = trained.names.get(role, 1)
        in_conllu = [n for n in ("form", "upos", "xpos") if trained.names.get(n) == position]
        return in_conllu[0].upper() if in_conllu and "form" in trained.names else str(position)

    words = "" if option("word") in ("0", "FORM") else f" --word-column {option('word')}"
    commands = " and ".join(
        f"`mixtron train TRAIN -o {name}.model --task pos{words} --label-column {option(name)}`"
        for name in columns
    )
    options = " ".join(f"--pos-tagger {name}.model" for name in columns)
    return (
        f"run {commands} on its training corpus, and predict with `{options}` (in Python,"
        f" pos_tagger=); or train the model again with `--pos-tagger {AUTO}`"
    )


def _overlap(tagger: "TrainedModel", tags: Set[str]) -> float:
    own = set(tagger.output_labels)
    return len(own & tags) / max(len(own), len(tags), 1)


def _some(tags: Set[str]) -> str:
    return ", ".join([*sorted(tags)[:4], *["..."] * (len(tags) > 4)]) or "none"
