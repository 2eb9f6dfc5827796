"""The class `mixtron.Corpus`, which shows a corpus as Python's lists and tuples."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, overload

import numpy as np

from mixtron.corpus import table
from mixtron.corpus.check import require_labels_of_task
from mixtron.corpus.in_memory import Token, token_positions
from mixtron.corpus.options import ReadOptions, read_options
from mixtron.corpus.trees import checked_trees
from mixtron.errors import InputError
from mixtron.tasks.task import Task

Sentence = list[tuple[str, ...]]

PATHS = (str, os.PathLike)


class Corpus(Sequence[Sentence]):
    """A corpus from `read` is a sequence of sentences, each a list of tuples for `train`."""

    def __init__(self, inner: table.Corpus, reading: ReadOptions) -> None:
        self._inner, self._reading = inner, reading
        self._shown = [inner.table[position] for position in token_positions(inner)]

    def __repr__(self) -> str:
        return f"<Corpus {self._inner.source}: {len(self):,} sentences, {self.tokens:,} tokens>"

    def __len__(self) -> int:
        return len(self._inner)

    @overload
    def __getitem__(self, index: int) -> Sentence: ...

    @overload
    def __getitem__(self, index: slice) -> "Corpus": ...

    def __getitem__(self, index: int | slice) -> "Sentence | Corpus":
        if isinstance(index, slice):
            return Corpus(self._inner.select(np.arange(len(self))[index]), self._reading)
        sentence, columns = range(len(self))[index], self._shown
        tokens = range(*self._inner.offsets[sentence : sentence + 2])
        return [tuple(column.types[column.codes[token]] for column in columns) for token in tokens]

    @property
    def tokens(self) -> int:
        """The number of its tokens."""
        return self._inner.tokens

    @property
    def words(self) -> list[list[str]]:
        """The words of each sentence."""
        return self._inner.by_sentence(self._inner.column("word"))

    @property
    def labels(self) -> list[list[str]]:
        """The labels of each sentence, as the file spells them."""
        return self._inner.by_sentence(self._inner.column("label"))

    def _for_task(self, task: Task) -> table.Corpus:
        """Give the corpus as it would be if `train` had read the file for this task."""
        reading = task.reading(self._reading)
        require_labels_of_task(self._inner, reading)
        if task.target == "head" and self._inner.position("label") != self._inner.position("head"):
            return checked_trees(self._inner, reading)
        if reading.pos_column != "none":
            return self._inner
        names = {name: at for name, at in self._inner.names.items() if name != "pos"}
        return replace(self._inner, names=names)


PathLike = str | os.PathLike[str]
Sentences = PathLike | Corpus | Iterable[Sequence[Token]]


def reading_for(options: dict[str, Any], *inputs: object) -> ReadOptions:
    """Check some options of reading, which make sense only if one of the inputs is a file."""
    reading = read_options(**options)
    if reading.model_fields_set and not any(isinstance(each, PATHS) for each in inputs):
        name = min(reading.model_fields_set)
        raise InputError(f"{name} says how to read a file, and none is given; pass it to `read`")
    return reading
