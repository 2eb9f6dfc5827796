"""Reranking taggings or trees by the dual voted perceptron (Collins and Duffy 2002).

Training candidate c has the weight at [1 + c, 0], and a candidate scores the sum of those weights,
each times the kernel between the two. Like `dual`, it suits only the perceptron.
Its kernel is that of the fragments, plus the product of the first system's scaled scores.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from mixtron.corpus.table import concatenate, offsets_of
from mixtron.corpus.trees import NO_HEAD, for_parsing, heads_of
from mixtron.methods.entity_lists import jackknifed_lists
from mixtron.methods.fragments import Forests, gram, tagging_nodes, tree_nodes
from mixtron.methods.kbest_trees import best_parses
from mixtron.methods.tagging_data import HELD_OUT, logging_trainer
from mixtron.methods.voting import RankingVoters
from mixtron.runs.inputs import labelled_splits
from mixtron.runs.run import Run
from mixtron.runs.stored import Row, read_json
from mixtron.settings import Settings
from mixtron.structures import interface
from mixtron.structures.weights import Shape, Weights, nonzero
from mixtron.training.fit import fit_without_fold
from mixtron.training.jackknife import FOLDS, folds


@dataclass(frozen=True, eq=False)
class DualRanking:
    """Lists to rank under a kernel: a `Problem`, and with its working memory, its structure."""

    gram: Callable[[np.ndarray, np.ndarray], np.ndarray]  # of candidates, by their numbers
    errors: np.ndarray  # [candidate]
    lists: np.ndarray  # [example, (its first candidate, the one after its last)]
    chosen: list[int] = field(default_factory=list)  # the target, and the guess

    @property
    def shape(self) -> Shape:
        """The shape of the weights: one for each candidate."""
        return Shape(len(self.errors) + 1, 1, 1)

    def __len__(self) -> int:
        return len(self.lists)

    def select(self, examples: np.ndarray) -> "DualRanking":
        """Make the problem of only these lists."""
        return replace(self, lists=self.lists[examples])

    def structure(self) -> "DualRanking":
        """Make the structure to decode with, which has working memory of its own."""
        return replace(self, chosen=[])

    def decode(self, weights: Weights, example: int, margin: float) -> tuple[float, bool]:
        """Find the best candidate, the earliest in a tie; see `interface.decode`."""
        own, support = np.arange(*self.lists[example]), nonzero(weights)
        if not np.ptp(self.errors[own]):
            return 0.0, False  # no choice is wrong, so the kernels are not needed
        scores = self.gram(own, support["row"].astype(np.int64) - 1) @ support["value"]
        self.chosen[:] = own[self.errors[own].argmin()], own[scores.argmax()]
        target, guess = self.errors[self.chosen]
        return float(guess - target), bool(guess > target)

    def difference(self, example: int, updates: np.ndarray) -> int:
        """Add the target, and subtract the guess."""
        both = updates[:2]
        both["row"], both["column"], both["value"] = np.add(self.chosen, 1), 0, (1, -1)
        return 2

    def prefetch_example(self, example: int) -> int:
        """Return the length of a difference."""
        return 2


interface.decode.register(DualRanking, DualRanking.decode)
interface.difference.register(DualRanking, DualRanking.difference)
interface.prefetch_example.register(DualRanking, DualRanking.prefetch_example)


if TYPE_CHECKING:
    from mixtron.models.parser import Parser


def list_trees(run: Run, fold: int, nbest: int) -> Iterator[Row]:
    """Train a parser without one fold, and yield that fold's lists; with all, dev's and test's."""
    splits = labelled_splits(run.corpus)
    train = splits["train"]
    parser = cast("Parser", fit_without_fold(run.task, run.settings, train, fold))
    parts = (
        {"train": train.select(folds(train)[fold])}
        if fold < FOLDS
        else {s: splits[s] for s in HELD_OUT}
    )
    design = parser.design
    for split, corpus in parts.items():
        parsing = design.parsing_of(design.tagged(corpus, design.tags_of(for_parsing(corpus))))
        yield {"split": split, "lists": list(best_parses(parsing, parser.weights, nbest))}


if TYPE_CHECKING:
    pass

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
    splits = labelled_splits(run.corpus)
    found = _trees(run) if run.task == "parse" else _taggings(run, nbest)
    bounds = offsets_of(map(len, splits.values()))
    all_lists = np.column_stack([found.offsets[:-1], found.offsets[1:]])
    lists = dict(zip(splits, np.split(all_lists, bounds[1:-1]), strict=True))
    learned = np.random.default_rng(0).permutation(lists["train"])[:sentences]
    kernel = _kernel(found, learned, decay, scale)
    problem = DualRanking(kernel, found.errors[: lists["train"].max()], learned)
    trainer, passes = logging_trainer(problem, Settings())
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
    corpus = for_parsing(concatenate(list(labelled_splits(run.corpus).values())))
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
