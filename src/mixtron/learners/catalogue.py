"""The learners by name, and their settings.

No learner is imported here, so that `--help` and the Snakefile stay quick.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Annotated, Any, Literal

from pydantic import Field

from mixtron.config.extensions import Registry
from mixtron.config.validation import Integer, Positive, StrictModel, name_in

# Weights are float32. A smaller factor would round them to zero, and a larger overflow their sums.
SMALLEST_FACTOR, LARGEST_FACTOR = 1e-20, 1e12


class Averaging(StrictModel):
    """The choice between an online learner's two kinds of weights."""

    weights: Literal["averaged", "last"] = "averaged"
    """An online learner's model keeps either its averaged or its last weights."""


class Projection(StrictModel):
    """The box that an online learner's weights are kept in."""

    bound: float = Field(0.0, ge=0, allow_inf_nan=False, strict=True)
    """Project an online learner's weights onto [-bound, bound] after each update; 0 does not."""


class Optimizer(StrictModel):
    """The way in which MaxEnt is fitted."""

    optimizer: Literal["lbfgs", "gis"] = "lbfgs"
    """MaxEnt is fitted by L-BFGS with a Gaussian prior, or by iterative scaling with none."""


class Prior(StrictModel):
    """The prior of a likelihood."""

    variance: Annotated[Positive, Field(ge=SMALLEST_FACTOR)] = 16.0
    """The Gaussian prior of `logistic`, `maxent` and `crf` has this variance."""


class Sparsity(StrictModel):
    """The penalty that sets weights to exactly 0."""

    l1: float = Field(0.0, ge=0, le=LARGEST_FACTOR, strict=True)
    """`maxent` and `crf` add this multiple of the weights' absolute values to their objective."""


class Aggressiveness(StrictModel):
    """This group limits how far a margin learner moves to mend a violation."""

    c: Annotated[Positive, Field(ge=SMALLEST_FACTOR)] = 0.1
    """This is the price of a margin violation for `ssvm`, and the longest step of `mira`."""


class LearningRate(StrictModel):
    """The size of stochastic gradient steps."""

    rate: Annotated[Positive, Field(ge=SMALLEST_FACTOR)] = 0.1
    """The first step of `logistic` has this size."""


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
    count_based: bool = False  # estimated in one pass, on the preset of its own name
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
        """The groups of its own settings, and of those that every online learner has."""
        return (*self.settings, Averaging, Projection) if self.online else self.settings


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
            (Optimizer, Prior, Sparsity),
            online=False,
            normalised="locally",
        ),
        "crf": Learner(
            "mixtron.learners.crf:trainer",
            (Prior, Sparsity),
            online=False,
            normalised="globally",
            highest_order=1,
            threaded=True,
            epoch_time=2,
        ),
        "hmm": Learner("mixtron.learners.hmm:trainer", online=False, count_based=True),
    },
)


class LearnerSettings(
    Projection, LearningRate, Aggressiveness, Sparsity, Prior, Optimizer, Averaging
):
    """The choice of a learner, with the settings of all the built-in ones."""

    learner: Annotated[str, name_in(LEARNERS)] = "perceptron"
    """This algorithm learns the weights."""
    cutoff: Integer = Field(0, ge=0)
    """Keep the (predicate, label) pairs seen this often in the gold training data; 0 keeps all."""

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
