"""A run's settings: one flat set of names for the config, the CLI, the API and the tables.

Each learner, schedule and task declares its own group of settings, and they are gathered here.
A field's default is its neutral value. It is left out of a run's hash and so must never change;
what `mixtron train` does unless told otherwise is in recipes.yaml.
"""

from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError, create_model, model_validator
from pydantic.fields import FieldInfo

from mixtron.config.extensions import Plugin
from mixtron.config.validation import Integer, Names, Positive, Seed, StrictModel, explain, name_in
from mixtron.errors import InputError
from mixtron.features.attributes import ATTRIBUTES
from mixtron.features.lexicons.settings import LEXICON_KINDS, LexiconSettings
from mixtron.features.templates import TemplateSet
from mixtron.learners import catalogue
from mixtron.learners.catalogue import LEARNERS, Learner
from mixtron.parallel.settings import ScheduleSettings
from mixtron.tasks import TASKS
from mixtron.tasks.parsing import ParserSettings
from mixtron.tasks.spans import SpanSettings

NEWER_SETTINGS = (  # than version 1 of the stored formats
    *("shuffle", "permutation", "steady_epochs", "final_weights"),
    *LexiconSettings.model_fields,
    *("outside_bias", "context_dropout"),
)


class _FeatureSettings(StrictModel):
    """The settings of the features."""

    features: str = "words"
    """A preset's name, or the path of a template file."""
    without: Names = ()
    """Feature groups to leave out."""
    cutoff: Integer = Field(0, ge=0)
    """Keep the (predicate, label) pairs seen this often in the gold training data; 0 keeps all."""
    hash_bits: Integer = Field(0, ge=0, le=30)
    """Hash the features into 2^bits weights; 0 gives each its own."""
    context_dropout: float = Field(0.0, ge=0, le=1, strict=True)
    """The share of training sentences, drawn anew each epoch, that see no mention outside them."""
    order: Integer = Field(1, ge=0, le=2)
    """How many previous labels a label is scored with; for parsing, 2 adds adjacent siblings."""


class _LearnerChoice(StrictModel):
    """The setting that names the learner."""

    learner: Annotated[str, name_in(LEARNERS)] = "perceptron"
    """What learns the weights."""


