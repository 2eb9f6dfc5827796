"""A run's settings: one flat set of names for the config, the CLI, the API and the tables.

Each learner, schedule and task declares its own group of settings, and they are gathered here.
A field's default is its neutral value. It is left out of a run's hash and so must never change;
what `mixtron train` does unless told otherwise is in recipes.yaml.
"""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, Self

from pydantic import Field, ValidationError, create_model, model_validator
from pydantic.fields import FieldInfo

from mixtron.config.extensions import Plugin
from mixtron.config.validation import Integer, Names, Positive, StrictModel, explain
from mixtron.errors import InputError
from mixtron.features.attributes import ATTRIBUTES
from mixtron.features.lexicons.settings import LEXICON_KINDS, LexiconSettings
from mixtron.features.templates import TemplateSet
from mixtron.learners.catalogue import LARGEST_FACTOR, LEARNERS, Optimizer
from mixtron.parallel.mixing import MIXINGS, OUR_RULES
from mixtron.parallel.rule_check import check_rule
from mixtron.parallel.settings import ScheduleSettings
from mixtron.tasks import TASKS
from mixtron.tasks.parsing import ParserSettings
from mixtron.tasks.spans import SpanSettings


class _FeatureSettings(StrictModel):
    """The settings of the features."""

    features: str = "words"
    """Take the templates from the preset of this name, or from the file at this path."""
    without: Names = ()
    """Leave out these feature groups."""
    hash_bits: Integer = Field(0, ge=0, le=30)
    """Hash the features into 2^bits weights; 0 gives each its own."""
    context_dropout: float = Field(0.0, ge=0, le=1, strict=True)
    """This share of training sentences, drawn anew each epoch, sees no mention outside them."""
    order: Integer = Field(1, ge=0, le=2)
    """Score a label with so many previous ones; for parsing, 2 adds adjacent siblings."""


class Settings(ScheduleSettings, ParserSettings, SpanSettings, LexiconSettings, _FeatureSettings):
    """Everything that decides the result of a training, apart from its data."""

    patience: Integer = Field(0, ge=0)
    """Stop after this many dev scores without a new best; 0 never does."""
    tolerance: float = Field(0.0, ge=0, allow_inf_nan=False, strict=True)
    """Stop once the percentage of sentences with mistakes falls by less than this, from one quarter
    of the epochs (at least three) to the next; 0 never does."""
    score_every: Integer = Field(1, ge=1)
    """Score dev after every so many epochs."""
    fraction: Positive = Field(1.0, le=1)
    """Train on this share of the training sentences, drawn by the seed."""
    refit: bool = False
    """Train again on train plus dev, for the number of epochs that dev chose."""
    steady_epochs: Integer = Field(0, ge=0)
    """Stop instead once mistakes have changed by less than `tolerance` so many times in a row."""
    final_weights: bool = False
    """Keep the weights of the last epoch, whichever epoch dev likes best."""

    @model_validator(mode="before")
    @classmethod
    def _counting_has_its_own_features(cls, values: Any) -> Any:
        learner = isinstance(values, dict) and LEARNERS.get(str(values.get("learner")))
        if learner and learner.count_based:
            nothing_else = dict.fromkeys(("without", *LEXICON_KINDS), ())
            return values | nothing_else | {"features": values["learner"]}
        return values

    @model_validator(mode="after")
    def _refuse_contradictions(self) -> Self:
        if not self.online and self.system != "serial":
            raise ValueError(f"{self.learner} is a batch learner, so it takes no shards or system")
        if not self.online and self.delay:
            raise ValueError("delay is for an online learner on one shard")
        if self.bound and self.system == "minibatch" and self.shards > 1:
            raise ValueError("bound clips each example's update, which a minibatch never applies")
        if self.outside_bias == "auto" and self.refit:
            raise ValueError("refit leaves no dev set to choose outside_bias on; give it a number")
        return self

    @model_validator(mode="after")
    def _refuse_what_the_learner_cannot_do(self) -> Self:
        name, learner = self.learner, self.learner_entry
        if self.optimizer == "gis" and Optimizer not in learner.settings:
            raise ValueError(f"optimizer gis is for maxent, not for {name}")
        if self.hash_bits and (learner.count_based or self.optimizer == "gis"):
            raise ValueError("hashing gives features signs, which counting (hmm, gis) cannot use")
        if self.order > (highest := learner.highest_order):
            raise ValueError(f"the {name} stops at order {highest}; try `pair:` templates")
        for key in (key for group in learner.settings for key in group.model_fields):
            if learner.shrinks and getattr(self, key) > LARGEST_FACTOR:
                raise ValueError(f"{key} must be at most {LARGEST_FACTOR:g} for the {name}")
        return self

    def check_for(self, task: str) -> None:
        """Refuse settings that a task's kind of model cannot be trained with."""
        if self.mixing_rule not in OUR_RULES.values():
            for name in sorted(_names_in(self.mixing_rule.settings) & Settings.model_fields.keys()):
                cause = f"has a setting {name}, which is one of mixtron's; rename it"
                raise InputError(f"the mixing rule {self.mixing} {cause}")
            check_rule(self.mixing_rule, self)
        if TASKS[task].model_kind != "parser":
            return
        able = [name for name, each in LEARNERS.items() if each.online and not each.normalised]
        if self.learner not in able:
            raise InputError(f"a parser's learner is one of {', '.join(able)}")
        if self.cutoff or not self.order or self.hash_bits < 8:
            raise InputError("a parser takes order 1 or 2, hash_bits of 8 or more, and no cutoff")

    def model_family(self, task: str) -> tuple[str, str]:
        """Say, for a file's name and for a title, what sets apart runs that are not compared."""
        if TASKS[task].model_kind != "parser":
            return "", ""
        return "-order2" * (self.order == 2), f", order {self.order}, {self.tags} tags"

    def jackknife_settings(self, task: str) -> Self | None:
        """Return the settings of the runs that tag a parser's input, if it needs such."""
        is_tagged = TASKS[task].model_kind == "parser" and self.tags == "predicted"
        return type(self)(fraction=self.fraction, seed=self.seed) if is_tagged else None

    @property
    def other_groups_left_out(self) -> tuple[str, ...]:
        """The feature groups in `without` that are not those of lexicons."""
        of_lexicons = {source.group for source in self.lexicons()}
        return tuple(group for group in self.without if group not in of_lexicons)

    def unused(self, task: str) -> set[str]:
        """Return the settings that can have no effect on a training, given the others."""
        own = *self.learner_entry.setting_groups, *TASKS[task].settings, *self.mixing_rule.settings
        unused = _names_in(_declared_groups()) - _names_in(own)
        if not self.online:
            unused |= {"tolerance", "shuffle", "permutation"}
        if self.fraction == 1 and not (self.online and self.draws_at_random):
            unused.add("seed")
        if not (self.online and self.tolerance):
            unused.add("steady_epochs")
        if not (self.vectors or self.induce):
            unused.add("classes")
        if TASKS[task].target != "label":
            unused.add("context_dropout")
        if self.final_weights:
            unused.add("patience")
        if self.optimizer == "gis":
            unused |= {"variance", "l1"}
        if self.learner_entry.count_based:
            unused |= {"features", "without", "cutoff", *LexiconSettings.model_fields}
            unused |= {"epochs", "patience", "score_every"}
        return unused | self.unused_in_schedule()

    def without_effect(self, task: str) -> set[str]:
        """Return the unused settings, and those that change only the weights that are not kept."""
        # The average is over the shards' own weights, which a single final mix never touches.
        unmixed = self.system == "mix" and self.weights == "averaged"
        return self.unused(task) | ({"mixing"} if unmixed else set())

    def non_neutral(self, task: str) -> dict[str, Any]:
        """Return the settings that are neither neutral nor unused."""
        values = self.model_dump(mode="json", exclude_defaults=True, exclude=self.unused(task))
        return {"system": self.system, **values} if self.shards > 1 else values


