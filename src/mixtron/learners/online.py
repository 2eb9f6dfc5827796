"""The online loop, written once for every structure and update rule.

It changes the weights that it is given and returns a log of its updates. Averaging and mixing are
computed from such logs, so their cost follows the mistakes and not the size of the model.

With a delay (Langford, Smola and Zinkevich 2009), an update waits in the log for so many steps
before it is applied, and threads can share the steps between. With a bound, the weights are then
projected back onto [-bound, bound].
"""

import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mixtron.jit.kernels import kernel, python_function, specialised
from mixtron.jit.threads import Threads
from mixtron.learners.relay import ALONE, Relay, claim, new_relay, post, take
from mixtron.learners.rules import ROOM_FOR_NORM, margin, step_size
from mixtron.structures.interface import decode, difference, prefetch_example
from mixtron.structures.weights import (
    LOOK_AHEAD,
    NO_UPDATES,
    UPDATE,
    Weights,
    inner_product,
    joined,
    prefetch_weight,
    project,
    set_weight,
    weight_at,
)

_COUNTS = ("done", "claimed", "taken", "logged", "applied", "mistakes", "steps")
_TALLY = np.dtype([(name, "i8") for name in _COUNTS] + [("loss", "f8")])
_FIRST_LOG = 1 << 16  # updates
_LOSS_UNIT = 2.0**-30  # sums of its multiples are exact, whichever threads add them


class UpdateOptions(NamedTuple):
    """These options say when an update is applied, and what it is then clipped to."""

    delay: int = 0
    bound: float = 0.0  # 0 is none
    batched: bool = False  # only log it, so that a pass sees fixed weights at a fixed clock
    warm_up: int = 0  # if not 0, the delay starts at 0 and grows by 1 in so many examples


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
        coming = updates[min(position + LOOK_AHEAD, len(updates) - 1)]
        prefetch_weight(weights, coming.row, coming.column)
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
def _delay(options: UpdateOptions, clock: int) -> int:
    return min(options.delay, clock // options.warm_up) if options.warm_up else options.delay


@kernel
def _take_due(
    relay: Relay, options: UpdateOptions, clock: int, step: int, log: np.ndarray, tally: Any
) -> int:
    """Log the posts that are due by a step, or at the last step all. Return any room lacking."""
    for posted in range(tally["taken"], step + 1):
        if posted + _delay(options, clock + posted) > step and step + 1 < len(relay.posts):
            break
        count = take(relay, posted, log[tally["logged"] :])
        if tally["logged"] + count > len(log):
            return count
        tally["logged"] += count
        tally["taken"] += 1
    return 0


@kernel
def _learn(
    structure: Any,
    rule: Any,
    weights: Weights,
    options: UpdateOptions,
    relay: Relay,
    order: np.ndarray,
    clock: int,
    frozen: bool,
    log: np.ndarray,
    before: np.ndarray,
    tallies: np.ndarray,
) -> int:
    """Go on from the tally. Return 0 when done, or the room in the log needed to go on."""
    tally, last, is_shared = tallies[0], len(order) - 1, relay.threads > 1
    if tally["claimed"] < 0:
        tally["claimed"] = claim(relay) if is_shared else 0
    longest = prefetch_example(structure, order[min(tally["claimed"], last)]) if len(order) else 0
    for step in range(tally["done"], len(order)):
        now = clock if frozen or options.batched else clock + step
        per_part = margin(rule, now)
        if step == tally["claimed"]:
            start = end = tally["logged"]
            if start + longest * (1 + ROOM_FOR_NORM) > len(log):
                return longest * (1 + ROOM_FOR_NORM)
            tally["claimed"] = claim(relay) if is_shared else step + 1
            longest = prefetch_example(structure, order[min(tally["claimed"], last)])
            parts, mistaken = decode(structure, weights, order[step], per_part)
            tally["mistakes"] += mistaken
            if parts:
                listed = start + difference(structure, order[step], log[start:])
                updates, loss = log[start:listed], 0.0
                if per_part:
                    loss = max(per_part * parts - inner_product(weights, updates), 0.0)
                    tally["loss"] += np.rint(loss / per_part / _LOSS_UNIT) * _LOSS_UNIT
                size = 0.0 if frozen else step_size(rule, now, loss, updates, log[listed:])
                if size:
                    _schedule(updates, size, step + _delay(options, now))
                    end = listed
                    tally["steps"] += 1
            if is_shared:
                post(relay, step, log[start:end])
            else:
                tally["logged"] = end
        lacking = _take_due(relay, options, clock, step, log, tally) if is_shared else 0
        if lacking:
            return lacking
        first = tally["applied"]
        if options.batched:
            tally["applied"] = tally["logged"]
        elif first < tally["logged"]:
            due, bound = log[first : tally["logged"]], options.bound * (per_part or 1.0)
            tally["applied"] += _apply_due(weights, due, before[first:], step, bound)
        tally["done"] += 1
    return 0


class OnlineLearner:
    """One thread's structure, update rule, weights and log of updates."""

    def __init__(
        self, structure: Any, rule: Any, weights: Weights, options: UpdateOptions | None = None
    ) -> None:
        self.weights = weights
        self.waiting = NO_UPDATES  # delayed beyond the last pass
        self._options, self._log = options or UpdateOptions(), np.empty(_FIRST_LOG, UPDATE)
        self._before = np.empty(len(self._log), np.float32)  # each updated weight's former value
        self._fixed = structure, rule, weights, self._options
        self.is_compiled = isinstance(structure, tuple)
        self._loop: Any = None if self.is_compiled else python_function(_learn)

    def learn(
        self, order: np.ndarray, clock: int, relay: Relay = ALONE, *, frozen: bool = False
    ) -> Pass:
        """Visit the examples in `order`, having seen `clock` before. If `frozen`, only measure.

        In a relay, the updates are all threads', and the counts are of this thread's own steps.
        """
        started, tally = time.thread_time(), np.zeros(1, _TALLY)
        tally["claimed"], delayed = -1, self._options.delay and not frozen
        if delayed:
            self._begin_log(self.waiting, 0)
            tally["logged"] = len(self.waiting)
        order = np.require(order, np.int64, ["C", "W"])
        given = *self._fixed, relay, order, int(clock), bool(frozen)
        self._loop = self._loop or specialised(_learn, *given, self._log, self._before, tally)
        while room := self._loop(*given, self._log, self._before, tally):
            self._begin_log(self._log[: tally["logged"][0]], room)
        *_, logged, applied, mistakes, steps, loss = tally[0].item()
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


def learn_in_relay(
    learners: Sequence[OnlineLearner], threads: Threads, order: np.ndarray, clock: int
) -> Pass:
    """Share one pass among threads. Their learners must be alike, and they stay so."""
    relay = new_relay(threads.count, len(order))

    def take_part(thread: int) -> Pass:
        try:
            return learners[thread].learn(order, clock, relay)
        except BaseException:
            relay.failed[0] = True
            raise

    parts = threads.on_each(take_part)
    return Pass(*parts[0][:2], *map(sum, zip(*(part[2:] for part in parts), strict=True)))