class Settings(  # tables list the groups from the last to the first
    ScheduleSettings,
    catalogue.Projection,
    catalogue.LearningRate,
    catalogue.Aggressiveness,
    catalogue.Prior,
    catalogue.Optimizer,
    catalogue.Averaging,
    _LearnerChoice,
    ParserSettings,
    SpanSettings,
    LexiconSettings,
    _FeatureSettings,
):
    """Everything that decides the result of a training, apart from its data."""

    epochs: Integer = Field(20, ge=1)
    """The most passes over the data; for a batch learner, iterations."""
    patience: Integer = Field(0, ge=0)
    """Stop after this many dev scores without a new best; 0 never does."""
    tolerance: float = Field(0.0, ge=0, allow_inf_nan=False, strict=True)
    """Converged: mistakes fell by less than this percentage of the sentences; 0 is never."""
    score_every: Integer = Field(1, ge=1)
    """Score dev after every so many epochs."""
    fraction: Positive = Field(1.0, le=1)
    """Train on this share of the training sentences, drawn by the seed."""
    refit: bool = False
    """Train again on train plus dev, for the number of epochs that dev chose."""
    seed: Seed = 1
    """Of the shuffles, the shards and the fraction."""
    steady_epochs: Integer = Field(0, ge=0)
    """Converged instead when mistakes changed by less than `tolerance` so many times in a row."""
    final_weights: bool = False
    """Keep the weights of the last epoch, whichever epoch dev likes best."""

    @model_validator(mode="before")
    @classmethod
    def _counting_has_its_own_features(cls, values: Any) -> Any:
        learner = isinstance(values, dict) and LEARNERS.get(str(values.get("learner")))
        if learner and learner.counted:
            return {**values, "features": values["learner"], "without": ()} | dict.fromkeys(
                LEXICON_KINDS, ()
            )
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
        self.learner_entry.check(self)
        return self

    @property
    def learner_entry(self) -> Learner:
        """The catalogue's entry for the learner."""
        return LEARNERS[self.learner]

    @property
    def online(self) -> bool:
        """Whether the learner updates after each example."""
        return self.learner_entry.online

    @property
    def kept_weights(self) -> str:
        """The kind of weights that the model keeps. A batch learner has only its last."""
        return self.weights if self.online else "last"

    @property
    def other_groups_left_out(self) -> tuple[str, ...]:
        """The feature groups in `without` that are not those of lexicons."""
        of_lexicons = {source.group for source in self.lexicons()}
        return tuple(group for group in self.without if group not in of_lexicons)

    def unused(self, task: str) -> set[str]:
        """Return the settings that can have no effect on a training, given the others."""
        own = {*self.learner_entry.setting_groups, *TASKS[task].settings}
        idle = {name for group in _declared_groups() - own for name in group.model_fields}
        if not self.online:
            idle |= {"tolerance", "shuffle", "permutation"}
        if self.fraction == 1 and not (self.online and self.draws_at_random):
            idle.add("seed")
        if not (self.online and self.tolerance):
            idle.add("steady_epochs")
        if not (self.vectors or self.induce):
            idle.add("classes")
        if TASKS[task].target != "label":
            idle.add("context_dropout")
        if self.final_weights:
            idle.add("patience")
        return idle | self.learner_entry.unused(self) | self.unused_in_schedule()

    def without_effect(self, task: str) -> set[str]:
        """Return the idle settings, and those that change only the weights that are not kept."""
        # The average is over the shards' own weights, which a single final mix never touches.
        unmixed = self.system == "mix" and self.weights == "averaged"
        return self.unused(task) | ({"mixing"} if unmixed else set())

    def as_stored(self) -> dict[str, Any]:
        """Return all settings, less those that are neutral and newer than the stored formats."""
        fields = type(self).model_fields
        neutral = {name for name in NEWER_SETTINGS if getattr(self, name) == fields[name].default}
        return self.model_dump(mode="json", exclude=neutral)

    def non_neutral(self, task: str) -> dict[str, Any]:
        """Return the settings that are neither neutral nor idle."""
        values = self.model_dump(mode="json", exclude_defaults=True, exclude=self.unused(task))
        return {"system": self.system, **values} if self.shards > 1 else values


def setting_fields() -> dict[str, FieldInfo]:
    """Return every setting by name, those of plugins included."""
    groups: list[type[StrictModel]] = [Settings, *_declared_groups()]
    return {name: field for group in groups for name, field in group.model_fields.items()}


def checked_settings(task: str, values: Mapping[str, Any]) -> Settings:
    """Validate settings, with any that a plugin declares for this task or learner."""
    learner = LEARNERS.get(str(values.get("learner")))
    groups = (*TASKS[task].settings, *(learner.settings if learner else ()))
    model = _extended(*(group for group in groups if not issubclass(Settings, group)))
    of_other_plugins = setting_fields().keys() - model.model_fields
    try:
        return model.model_validate({k: v for k, v in values.items() if k not in of_other_plugins})
    except ValidationError as error:
        raise InputError(explain(error, model)[1]) from error


def plugins_behind(task: str, settings: Settings, templates: TemplateSet) -> set[Plugin]:
    """Return the plugins that define a training's task, learner or token attributes."""
    atoms = (atom for template in templates.templates for atom in template.atoms)
    attributes = (name for atom in atoms for name, _ in atom.steps)
    return (
        TASKS.plugins([task])
        | LEARNERS.plugins([settings.learner])
        | ATTRIBUTES.plugins(attributes)
    )


def _declared_groups() -> set[type[StrictModel]]:
    of_learners = {group for learner in LEARNERS.values() for group in learner.setting_groups}
    return of_learners.union(*(task.settings for task in TASKS.values()))


@cache
def _extended(*groups: type[StrictModel]) -> type[Settings]:
    bases: Any = (*groups, Settings)
    return create_model("Settings", __base__=bases) if groups else Settings
