"""The online loop, written once for every structure and update rule.

It changes the weights that it is given and returns a log of its updates. Averaging and mixing are
computed from such logs, so their cost follows the mistakes and not the size of the model.
"""

import time
from typing import Any, NamedTuple

import numpy as np

from mixtron.compiled import kernel
from mixtron.learners.rules import ROOM_FOR_NORM, cost, step_size
from mixtron.structures.seam import decode, difference, expect
from mixtron.structures.weights import UPDATE, Weights, apply, inner_product

_TALLY = np.dtype([("done", "i8"), ("logged", "i8"), ("mistakes", "i8"), ("loss", "f8")])


class Pass(NamedTuple):
    """One pass over some examples."""

    updates: np.ndarray
    examples: int
    mistakes: int  # examples decoded wrongly
    loss: float  # the sum of their hinge losses, in wrong parts
    cpu_seconds: float


@kernel
def _learn(
    structure: Any,
    rule: Any,
    weights: Weights,
    order: np.ndarray,
    clock: int,
    frozen: bool,
    log: np.ndarray,
    tallies: np.ndarray,
) -> int:
    """Go on from the tally. Return 0 when done, or the room in the log needed to go on."""
    tally = tallies[0]
    longest = expect(structure, order[tally.done]) if len(order) else 0
    for step in range(tally.done, len(order)):
        if tally.logged + longest * (1 + ROOM_FOR_NORM) > len(log):
            return longest * (1 + ROOM_FOR_NORM)
        longest = expect(structure, order[min(step + 1, len(order) - 1)])
        per_part = cost(rule, clock if frozen else clock + step)
        wrong = decode(structure, weights, order[step], per_part)
        tally.done += 1
        if not wrong:
            continue
        end = tally.logged + difference(structure, order[step], log[tally.logged :])
        updates = log[tally.logged : end]
        loss = max(per_part * wrong - inner_product(weights, updates), 0.0) if per_part else 0.0
        tally.mistakes += 1
        tally.loss += loss / per_part if per_part else 0.0
        size = 0.0 if frozen else step_size(rule, loss, updates, log[end:])
        if size:
            for update in updates:
                update.value *= size
                update.step = step
            apply(weights, updates)
            tally.logged = end
    return 0


class OnlineLearner:
    """One thread's structure, weights and log."""

    def __init__(self, structure: Any, rule: Any, weights: Weights) -> None:
        self.structure, self.rule, self.weights = structure, rule, weights
        self._log = np.empty(1 << 16, UPDATE)

    def learn(self, order: np.ndarray, clock: int, *, frozen: bool = False) -> Pass:
        """Visit the examples in `order`, having seen `clock` before. If `frozen`, only measure."""
        started, tally = time.thread_time(), np.zeros(1, _TALLY)
        given = self.structure, self.rule, self.weights, order, clock, frozen
        while room := _learn(*given, self._log, tally):
            logged = self._log[: tally["logged"][0]].view(np.uint32)  # records copy slowly
            self._log = np.empty(2 * len(self._log) + room, UPDATE)
            self._log.view(np.uint32)[: len(logged)] = logged
        _, length, mistakes, loss = tally[0].item()
        updates = self._log[:length].view(np.uint32).copy().view(UPDATE)
        return Pass(updates, len(order), mistakes, loss, time.thread_time() - started)
