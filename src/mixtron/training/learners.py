"""From a learner's name to its trainer."""

from typing import Any

from mixtron.config.settings import Settings
from mixtron.parallel.communicator import Communicator
from mixtron.parallel.minibatch import Minibatches
from mixtron.parallel.one_shot import OneShotMixing
from mixtron.parallel.schedules import IterativeMixing
from mixtron.structures.interface import Problem
from mixtron.structures.weights import Weights

_SYSTEMS = {"mix": OneShotMixing, "minibatch": Minibatches}


def schedule(
    problem: Problem,
    rule: Any,
    settings: Settings,
    communicator: Communicator,
    start: Weights | None = None,
) -> IterativeMixing:
    """Make the trainer for the settings' system. With one shard, all are serial."""
    system = _SYSTEMS.get(settings.system if settings.shards > 1 else "serial", IterativeMixing)
    return system(problem, rule, settings, communicator, start)


def online_trainer(
    problem: Problem,
    settings: Settings,
    communicator: Communicator | None = None,
    start: Weights | None = None,
) -> IterativeMixing:
    """Join a structure's problem with the settings' update rule and schedule."""
    rule = settings.learner_entry.make(settings, len(problem))
    return schedule(problem, rule, settings, communicator or Communicator(), start)
