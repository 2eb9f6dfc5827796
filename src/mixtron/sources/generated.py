"""A small grammar generates toy text for the demo, the tests and the benchmarks. It is not real.

Words are invented and Zipf-distributed, so the vocabulary keeps growing. Nouns and verbs share
stems, and names share spellings across types, so context is needed to label them.
"""

import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mixtron.storage import atomic

SIZES = {"train": 600, "dev": 150, "test": 150}  # sentences

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
_CLOSED = {"DT": ("the", "a", "this"), "IN": ("in", "near", "for", "with", "from")}
_ENDINGS = {"NN": ("", "s", "er"), "VB": ("", "s", "ed"), "JJ": ("al", "er", ""), "NNP": ("",)}
_ENTITIES = {"PER": ("", "son", "a"), "LOC": ("", "ton", "a"), "ORG": ("", "co", "ton")}
_TYPE_AFTER = {"in": "LOC", "near": "LOC", "for": "ORG", "with": "PER"}


class Row(NamedTuple):
    """A row is one generated token, with a label for each task."""

    word: str
    pos: str
    chunk: str
    entity: str


class _Grammar:
    def __init__(self, seed: int) -> None:
        # Only random() is used: it alone gives the same numbers in every version of Python.
        self.chance = random.Random(seed).random

    def _pick(self, options: tuple[str, ...]) -> str:
        return options[int(self.chance() * len(options))]

    def _open_word(self, endings: tuple[str, ...]) -> str:
        rank = int(min(8 * (1 - self.chance()) ** -1.5, 1e12))
        ending, stem = endings[(rank + (self.chance() < 0.3)) % len(endings)], ""
        while rank or len(stem) < 4:
            rank, syllable = divmod(rank, len(_SYLLABLES))
            stem += _SYLLABLES[syllable]
        return stem + ending

    def _word(self, pos: str) -> str:
        return self._pick(_CLOSED[pos]) if pos in _CLOSED else self._open_word(_ENDINGS[pos])

    def _noun_phrase(self, after: str = "") -> list[Row]:
        if self.chance() < 0.4:
            kind = self._pick(tuple(_ENTITIES))
            kind = _TYPE_AFTER.get(after, kind) if self.chance() < 0.9 else kind
            prefixes = "BII"[: 1 + (self.chance() < 0.4) + (kind == "ORG")]
            words = [self._open_word(_ENTITIES[kind]).title() for _ in prefixes]
            pairs = zip(words, prefixes, strict=True)
            return [Row(word, "NNP", f"{prefix}-NP", f"{prefix}-{kind}") for word, prefix in pairs]
        optional = [pos for pos, p in (("DT", 0.7), ("JJ", 0.4), ("NN", 0.2)) if self.chance() < p]
        tags = enumerate([*optional, "NN"])
        return [Row(self._word(pos), pos, "I-NP" if index else "B-NP", "O") for index, pos in tags]

    def sentence(self) -> list[Row]:
        rows = [*self._noun_phrase(), Row(self._word("VB"), "VB", "B-VP", "O")]
        for _ in range(int(2.2 * self.chance())):
            rows += self._noun_phrase()
        while self.chance() < 0.6:
            preposition = self._word("IN")
            rows += [Row(preposition, "IN", "B-PP", "O"), *self._noun_phrase(preposition)]
        first = rows[0]._replace(word=rows[0].word.title())
        return [first, *rows[1:], Row(".", ".", "O", "O")]


def sentences(count: int, seed: int) -> Iterator[list[Row]]:
    """Generate sentences, the same ones for the same seed."""
    grammar = _Grammar(seed)
    return (grammar.sentence() for _ in range(count))


def as_columns(rows: list[Row]) -> str:
    """Write a sentence in CoNLL columns."""
    return "".join(" ".join(row) + "\n" for row in rows) + "\n"


def as_tree(rows: list[Row]) -> str:
    """Word, tag, head and label. A phrase with `near` or `from` belongs to the noun before it."""
    verb = next(index for index, row in enumerate(rows, 1) if row.pos == "VB")
    ends = [
        i for i, row in enumerate(rows, 1) if row.chunk.endswith("NP") and rows[i].chunk != "I-NP"
    ]
    lines, governor = [], (verb, "nsubj")
    for index, row in enumerate(rows, 1):
        noun = next((end for end in ends if end >= index), verb)
        arc = governor if index in ends else (noun, "case" if row.pos == "IN" else "mod")
        if row.pos == "IN":
            before = max(end for end in ends if end < index)
            governor = (
                (before, "nmod")
                if row.word in ("near", "from") and before > verb
                else (verb, "obl")
            )
        elif row.pos in ("VB", "."):
            arc, governor = (0, "root") if index == verb else (verb, "punct"), (verb, "obj")
        lines.append(f"{row.word}\t{row.pos}\t{arc[0]}\t{arc[1]}\n")
    return "".join(lines) + "\n"


def write_corpus(folder: Path) -> None:
    """Write each split of the demo corpus, as columns and as trees."""
    for seed, (split, count) in enumerate(SIZES.items()):
        for suffix, written in (("conll", as_columns), ("trees", as_tree)):
            text = "".join(map(written, sentences(count, seed)))
            atomic.write(
                folder / f"{split}.{suffix}", f"# note = generated text, not a real corpus\n{text}"
            )
