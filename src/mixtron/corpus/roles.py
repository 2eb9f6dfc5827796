"""Deciding which of a file's columns hold the words, the POS tags, the labels and the heads."""

import logging
import re
from dataclasses import dataclass, replace

import numpy as np

from mixtron.corpus.layout import Layout
from mixtron.corpus.names import ANY_LABELS, CONLLX_NAMES, ENTITIES, NUMBERING, position_of, role_of
from mixtron.corpus.options import ReadOptions
from mixtron.corpus.schemes import marks_spans
from mixtron.corpus.table import Column, Corpus
from mixtron.corpus.treebank import NO_HEADS
from mixtron.errors import InputError

log = logging.getLogger(__name__)

_ROLES = {"word", "pos", "label"}
_TREE_ROLES = {"head", "deprel"}
_SAMPLE_TOKENS = 10_000
_MOST_CHOICES = 4


def assign_roles(corpus: Corpus, layout: Layout, options: ReadOptions, *, labelled: bool) -> Corpus:
    """Add `word` to the file's own names, and `label` and `pos` where there are such columns."""
    own, source, width = dict(layout.names), corpus.source, len(corpus.table)

    def given(role: str) -> int | None:
        name = getattr(options, f"{role}_column")
        if name is None or name.lower() == "none":
            return None
        if name == "head" and name not in own:
            raise InputError(NO_HEADS, source)
        if role == "label" and "misc" in own and not re.fullmatch(r"-?[0-9]+", name):
            name = name if name.lower() in (*own, *CONLLX_NAMES) else "misc"  # then it is a key
        return position_of(name, role, own, width, source)

    for role in sorted(_TREE_ROLES - own.keys()):
        if (position := given(role)) is not None:
            own[role] = position
    numbering = {at for name, at in own.items() if role_of(name) in NUMBERING}
    content = [at for at in range(width) if at not in numbering]
    content = [at for at in content if corpus.table[at].types != ["_"] or at == width - 1]
    if labelled and len(content) == 1 and width == 2 and not layout.header:
        own, content = {}, [0, 1]  # the numbers are the words
    if not content:
        raise InputError("there is no column of words", source)

    label = given("label") if options.label_column else _named_labels(corpus, own, layout, options)
    if label is None and labelled and not options.label_column:
        label = content[-1]
    first = next((at for at in content if at != label), content[0])
    word = given("word") if options.word_column else own.get("word", own.get("form", first))
    if word is None or (labelled and label in (word, None)):
        cause = "there is only one column, but both words and labels are needed (see --separator)"
        if layout.format in ("inline", "jsonl"):
            cause = "there are words but no labels; see --tag-separator or --label-column"
        elif len(content) > 1:
            cause = "words and labels must be two columns; see --word-column and --label-column"
        raise InputError(cause, source)

    pos = given("pos") if options.pos_column else own.get("pos", own.get("upos"))
    if pos is None and not options.pos_column:
        is_named = layout.header or layout.format == "conllu"
        pos = own.get("xpos") if is_named else _pos_after(corpus, word, content, label, labelled)
    roles = {"word": word, "label": label, "pos": None if pos == label else pos}
    names = {name: at for name, at in own.items() if name not in ("label", "pos")}
    return replace(corpus, names=names | {r: at for r, at in roles.items() if at is not None})


def _named_labels(
    corpus: Corpus, names: dict[str, int], layout: Layout, options: ReadOptions
) -> int | None:
    """Choose a column called `label` or the like, or else one named for the task, or else UPOS.

    The first gives way to the second if only that holds the task's kind of label: tags, or spans.
    """
    headings = [name for name in names if name != "label"]
    is_own_name = "label" in names and names["label"] not in map(names.get, headings)
    general = ["label"] * is_own_name
    general += [name for name in reversed(headings) if re.fullmatch(ANY_LABELS, name)]
    of_task = sorted(filter(options.prefers, headings), key=lambda name: (name != "upos", name))

    def suits(name: str) -> bool:
        return marks_spans(corpus.table[names[name]]) != options.prefers("pos")

    gives_way = general and of_task and suits(of_task[0]) and not suits(general[0])
    choices = [
        [] if gives_way else general,
        of_task,
        ["upos"] * (layout.format == "conllu"),
        [name for name in reversed(headings) if re.fullmatch(ENTITIES, name)],
        ["label", "upos", *["xpos"] * (layout.format == "conllu")],
    ]
    return next((names[name] for choice in choices for name in choice if name in names), None)


def _pos_after(
    corpus: Corpus, word: int, content: list[int], label: int | None, labelled: bool
) -> int | None:
    """Take the column after the word for POS tags, unless it holds span labels or lemmas."""
    at = next((at for at in content if at > word), None)
    if at is None or at == label:
        return None
    words, cells = (corpus.table[each].take(slice(_SAMPLE_TOKENS)) for each in (word, at))
    # Where words are much inflected, only half equal their lemmas, but most begin like them.
    words, cells = (each.renamed(lambda cell: cell[:2].lower()) for each in (words, cells))
    if (cells.codes_in(words.types) == words.codes).sum() > max(len(words.codes) / 2, 8):
        if labelled:  # since text to tag is read a file at a time, and a model knows its columns
            log.info("%s: column %d repeats the words, so see --pos-column", corpus.source, at)
        return None
    return None if marks_spans(corpus.table[at]) else at


def other_columns(corpus: Corpus) -> list[int]:
    """List the columns that could be the labels in place of those that are."""
    taken = {
        at
        for name, at in corpus.names.items()
        if name in ("word", "label", "predicted") or role_of(name) in NUMBERING
    }
    return [at for at, each in enumerate(corpus.table) if at not in taken and each.types != ["_"]]


def label_choices(corpus: Corpus, positions: list[int]) -> str:
    """Word the option for the first few columns and the last, each with a common value."""

    def choice(at: int) -> str:
        column = corpus.table[at]
        counts = np.bincount(column.codes, weights=column.where("O".__ne__))
        return f"--label-column {at} (as {column.types[counts.argmax()]!r:.20})"

    return " or ".join(map(choice, [*positions[:-1][:_MOST_CHOICES], positions[-1]]))


@dataclass(frozen=True)
class ColumnPlan:
    """How a training corpus was laid out, so that later text can be read the same way."""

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
