"""A MaxEnt tagger, three rerankers of its lists, and the best that any could do."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from mixtron.corpus.schemes import spans_of, standard
from mixtron.corpus.table import Corpus
from mixtron.evaluation.counts import same_extent, score_of
from mixtron.learners.online import Pass
from mixtron.methods.boosting import Boosting
from mixtron.methods.entity_lists import Lists, jackknifed_lists
from mixtron.methods.ranking import Ranking
from mixtron.methods.tagging_data import HELD_OUT, logging_trainer
from mixtron.methods.voting import RankingVoters
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.settings import Settings

_ORACLE_SIZES = (2, 5, 10)
_SMOOTHINGS = (1e-4, 1e-3)
_LOOKS_AT_DEV = 20  # in the course of boosting

Choices = dict[str, np.ndarray]  # by split, each list's chosen candidate


def rerank(
    run: Run,
    nbest: int,
    min_sentences: int,
    scales: list[float],
    epochs: int,
    rounds: int,
    seeds: list[int],
) -> Iterator[Row]:
    """Yield the counts of the tagger, of each reranker and of oracles; then where they differ."""
    lists = jackknifed_lists(run, nbest)
    known = lists["train"].common_keys(min_sentences)
    vectors = {split: own.vectors(known) for split, own in lists.items()}

    def row(method: str, chosen: Choices, size: int = nbest, scale: float | None = None) -> Row:
        counts = {split: lists[split].counts[chosen[split]].tolist() for split in HELD_OUT}
        extents = {s: lists[s].boundary_counts[chosen[s]].tolist() for s in HELD_OUT}
        on_train = score_of(lists["train"].counts[chosen["train"]]) if "train" in chosen else None
        label = {"method": method, "nbest": size, "scale": scale}
        return {**label, **counts, "boundaries": extents, "train": on_train}

    def oracle(size: int) -> Choices:
        return {split: own.oracle(size) for split, own in lists.items()}

    def rankings(scale: float) -> dict[str, Ranking]:
        return {split: own.ranking(vectors[split], scale) for split, own in lists.items()}

    yield row("baseline", oracle(1), 1)
    trained = {
        scale: [_perceptron(lists, own, epochs, seed) for seed in seeds]
        for scale in scales
        for own in [rankings(scale)]
    }
    scale = max(scales, key=lambda s: sum(_dev_f(lists, chosen) for chosen, _ in trained[s]))
    yield from (row("reranked", chosen, scale=scale) for chosen, _ in trained[scale])
    problems = rankings(scale)
    yield from (row("voted", _voted(problems, own), scale=scale) for _, own in trained[scale])
    yield row("boosted", _boosted(lists, known, rounds))
    for size in (*(size for size in _ORACLE_SIZES if size < nbest), nbest):
        yield row("oracle", oracle(size), size)
    yield from headroom(lists["train"].corpus, lists["dev"], trained[scale][0][0]["dev"], nbest)


def _dev_f(lists: dict[str, Lists], chosen: Choices) -> float:
    return score_of(lists["dev"].counts[chosen["dev"]])


def _perceptron(
    lists: dict[str, Lists], problems: dict[str, Ranking], epochs: int, seed: int
) -> tuple[Choices, list[Pass]]:
    """Return the averaged weights' choices at dev's best epoch, and the log until then."""
    trainer, passes = logging_trainer(problems["train"], Settings(seed=seed))
    found = []
    for epoch in range(1, epochs + 1):
        trainer.epoch(epoch)
        weights = trainer.weights("averaged")
        found.append(({split: own.predict(weights) for split, own in problems.items()}, [*passes]))
    return max(found, key=lambda pair: _dev_f(lists, pair[0]))


def _voted(problems: dict[str, Ranking], passes: list[Pass]) -> Choices:
    voters = RankingVoters(passes, problems["train"].shape)
    moves = voters.moves[: problems["train"].vectors.shape[1]]
    return {
        split: np.array(
            [
                first + voters.elect((problems[split].vectors[first:end] @ moves).toarray())
                for first, end in pairwise(problems[split].offsets.tolist())
            ]
        )
        for split in HELD_OUT
    }


def _boosted(lists: dict[str, Lists], known: np.ndarray, rounds: int) -> Choices:
    """Return boosting's choices, at the smoothing and the round that dev likes best."""
    features, train = {split: own.indicators(known) for split, own in lists.items()}, lists["train"]
    found = []
    for smoothing in _SMOOTHINGS:
        model = Boosting(train.scores, features["train"], train.errors, train.offsets)
        for _ in range(_LOOKS_AT_DEV):
            model.run(max(rounds // _LOOKS_AT_DEV, 1), smoothing)
            found.append(
                {s: model.predict(own.scores, features[s], own.offsets) for s, own in lists.items()}
            )
    return max(found, key=lambda chosen: _dev_f(lists, chosen))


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
