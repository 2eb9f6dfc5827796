"""sklearn-crfsuite's arguments, checked and turned into our settings."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from mixtron.errors import InputError, unknown
from mixtron.learners.lbfgs import Search
from mixtron.recipes import settings_for
from mixtron.settings import Settings

TASK = "pos"  # whose labels are learned as they are given, and scored by accuracy
_ITERATIONS_AN_EPOCH = 10  # of L-BFGS, for an epoch of the SGD that it stands in for
_NO_PRIOR = 1e30  # a variance
_IDLE = {"max_iterations": 0, "keep_tempfiles": False, "shards": 1}  # these ask for nothing
_Amount = Annotated[float, Field(ge=0, le=1e12)]
_Count = Annotated[int, Field(ge=1)]


class Arguments(BaseModel):
    """The arguments that all algorithms take."""

    model_config = ConfigDict(extra="forbid")

    min_freq: float = Field(0, allow_inf_nan=False)
    all_possible_states: bool = False
    all_possible_transitions: bool = False
    max_iterations: _Count | None = None
    random_state: int = Field(1, ge=0, lt=2**32)
    threads: _Count | None = None
    warm_start: bool = False

    def settings(self) -> Settings:
        """Give the settings that they stand for."""
        given = {"recipe": "sklearn", "seed": self.random_state, "epochs": self.max_iterations}
        given |= self._own_settings()
        return settings_for(TASK, {key: own for key, own in given.items() if own is not None})

    def _own_settings(self) -> dict[str, Any]:
        raise NotImplementedError


class Likelihood(Arguments):
    """The arguments of both ways to fit a likelihood."""

    c2: _Amount = 1.0
    period: _Count = 10
    delta: _Amount = 1e-5

    def search(self) -> Search:
        """Say how L-BFGS is to seek the minimum."""
        return Search(period=self.period, flat=self.delta)

    def _own_settings(self) -> dict[str, Any]:
        return {"learner": "crf", "variance": 1 / max(2 * self.c2, 1 / _NO_PRIOR)}


class _Lbfgs(Likelihood):
    c1: _Amount = 0.0
    num_memories: _Count = 6
    epsilon: _Amount = 1e-5
    max_linesearch: _Count = 20
    linesearch: Literal["Backtracking"] = "Backtracking"

    def search(self) -> Search:
        return Search(self.num_memories, self.max_linesearch, self.period, self.delta, self.epsilon)

    def _own_settings(self) -> dict[str, Any]:
        return super()._own_settings() | {"l1": self.c1}


class _Sgd(Likelihood):
    def _own_settings(self) -> dict[str, Any]:
        epochs = self.max_iterations and _ITERATIONS_AN_EPOCH * self.max_iterations
        return super()._own_settings() | {"epochs": epochs}


class _Perceptron(Arguments):
    epsilon: float = Field(0, ge=0, le=1e-5)  # we stop once there is no mistake
    shards: _Count = 1

    def _own_settings(self) -> dict[str, Any]:
        return {"learner": "perceptron", "shards": self.shards}


class _PassiveAggressive(_Perceptron):
    pa_type: Literal[0, 1] = 1
    c: float = Field(1.0, gt=0, le=1e12)
    error_sensitive: Literal[True] = True
    averaging: bool = True

    def _own_settings(self) -> dict[str, Any]:
        own = {"learner": "mira", "c": self.c if self.pa_type else 1e12}
        return super()._own_settings() | own | {"weights": "averaged" if self.averaging else "last"}


_ALGORITHMS: dict[str, type[Arguments]] = {
    "lbfgs": _Lbfgs,
    "l2sgd": _Sgd,
    "ap": _Perceptron,
    "pa": _PassiveAggressive,
    "averaged-perceptron": _Perceptron,
    "passive-aggressive": _PassiveAggressive,
}


def checked(parameters: Mapping[str, Any]) -> Arguments:
    """Check an estimator's parameters, and refuse by name any that cannot be honoured."""
    given = {k: v.item() if isinstance(v, np.generic) else v for k, v in parameters.items()}
    del given["verbose"], given["model_filename"]  # which are the estimator's own
    algorithm = str(given.pop("algorithm") or "lbfgs").lower()
    if algorithm not in _ALGORITHMS:
        cause = "algorithm 'arow' is not offered; 'pa' is the nearest"
        raise InputError(
            cause if algorithm == "arow" else unknown("algorithm", algorithm, _ALGORITHMS)
        )
    if isinstance(given.get("random_state"), np.random.RandomState):
        given["random_state"] = given["random_state"].randint(2**31)
    given = {key: own for key, own in given.items() if own not in (None, _IDLE.get(key))}
    try:
        return _ALGORITHMS[algorithm].model_validate(given)
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"mixtron's {algorithm} cannot honour that; leave it out"
        is_foreign = first["type"] in ("extra_forbidden", "literal_error")
        cause = cause if is_foreign else first["msg"].lower()
        raise InputError(f"{first['loc'][0]}={first['input']!r:.40}: {cause}") from error
