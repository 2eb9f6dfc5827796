"""A tagger's n-best lists, with the features of their whole entities (Collins 2002, ACL)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, product
from typing import cast

import numpy as np
from scipy import sparse

from mixtron.corpus.schemes import Spans, convert, spans_of
from mixtron.corpus.table import Column, Corpus, offsets_of, owners_of, tokens_of
from mixtron.evaluation.counts import agreement, per_sentence, span_counts
from mixtron.features.attributes import short_shape
from mixtron.features.keys import ABSENT, KeyMaker, KeyPlan
from mixtron.features.murmur import hash_strings
from mixtron.features.templates import parse_templates
from mixtron.methods.ranking import Ranking
from mixtron.models.tagger import Tagger
from mixtron.runs.inputs import fold_models, labelled_splits
from mixtron.runs.run import Run
from mixtron.text.forms import composed
from mixtron.training.jackknife import folds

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


@dataclass(frozen=True, eq=False)
class Lists:
    """Every sentence's candidates, best first, as if each were a sentence of one long text."""

    corpus: Corpus
    offsets: np.ndarray  # [sentence + 1], among the candidates
    labels: Column  # in IOB2
    scores: np.ndarray  # [candidate], the tagger's log-probability

    @classmethod
    def of(cls, corpus: Corpus, parts: Iterable[tuple[Corpus, Tagger]], size: int) -> "Lists":
        """List the best labellings. `parts` cover the corpus in order, with taggers of IOB2."""
        sizes: list[int] = []
        scores: list[float] = []
        labels = []
        for part, tagger in parts:
            lists = list(tagger.design.tagging_of(part).predict_k_best(tagger.weights, size))
            paths, own_scores = zip(*chain.from_iterable(lists), strict=True)
            labels.append(Column(tagger.labels, np.fromiter(chain.from_iterable(paths), np.int32)))
            sizes += map(len, lists)
            scores += own_scores
        return cls(corpus, offsets_of(sizes), Column.joined(labels), np.array(scores))

    @cached_property
    def _sentences(self) -> np.ndarray:
        return owners_of(self.offsets)

    @cached_property
    def _text(self) -> tuple[np.ndarray, np.ndarray]:
        """For each label, its token in the corpus; and where each candidate's labels start."""
        return tokens_of(self.corpus.offsets, self._sentences)

    @cached_property
    def _gold(self) -> Column:
        gold = convert(self.corpus.column("label"), self.corpus.offsets, "iob2")
        return Column(gold.types, gold.codes[self._text[0]])

    @cached_property
    def counts(self) -> np.ndarray:
        """The correct, predicted and gold spans of each candidate."""
        return span_counts(self._gold, self.labels, self._text[1])

    @cached_property
    def boundary_counts(self) -> np.ndarray:
        """The same, where a span is correct if its extent is, whatever its type."""
        untyped = (own.renamed(lambda label: label[0]) for own in (self._gold, self.labels))
        return span_counts(next(untyped), next(untyped), self._text[1])

    def chosen_labels(self, chosen: np.ndarray) -> Column:
        """Label the corpus by one candidate of each list."""
        return self.labels.take(tokens_of(self._text[1], chosen)[0])

    @cached_property
    def errors(self) -> np.ndarray:
        """The number of wrong labels in each candidate."""
        return per_sentence(np.flatnonzero(~agreement(self._gold, self.labels)), self._text[1])

    def oracle(self, size: int) -> np.ndarray:
        """Pick, of each list's first `size`, the candidate with fewest wrong or missed spans."""
        beyond = np.arange(len(self.scores)) - self.offsets[self._sentences] >= size
        order = np.lexsort((self.counts @ [-2, 1, 1], beyond, self._sentences))
        return order[self.offsets[:-1]]

    @cached_property
    def _entities(self) -> tuple[np.ndarray, np.ndarray, sparse.csr_array]:
        """The distinct ones: their keys [entity, k], their sentences, and [candidate, entity]."""
        tokens, starts = self._text
        spans = spans_of(self.labels, starts)
        places = np.column_stack([tokens[spans.starts], tokens[spans.lasts], spans.kinds])
        distinct, entity = np.unique(places, axis=0, return_inverse=True)
        found = Spans(distinct[:, 0], distinct[:, 1], distinct[:, 2], spans.types)
        kinds = hash_strings(["", *found.types])[1:][found.kinds, None]  # odd, so 0 alone stays 0
        holder = np.searchsorted(starts, spans.starts, "right") - 1
        holds = sparse.csr_array(
            (np.ones(len(spans), np.float32), (holder, entity.ravel())),
            shape=(len(self.scores), len(found)),
        )
        sentences = np.searchsorted(self.corpus.offsets, found.starts, "right")
        return entity_keys(self.corpus, found.starts, found.lasts) * kinds, sentences, holds

    def common_keys(self, min_sentences: int) -> np.ndarray:
        """Return, ascending, the features in the lists of at least so many sentences."""
        keys, sentences, _ = self._entities
        distinct, feature = np.unique(keys, return_inverse=True)
        met = np.unique(feature.reshape(keys.shape) + len(distinct) * sentences[:, None])
        often = np.bincount(met % max(len(distinct), 1), minlength=len(distinct)) >= min_sentences
        return distinct[often & (distinct != ABSENT)]

    def _features(self, known: np.ndarray) -> sparse.csr_array:
        """Make the features [entity, known key]."""
        keys, _, _ = self._entities
        at = np.searchsorted(known, keys)
        entity, k = np.nonzero((np.append(known, np.uint64(ABSENT))[at] == keys) & (keys != ABSENT))
        return sparse.csr_array(
            (np.ones(len(entity), np.float32), (entity, at[entity, k])), (len(keys), len(known))
        )

    def vectors(self, known: np.ndarray) -> sparse.csr_array:
        """Count features [candidate, known key], less the first's: only differences matter."""
        holds = self._entities[2]
        return (holds - holds[self.offsets[self._sentences]]) @ self._features(known)

    def indicators(self, known: np.ndarray) -> sparse.csr_array:
        """Do likewise, but count a feature at most once in a candidate, as boosting needs."""
        present = (self._entities[2] @ self._features(known)).sign()
        return present - present[self.offsets[self._sentences]]

    def ranking(self, vectors: sparse.csr_array, scale: float) -> Ranking:
        """Make the problem, with the tagger's log-probability times `scale` as one more feature."""
        behind = scale * (self.scores - self.scores[self.offsets[self._sentences]])
        whole = sparse.hstack([sparse.csr_array(behind[:, None]), vectors], "csr", np.float32)
        return Ranking(whole, self.errors, self.offsets)


def jackknifed_lists(run: Run, size: int) -> dict[str, Lists]:
    """List each split's best labellings, by the taggers of a run's upstream jackknife."""
    splits = labelled_splits(run.corpus)
    *of_folds, tagger = (cast("Tagger", fold_models(fold)["label"]) for fold in run.upstream)
    unseen = list(zip(map(splits["train"].select, folds(splits["train"])), of_folds, strict=True))
    return {
        split: Lists.of(corpus, unseen if split == "train" else [(corpus, tagger)], size)
        for split, corpus in splits.items()
    }
