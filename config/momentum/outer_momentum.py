"""Outer momentum, as in FedAvgM (Hsu et al. 2019) and DiLoCo (Douillard et al. 2023).

The shards' mean change d of a round is taken as a gradient, and followed with Nesterov's momentum:

    v = momentum v + d
    w = w + outer_rate (d + momentum v)
"""

from typing import Any

import numpy as np
from pydantic import Field

from mixtron.config.validation import Positive, StrictModel
from mixtron.parallel.mixing import MIXINGS, MixingRule, Round


class MomentumSettings(StrictModel):
    """The settings of outer momentum. With momentum 0 and rate 1, it is uniform mixing."""

    momentum: float = Field(0.9, ge=0, lt=1)
    """This share of the velocity outlasts a round."""
    outer_rate: Positive = 1.0
    """The step is multiplied by this."""


def nesterov(round: Round, settings: Any) -> np.ndarray:
    """Give what is added to each weight, and bring its velocity up to date."""
    change, velocity = round.sums / round.shards, round.state["velocity"]
    velocity[:] = settings.momentum * velocity + change
    return settings.outer_rate * (change + settings.momentum * velocity)


MIXINGS.register("momentum", MixingRule(nesterov, (MomentumSettings,), state=("velocity",)))
