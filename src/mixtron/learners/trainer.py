"""Every trainer runs one epoch at a time, and gives a state to resume from."""

from dataclasses import dataclass
from typing import Protocol

from mixtron.storage.archive import Arrays
from mixtron.structures.weights import Weights

WORK_COUNTS = (
    "rounds",
    "passes",
    "reads",
    "slowest_reads",
    "updates",
    "slowest_updates",
    "deltas",
    "changes",
)


@dataclass(frozen=True)
class Progress:
    """This records what one epoch, or one iteration of a batch learner, did."""

    mistakes: int | None = None  # training examples decoded wrongly
    train_error: float | None = None  # the same in percent
    objective: float | None = None
    finished: bool = False  # further epochs would change nothing
    compute_seconds: float = 0.0  # CPU time, summed over shards
    slowest_seconds: float = 0.0  # of the slowest shard, summed over rounds
    mixing_seconds: float = 0.0  # this rank's CPU time
    exchange_seconds: float = 0.0  # between MPI ranks, not counting the wait for the slowest
    update_bytes: int = 0  # of the shards' logs
    received_bytes: int = 0  # by this rank, from the others
    # Counted work, which is the same on any workers. runs/clock.py prices it.
    rounds: int = 0
    passes: int = 0  # one for each shard in each round, but none for a minibatch
    reads: int = 0  # rows of weights, in decoding
    slowest_reads: int = 0  # the most of any shard, summed over rounds
    updates: int = 0
    slowest_updates: int = 0
    deltas: int = 0  # the updates, once each shard has summed its own by weight
    changes: int = 0  # weights that the mix changed
    evaluation_seconds: float = 0.0  # spent only so that this epoch can be scored


class Trainer(Protocol):
    """A learner at work on one training set."""

    def epoch(self, number: int) -> Progress:
        """Run the epoch of this number, counted from 1."""

    def weights(self, kind: str) -> Weights:
        """Copy out the "last" or the "averaged" weights."""

    def state(self) -> Arrays:
        """Return the arrays that a checkpoint saves."""

    def restore(self, state: Arrays) -> None:
        """Go on from what `state` gave."""
