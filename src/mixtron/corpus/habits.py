"""This module finds from a corpus how its text was cut into sentences and tokens."""

from itertools import compress

import numpy as np

from mixtron.corpus.formats.jsonl import default_splitter
from mixtron.corpus.roles import OFFSETS
from mixtron.corpus.table import Column, Corpus
from mixtron.text.forms import folded, plain
from mixtron.text.habits import NUMBER, Habits, stem_key

# In a corpus of records, so few tokens lie outside any field, and so few records end in a stop.
_FEW = 0.1
_SPACES, _STRAYS = 0.01, 0.002  # of the tokens: enough to be a habit, and too few


def habits_of(corpus: Corpus, *, has_spans: bool = False) -> Habits:
    """Find a training corpus's habits. If it `has_spans`, they may be the fields of records."""
    words, lasts = corpus.column("word"), corpus.offsets[1:][np.diff(corpus.offsets) > 0] - 1
    is_of_records = (
        has_spans
        and corpus.column("label").where("O".__eq__).mean() < _FEW
        and words.take(lasts).where(lambda word: not any(map(str.isalnum, word))).mean() < _FEW
    )
    is_ours = is_cut_by_us(corpus)  # and then a "sentence" may be several
    return Habits(
        abbreviations=() if is_ours else _abbreviations(words, lasts),
        is_of_records=bool(is_of_records),
        is_of_offsets=is_ours,
        has_space_tokens=bool(words.where(str.isspace).mean() > _SPACES),
    )


def is_cut_by_us(corpus: Corpus) -> bool:
    """Tell whether a corpus is of records with offsets that brought no words of their own."""
    if OFFSETS not in corpus.names:
        return False
    split = default_splitter().split  # which cuts a clitic otherwise when it stands alone
    is_coarser = corpus.column("word").where(
        lambda word: "'" not in plain(word) and sum(len(s.tokens) for s in split(word, "whole")) > 1
    )
    return bool(is_coarser.mean() < _STRAYS)


def _abbreviations(words: Column, lasts: np.ndarray) -> tuple[str, ...]:
    """List the stems that mostly have a period within a sentence, as a token or as part of theirs.

    Numbers are listed if, before a capital, their period is mostly within a sentence.
    """
    keys = words.renamed(lambda word: stem_key(folded(word.removesuffix("."))))
    dotted = np.flatnonzero(words.where(lambda word: word.endswith(".")))
    stems = dotted - words.where(".".__eq__)[dotted]
    next_tokens = words.take(np.minimum(dotted + 1, len(words.codes) - 1))
    goes_on = ~np.isin(dotted, lasts) & next_tokens.where(lambda word: word[:1].isalnum())
    within = np.bincount(keys.codes[stems[goes_on]], minlength=len(keys.types))
    is_usual = 2 * within > np.bincount(keys.codes, minlength=len(keys.types))
    found = [key for key in compress(keys.types, is_usual) if key[:1].isalpha()]
    is_first = np.isin(stems, np.append(0, lasts + 1))  # as the number of a list's item is
    telling = keys.where(NUMBER.__eq__)[stems] & ~is_first
    telling &= next_tokens.where(lambda word: word[:1].isupper()) | np.isin(dotted, lasts)
    return tuple(sorted(found + [NUMBER] * bool(2 * goes_on[telling].sum() > telling.sum())))
