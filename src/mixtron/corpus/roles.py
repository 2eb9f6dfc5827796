"""The names that files give their columns stand for roles, such as `word`, `pos` and `label`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError, unknown

_NUMBER = r"([ _.-]?(#|id|idx|index|no|num|number))"
_TAGS = r"([ _-]?(tags?|labels?))"
ENTITIES = rf"(\w+:)?(ner?|bio|iob2?|entity){_TAGS}?"  # as `CONLL:NER` is in CoNLL-U Plus
CHUNKS = rf"(\w+:)?chunks?{_TAGS}?"
POS_TAGS = rf"[ux]?pos{_TAGS}?"
ANY_IDS = r".+(id|[ _.-](#|idx|index|no|num|number))"  # as `tweet_id` is
ANY_LABELS = r"((gold|true)[ _-]?)?(tags?|labels?)"
_HEADINGS = {
    "sentence": rf"(sentence|sent){_NUMBER}?",
    "document": rf"doc(ument)?{_NUMBER}?",
    "id": rf"(token|word|tok){_NUMBER}|#|id|idx|index|no|num|number",
    "row": r"|unnamed: \d+",  # as pandas and R head their index
    "word": r"words?|tokens?|form|text",
    "pos": POS_TAGS,
    "label": rf"{ANY_LABELS}|{ENTITIES}|chunk{_TAGS}",
    "other": r"chunks?|lemma|head|deprel|feats|gold|pred(icted|iction)?|class",
}
NUMBERING = ("id", "sentence", "document", "row")
OFFSETS = "text:offsets"  # a further name of the words, if we cut them from a record's text
CONLLX_NAMES = {"cpostag": "upos", "postag": "xpos"}
_ROLES = {"word", "pos", "label"}
_TREE_ROLES = {"head", "deprel"}


def role_of(name: str) -> str | None:
    """Give the role that a heading stands for, `other` for a known one without, or else None."""
    return next(
        (role for role, names in _HEADINGS.items() if re.fullmatch(names, name.lower())), None
    )


def positions_by_name(headings: Sequence[str]) -> dict[str, int]:
    """Map each heading in lower case to its position, and each role to its last column."""
    roles = {role_of(heading): at for at, heading in enumerate(headings)}
    by_role = {role: at for role, at in roles.items() if role and role != "other"}
    return by_role | {heading.lower(): at for at, heading in enumerate(headings) if heading}


def position_of(given: str, role: str, names: dict[str, int], width: int, source: str) -> int:
    """Find the column that the user gave for a role, by its name or its number."""
    for name in (given.lower(), CONLLX_NAMES.get(given.lower())):
        if name in names:
            return names[name]
    if not re.fullmatch(r"-?[0-9]{1,9}", given):
        choices = [*names, *map(str, range(min(width, 20)))]
        raise InputError(f"--{role}-column: {unknown('column', given, choices)}", source)
    if not -width <= int(given) < width:
        cause = f"--{role}-column is {given}, but the columns are 0 to {width - 1}"
        raise InputError(cause, source)
    return int(given) % width


@dataclass(frozen=True)
class ColumnPlan:
    """A plan records a training corpus's columns, so that later text can be read the same way."""

    width: int
    names: dict[str, int]

    @classmethod
    def of(cls, corpus: Corpus) -> "ColumnPlan":
        """Record a corpus's columns."""
        return cls(len(corpus.table), corpus.names)

    def applied_to(self, corpus: Corpus) -> Corpus:
        """Give text the roles that its columns had in training, by their places or their names."""
        table, differing = list(corpus.table), (corpus.names.keys() ^ self.names.keys()) - _ROLES
        if not differing and len(table) == self.width - 1 and "form" not in self.names:
            table.insert(self.names["label"], Column.blank(corpus.tokens))
        own = corpus.names.keys() - _ROLES
        in_place = all(self.names.get(name) == corpus.names[name] for name in own)
        is_alike = in_place or len(table) > len(corpus.table)
        if len(table) == self.width and differing <= _TREE_ROLES and is_alike:
            return replace(corpus, table=table, names=self.names)
        shared = (self.names.keys() & corpus.names.keys()) - _ROLES
        moved = {self.names[name]: corpus.names[name] for name in shared}
        roles = {role: moved[at] for role in _ROLES if (at := self.names.get(role)) in moved}
        kept = {n: at for n, at in corpus.names.items() if n != "label" or at != roles.get("pos")}
        return replace(corpus, names=kept | roles)
