"""A relay lets several threads share one pass with delayed updates (Langford et al. 2009).

Each thread goes through every step with its own copy of the weights. It decodes only the steps that
it claims, and posts their updates. Every thread copies each post into its own log when that falls
due, so all see the weights that one thread would have seen, to the bit.
"""

from typing import Any, NamedTuple

import numpy as np

from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import allocate, array_at, fetch_and_add, release, sleep
from mixtron.structures.weights import UPDATE

_ADDRESS, _SIZE, _READERS = range(3)  # a post is ready once it has readers to come
_WORDS_PER_CACHE_LINE = 8
_WORDS_PER_UPDATE = UPDATE.itemsize // 8
_SPINS = 12_000  # about 50 µs, after which the thread that is waited for may need this core
_NAP_MICROSECONDS = 20


class Relay(NamedTuple):
    """What the threads of one pass share."""

    threads: int
    claimed: np.ndarray  # [1], the number of steps that have been claimed
    failed: np.ndarray  # [1], set by a thread that gives up, so that none waits for it
    posts: np.ndarray  # [step, word]


def new_relay(threads: int, steps: int) -> Relay:
    """Make the relay for one pass."""
    claimed, failed = np.zeros((2, _WORDS_PER_CACHE_LINE), np.int64)[:, :1]
    return Relay(threads, claimed, failed, np.zeros((steps, _WORDS_PER_CACHE_LINE), np.int64))


ALONE = new_relay(1, 0)


@inline_kernel
def claim(relay: Relay) -> int:
    """Take the first step that no thread has."""
    return int(fetch_and_add(relay.claimed, 0, 1))


@inline_kernel
def _copy(source: Any, target: Any, updates: int) -> None:
    """Copy so many updates from one address to another."""
    words = array_at(source, _WORDS_PER_UPDATE * updates, np.int64)
    copy = array_at(target, len(words), np.int64)
    for index in range(len(words)):
        copy[index] = words[index]


@kernel
def post(relay: Relay, step: int, updates: np.ndarray) -> None:
    """Hand a step's updates to all threads."""
    own = relay.posts[step]
    if len(updates):
        own[_ADDRESS], own[_SIZE] = allocate(updates.nbytes), len(updates)
        _copy(np.int64(updates.ctypes.data), own[_ADDRESS], len(updates))
    fetch_and_add(own, _READERS, relay.threads)


@kernel
def take(relay: Relay, step: int, room: np.ndarray) -> int:
    """Wait for a step's updates and return their number. If there is room, copy them out."""
    own, spins = relay.posts[step], 0
    while not fetch_and_add(own, _READERS, 0):
        spins += 1
        if spins > _SPINS:
            if fetch_and_add(relay.failed, 0, 0):
                return 0
            sleep(_NAP_MICROSECONDS)
    if 0 < own[_SIZE] <= len(room):
        _copy(own[_ADDRESS], np.int64(room.ctypes.data), own[_SIZE])
        if fetch_and_add(own, _READERS, -1) == 1:
            release(own[_ADDRESS])
    return int(own[_SIZE])
