"""A skip chain (after Sutton and McCallum 2004): chains, with repeated capitalised words tied.

An example is a window of sentences from one document. A link joins a word to its previous mention
there. Each of a link's features has a weight for each pair of labels, in a table that follows the
chain's rows. Its decoder calls a solver, so this structure is plain Python.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.features.mentions import NONE, Mentions, capitalised
from mixtron.inference.lattice import Lattice
from mixtron.jit.primitives import zeros
from mixtron.methods.skip_decoding import Factor, skip_chain_path
from mixtron.methods.tagging_data import HELD_OUT, TaggingData
from mixtron.parallel.systems import online_trainer
from mixtron.runs.run import Run
from mixtron.runs.stored import Row
from mixtron.structures import interface
from mixtron.structures.chain import fill_lattice
from mixtron.structures.tagging import Tagging
from mixtron.structures.weights import Shape, Weights, nonzero, weights_from
from mixtron.training.loop import Loop

_BOTH_OPEN = 3  # a value of the first feature
_VALUES = np.array([3, 4, 4, 4, 2, 2, 2])  # that each of a link's features can have
_TABLES = int(_VALUES.sum())


@dataclass(frozen=True, eq=False)
class Window:
    """Consecutive sentences of one document, and the links among their words."""

    sentences: range
    links: np.ndarray  # [link, (earlier token, later token, a table for each feature...)]


def _links_of(corpus: Corpus) -> np.ndarray:
    """List the links with their tables. Two words that open sentences get none."""
    words, tokens = corpus.column("word"), np.arange(corpus.tokens)
    opens, closes = np.isin(tokens, corpus.offsets), np.isin(tokens + 1, corpus.offsets)
    previous, is_capital = Mentions(corpus).tokens("prev1"), capitalised(words)
    later = np.flatnonzero((previous != NONE) & is_capital[previous])
    earlier = previous[later]

    def of_each_end(holds: np.ndarray) -> np.ndarray:
        return holds[earlier] + 2 * holds[later]

    def alike(values: np.ndarray) -> np.ndarray:
        return values[earlier] == values[later]

    values = np.column_stack(
        [
            of_each_end(opens),
            of_each_end(np.roll(is_capital, 1) & ~opens),  # so it may be inside a longer name
            of_each_end(np.roll(is_capital, -1) & ~closes),
            of_each_end(words.where(str.isupper)),
            alike(np.where(opens, -1, np.roll(words.codes, 1))),
            alike(np.where(closes, -1, np.roll(words.codes, -1))),
            alike(np.cumsum(opens)),  # the sentence
        ]
    )
    links = np.column_stack([earlier, later, values + np.cumsum(_VALUES) - _VALUES])
    return links[values[:, 0] != _BOTH_OPEN]


def windows_of(corpus: Corpus, most_sentences: int) -> list[Window]:
    """Cut a corpus into windows. Their links count tokens from the window's start."""
    offsets, links, windows = corpus.offsets, _links_of(corpus), []
    for document in np.split(np.arange(len(corpus)), np.flatnonzero(np.diff(corpus.documents)) + 1):
        for part in np.array_split(document, -(-len(document) // most_sentences)):
            first, end = offsets[part[0]], offsets[part[-1] + 1]
            own = links[slice(*np.searchsorted(links[:, 1], [first, end]))]
            own = own[own[:, 0] >= first]
            own[:, :2] -= first
            windows.append(Window(range(part[0], part[-1] + 1), own))
    return windows


@dataclass(frozen=True, eq=False)
class SkipTagging:
    """Windows to label, as a `Problem`. The tagging is of first order."""

    tagging: Tagging
    windows: list[Window]
    seconds: float  # that the solver may take for one window
    expiries: list[bool] = field(default_factory=list)  # for each window solved so far

    @property
    def shape(self) -> Shape:
        """The shape of the weights: the chain's rows, and then the links' tables."""
        shape = self.tagging.shape
        return shape._replace(rows=shape.rows + _TABLES * shape.columns, sparse=False)

    def __len__(self) -> int:
        return len(self.windows)

    def select(self, examples: np.ndarray) -> "SkipTagging":
        """Make the problem of only these windows."""
        return replace(self, windows=[self.windows[example] for example in examples])

    def structure(self) -> "SkipChain":
        """Make the structure to decode with, which has working memory of its own."""
        return SkipChain(self)

    def predict(self, weights: Weights) -> np.ndarray:
        """Find the best label of every token."""
        structure = self.structure()
        return np.concatenate([structure.best(weights, window, 0.0) for window in self.windows])


class SkipChain:
    """Windows to label, with working memory and the operations of a structure."""

    def __init__(self, problem: SkipTagging) -> None:
        self._problem, self._chain = problem, problem.tagging.structure()
        self._offsets, self._rows = problem.tagging.features.offsets, problem.tagging.rows
        self._guess = np.zeros(0, np.int32)

    def _parts(self, window: Window) -> Iterator[tuple[int, slice]]:
        """Yield each sentence, with its tokens in the window."""
        first = self._offsets[window.sentences.start]
        for sentence in window.sentences:
            yield sentence, slice(*self._offsets[sentence : sentence + 2] - first)

    def _tokens(self, window: Window) -> range:
        return range(self._offsets[window.sentences.start], self._offsets[window.sentences.stop])

    def _gold(self, window: Window) -> np.ndarray:
        return self._chain.gold[self._tokens(window)]

    def best(self, weights: Weights, window: Window, margin: float) -> np.ndarray:
        """Find a window's labelling with the best score + margin x wrong labels."""
        one, length, labels = self._chain.lattice, len(self._tokens(window)), self._rows.labels
        emit, pair = zeros(length, one.emit.shape[1]), zeros(length, *one.pair.shape[1:])
        opens = np.zeros(length, bool)
        for sentence, tokens in self._parts(window):
            if size := fill_lattice(self._chain, weights, sentence):
                emit[tokens], pair[tokens] = one.emit[:size], one.pair[:size]
                pair[tokens.start], opens[tokens.start] = one.pair[0, labels], True
        if margin:
            emit[np.arange(length), self._gold(window)] -= margin
        tables = weights.values[weights.slot_of[self._rows.end :], :labels].reshape(
            _TABLES, -1, labels
        )
        links = [Factor((i, j), tables[own].sum(axis=0)) for i, j, *own in window.links.tolist()]
        lattice = Lattice(emit, pair, one.triple)
        path, expired = skip_chain_path(lattice, opens, links, self._problem.seconds)
        self._problem.expiries.append(expired)
        return path

    def decode(self, weights: Weights, example: int, margin: float) -> tuple[float, bool]:
        """Label a window and remember the labels; see `interface.decode`."""
        window = self._problem.windows[example]
        self._guess = self.best(weights, window, margin)
        wrong = np.count_nonzero(self._guess != self._gold(window))
        return float(wrong), bool(wrong)

    def difference(self, example: int, updates: np.ndarray) -> int:
        """List the sentences' differences, and then the links'."""
        window, count = self._problem.windows[example], 0
        for sentence, tokens in self._parts(window):
            self._chain.guess[: tokens.stop - tokens.start] = self._guess[tokens]
            count += interface.difference(self._chain, sentence, updates[count:])
        tables = window.links[:, 2:].ravel()
        earlier, later = window.links[:, :2].repeat(len(_VALUES), axis=0).T
        for path, sign in ((self._gold(window), 1), (self._guess, -1)):
            listed = updates[count : count + len(tables)]
            listed["row"] = self._rows.end + tables * self._rows.labels + path[earlier]
            listed["column"], listed["value"] = path[later], sign
            count += len(tables)
        return count

    def prefetch_example(self, example: int) -> int:
        """Return the longest that a window's difference can be."""
        window, features = self._problem.windows[example], self._chain.features
        templates = features.nodes.shape[1] + features.edges.shape[1]
        return 2 * (len(self._tokens(window)) * (templates + 1) + window.links[:, 2:].size)


interface.decode.register(SkipChain, SkipChain.decode)
interface.difference.register(SkipChain, SkipChain.difference)
interface.prefetch_example.register(SkipChain, SkipChain.prefetch_example)


_CHAIN_EPOCHS = 10


def train_chains(run: Run, window: int, seconds: float, epochs: int) -> Iterator[Row]:
    """Train the plain chain, and go on from it with links and without. Yield each one's counts."""
    data = TaggingData(run)
    chains = {split: data.tagging(split) for split in data.splits}

    def trained(
        problems: Mapping[str, Tagging | SkipTagging], epochs: int, start: Weights | None
    ) -> tuple[Weights, Row]:
        def counts(weights: Weights, split: str = "dev") -> np.ndarray:
            return data.counts(split, problems[split].predict(weights))

        settings = run.settings.model_copy(update={"epochs": epochs})
        trainer = online_trainer(problems["train"], settings, start=start)
        weights = Loop(trainer, settings, counts).run()[0].best["averaged"].weights
        return weights, {split: counts(weights, split).tolist() for split in HELD_OUT}

    chain, row = trained(chains, _CHAIN_EPOCHS, None)
    yield {"method": "chain"} | row
    windows = {split: windows_of(corpus, window) for split, corpus in data.splits.items()}
    unlinked = {
        s: [replace(each, links=each.links[:0]) for each in own] for s, own in windows.items()
    }
    for method, own in (("chain, updated by window", unlinked), ("skip chain", windows)):
        problems = {split: SkipTagging(chains[split], own[split], seconds) for split in chains}
        _, row = trained(problems, epochs, weights_from(nonzero(chain), problems["train"].shape))
        if own is windows:
            expiries = [expired for each in problems.values() for expired in each.expiries]
            links = sum(len(each.links) for each in windows["test"])
            row |= {"test_links": links, "decodings": len(expiries), "expired": sum(expiries)}
        yield {"method": method} | row
