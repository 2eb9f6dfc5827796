"""The predicates of some templates: a dense id for each, and the strings that produced it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mixtron.config.limits import INDEXED_TOKENS, require_memory
from mixtron.corpus.table import Column, Corpus
from mixtron.features.keys import ABSENT, KeyMaker, KeyPlan, chained
from mixtron.features.murmur import hash_strings
from mixtron.features.numbering import Chunk, Numbering, Predicates, distinct, find, table_of
from mixtron.features.templates import Template
from mixtron.features.values import Values
from mixtron.jit.kernels import kernel
from mixtron.jit.threads import ONE_THREAD, Threads
from mixtron.storage.mapped import large_array

_BYTES_PER_PREDICATE = 120  # that the next, larger table and its keys may take
_FEW_TOKENS = 500  # too few words come again for remembering their ids to pay
_MOST_EXPECTED = 2_000_000  # predicates


@kernel
def _make_keys(
    seeds: np.ndarray, sites: np.ndarray, hashes: np.ndarray, predicates: Predicates
) -> None:
    for index, k in enumerate(predicates.origin):
        key = seeds[k]
        for atom, value in enumerate(predicates.values[index]):
            key = chained(key, hashes[np.uint32(value)]) if sites[k, atom] >= 0 else key
        predicates.keys[index] = key


def _distinct_values(values: Values) -> tuple[list[str], np.ndarray]:
    """List the distinct values of some views, and number each place in `hashes` by them, from 1."""
    firsts, numbers = distinct(values.hashes)
    return values.strings(firsts), numbers


def id_array(corpus: Corpus, templates: Sequence[Template]) -> np.ndarray:
    """Make room for a corpus's ids, [token, template]."""
    return large_array((corpus.tokens, len(templates)), np.uint32)


