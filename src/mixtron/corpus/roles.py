"""Deciding which of a file's columns hold the words, the POS tags and the labels."""

from dataclasses import dataclass, replace

from mixtron.corpus.layout import Layout
from mixtron.corpus.misc import SPAN_KEYS
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.treebank import NO_HEADS
from mixtron.errors import InputError, unknown

_ROLES = {"word", "pos", "label"}
_CONLLX_NAMES = {"cpostag": "upos", "postag": "xpos"}


def assign_roles(
    layout: Layout, options: ReadOptions, source: str, *, labelled: bool
) -> dict[str, int]:
    """The layout's column names, with `word`, and with `label` and `pos` where there are such."""

    def chosen(role: str, default: int | None) -> int | None:
        given = getattr(options, f"{role}_column")
        return default if given is None else _position(given, role, layout, source)

    names = {name: at for name, at in layout.names.items() if name not in ("label", "pos")}
    numbering = {names.get("id"), names.get("sentence")}
    content = [position for position in range(layout.width) if position not in numbering]
    if not content:
        raise InputError("there is no column of words", source)

    label = layout.names.get("label", layout.names.get("upos"))
    label = chosen("label", content[-1] if label is None and labelled else label)
    first = next((position for position in content if position != label), content[0])
    word = chosen("word", layout.names.get("word", layout.names.get("form", first)))
    if word is None or (labelled and label in (word, None)):
        cause = "there is only one column, but both words and labels are needed (see --separator)"
        if len(content) > 1:
            cause = "words and labels must be two columns; see --word-column and --label-column"
        raise InputError(cause, source)

    following = word + 1 if word + 1 in content and not layout.header else None
    pos = chosen("pos", layout.names.get("pos", layout.names.get("upos", following)))
    roles = {"word": word, "label": label, "pos": None if pos == label else pos}
    return names | {role: position for role, position in roles.items() if position is not None}


def _position(given: str, role: str, layout: Layout, source: str) -> int | None:
    name = _CONLLX_NAMES.get(given.lower(), given.lower())
    if name == "none":
        return None
    if name in layout.names:
        return layout.names[name]
    if role == "label" and layout.format == "conllu" and name.upper() in SPAN_KEYS:
        return layout.names["misc"]
    if name == "head":
        raise InputError(NO_HEADS, source)
    if not (name.removeprefix("-").isdecimal() and len(name) < 10):
        choices = [*layout.names, *map(str, range(min(layout.width, 20)))]
        raise InputError(f"--{role}-column: {unknown('column', given, choices)}", source)
    if not -layout.width <= int(name) < layout.width:
        cause = f"--{role}-column is {given}, but the columns are 0 to {layout.width - 1}"
        raise InputError(cause, source)
    return int(name) % layout.width


@dataclass(frozen=True)
class ColumnPlan:
    """How a training corpus was laid out, so that later text can be read the same way."""

    width: int
    names: dict[str, int]

    @classmethod
    def of(cls, corpus: Corpus) -> "ColumnPlan":
        return cls(len(corpus.table), corpus.names)

    def applied_to(self, corpus: Corpus) -> Corpus:
        """Text of the same kind and width, with or without its labels, gets the same roles."""
        if corpus.names.keys() - _ROLES != self.names.keys() - _ROLES:
            return corpus
        table = list(corpus.table)
        if len(table) == self.width - 1:
            table.insert(self.names["label"], Column.blank(corpus.tokens))
        return (
            replace(corpus, table=table, names=self.names) if len(table) == self.width else corpus
        )
