"""A job's memory and time are estimated from its corpus's size, and on the high side."""

import json
import math
from collections.abc import Iterable, Sized
from dataclasses import astuple, dataclass
from pathlib import Path

from mixtron.experiments.plan import Plan
from mixtron.features.lexicons.settings import LexiconSource
from mixtron.runs.run import Run, templates_used
from mixtron.sources.registry import CorpusSpec, registry
from mixtron.tasks import TASKS
from mixtron.training.sizes import Size, data_bytes, training_seconds, weight_bytes

PROCESS_MB = 600  # Python with numba and our kernels, and the Snakemake that starts it
STARTUP_SECONDS = 3.0
_SLOWER_NODE = 4  # time limits allow for a node so many times slower than ours
_BYTES_PER_TOKEN = 10  # of a column file, at the least
_TYPICAL_LABELS = 48
_HEADROOM = 1.4  # over the memory that a training is refused without
_GENERATED_TOKENS = 10_000
_SHARE_OF_A_DATASET = 1 / 3  # a guess, for a user's own selection of its files
_SMALL_TOKENS, _MANY_CORPORA = 50_000, 6


@dataclass(frozen=True)
class Resources:
    """A job needs this much memory and time."""

    megabytes: float
    seconds: float

    def mem_mb(self, attempt: int) -> int:
        """Return the megabytes to ask for. Each retry doubles them."""
        return int(math.ceil(self.megabytes / 100) * 100 * 2 ** (attempt - 1))

    def runtime(self, attempt: int) -> int:
        """Return the minutes to ask for, with time to compile on a node of another kind."""
        return int((3 + math.ceil(_SLOWER_NODE * self.seconds / 60)) * 2 ** (attempt - 1))


TO_FETCH = Resources(PROCESS_MB + 400, 300)  # a conda client, at the worst
TO_COMPILE = Resources(PROCESS_MB + 200, 40)


def tokens_in(plan: Plan, corpus_key: str) -> int:
    """Estimate the tokens of all of a corpus's splits."""
    corpus = plan.by_key[corpus_key]
    if corpus.spec.counts:
        return sum(tokens for _, tokens in corpus.spec.counts.values())
    if corpus.name in plan.user_files:
        return plan.user_files[corpus.name].size // _BYTES_PER_TOKEN
    whole = sum(tokens for _, tokens in _registered_like(corpus.spec).counts.values())
    return int(whole * _SHARE_OF_A_DATASET) or _GENERATED_TOKENS


def _registered_like(spec: CorpusSpec) -> CorpusSpec:
    """Find a registered corpus of the same dataset and task as a user's, or else give that."""
    alike = (
        c for c in registry().corpora.values() if (c.dataset, c.task) == (spec.dataset, spec.task)
    )
    return next(alike, spec)


def size_of(plan: Plan, run: Run) -> Size:
    """Estimate the size of a run's problem."""
    tokens, templates = tokens_in(plan, run.corpus), templates_used(run.settings).templates
    spec = plan.by_key[run.corpus].spec
    labels = spec.labels or _registered_like(spec).labels or _TYPICAL_LABELS
    labels *= 2 if run.settings.scheme in ("iobes", "bilou") else 1
    joined = sum(len(template.atoms) > 1 for template in templates)  # which multiplies predicates
    predicates = tokens**0.9 * (0.6 * joined + 0.25 * (len(templates) - joined))
    return Size(tokens, labels, len(templates), sum(t.on_pairs for t in templates), predicates)


def to_prepare(plan: Plan, corpus_key: str) -> Resources:
    """Estimate the job that reads a corpus."""
    tokens = tokens_in(plan, corpus_key)
    return Resources(PROCESS_MB + tokens * 300e-6, STARTUP_SECONDS + tokens * 15e-6)


def to_extract(plan: Plan, run: Run) -> Resources:
    """Estimate the job that extracts a run's features."""
    tokens, _, templates, _, predicates = size_of(plan, run)
    memory = tokens * (100 + 4 * templates) + predicates * 160
    return Resources(PROCESS_MB + memory / 1e6, STARTUP_SECONDS + tokens * templates * 1e-7)


def to_make_lexicon(source: LexiconSource) -> Resources:
    """Estimate the job that makes a lexicon. A public one has up to 350,000 vectors."""
    size = Path(source.path).stat().st_size if Path(source.path).is_file() else 500e6
    reading = size / (4e5 if source.kind == "induce" and not source.is_of_training_text else 4e6)
    return Resources(PROCESS_MB + 400 + 6 * size / 1e6, 60 + reading + sum(source.classes) / 50)


def to_train(plan: Plan, run: Run, threads: int) -> Resources:
    """Estimate a run's job."""
    if not run.corpus:  # it generates its data, and may say how much
        return Resources(PROCESS_MB + 400 + json.loads(run.options).get("examples", 0) / 5, 60)
    task, settings, size = TASKS[run.task], run.settings, size_of(plan, run)
    memory = data_bytes(task, settings, size) + _HEADROOM * weight_bytes(
        task, settings, size, threads
    )
    seconds = training_seconds(task, settings, size) * (1 + settings.refit)
    if run.method:  # the dearest, reranking in memory and the skip chain in time, stand for all
        memory, seconds = memory + size.tokens * 4000, seconds + size.tokens * 5e-4
    return Resources(PROCESS_MB + memory / 1e6, STARTUP_SECONDS + seconds)


def to_save_model(plan: Plan, stem: str) -> Resources:
    """Estimate the job that saves a corpus's best model, and may have to train it again."""
    needs = [to_train(plan, run, 1) for run in plan.runs_on(plan.models[stem].name)]
    return Resources(max(n.megabytes for n in needs), max(n.seconds for n in needs))


def to_present(plan: Plan, runs: Sized) -> Resources:
    """Estimate a job that makes tables of some runs."""
    tokens = max(tokens_in(plan, key) for key in plan.by_key) if plan.by_key else 0
    return Resources(
        PROCESS_MB + 200 + min(tokens, 2e6) * 500e-6 + len(runs) / 5, 20 + len(runs) / 10
    )


def small_corpora(plan: Plan) -> list[str]:
    """List the keys of the corpora that cost less than their jobs' starts, if there are many."""
    small = [key for key in plan.by_key if tokens_in(plan, key) <= _SMALL_TOKENS]
    return small if len(small) >= _MANY_CORPORA else []


def in_turn(needs: Iterable[Resources]) -> Resources:
    """Estimate a job that does the work of several others."""
    megabytes, seconds = zip(*map(astuple, needs), strict=True)
    return Resources(max(megabytes), sum(seconds))
