"""Making a lexicon from its file, or from unlabelled text."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from mixtron.config.limits import MAX_PHRASE_WORDS
from mixtron.corpus.table import Column, Corpus, offsets_of
from mixtron.errors import InputError
from mixtron.features.lexicons import files
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.features.lexicons.table import Lexicon, keys_of, phrase_keys
from mixtron.features.lexicons.word_classes import induced_vectors, k_means

if TYPE_CHECKING:
    from mixtron.text.sentences import Splitter

_LINES_AT_ONCE = 100_000

T = TypeVar("T")


def build_lexicon(
    source: LexiconSource, train: Corpus | None = None, splitter: "Splitter | None" = None
) -> Lexicon:
    """Read a lexicon, or induce one from `train`, or from a text that the `splitter` cuts."""
    if source.kind == "clusters":
        return of_clusters(files.read_clusters(source.path))
    if source.kind == "gazetteer":
        return _of_phrases(files.read_phrases(source.path))
    if source.kind == "vectors":
        words, vectors = zip(*files.read_vectors(source.path), strict=True)
        return of_vectors(keys_of(words), np.stack(vectors), source.classes)
    if source.is_of_training_text:
        assert train is not None
        listed, induced = induced_vectors(train.column("word"), train.offsets)
    else:
        assert splitter is not None
        listed, induced = induced_vectors(*_unlabelled(source.path, splitter))
    return of_vectors(keys_of(listed), induced, source.classes)


def of_clusters(entries: Iterable[tuple[str, str]]) -> Lexicon:
    """Make a lexicon of words with their paths. Of a word's entries, the first counts."""
    keys, paths = [], []
    for batch in _batches(entries):
        words, own = zip(*batch, strict=True)
        keys.append(keys_of(words))
        paths.append(Column.of(own))
    distinct, firsts = np.unique(np.concatenate(keys), return_index=True)
    classes = Column.joined(paths)
    return Lexicon(distinct, classes.codes[firsts, None], classes.types, [""])


def of_vectors(
    keys: np.ndarray, vectors: np.ndarray, counts: Sequence[int], rows: np.ndarray | None = None
) -> Lexicon:
    """Make a lexicon of k-means classes. Word i has the vector i, or else `rows[i]`."""
    classes = k_means(vectors, counts)
    distinct, firsts = np.unique(keys, return_index=True)
    names = list(map(str, range(classes.max() + 1)))
    own = classes[firsts if rows is None else rows[firsts]]
    return Lexicon(distinct, own, names, [f"_{count}" for count in counts])


def _of_phrases(entries: Iterable[tuple[str, str]]) -> Lexicon:
    """Make a lexicon of phrases. One that is listed with several types has them all, as A|B."""
    keys, kinds, longest = [], [], 1
    for batch in _batches(entries):
        phrases, own = zip(*batch, strict=True)
        hashed, lengths = phrase_keys(phrases)
        keys.append(hashed)
        kinds.append(Column.of(own))
        longest = min(max(longest, int(lengths.max())), MAX_PHRASE_WORDS)
    all_keys, types = np.concatenate(keys), Column.joined(kinds)
    order = np.argsort(all_keys)
    distinct, firsts, sizes = np.unique(all_keys[order], return_index=True, return_counts=True)
    codes, code_of = types.codes[order], {name: code for code, name in enumerate(types.types)}
    classes = codes[firsts]
    for entry in np.flatnonzero(sizes > 1).tolist():
        own_codes = codes[firsts[entry] : firsts[entry] + sizes[entry]].tolist()
        joined = "|".join(sorted({types.types[code] for code in own_codes}))
        classes[entry] = code_of.setdefault(joined, len(code_of))
    return Lexicon(distinct, classes[:, None], list(code_of), [""], longest, of_pieces=True)


def _unlabelled(path: str, splitter: "Splitter") -> tuple[Column, np.ndarray]:
    """Give the words of plain text as the corpus would have them, and the offsets of its lines."""
    parts, lengths = [], []
    for block in files.blocks_of(path):
        lines = [splitter.words(line) for line in splitter.split(block.text(), "lines")]
        parts.append(Column.of(list(chain.from_iterable(lines))))
        lengths += list(map(len, lines))
    if not lengths:
        raise InputError("there are no words to induce classes from", path)
    return Column.joined(parts), offsets_of(lengths)


def _batches(items: Iterable[T]) -> Iterator[list[T]]:
    remaining = iter(items)
    return iter(lambda: list(islice(remaining, _LINES_AT_ONCE)), [])
