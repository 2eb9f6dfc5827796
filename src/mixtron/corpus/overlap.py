"""Finding what a dev or test set has in common with the training set."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError
from mixtron.text.forms import composed

_TELLING_WORDS = 100  # a file with fewer different words may recur within another by chance


def require_apart(train: Corpus, held_out: Corpus, split: str) -> None:
    """Refuse a file that is in both train and a held-out split, whatever it is called there.

    Files are compared by their words and labels, so a copy that is compressed, or joined to other
    files, is found too.
    """
    ours, theirs = _tokens(train, held_out)
    in_train, in_split = list(_files(train, ours)), list(_files(held_out, theirs))
    by_content = {tokens.tobytes(): name for name, tokens in in_train}
    for name, tokens in in_split:
        if (twin := by_content.get(tokens.tobytes())) is not None:
            raise shared_file(name, twin, split)
    for files, other, where in ((in_split, ours, "train"), (in_train, theirs, split)):
        whole = other.tobytes()
        for name, tokens in files:
            if len(np.unique(tokens[:, 0])) >= _TELLING_WORDS and tokens.tobytes() in whole:
                raise shared_file(name, f"a part of {where}", split)


def shared_file(name: str, twin: str, split: str) -> InputError:
    """Make the error for a file that is in train and in a held-out split."""
    same = "" if twin == name else f", as {twin} is the same text"
    cause = f"this is in both train and {split}{same}; scores on it would be inflated"
    return InputError(f"{cause}, so take it out of one of them", name)


def shared_sentences(train: Corpus, held_out: Corpus) -> int:
    """Count the held-out sentences whose words are those of a training sentence."""
    seen = set(map(tuple, train.by_sentence(_words(train))))
    return sum(tuple(words) in seen for words in held_out.by_sentence(_words(held_out)))


def originals(corpus: Corpus) -> np.ndarray:
    """Give each sentence its own number, or in a copy of an earlier document, its original's."""
    document, words = corpus.document_numbers, corpus.column("word").codes
    starts = np.flatnonzero(np.diff(document, prepend=-1))
    lengths = np.split(np.diff(corpus.offsets), starts[1:])
    texts = zip(np.split(words, corpus.offsets[starts[1:]]), lengths, starts, strict=True)
    seen: dict[tuple[bytes, bytes], int] = {}
    firsts = [seen.setdefault((own.tobytes(), cuts.tobytes()), at) for own, cuts, at in texts]
    return np.arange(len(corpus)) + (firsts - starts)[document]


def _words(corpus: Corpus) -> Column:
    return corpus.column("word").renamed(composed)


def _tokens(first: Corpus, second: Corpus) -> list[np.ndarray]:
    """Give two corpora's words and labels in common codes, each as [token, 2]."""
    columns = [_words(first), _words(second)], [first.column("label"), second.column("label")]
    codes = np.column_stack([Column.joined(pair).codes for pair in columns])
    return np.split(codes, [first.tokens])


def _files(corpus: Corpus, tokens: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the name and the tokens of each file that a corpus has sentences of."""
    files = corpus.files or {0: corpus.source}
    number = np.searchsorted(list(files), corpus.documents, "right") - 1  # [sentence]
    starts = np.flatnonzero(np.diff(number, prepend=-1)).tolist()
    names = list(files.values())
    for first, end in pairwise([*starts, len(corpus)]):
        yield names[number[first]], tokens[corpus.offsets[first] : corpus.offsets[end]]
