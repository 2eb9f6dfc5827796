"""The online loop, written once for every structure and update rule.

It changes the weights that it is given and returns a log of its updates. Averaging and mixing are
computed from such logs, so their cost follows the mistakes and not the size of the model.
"""

import time
from typing import Any, NamedTuple

import numpy as np

from mixtron.compiled import kernel
from mixtron.learners.rules import cost, step_size
from mixtron.structures.seam import decode, difference, expect
from mixtron.structures.weights import UPDATE, Weights, apply

_DONE, _LOGGED, _MISTAKES = range(3)


class Pass(NamedTuple):
    """One pass over some examples."""

    updates: np.ndarray
    examples: int
    mistakes: int  # examples decoded wrongly
    cpu_seconds: float


@kernel
def _learn(
    structure: Any,
    rule: Any,
    weights: Weights,
    order: np.ndarray,
    clock: int,
    log: np.ndarray,
    tally: np.ndarray,
) -> int:
    """Go on from `tally`. Return 0 when done, or the room in the log needed to go on."""
    room = expect(structure, order[tally[_DONE]]) if len(order) else 0
    for step in range(tally[_DONE], len(order)):
        if tally[_LOGGED] + room > len(log):
            return room
        room = expect(structure, order[min(step + 1, len(order) - 1)])
        wrong = decode(structure, weights, order[step], cost(rule, clock + step))
        if wrong:
            updates = log[tally[_LOGGED] :]
            updates = updates[: difference(structure, order[step], updates)]
            size = step_size(rule, weights, updates, wrong)
            for update in updates:
                update.value *= size
                update.step = step
            apply(weights, updates)
            tally[_LOGGED] += len(updates)
            tally[_MISTAKES] += 1
        tally[_DONE] += 1
    return 0


class OnlineLearner:
    """One thread's structure, weights and log."""

    def __init__(self, structure: Any, rule: Any, weights: Weights) -> None:
        self.structure, self.rule, self.weights = structure, rule, weights
        self._log = np.empty(1 << 16, UPDATE)

    def learn(self, order: np.ndarray, clock: int) -> Pass:
        """Visit the examples in `order`, having seen `clock` examples before."""
        started, tally = time.thread_time(), np.zeros(3, np.int64)
        while room := _learn(
            self.structure, self.rule, self.weights, order, clock, self._log, tally
        ):
            longer = np.empty(2 * len(self._log) + room, UPDATE)
            longer.view(np.uint32)[: 4 * len(self._log)] = self._log.view(np.uint32)
            self._log = longer
        _, logged, mistakes = tally.tolist()
        updates = self._log[:logged].view(np.uint32).copy().view(UPDATE)  # records copy slowly
        return Pass(updates, len(order), mistakes, time.thread_time() - started)
