"""Giving keys dense ids, in a hash table with open addressing.

Most templates have one atom, so their id is looked up once for each word type, and remembered.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from mixtron.features.keys import ABSENT, KeyMaker, KeyPlan, KeyTables, chained
from mixtron.jit.kernels import inline_kernel, kernel
from mixtron.jit.primitives import prefetch

_ENTRY = np.dtype([("key", np.uint64), ("id", np.uint32)])
_KEYS_AHEAD = 24
_TOKENS_IN_CACHE = 128
_UNSEEN = np.uint32(0xFFFFFFFF)


class Predicates(NamedTuple):
    """Predicates in the order of their ids, each with the template and values that made it."""

    keys: np.ndarray
    origin: np.ndarray
    values: np.ndarray  # [predicate, atom]

    @classmethod
    def allocate(cls, count: int, arity: int) -> "Predicates":
        """Make uninitialised arrays for this many predicates."""
        values = np.empty((count, arity), np.int32)
        return cls(np.empty(count, np.uint64), np.empty(count, np.uint16), values)


class Chunk(NamedTuple):
    """Some tokens, with the ids that are known for them so far."""

    codes: np.ndarray  # [site, token]
    unseen: np.ndarray  # the flat places in `ids` that have none yet
    ids: np.ndarray  # [token, template]


class _IdCache(NamedTuple):
    """The ids of the templates that have one atom, as ids[starts[template] + code]."""

    ids: np.ndarray
    starts: np.ndarray  # 0 for the other, *joint* templates


@inline_kernel
def _home(table: np.ndarray, key: np.uint64) -> np.uint64:
    return key >> np.uint64(8) & np.uint64(len(table) - 1)


@inline_kernel
def _place(table: np.ndarray, key: np.uint64) -> np.uint64:
    """Find a key's entry, or else the empty one that it would take, whose id is ABSENT.

    The key ABSENT finds an empty entry too.
    """
    place = _home(table, key)
    while min(table[place].key ^ key, table[place].key):  # one branch, which is seldom taken
        place = place + np.uint64(1) & np.uint64(len(table) - 1)
    return place


@kernel
def _enter(table: np.ndarray, keys: np.ndarray, ids: np.ndarray) -> None:
    """Enter keys, each under the id i + 1 of the first keys[i] that it equals."""
    for index, key in enumerate(keys):
        if index + _KEYS_AHEAD < len(keys):
            prefetch(table, _home(table, keys[index + _KEYS_AHEAD]))
        entry = table[_place(table, key)]
        if entry.key != key:
            entry.key, entry.id = key, index + 1
        ids[index] = entry.id


def table_of(keys: np.ndarray, room: int) -> np.ndarray:
    """Give keys[i] the id i + 1, in a table that `room` keys would fill to at most a half."""
    table = np.zeros(1 << (2 * room).bit_length(), _ENTRY)
    _enter(table, keys, np.empty(len(keys), np.uint32))
    return table


def find(table: np.ndarray, keys: np.ndarray, ids: np.ndarray) -> None:
    """Write the keys' ids, and ABSENT for those that are not in the table."""
    _find(table, keys.ravel(), ABSENT, ids.ravel())


def distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find where each key but ABSENT first stands, and number all keys in that order, from 1."""
    table, firsts = np.zeros(2 << len(keys).bit_length(), _ENTRY), np.empty(len(keys), np.uint32)
    _enter(table, keys, firsts)
    is_first = firsts == np.arange(1, len(keys) + 1, dtype=np.uint32)
    numbers = np.zeros(len(keys) + 1, np.int32)
    is_first.cumsum(out=numbers[1:])
    return np.flatnonzero(is_first), numbers[firsts]


@kernel
def _find(table: np.ndarray, keys: np.ndarray, missing: int, ids: np.ndarray) -> None:
    """Look keys up. One that is not there gets the id `missing`, unless it is ABSENT."""
    for index, key in enumerate(keys):
        prefetch(table, _home(table, keys[np.uint64(min(index + _KEYS_AHEAD, len(keys) - 1))]))
        entry = table[_place(table, key)]
        ids[index] = entry.id | np.uint32(missing) * np.uint32(entry.key != key)


@kernel
def _copy_known(
    tables: KeyTables, cache: _IdCache, codes: np.ndarray, joint_ids: np.ndarray, ids: np.ndarray
) -> None:
    """Fill ids[t, k] from the cache, or for the templates that have none, from joint_ids[t]."""
    for first in range(0, len(ids), _TOKENS_IN_CACHE):
        block, joint = ids[first : first + _TOKENS_IN_CACHE], 0
        for k, start in enumerate(cache.starts):
            if start:
                remembered, own = cache.ids[start:], codes[tables.sites[k, 0], first:]
                for t in range(len(block)):
                    block[t, np.uint64(k)] = remembered[own[t]]
            else:
                found = joint_ids[first:, joint]
                for t in range(len(block)):
                    block[t, np.uint64(k)] = found[t]
                joint += 1


@inline_kernel
def _value(
    tables: KeyTables, codes: np.ndarray, t: np.uint32, k: np.uint32, atom: int
) -> np.uint64:
    site = tables.sites[k, atom]
    return np.uint64(tables.starts[k, atom] + codes[site, t] if site >= 0 else ABSENT)


@kernel
def _look_up_rest(
    table: np.ndarray,
    tables: KeyTables,
    cache: _IdCache,
    codes: np.ndarray,
    unseen: np.ndarray,
    ids: np.ndarray,
    next_id: int,
    new: Predicates,
) -> int:
    """Find the ids at the flat places `unseen`, and remember them.

    With a `next_id`, enter the unknown keys, list them in `new`, and return how many.
    """
    keys, templates, added = new.keys, np.uint32(ids.shape[1]), 0
    for index, place in enumerate(unseen):
        t, k = np.uint32(place) // templates, np.uint32(place) % templates
        key = tables.seeds[k]
        for atom in range(tables.sites.shape[1]):
            if tables.sites[k, atom] >= 0:
                key = chained(key, tables.hashes[_value(tables, codes, t, k, atom)])
        keys[index] = key
    for index, place in enumerate(unseen):
        prefetch(table, _home(table, keys[np.uint64(min(index + _KEYS_AHEAD, len(keys) - 1))]))
        t, k, key = np.uint32(place) // templates, np.uint32(place) % templates, keys[index]
        entry = table[_place(table, key)]
        if next_id and entry.key != key:
            entry.key, entry.id = key, next_id + added
            keys[added], new.origin[added] = key, k
            for atom in range(tables.sites.shape[1]):
                new.values[added, atom] = _value(tables, codes, t, k, atom)
            added += 1
        ids[t, k] = entry.id
        if cache.starts[k]:
            cache.ids[cache.starts[k] + codes[tables.sites[k, 0], t]] = entry.id
    return added


class Numbering:
    """The ids of some templates' predicates in one corpus, found a chunk of tokens at a time."""

    def __init__(self, plan: KeyPlan, maker: KeyMaker) -> None:
        self._maker, self._joint, starts = maker, plan.joint, maker.values.starts
        sizes = (starts[1:] - starts[:-1])[plan.single_views]
        ends = list(accumulate(sizes.tolist(), initial=1))
        self._cache = _IdCache(np.full(ends[-1], _UNSEEN), np.zeros(len(plan.seeds), np.int64))
        self._cache.starts[plan.singles] = ends[:-1]

    def look_up_known(
        self, table: np.ndarray, codes: np.ndarray, ids: np.ndarray, growing: bool
    ) -> Chunk:
        """Write those of a chunk's ids that are known. Several threads may do so at once."""
        keys = self._maker.keys(codes, self._joint)
        joint_ids = np.empty(keys.shape, np.uint32)
        _find(table, keys.ravel(), int(_UNSEEN) * growing, joint_ids.ravel())
        _copy_known(self._maker.tables, self._cache, codes, joint_ids, ids)
        return Chunk(codes, (ids.ravel() == _UNSEEN).nonzero()[0], ids)

    def look_up_rest(self, table: np.ndarray, chunk: Chunk, next_id: int = 0) -> Predicates:
        """Write the other ids. With a `next_id`, enter the unknown predicates, and return them.

        Their values are places in the maker's `hashes`.
        """
        tables = self._maker.tables
        new = Predicates.allocate(len(chunk.unseen), tables.sites.shape[1])
        added = _look_up_rest(table, tables, self._cache, *chunk, next_id, new)
        return Predicates(
            new.keys[:added].copy(), new.origin[:added].copy(), new.values[:added].copy()
        )
