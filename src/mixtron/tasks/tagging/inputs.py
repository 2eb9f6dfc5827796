"""Completing a tagger's input: bare words get POS tags, in the columns that its templates name."""

from dataclasses import replace
from typing import TYPE_CHECKING

from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.trees import UNKNOWN
from mixtron.errors import InputError
from mixtron.structures.tagging import Tagging
from mixtron.tasks.pos_tags import TAG_COLUMNS, how_to_get_tags

if TYPE_CHECKING:
    from mixtron.tasks.tagging.model import Tagger


def tagging_with_tags(model: "Tagger", corpus: Corpus) -> Tagging:
    """Make a corpus's decoding problem, with predicted tags where the model needs them."""
    design, roles = model.design, model.design.roles
    lacking = [name for name in roles if _needs_filling(model, corpus, name)]
    if not lacking:
        return design.tagging_of(corpus)
    wanted = [name for name in model.tag_columns if name in map(roles.get, lacking)]
    tags = model.pos_taggers.tags(corpus, wanted)
    if untagged := [name for name in wanted if name not in tags]:
        cause = f"the model's features need column {untagged[0]}, which this text lacks"
        remedy = how_to_get_tags(model.card.columns, untagged)
        raise InputError(f"{cause}; give it (see --pos-column), or {remedy}", corpus.source)
    by_role = dict.fromkeys(TAG_COLUMNS, Column.blank(corpus.tokens)) | tags
    by_role["word"] = corpus.column("word")
    columns = {n: by_role[role] if n in lacking else corpus.column(n) for n, role in roles.items()}
    return design.tagging(design.extractor.extract(_laid_out(corpus, columns)))


def _needs_filling(model: "Tagger", corpus: Corpus, name: str) -> bool:
    """Tell whether a template's column must come from a tagger, or from the words."""
    role, position = model.design.roles[name], corpus.position(name)
    if role == "word":
        return position is None
    if role not in TAG_COLUMNS:
        return False
    if model.pos_taggers.overrule or position == corpus.position("word"):
        return True
    if model.design.lacks(corpus, name):
        return True
    cells = corpus.column(name).types  # blanks, or the labels of text that has no spans
    return cells in ([UNKNOWN], ["O"]) and cells[0] not in model.known(role)


def _laid_out(corpus: Corpus, columns: dict[str, Column]) -> Corpus:
    """Give a corpus just these columns. One that is named by a number stands at that position."""
    width = max((int(name) + 1 for name in columns if name.isdecimal()), default=0)
    table = [columns.get(str(position), corpus.column("word")) for position in range(width)]
    named = {name: column for name, column in columns.items() if not name.isdecimal()}
    return replace(corpus, table=table, names={}).with_columns(named)
