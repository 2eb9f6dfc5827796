"""A run: the unit that is trained once, whichever studies need it, and is named by its content."""

import hashlib
import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from mixtron.config.extensions import Registry
from mixtron.features.lexicons.settings import LexiconSettings, LexiconSource, with_lexicon_groups
from mixtron.features.template_files import frozen_text, preset_names
from mixtron.features.templates import TemplateSet, parse_templates
from mixtron.parallel.mixing import MIXINGS
from mixtron.runs.folders import RUNS
from mixtron.runs.lexicons import lexicon_key
from mixtron.settings import Settings, checked_settings, plugins_behind
from mixtron.training.jackknife import FOLDS

# When a change to the library alters results, add a word for it: every run then gets a new name.
# tests/experiments/test_results_version.py fails if results move and this does not.
RESULT_CHANGES: tuple[str, ...] = ()

# The functions that runs may call in place of an ordinary training. A run's name has the id, so a
# function can move. They are named by strings, since a plan is made without importing numba.
METHODS: Registry[Callable[..., Iterable[dict[str, Any]]]] = Registry(
    "method",
    {
        "approach-the-optimum": "mixtron.methods.optimum:approach_the_optimum",
        "average-three-ways": "mixtron.methods.averaging:average_three_ways",
        "beyond-theorem-3": "mixtron.methods.theorems:beyond_theorem_3",
        "classify-tokens": "mixtron.methods.token_classifiers:classify_tokens",
        "count-mistakes": "mixtron.methods.theorems:count_mistakes",
        "hash-sentences": "mixtron.methods.hashing:hash_sentences",
        "list-trees": "mixtron.methods.kernel_reranking:list_trees",
        "measure-regret": "mixtron.methods.regret:measure_regret",
        "regret-by-delay": "mixtron.methods.regret:regret_by_delay",
        "rerank": "mixtron.methods.feature_reranking:rerank",
        "rerank-by-fragments": "mixtron.methods.kernel_reranking:rerank_by_fragments",
        "time-threads": "mixtron.methods.pipeline:time_threads",
        "train-chains": "mixtron.methods.skip_chain:train_chains",
        "train-dual": "mixtron.methods.token_classifiers:train_dual",
        "train-fold": "mixtron.runs.inputs:train_fold",
    },
)

_SLUG = ("learner", "optimizer", "system", "shards", "mixing", "delay", "cutoff", "order", "seed")


def short_hash(value: Any) -> str:
    """Hash anything that JSON can hold into ten hexadecimal digits."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:10]


def result_hash(*parts: Any) -> str:
    """Hash what decides a result, together with the changes to the library that have altered it."""
    return short_hash([*parts, *RESULT_CHANGES])


def templates_of(features: str) -> TemplateSet:
    """Return the templates of a preset or file, as they were when the plan was made."""
    return _parsed(frozen_text(features), features)


def templates_used(settings: Settings) -> TemplateSet:
    """Return the templates that some settings leave in use, with those of their lexicons."""
    text = with_lexicon_groups(frozen_text(settings.features), settings.lexicons())
    return _parsed(text, settings.features).without(settings.without)


_parsed = cache(parse_templates)


def template_hash(templates: TemplateSet) -> str:
    """Hash what some templates mean, so that comments and the file's name change nothing."""
    meaning = [(t.pattern, list(map(str, t.atoms)), t.on_pairs) for t in templates.templates]
    return short_hash([meaning, templates.transitions])


@cache
def _features_hash(text: str, task: str, settings: Settings) -> str:
    used = _parsed(text, settings.features).without(settings.without)
    # A file is used whole, where a preset leaves out what does not suit the corpus.
    whole: bool | list[bool] = settings.features not in preset_names()
    if whole and any(template.is_of_a_preset for template in used.templates):
        whole = [template.is_of_a_preset for template in used.templates]
    plugins = sorted(plugin.sha256 for plugin in plugins_behind(task, settings, used))
    meaning = template_hash(used)
    return short_hash([meaning, whole, plugins]) if whole or plugins else meaning


class Fold(NamedTuple):
    """One turn of a cross-validation: this fold is test, and the next is dev."""

    number: int  # from 0
    folds: int


