"""Sentences that are labelled only in part: which to learn from, and their labels in any scheme."""

import logging
from functools import cache
from itertools import product

import numpy as np

from mixtron.corpus import schemes
from mixtron.corpus.check import unlabelled_tokens
from mixtron.corpus.schemes import NOT_KNOWN, UNLABELLED
from mixtron.corpus.table import Column, Corpus
from mixtron.errors import InputError

log = logging.getLogger(__name__)

OR = NOT_KNOWN  # stands between the labels that a token may have


def for_training(corpus: Corpus) -> Corpus:
    """Mark each label `_` as not known, and leave out the sentences that cannot be learned from.

    Those have no label at all, or one that the options of reading have dropped.
    """
    if not (unknown := unlabelled_tokens(corpus)).any():
        return corpus
    tokens, sentence = np.flatnonzero(unknown).tolist(), corpus.sentence_numbers
    dropped = [
        token for token in tokens if corpus.dropped and corpus.place(token) in corpus.dropped
    ]
    kept = np.isin(sentence, sentence[~unknown]) & ~np.isin(sentence, sentence[dropped])
    if not kept.any():
        raise InputError("every sentence has a label that is skipped", *corpus.place(tokens[0]))
    if not kept.all():
        counts = (~kept).sum(), len(np.unique(sentence[~kept])), len(corpus)
        told = (
            "left out {:,} tokens in {:,} of the {:,} sentences, for a label that is `_` or skipped"
        )
        log.warning("%s:%d: %s", *corpus.place(int(kept.argmin())), told.format(*counts))
    if (unknown := unknown & kept).any():
        told = f"{unknown.sum():,} of {kept.sum():,} labels are `_`, and are taken as not known"
        log.warning("%s:%d: %s", *corpus.place(int(unknown.argmax())), told)
    labels = corpus.column("label").renamed(lambda own: NOT_KNOWN if own == UNLABELLED else own)
    return corpus.with_columns({"label": labels}).with_tokens(kept)


def wholly_labelled(corpus: Corpus) -> Corpus:
    """Leave out of a corpus that is `for_training` the sentences with a label that is not known."""
    labels, sentence = corpus.column("label"), corpus.sentence_numbers
    if NOT_KNOWN not in labels.types:
        return corpus
    kept = ~np.isin(sentence, sentence[labels.where(NOT_KNOWN.__eq__)])
    if 2 * (whole := len(np.unique(sentence[kept]))) < len(corpus):  # and those are the short ones
        cause = f"only {whole:,} of {len(corpus):,} sentences have all their labels, as a drawn dev"
        cause += " or test set, a fold and a study's own method need; give a dev and a test set"
        raise InputError(cause, corpus.source)
    return corpus.with_tokens(kept)


def hiding(labels: Column, unknown: np.ndarray) -> Column:
    """Make some tokens' labels not known."""
    if not unknown.any():
        return labels
    codes = np.where(unknown, len(labels.types), labels.codes)
    return Column([*labels.types, NOT_KNOWN], codes).renamed(str).take(slice(None))


def scheme_of(labels: Column, offsets: np.ndarray) -> str:
    """Detect the scheme of standard labels, if possible by the spans that are known to be whole."""
    if NOT_KNOWN in labels.types:
        spans, unknown = schemes.spans_of(labels, offsets), labels.where(NOT_KNOWN.__eq__)
        is_whole = ~(np.roll(unknown, 1)[spans.starts] | np.roll(unknown, -1)[spans.lasts])
        if is_whole.any():
            cut = schemes.labels_of(spans.keep(~is_whole), offsets, "io")
            found = schemes.detect_scheme(hiding(labels, cut.where("O".__ne__)), offsets)
            has_starts = any(label[0] == "B" for label in labels.types)
            return "iob1" if found == "io" and has_starts else found
    return schemes.detect_scheme(labels, offsets)


def converted(labels: Column, offsets: np.ndarray, given: str, wanted: str) -> Column:
    """Write standard labels in another scheme, where some may be not known.

    Beside such a one, it may be open whether a span starts or ends. That token then gets all the
    labels that it may have, with OR between them.
    """
    if NOT_KNOWN not in labels.types:
        return schemes.convert(labels, offsets, wanted)
    names, outside = [*labels.types, "O"], len(labels.types)
    before, after = (np.append(np.roll(labels.codes, by), outside) for by in (1, -1))
    before[offsets], after[offsets - 1] = outside, outside
    windows = np.ravel_multi_index((before[:-1], labels.codes, after[:-1]), [len(names)] * 3)
    distinct, codes = np.unique(windows, return_inverse=True)
    triples = np.transpose(np.unravel_index(distinct, [len(names)] * 3))
    found = [_middle(*(names[code] for code in triple), given, wanted) for triple in triples]
    return Column(found, codes).renamed(str).take(slice(None))


@cache
def _middle(before: str, label: str, after: str, given: str, wanted: str) -> str:
    """Convert the second of three labels, with each legal label in place of one not known."""
    if label in ("O", NOT_KNOWN):
        return label
    # Spans of one, three and one token side by side call for every prefix that the scheme has.
    sample = Column.of([prefix + label[1:] for prefix in "BBIIB"])
    others = ["O", *schemes.convert(sample, np.array([0, 5]), given).types]
    follows = schemes.legality([*others, label], given).follows
    befores = [own for at, own in enumerate(others) if follows[at, -1]]
    afters = [own for at, own in enumerate(others) if follows[len(others), at]]
    ways = product(
        befores if before == NOT_KNOWN else [before],
        [label],
        afters if after == NOT_KNOWN else [after],
    )
    filled = Column.of([own for way in ways for own in way])
    offsets = np.arange(0, len(filled.codes) + 1, 3)
    return OR.join(schemes.convert(filled, offsets, wanted).take(slice(1, None, 3)).types)
