"""Which entities an oracle finds and the tagger does not, and how many of them a reranker finds."""

from collections.abc import Iterator

import numpy as np

from mixtron.corpus.schemes import spans_of, standard
from mixtron.corpus.table import Corpus
from mixtron.evaluation.counts import same_extent
from mixtron.methods.reranking.entity_lists import Lists
from mixtron.runs.stored import Row


def _texts(corpus: Corpus, starts: np.ndarray, lasts: np.ndarray) -> list[str]:
    words = corpus.column("word").values()
    return [
        " ".join(words[a : b + 1]) for a, b in zip(starts.tolist(), lasts.tolist(), strict=True)
    ]


def headroom(train: Corpus, lists: Lists, chosen: np.ndarray, nbest: int) -> Iterator[Row]:
    """Count the gold entities of some lists by whether training has their text, and their fate."""
    corpus = lists.corpus
    known, gold = (spans_of(standard(own.column("label")), own.offsets) for own in (train, corpus))
    seen = set(_texts(train, known.starts, known.lasts))
    (extent, by_tagger), (_, by_oracle), (_, by_reranker) = (
        same_extent(gold, spans_of(lists.chosen_labels(picks), corpus.offsets))
        for picks in (lists.oracle(1), lists.oracle(nbest), chosen)
    )
    fates = {
        "entities": np.ones(len(gold), bool),
        "missed": ~by_tagger,
        "within_reach": by_oracle & ~by_tagger,
        "type_only": by_oracle & ~by_tagger & extent,
        "mended": by_reranker & ~by_tagger,
        "broken": by_tagger & ~by_reranker,
    }
    is_seen = np.array([text in seen for text in _texts(corpus, gold.starts, gold.lasts)], bool)
    for name, own in (("seen in training", is_seen), ("new", ~is_seen)):
        yield {"text": name, "metric": "entities"} | {
            k: int((v & own).sum()) for k, v in fates.items()
        }