@dataclass(frozen=True)
class Run:
    """One job's training.

    An ordinary run fits its settings, lets dev choose the epoch, and scores test. One with a
    `method` calls that function instead, as method(run, **options), and stores the rows it yields.
    """

    corpus: str  # its key. This and `task` are empty if the method generates its own data.
    task: str
    settings: Settings
    method: str = ""  # its id in METHODS
    options: str = "{}"  # as JSON
    needs: tuple["Run", ...] = ()  # upstream runs, whose folders the method reads
    fold: Fold | None = None  # of a cross-validation, in place of the corpus's own splits
    order_is_open: bool = False  # with many labels, it is trained at the first order

    @classmethod
    def of(cls, corpus: str, task: str, settings: Settings, fold: Fold | None = None) -> "Run":
        """Make a run whose idle settings are neutral. So is `weights`: a run gives both kinds."""
        essential = settings.non_neutral(task) | {"without": sorted(set(settings.without))}
        essential.pop("weights", None)
        return cls(corpus, task, checked_settings(task, essential), fold=fold)

    def with_method(self, method: str, needs: Sequence["Run"] = (), **options: Any) -> "Run":
        """Make a run that calls a function on this run's corpus and settings."""
        return replace(self, method=method, options=json.dumps(options), needs=tuple(needs))

    def with_open_order(self) -> "Run":
        """Make a run whose order gives way to the first where `mixtron train`'s would."""
        return replace(self, order_is_open=self.settings.order == 2)

    @cached_property
    def upstream(self) -> tuple["Run", ...]:
        """The runs that must be done first."""
        taggers = None if self.method else self.settings.jackknife_settings(self.task)
        if not taggers:
            return self.needs
        # One for each fold of the jackknife, and last one that is trained on all.
        base = Run.of(self.corpus, self.task, taggers, self.fold)
        return tuple(base.with_method("train-fold", fold=fold) for fold in range(FOLDS + 1))

    @property
    def depth(self) -> int:
        """The length of the longest chain of runs upstream of it."""
        return max((1 + upstream.depth for upstream in self.upstream), default=0)

    @property
    def _fold_key(self) -> str | None:
        return self.fold and f"{self.fold} by document"

    @cached_property
    def features_key(self) -> str:
        """The name of its features, which other runs on the corpus may share."""
        deciding = self.settings.model_dump(include={"features", "learner"})
        deciding["without"] = self.settings.other_groups_left_out
        text = with_lexicon_groups(frozen_text(self.settings.features), self.lexicons)
        digest = _features_hash(text, self.task, Settings.model_construct(**deciding))
        more = [*filter(None, [self._fold_key]), *self.lexicons.values()]
        return f"{self.corpus}-{short_hash([digest, *more]) if more else digest}"

    @cached_property
    def lexicons(self) -> dict[LexiconSource, str]:
        """The lexicons that it uses, each with the key that it is stored under."""
        sources = self.settings.lexicons(self.settings.without)
        return {
            source: lexicon_key(source, f"{self.corpus} {self._fold_key}") for source in sources
        }

    @cached_property
    def name(self) -> str:
        """A readable slug, and a hash of all that decides the result."""
        if not self.method:
            return self.base_name
        needs, sources = [run.name for run in self.needs], METHODS.sources([self.method])
        digest = result_hash(self.base_name, self.method, sources, json.loads(self.options), needs)
        return "-".join(filter(None, [self.corpus, self.method, digest]))

    @property
    def base_name(self) -> str:
        """The name of the ordinary run of its corpus and settings, if it has a corpus."""
        return self.corpus and self._name_with(self.features_key)

    @property
    def templates(self) -> TemplateSet:
        """The templates that it uses."""
        return templates_used(self.settings)

    def name_on(self, corpus: str) -> str:
        """Name the run of its settings on another corpus, with its templates taken as a preset."""
        return replace(self, corpus=corpus)._name_with(f"{corpus}-{template_hash(self.templates)}")

    def _name_with(self, features_key: str) -> str:
        values = self.settings.non_neutral(self.task)
        words = [
            re.sub(r"[^\w-]", "-", values[key])
            if isinstance(values[key], str)
            else f"{key}{values[key]}"
            for key in _SLUG
            if key in values
        ]
        if "learner" not in values:
            words.insert(0, self.settings.learner)
        if self.fold:
            words.append(f"fold{self.fold.number + 1}of{self.fold.folds}")
        values = {k: v for k, v in values.items() if k not in LexiconSettings.model_fields}
        values |= {"features": features_key, "without": None}
        if sources := MIXINGS.sources([self.settings.mixing]):
            values["mixing"] = [self.settings.mixing, sources]
        values |= {"order": "open"} if self.order_is_open else {}
        return "-".join([self.corpus, *words, short_hash(values)])

    @property
    def stores_features(self) -> bool:
        """Whether it shares features. Hashed ones need no dictionary, and are made afresh."""
        return not (self.method or self.settings.hash_bits)

    @property
    def folder(self) -> Path:
        """Where its results are stored."""
        return RUNS / self.name

    def as_json(self) -> dict[str, Any]:
        """Describe it in JSON's types."""
        settings = self.settings.non_neutral(self.task) if self.task else {}
        own: dict[str, Any] = {"corpus": self.corpus, "task": self.task, "settings": settings}
        own |= {"fold": list(self.fold)} if self.fold else {}
        own |= {"order_is_open": True} if self.order_is_open else {}
        needs = [run.as_json() for run in self.needs]
        return (
            own | {"method": self.method, "options": self.options, "needs": needs}
            if self.method
            else own
        )

    @classmethod
    def from_json(cls, values: Mapping[str, Any]) -> "Run":
        """Make it again from what `as_json` gave."""
        task = values["task"]
        settings = checked_settings(task, values["settings"]) if task else Settings()
        needs = tuple(map(cls.from_json, values.get("needs", ())))
        fold = Fold(*values["fold"]) if "fold" in values else None
        return cls(**{**values, "settings": settings, "needs": needs, "fold": fold})
