"""Finding the corpora and splits that are weak evidence: those that share a text, or are tiny."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import combinations
from pathlib import Path

from mixtron.corpus.overlap import shared_sentences
from mixtron.corpus.schemes import NOT_KNOWN
from mixtron.corpus.table import Corpus
from mixtron.experiments.arms import StudyCorpus
from mixtron.experiments.sweep import first_few
from mixtron.runs.folders import CORPORA
from mixtron.runs.stored import corpus_record
from mixtron.sources.registry import SPLITS

_SHORTEST = 6  # tokens; shorter sentences recur in unrelated texts
_SHARED = 0.1  # of the smaller corpus's sentences
_NOTABLE_SHARE = 0.5  # of test; datelines and the like are a quarter of CoNLL-2002's Dutch
_FEW_SENTENCES = 30


def shared_texts(corpora: Mapping[str, StudyCorpus]) -> dict[str, str]:
    """Name each corpus's text, after a corpus of its task that it shares sentences with."""
    sentences = {name: _sentences(corpus) for name, corpus in corpora.items()}
    text = {name: name for name in corpora}
    for (first, ours), (second, theirs) in combinations(sentences.items(), 2):
        is_comparable = corpora[first].spec.task == corpora[second].spec.task
        if is_comparable and len(ours & theirs) > _SHARED * min(len(ours), len(theirs)):
            kept, dropped = text[first], text[second]
            text = {name: kept if own == dropped else own for name, own in text.items()}
    return text


def _sentences(corpus: StudyCorpus) -> set[str]:
    splits = (Corpus.load(CORPORA / corpus.key / f"{split}.bin") for split in SPLITS)
    found = [words for split in splits for words in split.by_sentence(split.column("word"))]
    return set(map("".join, [words for words in found if len(words) >= _SHORTEST] or found))


def overlap_notes(corpus: StudyCorpus) -> Iterator[str]:
    """Yield a sentence if much of a corpus's test set is in dev or train too."""
    sizes = corpus_record(corpus.key)["sizes"]
    for split in ("dev", "train"):
        shared, whole = shared_with_test(corpus.key, split), sizes["test"][0]
        if shared > _NOTABLE_SHARE * whole:
            fact = f"{shared:,} of the {whole:,} test sentences are in {split} too"
            if split == "dev" and shared == whole and sizes["dev"] == sizes["test"]:
                fact = "dev is the same as test"
            yield f"In {corpus.name}, {fact}, so the test scores are optimistic."


def size_warnings(keys: Mapping[str, str]) -> Iterator[str]:
    """Yield a warning if some prepared corpora, given with their keys, hold out too little."""
    sizes = {name: corpus_record(key)["sizes"] for name, key in keys.items()}
    few = [n for n, own in sizes.items() if min(own["dev"][0], own["test"][0]) < _FEW_SENTENCES]
    if few:
        cause = f"dev or test has under {_FEW_SENTENCES} sentences, too few to trust any interval"
        yield f"{', '.join(first_few(few, 3))}: {cause}"


def shared_with_test(key: str, split: str) -> int:
    """Count the test sentences of a prepared corpus that its train or dev set has too."""
    return _shared((CORPORA / key).absolute(), split)


@cache
def _shared(folder: Path, split: str) -> int:
    return shared_sentences(*(Corpus.load(folder / f"{each}.bin") for each in (split, "test")))


def label_count(key: str) -> int:
    """Count the labels of a prepared corpus's training set."""
    return _label_count((CORPORA / key / "train.bin").absolute())


@cache
def _label_count(path: Path) -> int:
    return len({*Corpus.load(path).column("label").types} - {NOT_KNOWN})
