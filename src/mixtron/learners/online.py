"""The online loop, written once for every structure and update rule.

It changes the weights that it is given and returns a log of its updates. Averaging and mixing are
computed from such logs, so their cost follows the mistakes and not the size of the model.

With a delay (Langford, Smola and Zinkevich 2009), an update waits in the log for so many steps
before it is applied. With a bound, the weights are then projected back onto [-bound, bound].
"""

import time
from typing import Any, NamedTuple

import numpy as np

from mixtron.jit.kernels import kernel, python_function, specialised
from mixtron.learners.rules import ROOM_FOR_NORM, margin, step_size
from mixtron.structures.interface import decode, difference, prefetch_example
from mixtron.structures.weights import (
    NO_UPDATES,
    UPDATE,
    Weights,
    inner_product,
    joined,
    project,
    set_weight,
    weight_at,
)

_TALLY = np.dtype(
    [(name, "i8") for name in ("done", "logged", "applied", "mistakes", "steps")] + [("loss", "f8")]
)


class UpdateOptions(NamedTuple):
    """These options say when an update is applied, and what it is then clipped to."""

    delay: int = 0
    bound: float = 0.0  # 0 is none
    batched: bool = False  # only log it, so that a pass sees fixed weights at a fixed clock


class Pass(NamedTuple):
    """One pass over some examples."""

    updates: np.ndarray
    examples: int
    mistakes: int  # examples decoded wrongly
    loss: float  # the sum of the hinge losses, in wrong parts, or of the log losses
    cpu_seconds: float
    steps: int = 0  # examples that caused an update


@kernel
def _schedule(updates: np.ndarray, size: float, step: int) -> None:
    for update in updates:
        update.value *= size
        update.step = step


@kernel
def apply_noting(weights: Weights, updates: np.ndarray, before: np.ndarray) -> None:
    """Add updates to the weights, and note what each weight was before."""
    for position, update in enumerate(updates):
        before[position] = weight_at(weights, update.row, update.column)
        set_weight(weights, update.row, update.column, before[position] + update.value)


@kernel
def rewind(weights: Weights, updates: np.ndarray, before: np.ndarray) -> None:
    """Undo `apply_noting` exactly, which subtracting would not."""
    for position in range(len(updates) - 1, -1, -1):
        set_weight(weights, updates[position].row, updates[position].column, before[position])


@kernel
def _apply_due(
    weights: Weights, waiting: np.ndarray, before: np.ndarray, step: int, bound: float
) -> int:
    due = 0
    while due < len(waiting) and waiting[due].step <= step:
        due += 1
    apply_noting(weights, waiting[:due], before)
    if bound:
        project(weights, waiting[:due], bound)
    return due


@kernel
def _learn(
    structure: Any,
    rule: Any,
    weights: Weights,
    options: UpdateOptions,
    order: np.ndarray,
    clock: int,
    frozen: bool,
    log: np.ndarray,
    before: np.ndarray,
    tallies: np.ndarray,
) -> int:
    """Go on from the tally. Return 0 when done, or the room in the log needed to go on."""
    tally = tallies[0]
    longest = prefetch_example(structure, order[tally["done"]]) if len(order) else 0
    for step in range(tally["done"], len(order)):
        start, now = tally["logged"], clock if frozen or options.batched else clock + step
        if start + longest * (1 + ROOM_FOR_NORM) > len(log):
            return longest * (1 + ROOM_FOR_NORM)
        longest = prefetch_example(structure, order[min(step + 1, len(order) - 1)])
        per_part = margin(rule, now)
        parts, mistaken = decode(structure, weights, order[step], per_part)
        tally["done"] += 1
        tally["mistakes"] += mistaken
        if parts:
            end = start + difference(structure, order[step], log[start:])
            updates, loss = log[start:end], 0.0
            if per_part:
                loss = max(per_part * parts - inner_product(weights, updates), 0.0)
                tally["loss"] += loss / per_part
            size = 0.0 if frozen else step_size(rule, now, loss, updates, log[end:])
            if size:
                _schedule(updates, size, step + options.delay)
                tally["logged"] = end
                tally["steps"] += 1
        first = tally["applied"]
        if options.batched:
            tally["applied"] = tally["logged"]
        elif first < tally["logged"]:
            waiting, bound = log[first : tally["logged"]], options.bound * (per_part or 1.0)
            tally["applied"] += _apply_due(weights, waiting, before[first:], step, bound)
    return 0


class OnlineLearner:
    """One thread's structure, update rule, weights and log of updates."""

    def __init__(
        self, structure: Any, rule: Any, weights: Weights, options: UpdateOptions | None = None
    ) -> None:
        self.weights = weights
        self.waiting = NO_UPDATES  # delayed beyond the last pass
        self._options, self._log = options or UpdateOptions(), np.empty(1 << 16, UPDATE)
        self._before = np.empty(len(self._log), np.float32)  # each updated weight's former value
        self._fixed = structure, rule, weights, self._options
        self._loop: Any = None if isinstance(structure, tuple) else python_function(_learn)

    def learn(self, order: np.ndarray, clock: int, *, frozen: bool = False) -> Pass:
        """Visit the examples in `order`, having seen `clock` before. If `frozen`, only measure."""
        started, tally = time.thread_time(), np.zeros(1, _TALLY)
        delayed = self._options.delay and not frozen
        if delayed:
            self._begin_log(self.waiting, 0)
            tally["logged"] = len(self.waiting)
        given = *self._fixed, np.require(order, np.int64, ["C", "W"]), int(clock), bool(frozen)
        self._loop = self._loop or specialised(_learn, *given, self._log, self._before, tally)
        while room := self._loop(*given, self._log, self._before, tally):
            self._begin_log(self._log[: tally["logged"][0]], room)
        _, logged, applied, mistakes, steps, loss = tally[0].item()
        if delayed:
            self.waiting = joined([self._log[applied:logged]])
            self.waiting["step"] -= len(order)
        updates = self._log[:applied].view(np.uint32).copy().view(UPDATE)
        return Pass(updates, len(order), mistakes, loss, time.thread_time() - started, steps)

    def undo(self, done: Pass) -> None:
        """Put the weights back as they were before the latest pass."""
        if not self._options.batched:
            rewind(self.weights, done.updates, self._before)

    def _begin_log(self, updates: np.ndarray, room: int) -> None:
        if len(updates) + room > len(self._log):
            self._log = np.empty(2 * len(updates) + room, UPDATE)
            self._before = np.pad(self._before, (0, len(self._log) - len(self._before)))
        self._log[: len(updates)].view(np.uint32)[:] = updates.view(np.uint32)
