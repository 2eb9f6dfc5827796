"""The dual voted perceptron on lists of taggings or of trees.

Its kernel is that of the fragments, plus the product of the first system's scaled scores.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mixtron.config.settings import Settings
from mixtron.corpus.table import concatenate, offsets_of
from mixtron.corpus.trees import NO_HEAD, for_parsing, heads_of
from mixtron.learners.online import Pass
from mixtron.methods.reranking.dual import DualRanking
from mixtron.methods.reranking.entity_lists import jackknifed_lists
from mixtron.methods.reranking.fragments import Forests, gram, tagging_nodes, tree_nodes
from mixtron.methods.reranking.votes import RankingVoters
from mixtron.methods.tagging_data import HELD_OUT
from mixtron.runs.inputs import load_splits
from mixtron.runs.run import Run
from mixtron.runs.stored import Row, read_json
from mixtron.training.learners import online_trainer

_GAUGED_ON = 200  # lists


class Candidates(NamedTuple):
    """The lists of train, dev and test, end to end."""

    forests: Forests
    offsets: np.ndarray  # [sentence + 1], among the candidates
    scores: np.ndarray  # the first system's
    errors: np.ndarray
    counts: np.ndarray  # [candidate, 3]


def rerank_by_fragments(
    run: Run, nbest: int, sentences: int, decay: float, scale: float
) -> Iterator[Row]:
    """Yield the counts of the first system, of the reranker and of the oracle."""
    splits = load_splits(run.corpus)
    found = _trees(run) if run.task == "parse" else _taggings(run, nbest)
    bounds = offsets_of(map(len, splits.values()))
    all_lists = np.column_stack([found.offsets[:-1], found.offsets[1:]])
    lists = dict(zip(splits, np.split(all_lists, bounds[1:-1]), strict=True))
    learned = np.random.default_rng(0).permutation(lists["train"])[:sentences]
    kernel = _kernel(found, learned, decay, scale)
    problem = DualRanking(kernel, found.errors[: lists["train"].max()], learned)
    trainer = online_trainer(problem, Settings())
    passes: list[Pass] = []
    trainer.on_round = passes.extend
    trainer.epoch(1)
    voters = RankingVoters(passes, problem.shape)
    support = np.flatnonzero(np.diff(voters.moves.indptr))
    moves = voters.moves[support]

    def counts(choose: Callable[[np.ndarray], int]) -> Row:
        candidates = {split: (np.arange(*own) for own in lists[split]) for split in HELD_OUT}
        return {
            s: found.counts[[own[choose(own)] for own in candidates[s]]].tolist() for s in HELD_OUT
        }

    yield {"method": "first system"} | counts(lambda own: 0)
    name = f"{'subtree' if run.task == 'parse' else 'tagging'} kernel"
    voted = counts(lambda own: voters.elect(kernel(own, support) @ moves))
    yield {"method": name, "scale": scale, "support": len(support)} | voted
    yield {"method": "oracle"} | counts(lambda own: int((found.counts[own] @ [-2, 1, 1]).argmin()))


def _kernel(
    found: Candidates, lists: np.ndarray, decay: float, scale: float
) -> Callable[[np.ndarray, np.ndarray], np.ndarray]:
    """Make the kernel. At scale 1, a list's ends are as far apart in score as in fragments."""
    behind = found.scores - np.repeat(found.scores[found.offsets[:-1]], np.diff(found.offsets))
    ends, signs = lists[:_GAUGED_ON] - [0, 1], np.array([1, -1])
    distance = np.mean([signs @ gram(found.forests, own, own, decay) @ signs for own in ends])
    behind *= scale * np.sqrt(distance / (np.mean(behind[ends[:, 1]] ** 2) or 1))
    return lambda a, b: gram(found.forests, a, b, decay) + np.outer(behind[a], behind[b])


def _taggings(run: Run, nbest: int) -> Candidates:
    lists = list(jackknifed_lists(run, nbest).values())
    corpus = concatenate([own.corpus for own in lists])
    sizes = np.concatenate([np.diff(own.offsets) for own in lists])
    labels = [label for own in lists for label in own.labels.values()]
    words = np.split(corpus.column("word").codes, corpus.offsets[1:-1])
    bounds = pairwise(offsets_of(np.repeat(np.diff(corpus.offsets), sizes)).tolist())
    forests = Forests.of(
        tagging_nodes(words[sentence].tolist(), labels[start:end])
        for sentence, (start, end) in zip(np.repeat(range(len(sizes)), sizes), bounds, strict=True)
    )
    scores, errors, counts = (
        np.concatenate([getattr(own, name) for own in lists])
        for name in ("scores", "errors", "counts")
    )
    return Candidates(forests, offsets_of(sizes), scores, errors, counts)


def _trees(run: Run) -> Candidates:
    corpus = for_parsing(concatenate(list(load_splits(run.corpus).values())))
    rows = [row for fold in run.upstream for row in read_json(fold.folder / "rows.json")["rows"]]
    lists = [trees for row in rows for trees in row["lists"]]
    columns = corpus.column("word").codes, corpus.column("pos").codes, heads_of(corpus)
    sentences = zip(lists, *(np.split(own, corpus.offsets[1:-1]) for own in columns), strict=True)
    outputs, scores, counts = [], [], []
    for trees, words, tags, gold in sentences:
        for heads, score in trees:
            outputs.append(tree_nodes(words.tolist(), tags.tolist(), heads))
            scores.append(score)
            counts.append([(gold == heads).sum(), *[(gold != NO_HEAD).sum()] * 2])
    table = np.array(counts)
    forests, offsets = Forests.of(outputs), offsets_of(map(len, lists))
    return Candidates(forests, offsets, np.array(scores), table[:, 2] - table[:, 0], table)
