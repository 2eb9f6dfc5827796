"""Setting a tagger up for training."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from mixtron.corpus.habits import habits_of
from mixtron.corpus.roles import ColumnPlan
from mixtron.corpus.table import Column, Corpus, tokens_of
from mixtron.errors import InputError
from mixtron.evaluation.counts import score_of
from mixtron.features.extractor import Extractor, Features, hashed
from mixtron.features.lexicons.building import build_lexicon
from mixtron.jit.threads import Threads
from mixtron.learners.trainer import Trainer
from mixtron.models.labelling import Labelling
from mixtron.models.model import ModelCard, TrainedModel
from mixtron.models.tagger import Tagger
from mixtron.models.tagger_design import TaggerDesign
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.shards import sample
from mixtron.parallel.systems import online_trainer
from mixtron.settings import Settings
from mixtron.structures.chain_rows import shape_of
from mixtron.structures.dropout import ContextDropout
from mixtron.structures.interface import LazyProblem, begin_epoch
from mixtron.structures.tagging import Tagging
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import Shape, Weights, nonzero, weights_from
from mixtron.tasks import TASKS
from mixtron.tasks.tagging import TaggingTask
from mixtron.training.loop import Loop
from mixtron.training.memory import require_tagger_memory
from mixtron.training.ranks import common_extractor, features_of
from mixtron.training.setup import Precomputed
from mixtron.training.sizes import Size

log = logging.getLogger(__name__)

# The biases against O to try, in typical weights, since learners differ in their scale.
_BIAS_MULTIPLES = (0, *(2**power for power in range(11)))


class TaggerSetup:
    """A tagged corpus's features, as a `TrainingSetup`."""

    def __init__(
        self,
        name: str,
        settings: Settings,
        train: Corpus,
        dev: Corpus | None,
        given: Precomputed | None = None,
    ) -> None:
        task, given = TASKS[name], given or Precomputed()
        init = given.init
        assert isinstance(task, TaggingTask) and isinstance(init, Tagger | None)
        self.task, self.settings = task, settings
        self._threads = Threads(given.communicator.threads)
        labelling, learned = Labelling.of(
            task, train, settings, init.design.labelling if init else None
        )
        labelling.announce(train)
        self._bias = settings.outside_bias if labelling.scheme else 0.0
        if self._bias == "auto" and dev is None:
            raise InputError("outside_bias=auto needs a dev set to be chosen on")
        if dev is not None:
            task.check_held_out(train, dev)
        find_habits = self._threads.meanwhile(
            partial(habits_of, train, has_spans=bool(labelling.scheme))
        )
        if init is not None:
            extractor, features = init.design.extractor.extended(train, self._threads)
        else:
            labels = len(labelling.labels)
            blank = self.blank(train, labels, given)
            if settings.hash_bits:
                blank = hashed(blank, train, settings.hash_bits, labels)
            if _is_extracted_by_rank(settings, given):
                extractor, features = common_extractor(blank, train, given.communicator), None
            else:
                extractor, features = given.extract(blank, train, self._threads)
        habits = init.card.habits.with_those_of(find_habits()) if init else find_habits()
        card = ModelCard(name, settings, ColumnPlan.of(train), habits=habits)
        self.design = TaggerDesign(card, labelling, extractor)
        self._start = init.weights_in(self.design) if init else None
        self._train, self._whole = train, None
        self._gold, self._candidates = self.design.coded(learned, train)
        self._used = sample(len(train), settings.fraction, settings.seed)
        scored = dev if given.communicator.is_root else None
        extract_dev = self._threads.meanwhile(lambda: scored and self.design.tagging_of(scored))
        if features is not None:
            whole = self._with_gold(features, self._gold)
            used = whole.select(self._used) if settings.fraction < 1 else whole
            self._whole = self._with_dropout(used, self._used)
        self._dev = None
        if scored and (tagging := extract_dev()):
            self._dev = tagging, scored.column("label")
        elif features is not None:
            extractor.release_tables()

    def blank(self, train: Corpus, labels: int, given: Precomputed) -> Extractor:
        """Make the extractor that a new model starts with."""
        return blank_extractor(self.settings, train, labels, given)

    def _with_gold(self, features: Features, gold: np.ndarray) -> Tagging:
        return replace(self.design.tagging(features), gold=gold, candidates=self._candidates)

    @property
    def problem(self) -> Tagging:
        """The problem of all the sentences that are trained on. An MPI rank does not keep it."""
        return self._whole or self._problem_of(np.arange(len(self._used)))

    def _problem_of(self, examples: np.ndarray) -> Tagging:
        sentences = self._used[examples]
        features = features_of(self.design.extractor, self._train, sentences)
        gold = self._gold[tokens_of(self._train.offsets, sentences)[0]]
        return self._with_dropout(self._with_gold(features, gold), sentences)

    def _with_dropout(self, problem: Tagging, sentences: np.ndarray) -> Tagging:
        """Let the problem of some training sentences hide their context, if the settings ask."""
        share, extractor = self.settings.context_dropout, self.design.extractor
        if not (share and extractor.reach):
            return problem
        alone = extractor.extract(self._train.select(sentences).as_separate_documents())
        dropout = ContextDropout.of(share, problem.features, alone, sentences)
        dropout.draw(problem.features, 0)  # which is the only draw that a batch learner sees
        return replace(problem, dropout=dropout)

    @property
    def shape(self) -> Shape:
        return shape_of(self.design.rows)

    def trainer(self, communicator: Communicator) -> Trainer:
        problem, settings = self._whole, self.settings
        self._require_memory(communicator)
        if problem is None:
            own = LazyProblem(self.shape, len(self._used), self._problem_of)
            return online_trainer(own, settings, communicator)
        if not settings.online:
            start = self._start
            if start is not None and start.sparse:
                start = weights_from(nonzero(start), self.shape._replace(sparse=False))
            return self.batch_trainer(problem, start, Threads(communicator.threads))
        problem = problem.with_cutoff(settings.cutoff) if settings.cutoff else problem
        # A locally normalised chain is a softmax at each token, so its examples are the tokens.
        examples = Classifying.of(problem, soft=True) if problem.locally_normalised else problem
        return online_trainer(examples, settings, communicator, self._start)

    def batch_trainer(self, problem: Tagging, start: Weights | None, threads: Threads) -> Trainer:
        """Make the trainer of a learner that is not online."""
        return self.settings.learner_entry.make(problem, self.settings, start, threads)

    def _require_memory(self, communicator: Communicator) -> None:
        nodes, edges = self.design.extractor.nodes, self.design.extractor.edges
        labels, predicates = self.shape.columns, len(nodes) + 2 * len(edges)
        pairs = len(edges.templates)
        tokens = int(np.diff(self._train.offsets)[self._used].sum())
        size = Size(tokens, labels, len(nodes.templates) + pairs, pairs, predicates)
        continues = self._start is not None
        require_tagger_memory(self.task, self.settings, size, communicator, continues=continues)

    def dev_counts(self, weights: Weights) -> np.ndarray:
        return self._biased_counts(weights, self._bias_for(weights))

    def _biased_counts(self, weights: Weights, bias: float) -> np.ndarray:
        assert self._dev is not None
        tagging, gold = self._dev
        if bias:
            tagging = replace(self.design, outside_bias=bias).tagging(tagging.features)
        return self.counts(gold, tagging.predict(weights, self._threads), tagging.features.offsets)

    def _bias_for(self, weights: Weights) -> float:
        if isinstance(self._bias, float):
            return self._bias
        return _best_bias(weights, partial(self._biased_counts, weights))

    def counts(self, gold: Column, codes: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        """Score predictions in the labels that are learned, as counts [sentence, 3]."""
        return self.task.label_counts(gold, self.design.labelling.written(codes, offsets), offsets)

    def check_input(self, corpus: Corpus) -> None:
        # The longest sentence decides the decoder's memory, and any sentence has all the columns.
        longest = corpus.select(np.argsort(np.diff(corpus.offsets))[-1:])
        self.design.tagging_of(longest).structure()

    def model(self, weights: Weights, epoch: int, dev_score: float | None) -> Tagger:
        card = replace(self.design.card, epoch=epoch, dev_score=dev_score)
        return Tagger(
            replace(self.design, card=card, outside_bias=self._bias_for(weights)), weights
        )

    def identity(self) -> list[np.ndarray]:
        problem = self.problem
        begin_epoch(problem, 0)
        arrays = [*problem.features, problem.gold, np.array(problem.rows)]
        arrays += [problem.candidates] * bool(len(problem.candidates))
        if problem.dropout:
            arrays += [np.array(problem.dropout.share), *problem.dropout.forms.values()]
        if self._dev is not None:
            arrays += [*self._dev[0].features, self._dev[1].codes_in(self.design.labelling.labels)]
        if (start := self._start) is not None:
            arrays += [nonzero(start).view(np.uint32)] if start.sparse else start[:2]
        return arrays


def fit_tagger(settings: Settings, train: Corpus, init: TrainedModel | None = None) -> Tagger:
    """Train a tagger that is to be part of another model, with no dev set and no checkpoint."""
    setup = TaggerSetup("pos", settings, train, None, Precomputed(init))
    kind = settings.kept_weights
    last = Loop(setup.trainer(Communicator()), settings, None, [kind]).run()[0].best[kind]
    return setup.model(last.weights, last.epoch, None)


def with_labels(corpus: Corpus, column: str) -> Corpus:
    """Reduce a corpus to its words, with one of its columns as their labels."""
    table = [corpus.column("word"), corpus.column(column)]
    return replace(corpus, table=table, names={"word": 0, "label": 1})


def blank_extractor(
    settings: Settings, train: Corpus, labels: int, given: Precomputed
) -> Extractor:
    """Make the extractor that some settings ask for, with its lexicons and no predicates yet."""
    make = given.lexicon or build_lexicon
    lexicons = {own: make(own, train) for own in settings.lexicons(settings.without)}
    for source, lexicon in lexicons.items():
        if not lexicon.covers_any(train):
            advice = "; is there a tab before each type?" * (source.kind == "gazetteer")
            log.warning("%s: nothing in it occurs in the training text%s", source.path, advice)
    without = settings.other_groups_left_out
    return Extractor.for_corpus(train, settings.features, without, labels, lexicons)


def _is_extracted_by_rank(settings: Settings, given: Precomputed) -> bool:
    """Tell whether there are several ranks, and each can do with its own sentences alone.

    A cut-off counts over all sentences, and a locally normalised learner's shards are of tokens.
    Features from a cache cost nothing.
    """
    needs_all = settings.cutoff or settings.learner_entry.normalised
    return given.communicator.size > 1 and given.extract is Extractor.extended and not needs_all


def _best_bias(weights: Weights, counts_at: Callable[[float], np.ndarray]) -> float:
    """Try biases that double while dev's F rises or holds, and then those between the best."""
    sizes = np.abs(nonzero(weights)["value"])
    unit = float(sizes.mean()) if len(sizes) else 0.0
    score = cache(lambda multiple: score_of(counts_at(multiple * unit)))
    best = 0.0
    for multiple in _BIAS_MULTIPLES:
        if score(multiple) < score(best) - 1:  # well past the peak
            break
        best = max(best, multiple, key=score)
    nearby = (0.75 * best, 1.5 * best) if best else (-1, -2, 0.5)
    return unit * max((best, *nearby), key=score)
