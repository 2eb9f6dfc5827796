"""The public face of a corpus."""

import os
from collections.abc import Iterable, Sequence
from typing import overload

import numpy as np

from mixtron.corpus import table
from mixtron.corpus.in_memory import Token

Sentence = list[tuple[str, ...]]


class Corpus(Sequence[Sentence]):
    """What `read` gives: sentences, each a list with a tuple of columns for each token."""

    def __init__(self, inner: table.Corpus) -> None:
        self._inner = inner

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
            return Corpus(self._inner.select(np.arange(len(self))[index]))
        sentence, columns = range(len(self))[index], self._inner.table
        tokens = range(*self._inner.offsets[sentence : sentence + 2])
        return [tuple(column.types[column.codes[token]] for column in columns) for token in tokens]

    @property
    def tokens(self) -> int:
        return self._inner.tokens

    @property
    def words(self) -> list[list[str]]:
        return self._inner.by_sentence(self._inner.column("word"))

    @property
    def labels(self) -> list[list[str]]:
        return self._inner.by_sentence(self._inner.column("label"))


PathLike = str | os.PathLike[str]
Sentences = PathLike | Corpus | Iterable[Sequence[Token]]
