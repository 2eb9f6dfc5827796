"""This module finds what a dev or test set has in common with the training set."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError
from mixtron.text.forms import composed

_TELLING_WORDS = 100  # a file with fewer different words may recur within another by chance


def require_apart(train: Corpus, held_out: Corpus, split: str) -> None:
    """Refuse a file that is in both train and a held-out split, whatever it is called there.

    A file is the same if it has the same words and labels. One that is not tiny is also within the
    other split if that has all its sentences, in any order and with any labels.
    """
    ours, theirs = _tokens(train, held_out)
    by_content = {ours[tokens].tobytes(): name for name, _, tokens in _files(train)}
    for name, _, tokens in _files(held_out):
        if (twin := by_content.get(theirs[tokens].tobytes())) is not None:
            raise shared_file(name, twin, split)
    in_train, in_split = _sentences(train, ours[:, 0]), _sentences(held_out, theirs[:, 0])
    for corpus, codes, own, others, where in (
        (held_out, theirs, in_split, set(in_train), "train"),
        (train, ours, in_train, set(in_split), split),
    ):
        for name, sentences, tokens in _files(corpus):
            if (
                others.issuperset(own[sentences])
                and len(np.unique(codes[tokens, 0])) >= _TELLING_WORDS
            ):
                raise shared_file(name, f"a part of {where}", split)


def shared_file(name: str, twin: str, split: str) -> InputError:
    """Make the error for a file that is in train and in a held-out split."""
    same = "" if twin == name else f", as {twin} is the same text"
    cause = f"this is in both train and {split}{same}; scores on it would be inflated"
    return InputError(f"{cause}, so take it out of one of them", name)


def shared_sentences(train: Corpus, held_out: Corpus) -> int:
    """Count the held-out sentences whose words are those of a training sentence."""
    ours, theirs = _tokens(train, held_out)
    seen = set(_sentences(train, ours[:, 0]))
    return sum(words in seen for words in _sentences(held_out, theirs[:, 0]))


def originals(corpus: Corpus) -> np.ndarray:
    """Give each sentence its own number, or in a copy of an earlier document, its original's."""
    document, words = corpus.document_numbers, corpus.column("word").codes
    starts = np.flatnonzero(np.diff(document, prepend=-1))
    lengths = np.split(np.diff(corpus.offsets), starts[1:])
    texts = zip(np.split(words, corpus.offsets[starts[1:]]), lengths, starts.tolist(), strict=True)
    seen: dict[tuple[bytes, bytes], int] = {}
    firsts = [seen.setdefault((own.tobytes(), cuts.tobytes()), at) for own, cuts, at in texts]
    return np.arange(len(corpus)) + (np.array(firsts) - starts)[document]


def _tokens(first: Corpus, second: Corpus) -> list[np.ndarray]:
    """Give two corpora's words and labels in common codes, each as [token, 2]."""
    columns = (
        [corpus.column(name).renamed(composed) for corpus in (first, second)]
        for name in ("word", "label")
    )
    codes = np.column_stack([Column.joined(pair).codes for pair in columns])
    return np.split(codes, [first.tokens])


def _sentences(corpus: Corpus, words: np.ndarray) -> list[bytes]:
    """Give the codes of each sentence's words."""
    whole, edges = words.tobytes(), corpus.offsets * words.itemsize
    return [whole[start:end] for start, end in pairwise(edges.tolist())]


def _files(corpus: Corpus) -> Iterator[tuple[str, slice, slice]]:
    """Yield the name, the sentences and the tokens of each file that a corpus has sentences of."""
    files = corpus.files or {0: corpus.source}
    number = np.searchsorted(list(files), corpus.documents, "right") - 1  # [sentence]
    starts = np.flatnonzero(np.diff(number, prepend=-1)).tolist()
    names = list(files.values())
    for first, end in pairwise([*starts, len(corpus)]):
        yield names[number[first]], slice(first, end), slice(*corpus.offsets[[first, end]])
