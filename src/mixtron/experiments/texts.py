"""Finding the corpora and splits that have the same text, and so are not independent evidence."""

from collections.abc import Mapping
from functools import cache
from itertools import combinations
from pathlib import Path

from mixtron.corpus.overlap import shared_sentences
from mixtron.corpus.table import Corpus
from mixtron.experiments.design import StudyCorpus
from mixtron.runs.folders import CORPORA
from mixtron.sources.registry import SPLITS

_SHORTEST = 6  # tokens; shorter sentences recur in unrelated texts
_SHARED = 0.1  # of the smaller corpus's sentences


def texts_of(corpora: Mapping[str, StudyCorpus]) -> dict[str, str]:
    """Name each corpus's text, after one of the corpora that it shares sentences with."""
    sentences = {name: _sentences(corpus) for name, corpus in corpora.items()}
    text = {name: name for name in corpora}
    for (first, ours), (second, theirs) in combinations(sentences.items(), 2):
        if len(ours & theirs) > _SHARED * min(len(ours), len(theirs)):
            kept, dropped = text[first], text[second]
            text = {name: kept if own == dropped else own for name, own in text.items()}
    return text


def _sentences(corpus: StudyCorpus) -> set[str]:
    splits = (Corpus.load(CORPORA / corpus.key / f"{split}.bin") for split in SPLITS)
    found = [words for split in splits for words in split.by_sentence(split.column("word"))]
    return set(map("".join, [words for words in found if len(words) >= _SHORTEST] or found))


def shared_with_test(key: str, split: str) -> int:
    """Count the test sentences of a prepared corpus that its train or dev set has too."""
    return _shared((CORPORA / key).absolute(), split)


@cache
def _shared(folder: Path, split: str) -> int:
    return shared_sentences(*(Corpus.load(folder / f"{each}.bin") for each in (split, "test")))
