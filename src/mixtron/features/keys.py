"""A 64-bit key for each template at each token, made by chaining the hashes of its atoms' values.

An atom reads a view (see values.py) at a *site*: a column, an offset and perhaps an anchor.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from mixtron.corpus.table import Corpus
from mixtron.features.mentions import Mentions
from mixtron.features.murmur import hash_strings
from mixtron.features.templates import Template
from mixtron.features.values import BEYOND_ZERO, FIRST_TYPE, Values
from mixtron.jit.kernels import inline_kernel, kernel

ABSENT = 0  # as a key, a value and a predicate id: the template does not fire
_CHUNK_TOKENS = 2048  # a chunk's keys stay in the processor's cache


class KeyTables(NamedTuple):
    """Kernels make each template's keys for one corpus from these arrays."""

    seeds: np.ndarray  # [template], the hash of its pattern
    sites: np.ndarray  # [template, atom], or -1 past its last atom
    starts: np.ndarray  # [template, atom], where its view starts in `hashes`
    hashes: np.ndarray


@inline_kernel
def chained(key: np.uint64, value: np.uint64) -> np.uint64:
    """Add a value's hash to a key, unless either is ABSENT.

    Each link is SplitMix64's finaliser, a bijection, so order matters and "a b"+"c" != "a"+"b c".
    """
    mixed = key + value
    mixed = (mixed ^ (mixed >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31)) if value and key else np.uint64(ABSENT)


@kernel
def _combine(tables: KeyTables, chosen: np.ndarray, codes: np.ndarray, keys: np.ndarray) -> None:
    """Make keys[t, j], of template chosen[j], from codes[site, t]."""
    for j, k in enumerate(chosen):
        for t in range(len(keys)):
            keys[t, j] = tables.seeds[k]
        for atom, site in enumerate(tables.sites[k]):
            if site >= 0:
                hashes, own = tables.hashes[tables.starts[k, atom] :], codes[site]
                for t in range(len(keys)):
                    keys[t, j] = chained(keys[t, j], hashes[own[t]])


@kernel
def _shift(types: np.ndarray, sites: np.ndarray, offsets: np.ndarray, codes: np.ndarray) -> None:
    """Set codes[site, t] to what the site reads from token offsets[0] + t, in types[column]."""
    for site in range(len(sites)):
        column, offset, own = types[sites[site, 0]], sites[site, 1], codes[site]
        for sentence in range(len(offsets) - 1):
            start, end = offsets[sentence], offsets[sentence + 1]
            at, length = start - offsets[0], end - start
            first, last = min(max(-offset, 0), length), max(min(length - offset, length), 0)
            for t in range(first):
                own[at + t] = BEYOND_ZERO + t + offset
            for t in range(first, last):
                own[np.uint64(at + t)] = FIRST_TYPE + column[np.uint64(start + t + offset)]
            for t in range(max(first, last), length):
                own[at + t] = BEYOND_ZERO + t + offset - length + 1


class KeyPlan:
    """The sites and views of some templates, which are the same for every corpus."""

    def __init__(self, templates: Sequence[Template]) -> None:
        atoms = [atom for template in templates for atom in template.atoms]
        sites = list(dict.fromkeys((atom.column, atom.offset, atom.anchor) for atom in atoms))
        self.views = list(dict.fromkeys((atom.column, atom.steps) for atom in atoms))
        self.columns = sorted({atom.column for atom in atoms})
        self.anchors = {site: anchor for site, (_, _, anchor) in enumerate(sites) if anchor}
        shifts = [(self.columns.index(column), offset) for column, offset, _ in sites]
        self.shifts = np.array(shifts, np.int64).reshape(-1, 2)
        self.seeds = hash_strings(["", *("\0".join(each.pattern) for each in templates)])[1:]
        arity = max((len(template.atoms) for template in templates), default=0)
        self.sites_of, self.views_of = np.full((2, len(templates), arity), -1)  # [template, atom]
        for k, template in enumerate(templates):
            for place, atom in enumerate(template.atoms):
                self.sites_of[k, place] = sites.index((atom.column, atom.offset, atom.anchor))
                self.views_of[k, place] = self.views.index((atom.column, atom.steps))
        is_single = (self.views_of >= 0).sum(axis=1) == 1
        self.singles, self.joint = np.flatnonzero(is_single), np.flatnonzero(~is_single)
        self.single_views = self.views_of[is_single, :1].ravel()


class KeyMaker:
    """Some templates, applied to one corpus."""

    def __init__(self, plan: KeyPlan, corpus: Corpus) -> None:
        self._plan, self._corpus = plan, corpus
        self.values = values = Values(plan.views, corpus)
        starts = values.starts[plan.views_of]
        self.tables = KeyTables(plan.seeds, plan.sites_of, starts, values.hashes)

    def _at_mentions(self, types: np.ndarray) -> dict[int, np.ndarray]:
        """Find, for each site with an anchor, its code at every token."""
        corpus, found = self._corpus, {}
        tokens = cache(Mentions(corpus).tokens)
        codes = np.full((1, corpus.tokens + 1), ABSENT, np.uint32)  # the last is for NONE
        for site, anchor in self._plan.anchors.items():
            _shift(types, self._plan.shifts[site : site + 1], corpus.offsets, codes)
            found[site] = codes[0, tokens(anchor)]
        return found

    def codes(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield some tokens, and the code that each site reads from them, as [site, token]."""
        plan, corpus, offsets = self._plan, self._corpus, self._corpus.offsets
        types = np.array([corpus.column(name).codes for name in plan.columns], np.int32, ndmin=2)
        at_mentions = self._at_mentions(types) if plan.anchors else {}
        cuts = offsets.searchsorted(np.arange(0, corpus.tokens, _CHUNK_TOKENS)).tolist()
        for first, last in pairwise(dict.fromkeys([*cuts, len(corpus)])):
            tokens = slice(offsets[first], offsets[last])
            codes = np.empty((len(plan.shifts), tokens.stop - tokens.start), np.uint32)
            _shift(types, plan.shifts, offsets[first : last + 1], codes)
            for site, own in at_mentions.items():
                codes[site] = own[tokens]
            yield tokens, codes

    def keys(self, codes: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """Make the keys [token, template] of the chosen templates."""
        keys = np.empty((codes.shape[1], len(chosen)), np.uint64)
        _combine(self.tables, chosen, codes, keys)
        return keys

    def chunks(self) -> Iterator[tuple[slice, np.ndarray]]:
        """Yield some tokens, and the keys [token, template] of all the templates."""
        for tokens, codes in self.codes():
            yield tokens, self.keys(codes, np.arange(len(self._plan.seeds)))
