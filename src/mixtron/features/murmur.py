"""Hashing strings and their affixes, with the first half of Appleby's MurmurHash3_x64_128.

The mmh3 package gives the same numbers, but needs a Python string for each affix of each word,
which makes `predict` up to 7% slower.
"""

from collections.abc import Sequence

import numpy as np

from mixtron.corpus.lines import Lines
from mixtron.jit.kernels import inline_kernel, kernel

_C1, _C2 = np.uint64(0x87C37B91114253D5), np.uint64(0x4CF5AD432745937F)


@inline_kernel
def _rotated(word: np.uint64, bits: int) -> np.uint64:
    return word << np.uint64(bits) | word >> np.uint64(64 - bits)


@inline_kernel
def _word(words: np.ndarray, start: int, end: int) -> np.uint64:
    """Read up to eight bytes before `end`, the lowest first."""
    half = np.uint64(4 * min(max(end - start, 0), 8))  # since a shift by 64 is undefined
    return words[np.uint64(min(start, end))] & ~(~np.uint64(0) << half << half)


@inline_kernel
def _avalanche(word: np.uint64) -> np.uint64:
    word = (word ^ word >> np.uint64(33)) * np.uint64(0xFF51AFD7ED558CCD)
    word = (word ^ word >> np.uint64(33)) * np.uint64(0xC4CEB9FE1A85EC53)
    return word ^ word >> np.uint64(33)


@inline_kernel
def _hash(words: np.ndarray, start: int, end: int) -> np.uint64:
    """Hash some bytes to an odd number."""
    h1 = h2 = np.uint64(0)
    for at in range(start, end, 16):
        is_whole = at + 16 <= end
        h1 ^= _rotated(_word(words, at, end) * _C1, 31) * _C2
        if is_whole:
            h1 = (_rotated(h1, 27) + h2) * np.uint64(5) + np.uint64(0x52DCE729)
        h2 ^= _rotated(_word(words, at + 8, end) * _C2, 33) * _C1
        if is_whole:
            h2 = (_rotated(h2, 31) + h1) * np.uint64(5) + np.uint64(0x38495AB5)
    h1, h2 = h1 ^ np.uint64(end - start), h2 ^ np.uint64(end - start)
    return _avalanche(h1 + h2) + _avalanche(h1 + h2 + h2) | np.uint64(1)


@inline_kernel
def _hash_affix(words: np.ndarray, start: int, end: int, size: int, required: int) -> np.uint64:
    cut, limit, step, missing = (start, end, 1, size) if size > 0 else (end, start, -1, -size)
    while missing and cut != limit:
        cut += step
        missing -= words[np.uint64(cut)] & np.uint64(0xC0) != 0x80  # a character starts here
    if size:
        start, end = (start, cut) if size > 0 else (cut, end)
    return np.uint64(0) if missing and required else _hash(words, start, end)


@kernel
def _hash_affixes(
    words: np.ndarray, starts: np.ndarray, cuts: np.ndarray, hashes: np.ndarray
) -> None:
    at = 0
    for cut in cuts:
        for line in range(cut[0], cut[0] + cut[1]):
            hashes[at] = _hash_affix(words, starts[line], starts[line + 1] - 1, cut[2], cut[3])
            at += 1


def hash_affixes(strings: Sequence[str], cuts: Sequence[tuple[int, int, int, bool]]) -> np.ndarray:
    """For each cut (first, count, size, required), hash so many strings from the first on.

    What is hashed is a string's first `size` characters, its last -`size`, or for 0 all. If the
    size is required, a shorter string gets 0.
    """
    lines, hashes = Lines.of(strings, "replace"), np.empty(sum(cut[1] for cut in cuts), np.uint64)
    _hash_affixes(lines.words, lines.starts, np.array(cuts, np.int64).reshape(-1, 4), hashes)
    return hashes


def hash_strings(strings: Sequence[str]) -> np.ndarray:
    """Hash strings to odd 64-bit numbers. The first stands for ABSENT, and gets 0."""
    hashes = hash_affixes(strings, [(0, len(strings), 0, False)])
    hashes[0] = 0
    return hashes
