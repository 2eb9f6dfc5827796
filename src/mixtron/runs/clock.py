"""A clock that repeats: the time of an epoch, modelled from the work that was counted in it.

With W workers, the critical path of the epoch's rounds is:

    compute    decoding and updating, by the slowest shard or by a W-th of all, whichever is more
    mixing     that worker summing and undoing its updates; a W-th of all deltas being added up;
               every changed weight being written to its copy; and a price a pass and a round
    exchange   three collectives a round, of log2(W) hops each; and the bytes that it receives

The prices were measured once, on a 2 GHz Xeon, and never are while a study runs.
`benchmarks/clock.py` fits them anew, and checks the model against measured times.
"""

from typing import Any, NamedTuple

import numpy as np

DELTA_BYTES, CHANGE_BYTES = 22, 10  # on the wire
_COLLECTIVES = 3  # the tally, the reduce-scatter and the all-gather

Counts = Any  # the counted fields of `Progress` by name, for one epoch or for many


class Prices(NamedTuple):
    """The nanoseconds that each unit of work takes."""

    read: float = 7.0  # a cache line of weights, in decoding
    update: float = 40.0  # finding and applying one
    coalescing: float = 40.0  # an update, with undoing it
    delta: float = 30.0  # adding one into the shared weights
    change: float = 30.0  # writing one to a worker's copy
    starting: float = 100_000.0  # a shard's pass
    round: float = 500_000.0


class Network(NamedTuple):
    """A network joins the workers, with some latency and bandwidth."""

    latency: float = 0.0  # seconds
    bandwidth: float = np.inf  # bytes a second


class Seconds(NamedTuple):
    """The parts of a modelled time."""

    compute: Any
    mixing: Any
    exchange: Any

    @property
    def total(self) -> Any:
        """Their sum."""
        return self.compute + self.mixing + self.exchange


PRICES, NO_NETWORK = Prices(), Network()


def received_bytes(counts: Counts, workers: int) -> Any:
    """Return the bytes that a worker receives from the others, on average."""
    wanted = DELTA_BYTES * counts["deltas"] / workers + CHANGE_BYTES * counts["changes"]
    return wanted * (workers - 1) / workers


def modelled_seconds(
    counts: Counts, workers: int, network: Network = NO_NETWORK, prices: Prices = PRICES
) -> Seconds:
    """Price counted work, for so many workers."""
    reads = np.maximum(counts["slowest_reads"], counts["reads"] / workers)
    updates = np.maximum(counts["slowest_updates"], counts["updates"] / workers)
    compute = prices.read * reads + prices.update * updates
    mixing = (
        prices.coalescing * updates
        + prices.delta * counts["deltas"] / workers
        + prices.change * counts["changes"]
        + prices.starting * counts["passes"] / workers
        + prices.round * counts["rounds"]
    )
    waiting = network.latency * np.log2(workers) * _COLLECTIVES * counts["rounds"]
    exchange = waiting + received_bytes(counts, workers) / network.bandwidth
    return Seconds(compute / 1e9, mixing / 1e9, exchange)