def setting_fields() -> dict[str, FieldInfo]:
    """Return every setting by name, those of plugins included."""
    groups: list[type[StrictModel]] = [Settings, *_declared_groups()]
    return {name: field for group in groups for name, field in group.model_fields.items()}


def checked_settings(task: str, values: Mapping[str, Any]) -> Settings:
    """Validate settings, with any that a plugin declares for their task, learner or mixing."""
    learner = LEARNERS.get(str(values.get("learner")))
    parts = filter(None, (TASKS[task], learner, MIXINGS.get(str(values.get("mixing")))))
    groups = (group for part in parts for group in part.settings)  # type: ignore[attr-defined]
    model = _extended(*(group for group in groups if not issubclass(Settings, group)))
    of_other_plugins = setting_fields().keys() - model.model_fields
    try:
        return model.model_validate({k: v for k, v in values.items() if k not in of_other_plugins})
    except ValidationError as error:
        raise InputError(explain(error, model)[1]) from error


def plugins_behind(task: str, settings: Settings, templates: TemplateSet) -> set[Plugin]:
    """Return the plugins that define a training's task, learner, mixing or token attributes."""
    atoms = (atom for template in templates.templates for atom in template.atoms)
    attributes = (name for atom in atoms for name, _ in atom.steps)
    return (
        TASKS.plugins([task])
        | LEARNERS.plugins([settings.learner])
        | MIXINGS.plugins([settings.mixing])
        | ATTRIBUTES.plugins(attributes)
    )


def _declared_groups() -> set[type[StrictModel]]:
    of_learners = {group for learner in LEARNERS.values() for group in learner.setting_groups}
    of_rules = (rule.settings for rule in MIXINGS.values())
    return of_learners.union(*(task.settings for task in TASKS.values()), *of_rules)


def _names_in(groups: Iterable[type[StrictModel]]) -> set[str]:
    return {name for group in groups for name in group.model_fields}


@cache
def _extended(*groups: type[StrictModel]) -> type[Settings]:
    bases: Any = (*groups, Settings)
    return create_model("Settings", __base__=bases) if groups else Settings
