"""The learners by name, each with its own settings.

No learner is imported here, so that `--help` and the Snakefile stay quick.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from mixtron.config.extensions import Registry
from mixtron.config.validation import Positive, StrictModel
from mixtron.features.lexicons.settings import LexiconSettings

if TYPE_CHECKING:
    from mixtron.config.settings import Settings

# Weights are float32. A smaller factor would round them to zero, and a larger overflow their sums.
SMALLEST_FACTOR, LARGEST_FACTOR = 1e-20, 1e12


class Averaging(StrictModel):
    """The choice between an online learner's two kinds of weights."""

    weights: Literal["averaged", "last"] = "averaged"
    """Which of an online learner's weights the model keeps."""


class Projection(StrictModel):
    """The box that an online learner's weights are kept in."""

    bound: float = Field(0.0, ge=0, allow_inf_nan=False, strict=True)
    """Project an online learner's weights onto [-bound, bound] after each update; 0 does not."""


class Optimizer(StrictModel):
    """The way in which MaxEnt is fitted."""

    optimizer: Literal["lbfgs", "gis"] = "lbfgs"
    """MaxEnt's: L-BFGS with a Gaussian prior, or generalised iterative scaling with none."""


class Prior(StrictModel):
    """The prior of a likelihood."""

    variance: Annotated[Positive, Field(ge=SMALLEST_FACTOR)] = 16.0
    """Of the Gaussian prior of `logistic`, `maxent` and `crf`."""


class Aggressiveness(StrictModel):
    """How far a margin learner moves to mend a violation."""

    c: Annotated[Positive, Field(ge=SMALLEST_FACTOR)] = 0.1
    """The price of a margin violation for `ssvm`, and the longest step of `mira`."""


class LearningRate(StrictModel):
    """The size of stochastic gradient steps."""

    rate: Annotated[Positive, Field(ge=SMALLEST_FACTOR)] = 0.1
    """The first step size of `logistic`."""


@dataclass(frozen=True)
class Learner:
    """A way of learning weights, and what the rest of the library must know about it.

    `maker` is a function, or "module:function". An online learner's takes (settings, examples) and
    gives an update rule, as in rules.py. A batch learner's takes (problem, settings, start,
    threads) and gives a `Trainer`, as in maxent.py.
    """

    maker: str | Callable[..., Any]
    settings: tuple[type[StrictModel], ...] = ()  # its own
    defaults: dict[str, Any] = field(default_factory=dict)  # a plugin's, over the recipe's
    online: bool = True
    shrinks: bool = False  # its weights are multiples of its settings, and decay at every step
    normalised: Literal["locally", "globally"] | None = None  # if its scores are probabilities
    counted: bool = False  # in one pass, on the preset of its own name
    highest_order: int = 2
    threaded: bool = False  # if threads help it without shards
    continues_as: str | None = None  # from a trained model, which its shrinking would wear away
    epoch_time: float = 1  # roughly, in the perceptron's epochs: for a cluster's time limits

    @property
    def make(self) -> Callable[..., Any]:
        """The function that `maker` names."""
        return resolve_name(self.maker) if isinstance(self.maker, str) else self.maker

    @property
    def setting_groups(self) -> tuple[type[StrictModel], ...]:
        """Its own settings, and those that every online learner has."""
        return (*self.settings, Averaging, Projection) if self.online else self.settings

    def check(self, settings: "Settings") -> None:
        """Raise a ValueError for settings that it cannot train with."""
        name = settings.learner
        if settings.optimizer == "gis" and Optimizer not in self.settings:
            raise ValueError(f"optimizer gis is for maxent, not for {name}")
        if settings.hash_bits and (self.counted or settings.optimizer == "gis"):
            raise ValueError("hashing gives features signs, which counting (hmm, gis) cannot use")
        if settings.order > self.highest_order:
            raise ValueError(
                f"the {name} stops at order {self.highest_order}; try `pair:` templates"
            )
        for key in (key for group in self.settings for key in group.model_fields):
            if self.shrinks and getattr(settings, key) > LARGEST_FACTOR:
                raise ValueError(f"{key} must be at most {LARGEST_FACTOR:g} for the {name}")

    def unused(self, settings: "Settings") -> set[str]:
        """Return the general settings, and those of its own, that can have no effect."""
        if self.counted:
            of_features = {"features", "without", "cutoff", *LexiconSettings.model_fields}
            return of_features | {"epochs", "patience", "score_every"}
        return {*Prior.model_fields} if settings.optimizer == "gis" else set()


LEARNERS: Registry[Learner] = Registry(
    "learner",
    {
        "perceptron": Learner("mixtron.learners.rules:perceptron"),
        "mira": Learner("mixtron.learners.rules:mira", (Aggressiveness,)),
        "ssvm": Learner(
            "mixtron.learners.rules:ssvm",
            (Aggressiveness,),
            shrinks=True,
            continues_as="mira",
            epoch_time=2,
        ),
        "logistic": Learner(
            "mixtron.learners.rules:logistic",
            (Prior, LearningRate),
            shrinks=True,
            normalised="locally",
            continues_as="maxent",
            epoch_time=8,
        ),
        "maxent": Learner(
            "mixtron.learners.maxent:trainer",
            (Optimizer, Prior),
            online=False,
            normalised="locally",
        ),
        "crf": Learner(
            "mixtron.learners.crf:trainer",
            (Prior,),
            online=False,
            normalised="globally",
            highest_order=1,
            threaded=True,
            epoch_time=2,
        ),
        "hmm": Learner("mixtron.learners.hmm:trainer", online=False, counted=True),
    },
)
