"""The rules by which a model cuts text, with its segmenter if its script has no spaces."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise

from mixtron.corpus.in_memory import from_sentences
from mixtron.tasks.model import TrainedModel
from mixtron.text.conventions import Conventions
from mixtron.text.habits import Habits
from mixtron.text.scripts import has_unspaced
from mixtron.text.sentences import Sentence, Splitter
from mixtron.text.tokens import ADDRESS

_SINGLE, _FIRST, _INNER, _LAST = "SBIE"


def places_in_word(length: int) -> list[str]:
    """Give the segmenter's labels for the characters of a word."""
    return [_FIRST, *[_INNER] * (length - 2), _LAST] if length > 1 else [_SINGLE] * length


def splitter_for(model: TrainedModel) -> Splitter:
    """Give the rules that cut text as a model's corpus was cut, or failing that its taggers'."""
    models, habits = [model, *model.pos_taggers.by_column.values()], model.card.habits
    words = next(filter(None, (each.known("word") for each in models)), frozenset())
    segmenter = next(filter(None, (each.segmenter for each in models)), None)
    return _splitter(words, habits, None if habits.is_of_offsets else segmenter)


@lru_cache(4)
def _splitter(words: frozenset[str], habits: Habits, segmenter: TrainedModel | None) -> Splitter:
    return splitter_with(Conventions(words, habits), segmenter)


def splitter_with(conventions: Conventions, segmenter: TrainedModel | None) -> Splitter:
    """Make the rules of some conventions, and perhaps of a segmenter."""
    return Splitter(conventions, partial(_segmented, segmenter) if segmenter else None)


def _segmented(segmenter: TrainedModel, sentences: list[Sentence]) -> list[Sentence]:
    """Join the characters of some sentences into words."""
    places = segmenter.predict(from_sentences([s.tokens for s in sentences], labelled=False))
    joined = []
    for sentence, own in zip(sentences, places, strict=True):
        firsts, units = list(_word_starts(sentence, own)), sentence.tokens
        words = ["".join(units[first:end]) for first, end in pairwise([*firsts, len(units)])]
        starts, spaces = (
            [sentence.starts[at] for at in firsts],
            [sentence.spaces[at] for at in firsts],
        )
        joined.append(replace(sentence, tokens=words, starts=starts, spaces=spaces))
    return joined


def _word_starts(sentence: Sentence, places: list[str]) -> Iterator[int]:
    """Yield where the segmenter starts a word. Spaced text and addresses are in words already."""
    units = sentence.tokens
    runs = [0, *(at for at, space in enumerate(sentence.spaces) if space and at), len(units)]
    for first, end in pairwise(runs):
        is_spaced, must_start = not any(map(has_unspaced, units[first:end])), True
        for at in range(first, end):
            is_word = is_spaced or (len(units[at]) > 2 and bool(ADDRESS.fullmatch(units[at])))
            if must_start or is_word or places[at] in (_SINGLE, _FIRST):
                yield at
            must_start = is_word
