"""Learning to cut an unspaced script into words as a corpus does, with a tagger of characters."""

import logging

import numpy as np

from mixtron.config.recipes import settings_for
from mixtron.corpus.habits import habits_of, is_cut_by_us
from mixtron.corpus.table import Column, Corpus, offsets_of, tokens_of
from mixtron.tasks.model import TrainedModel
from mixtron.tasks.segmenting import places_in_word, splitter_with
from mixtron.text.conventions import Conventions
from mixtron.text.forms import composed
from mixtron.text.scripts import characters, is_unspaced
from mixtron.text.sentences import Splitter
from mixtron.training.fit import fit
from mixtron.training.setup import Precomputed

log = logging.getLogger(__name__)

_TASK = "pos"  # one label for each token
_SETTINGS = {"features": "characters", "epochs": 15, "c": 0.1}  # chosen on Chinese, Japanese, Thai


def trained_segmenter(train: Corpus, before: TrainedModel | None = None) -> TrainedModel | None:
    """Train the segmenter of a corpus, going on from any that there was `before`.

    A corpus has none if its script has spaces, or if its words are only those that we cut.
    """
    words = train.column("word")
    if not is_unspaced(words.types, np.bincount(words.codes).tolist()) or is_cut_by_us(train):
        return before
    log.info("the script has no spaces, so a segmenter is trained to cut it into words")
    settings = settings_for(_TASK, _SETTINGS | ({"learner": "mira", "c": 0.01} if before else {}))
    return fit(_TASK, settings, _as_characters(train), None, Precomputed(before)).model


def splitter_of(train: Corpus) -> Splitter:
    """Make the rules that cut text as a corpus is cut, before there is a model of it."""
    conventions = Conventions(train.column("word").types, habits_of(train))
    return splitter_with(conventions, trained_segmenter(train))


def _as_characters(corpus: Corpus) -> Corpus:
    """Make a token of each character, labelled with its place in its word."""
    words = corpus.column("word")
    by_type = [characters(composed("".join(word.split()))) for word in words.types]
    chosen, starts = tokens_of(offsets_of(map(len, by_type)), words.codes)
    units = Column.of([unit for own in by_type for unit in own])
    places = Column.of([place for own in by_type for place in places_in_word(len(own))])
    table, lines = [units.take(chosen), places.take(chosen)], corpus.lines.repeat(np.diff(starts))
    names = {"word": 0, "label": 1}
    return Corpus(table, names, starts[corpus.offsets], corpus.documents, lines, corpus.source)
