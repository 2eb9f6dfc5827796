"""Learning to cut an unspaced script into words as a corpus does, with a tagger of characters."""

import logging

import numpy as np

from mixtron.corpus.habits import habits_of, is_cut_by_us
from mixtron.corpus.table import Column, Corpus, offsets_of, tokens_of
from mixtron.features.lexicons.building import build_lexicon
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.features.lexicons.table import Lexicon
from mixtron.models.annotation import places_in_word, splitter_with
from mixtron.models.model import TrainedModel
from mixtron.recipes import settings_for
from mixtron.text.forms import composed
from mixtron.text.scripts import characters, is_unspaced
from mixtron.training.tagger_setup import fit_tagger

log = logging.getLogger(__name__)


def trained_segmenter(train: Corpus, before: TrainedModel | None = None) -> TrainedModel | None:
    """Train the segmenter of a corpus, going on from any that there was `before`.

    A corpus has none if its script has spaces, or if its words are only those that we cut.
    """
    words = train.column("word")
    if not is_unspaced(words.types, np.bincount(words.codes).tolist()) or is_cut_by_us(train):
        return before
    log.info("the script has no spaces, so a segmenter is trained to cut it into words")
    given = {"recipe": "segmenter"} | ({"learner": "mira"} if before else {})
    return fit_tagger(settings_for("pos", given), _as_characters(train), before)


def lexicon_for(source: LexiconSource, train: Corpus) -> Lexicon:
    """Make a lexicon for a corpus. Unlabelled text is cut into words as that corpus is."""
    if source.kind != "induce" or source.is_of_training_text:
        return build_lexicon(source, train)
    words, segmenter = frozenset(train.column("word").types), trained_segmenter(train)
    return build_lexicon(source, splitter=splitter_with(words, habits_of(train), segmenter))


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
