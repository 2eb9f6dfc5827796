"""Features of whole entities, which no tagger can see (Collins 2002, ACL)."""

from itertools import product

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.features.attributes import short_shape
from mixtron.features.keys import KeyMaker, KeyPlan
from mixtron.features.murmur import hash_strings
from mixtron.features.templates import parse_templates
from mixtron.text.forms import composed

_WORDS_OR_SHAPES = ("lower", "short_shape")


def _across(*windows: tuple[int, ...]) -> list[str]:
    """Write templates for windows of offsets, with every choice of word or shape at each."""
    return [
        " ".join(f"word[{offset}].{view}" for offset, view in zip(window, views, strict=True))
        for window in windows
        for views in product(_WORDS_OR_SHAPES, repeat=len(window))
    ]


_AT_START = ["bias", *_across((-1, 0), (-2, -1, 0), (-1, 0, 1))]
_AT_END = ["word[0]", "word[0].is_title", *_across((0, 1), (-1, 0, 1), (0, 1, 2))]
_END = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it keeps keys apart


def entity_keys(corpus: Corpus, starts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """Find each span's feature keys, [span, k], or 0. They say nothing of its type."""
    words = corpus.column("word").renamed(composed).values()
    texts = [
        " ".join(words[a : b + 1]) for a, b in zip(starts.tolist(), lasts.tolist(), strict=True)
    ]
    wholes = [
        hash_strings(["", *(f"{view}\0{text}" for text in seen)])[1:]
        for view, seen in (("text", texts), ("shape", map(short_shape, texts)))
    ]
    return np.column_stack(
        [*wholes, _keys(corpus, _AT_START)[starts], _keys(corpus, _AT_END)[lasts] * _END]
    )


def _keys(corpus: Corpus, lines: list[str]) -> np.ndarray:
    templates = parse_templates("\n".join(lines), "the reranker's templates").templates
    return np.concatenate([keys for _, keys in KeyMaker(KeyPlan(templates), corpus).chunks()])
