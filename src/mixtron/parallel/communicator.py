"""A communicator joins the processes that train one model. mpi.py has the one for several."""

from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
Answer = Callable[[str], list[Any]]  # to a question; several ranks' are joined in rank order


class Communicator:
    """A single process, with the threads that it may use."""

    rank, size = 0, 1

    def __init__(self, threads: int = 1) -> None:
        self.threads = threads
        self.bytes_received, self.seconds = 0, 0.0  # so far, in exchanges with other ranks

    @property
    def is_root(self) -> bool:
        """Whether this is the rank that scores, decides and writes."""
        return self.rank == 0

    def add_up(self, numbers: np.ndarray) -> np.ndarray:
        """Give every rank the sum of all ranks' arrays."""
        return numbers

    def scatter(self, by_rank: list[list[np.ndarray]], dtype: np.dtype) -> list[np.ndarray]:
        """Send each rank its records, and return those that all ranks sent here, in rank order."""
        return by_rank[0]

    def all_gather(self, records: list[np.ndarray], dtype: np.dtype) -> list[np.ndarray]:
        """Give every rank all ranks' records."""
        return records

    def broadcast(self, compute: Callable[[], T]) -> T:
        """Compute something small on the root rank, and return it on all."""
        return compute()

    def collector(self, answer: Answer) -> Answer:
        """Make a function by which the root alone, inside `broadcast`, gets all ranks' answers."""
        return answer
