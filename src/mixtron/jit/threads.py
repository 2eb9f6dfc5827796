"""A few threads for kernels that release the GIL. The calling thread is the first of them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice, pairwise
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")

_BATCH_PER_THREAD = 4


class Threads:
    """A pool of threads, numbered from 0."""

    def __init__(self, count: int) -> None:
        self.count, self._pool = count, ThreadPoolExecutor(count)  # one is for `meanwhile`

    def on_each(self, work: Callable[[int], T]) -> list[T]:
        """Call work(thread) once on every thread, and return the results in order."""
        others = [self._pool.submit(work, thread) for thread in range(1, self.count)]
        return [work(0), *(other.result() for other in others)]

    def spread(self, work: Callable[[int, Any], None], items: Sequence[Any]) -> None:
        """Call work(thread, item) for every item, on whichever thread is free."""
        queue = iter(items)

        def drain(thread: int) -> None:
            for item in queue:
                work(thread, item)

        self.on_each(drain)

    def on_sentences(self, work: Callable[[np.ndarray], None], offsets: np.ndarray) -> None:
        """Call work(some offsets) on every thread, each for a stretch of as many tokens."""
        shares = np.linspace(offsets[0], offsets[-1], self.count + 1)[1:-1]
        cuts = [0, *offsets.searchsorted(shares), len(offsets) - 1]
        stretches = [offsets[first : last + 1] for first, last in pairwise(cuts)]
        self.on_each(lambda thread: work(stretches[thread]))

    def meanwhile(self, work: Callable[[], T]) -> Callable[[], T]:
        """Start some work on another thread, if there is one. Return what gives its result."""
        return self._pool.submit(work).result if self.count > 1 else work

    def in_batches(self, work: Callable[[Any], T], items: Iterator[Any]) -> Iterator[T]:
        """Yield work(item) for each item, in order. No work runs while the caller has a result."""
        size = _BATCH_PER_THREAD * self.count if self.count > 1 else 1
        while batch := list(islice(items, size)):
            shares = self.on_each(lambda thread: list(map(work, batch[thread :: self.count])))
            yield from (shares[i % self.count][i // self.count] for i in range(len(batch)))

    def in_order(self, work: Callable[[Any], T], items: Iterator[Any]) -> Iterator[T]:
        """Yield work(item) for each item, while the caller's thread fetches the next few items.

        If fetching one fails, the results before it are yielded first.
        """
        pending: deque[Callable[[], T]] = deque()
        while True:
            try:
                pending.append(self.meanwhile(partial(work, next(items))))
            except Exception as error:
                yield from (result() for result in pending)
                if isinstance(error, StopIteration):
                    return
                raise
            if len(pending) == self.count:
                yield pending.popleft()()


ONE_THREAD = Threads(1)