@dataclass(frozen=True, eq=False)
class Dictionary:
    """The known predicates: id i + 1 is `templates[origin[i]]` with the `strings` at `values[i]`.

    Ids follow first occurrence, so a sentence's rare predicates lie side by side in memory.
    """

    templates: Sequence[Template]
    origin: np.ndarray
    values: np.ndarray
    strings: list[str]

    @classmethod
    def empty(cls, templates: Sequence[Template]) -> "Dictionary":
        """Make a dictionary with no predicates."""
        arity = max((len(template.atoms) for template in templates), default=0)
        return cls(templates, np.zeros(0, np.uint16), np.zeros((0, arity), np.int32), [""])

    @classmethod
    def checked(
        cls, templates: Sequence[Template], origin: np.ndarray, values: np.ndarray, strings: object
    ) -> "Dictionary":
        """Make a dictionary from what a file held, or raise a ValueError."""
        if not (
            isinstance(strings, list)
            and {*map(type, strings)} == {str}
            and (origin.dtype, values.dtype, origin.ndim) == (np.uint16, np.int32, 1)
            and values.shape == (len(origin), cls.empty(templates).values.shape[1])
            and np.all(origin < len(templates))
            and np.all((values >= 0) & (values < len(strings)))
        ):
            raise ValueError("its predicates do not fit its templates")
        return cls(templates, origin, values, strings)

    def __len__(self) -> int:
        """Count the ids, ABSENT included."""
        return len(self.origin) + 1

    @cached_property
    def plan(self) -> KeyPlan:
        """The sites and views that the templates read."""
        return KeyPlan(self.templates)

    @cached_property
    def keys(self) -> np.ndarray:
        """The 64-bit key of each predicate, in the order of their ids."""
        predicates = Predicates(np.empty(len(self.origin), np.uint64), self.origin, self.values)
        _make_keys(self.plan.seeds, self.plan.sites_of, hash_strings(self.strings), predicates)
        return predicates.keys

    @cached_property
    def _table(self) -> np.ndarray:
        return table_of(self.keys, min(2 * len(self), len(self) + _MOST_EXPECTED))  # sparse is fast

    def release_table(self) -> None:
        """Free the hash table of its keys, until it is next needed."""
        self.__dict__.pop("_table", None)

    def look_up(self, corpus: Corpus) -> np.ndarray:
        """Find a corpus's ids, [token, template]. A predicate that is not here is ABSENT."""
        ids = id_array(corpus, self.templates)
        if not self.templates:
            return ids
        maker = KeyMaker(self.plan, corpus)
        if len(ids) <= _FEW_TOKENS:
            for tokens, keys in maker.chunks():
                find(self._table, keys, ids[tokens])
        else:
            numbering = Numbering(self.plan, maker)
            for tokens, codes in maker.codes():
                chunk = numbering.look_up_known(self._table, codes, ids[tokens], growing=False)
                numbering.look_up_rest(self._table, chunk)
        return ids

    def extended(
        self, corpus: Corpus, threads: Threads = ONE_THREAD
    ) -> tuple["Dictionary", np.ndarray]:
        """Return a dictionary that also has this corpus's predicates, and the corpus's ids."""
        ids = id_array(corpus, self.templates)
        return self.with_predicates_of(corpus, ids, threads), ids

    def with_predicates_of(
        self, corpus: Corpus, ids: np.ndarray | None = None, threads: Threads = ONE_THREAD
    ) -> "Dictionary":
        """Return a dictionary that also has this corpus's predicates. Write to `ids`, if given."""
        if not self.templates:
            return self
        maker = KeyMaker(self.plan, corpus)
        distinct_values = threads.meanwhile(lambda: _distinct_values(maker.values))
        table, parts = self._grow(maker, corpus.tokens, ids, threads)
        keys, origin, places = map(np.concatenate, zip(*parts, strict=True))
        del parts
        strings, values = distinct_values()
        values[values != ABSENT] += len(self.strings) - 1
        places[len(self.origin) :] = values[places[len(self.origin) :]]
        grown = Dictionary(self.templates, origin, places, self.strings + strings)
        grown.__dict__.update(keys=keys, plan=self.plan, _table=table)  # already computed
        return grown

    def _grow(
        self, maker: KeyMaker, tokens: int, ids: np.ndarray | None, threads: Threads
    ) -> tuple[np.ndarray, list[Predicates]]:
        """Write a corpus's ids. Return the hash table, and all the predicates in parts."""
        numbering, width, size = Numbering(self.plan, maker), len(self.templates), len(self)
        parts = [Predicates(self.keys, self.origin, self.values)]
        expected = min(tokens * width // 16, _MOST_EXPECTED)  # to spare making smaller tables first
        table = table_of(self.keys, max(size, expected))

        def look_up_known(coded: tuple[slice, np.ndarray]) -> Chunk:
            some, codes = coded
            own = np.empty((codes.shape[1], width), np.uint32) if ids is None else ids[some]
            return numbering.look_up_known(table, codes, own, growing=True)

        def remedy(_: int) -> str:
            # Hashing spares only the later tokens, and a model cannot switch to it under --init.
            if done > INDEXED_TOKENS and not len(self.origin):
                return "it would fit with --set hash_bits=22"
            return f"use fewer features, or fewer than {done:,} tokens"

        done = 0
        for chunk in threads.in_batches(look_up_known, maker.codes()):
            if 2 * (most := size + len(chunk.unseen)) > len(table):
                purpose = f"a dictionary of over {size:,} predicates"
                require_memory(_BYTES_PER_PREDICATE * size, purpose, remedy)
                del table  # before the next is made
                table = table_of(np.concatenate([part.keys for part in parts]), most)
            parts.append(numbering.look_up_rest(table, chunk, size))
            size, done = size + len(parts[-1].keys), done + len(chunk.ids)
        return table, parts

    def keeping(self, ids: np.ndarray) -> tuple["Dictionary", np.ndarray]:
        """Return a dictionary of only these predicates and their strings, and their new ids."""
        values = self.values[ids - 1]
        needed = np.zeros(len(self.strings), bool)
        needed[values] = True
        needed[ABSENT] = False
        strings = Column.of([self.strings[value] for value in np.flatnonzero(needed).tolist()])
        renumbered = np.zeros(len(self.strings), np.int32)
        renumbered[needed] = strings.codes + 1
        kept = self.origin[ids - 1], renumbered[values], ["", *strings.types]
        return Dictionary(self.templates, *kept), np.arange(1, len(ids) + 1)

    def name(self, predicate: int) -> str:
        """Spell a predicate out, as its template with the values filled in."""
        template = self.templates[self.origin[predicate - 1]]
        values = self.values[predicate - 1, : len(template.atoms)]
        return template.name(self.strings[value].replace("\0", "_B") for value in values)
