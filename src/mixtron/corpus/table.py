"""A corpus in memory is one integer array per column, cut into sentences by offsets."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, count, pairwise
from pathlib import Path
from typing import Self, cast

import numpy as np

from mixtron.corpus.lines import Lines
from mixtron.errors import InputError
from mixtron.storage.archive import Format

CORPUS_FORMAT = Format("corpus", 1)


@dataclass(frozen=True, eq=False)
class Column:
    """Token i reads `types[codes[i]]`. Types are in order of first occurrence."""

    types: list[str]
    codes: np.ndarray

    @classmethod
    def of(cls, values: Sequence[str]) -> Self:
        """Encode the value of each token."""
        code: dict[str, int] = defaultdict(count().__next__)
        codes = np.fromiter(map(code.__getitem__, values), np.int32, len(values))
        return cls(list(code), codes)

    @classmethod
    def blank(cls, tokens: int) -> Self:
        """Make a column that reads `_` throughout."""
        return cls(["_"], np.zeros(tokens, np.int32))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        """Put columns end to end."""
        if len(parts) == 1:
            return parts[0]
        if any(isinstance(part.types, Lines) for part in parts):  # as a reader first finds them
            lines = Lines.joined([Lines.of(part.types) for part in parts])
            types, own = lines.encoded(lines.starts[:-1], lines.starts[1:])
            merged = cls(cast(list[str], types), own)
        else:
            merged = cls.of([name for part in parts for name in part.types])
        starts = np.cumsum([0, *(len(part.types) for part in parts)])
        codes = [merged.codes[at:][part.codes] for at, part in zip(starts, parts, strict=False)]
        return cls(merged.types, np.concatenate(codes))

    def decoded(self) -> Self:
        """Make Python strings of the types, if a reader has left them as `Lines`."""
        is_lazy = isinstance(self.types, Lines)
        return type(self)(cast(Lines, self.types).strings(), self.codes) if is_lazy else self

    def take(self, tokens: np.ndarray | slice) -> Self:
        """Keep these tokens, with only the types that they use."""
        codes = self.codes[tokens]
        first = np.full(len(self.types), len(codes))
        np.minimum.at(first, codes, np.arange(len(codes)))
        used = np.argsort(first)[: np.count_nonzero(first < len(codes))]
        renumbered = np.empty(len(self.types), np.int32)
        renumbered[used] = np.arange(len(used))
        return type(self)([self.types[code] for code in used.tolist()], renumbered[codes])

    def renamed(self, rename: Callable[[str], str]) -> Self:
        """Rename each type. Those that get the same name become one."""
        names = self.of([rename(name) for name in self.types])
        return type(self)(names.types, names.codes.take(self.codes))

    def where(self, holds: Callable[[str], bool]) -> np.ndarray:
        """Tell for each token whether this holds of its value."""
        return np.array([holds(name) for name in self.types], bool)[self.codes]

    def values(self) -> list[str]:
        """List the value of each token."""
        return np.fromiter(self.types, object, len(self.types))[self.codes].tolist()

    def codes_in(self, names: Sequence[str]) -> np.ndarray:
        """Give each token's position in `names`, or -1."""
        position = {name: index for index, name in enumerate(names)}
        return np.array([position.get(name, -1) for name in self.types], np.int32)[self.codes]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A corpus is a table of tokens, in sentences. Users hold it inside a `mixtron.Corpus`."""

    table: list[Column]
    names: dict[str, int]  # "word", "pos", "label" and the file's own names, to positions
    offsets: np.ndarray  # [sentences + 1]
    documents: np.ndarray  # [sentences], a number that changes between documents
    lines: np.ndarray  # [tokens], where in the source each token stands
    source: str
    oddities: dict[str, int] = field(default_factory=dict)
    files: dict[int, str] = field(default_factory=dict)  # if several, by their first documents
    dropped: frozenset[tuple[str, int]] = frozenset()  # places of labels that options have refused

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def tokens(self) -> int:
        """Count the tokens."""
        return int(self.offsets[-1])

    @property
    def longest(self) -> int:
        """Count the tokens of the longest sentence."""
        return int(np.diff(self.offsets).max(initial=0))

    @property
    def document_numbers(self) -> np.ndarray:
        """Give the document that each sentence is in, counting from 0."""
        return np.cumsum(np.diff(self.documents, prepend=self.documents[:1]) != 0)

    @property
    def sentence_numbers(self) -> np.ndarray:
        """Give the sentence that each token is in, counting from 0."""
        return owners_of(self.offsets)

    def position(self, name: str) -> int | None:
        """Find a column by its name or by a number in digits. Give None if there is none."""
        position = int(name) if name.isdecimal() else self.names.get(name)
        return position if position is not None and position < len(self.table) else None

    def column(self, name: str) -> Column:
        """Give the column of a name or number, or refuse if there is none."""
        position = self.position(name)
        if position is None:
            raise InputError(f"there is no {name} column", self.source)
        return self.table[position]

    def by_sentence(self, column: Column) -> list[list[str]]:
        """List a column's values, sentence by sentence."""
        values = column.values()
        return [values[start:end] for start, end in pairwise(self.offsets.tolist())]

    def place(self, token: int) -> tuple[str, int]:
        """Give the file and the line that a token was read from."""
        document = self.documents[np.searchsorted(self.offsets, token, "right") - 1]
        start = max((first for first in self.files if first <= document), default=-1)
        return self.files.get(start, self.source), int(self.lines[token])

    def first_place(self, column: Column, value: str) -> tuple[str, int]:
        """Give the file and the line where a column first has a value."""
        return self.place(int(np.argmax(column.codes == column.types.index(value))))

    def with_columns(self, columns: dict[str, Column]) -> Self:
        """Replace the columns of these names, and add those that it lacks."""
        table, names = list(self.table), dict(self.names)
        for name, column in columns.items():
            if self.position(name) is None:
                names[name] = len(table)
                table.append(column)
            table[names[name]] = column
        return replace(self, table=table, names=names)

    def select(self, sentences: np.ndarray) -> Self:
        """Make a corpus of these sentences, in this order."""
        tokens, offsets = tokens_of(self.offsets, sentences)
        return replace(
            self,
            table=[column.take(tokens) for column in self.table],
            offsets=offsets,
            documents=self.documents[sentences],
            lines=self.lines[tokens],
        )

    def as_separate_documents(self) -> Self:
        """Make each sentence a document, so that no feature looks beyond it."""
        return replace(self, documents=np.arange(len(self)), files={})

    def with_tokens(self, kept: np.ndarray) -> Self:
        """Keep the tokens that a mask selects, and the sentences that still have any."""
        if kept.all():
            return self
        offsets = np.append(0, np.cumsum(kept))[self.offsets]
        return replace(
            self,
            table=[column.take(kept) for column in self.table],
            offsets=np.unique(offsets),
            documents=self.documents[np.diff(offsets) > 0],
            lines=self.lines[kept],
        )

    def save(self, path: Path) -> None:
        """Write the corpus as an archive."""
        header = {
            "types": [column.types for column in self.table],
            "names": self.names,
            "source": self.source,
        }
        codes = np.stack([column.codes for column in self.table])
        arrays = {"offsets": self.offsets, "documents": self.documents, "lines": self.lines}
        CORPUS_FORMAT.write(path, header, {"codes": codes, **arrays})

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read an archive that `save` wrote."""
        with CORPUS_FORMAT.reading(path) as (header, arrays):
            table = [Column(*pair) for pair in zip(header["types"], arrays["codes"], strict=True)]
            parts = arrays["offsets"], arrays["documents"], arrays["lines"]
            return cls(table, header["names"], *parts, source=header["source"])


def offsets_of(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    """Give where each sentence starts, and where the last one ends."""
    if not isinstance(lengths, np.ndarray):
        return np.array([0, *accumulate(lengths)], np.int64)
    return np.concatenate([[0], lengths.cumsum(dtype=np.int64)])


def owners_of(offsets: np.ndarray) -> np.ndarray:
    """Give the part that each item is in, where part i has the items from offsets[i] on."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def tokens_of(offsets: np.ndarray, sentences: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give the token numbers of these sentences, and the sentences' offsets among those tokens."""
    lengths = np.diff(offsets)[sentences]
    packed = offsets_of(lengths)
    return np.arange(packed[-1]) + np.repeat(offsets[sentences] - packed[:-1], lengths), packed


def concatenate(parts: Sequence[Corpus], *, separate_documents: bool = True) -> Corpus:
    """Join corpora that have the same columns."""
    first = parts[0]
    if len(parts) == 1:
        return first
    for part in parts:
        if (len(part.table), part.names) != (len(first.table), first.names):
            raise InputError(f"its columns differ from those of {first.source}", part.source)
    steps = [separate_documents * (int(part.documents.max(initial=0)) + 1) for part in parts]
    files = dict(zip(offsets_of(steps).tolist(), (part.source for part in parts), strict=False))
    return replace(
        first,
        files=files if separate_documents else first.files,
        table=[Column.joined(same) for same in zip(*(part.table for part in parts), strict=True)],
        offsets=offsets_of(np.concatenate([np.diff(part.offsets) for part in parts])),
        documents=np.concatenate(
            [part.documents + at for part, at in zip(parts, offsets_of(steps), strict=False)]
        ),
        lines=np.concatenate([part.lines for part in parts]),
    )
