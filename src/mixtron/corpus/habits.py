"""Reading from a corpus how its text was cut into sentences and tokens."""

from itertools import compress

import numpy as np

from mixtron.corpus.names import OFFSETS
from mixtron.corpus.table import Column, Corpus
from mixtron.text.forms import folded
from mixtron.text.habits import NUMBER, Habits, stem_key

_FEW = (
    0.1  # of a corpus of records: the tokens outside any field, and the records that end in a stop
)


def habits_of(corpus: Corpus, *, has_spans: bool = False) -> Habits:
    """Find a training corpus's habits. If it `has_spans`, they may be the fields of records."""
    words, lasts = corpus.column("word"), corpus.offsets[1:][np.diff(corpus.offsets) > 0] - 1
    is_of_records = (
        has_spans
        and corpus.column("label").where("O".__eq__).mean() < _FEW
        and words.take(lasts).where(lambda word: not any(map(str.isalnum, word))).mean() < _FEW
    )
    return Habits(_abbreviations(words, lasts), bool(is_of_records), OFFSETS in corpus.names)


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
