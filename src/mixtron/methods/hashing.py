"""The errors of hashed inner products, measured and by their formulas.

Features i and j collide with chance 1/m. With V for the sum over i != j of
x_i^2 y_j^2 + x_i y_i x_j y_j, a signed hash has no bias and the variance V / m (Weinberger et al.
2009, lemma 2). Without signs, the bias is the sum over i != j of x_i y_j / m, and the variance
is (1 - 1/m) V / m.
"""

from collections.abc import Iterator
from itertools import product

import numpy as np

from mixtron.features.hashing import NEGATIVE, signed_ids
from mixtron.features.murmur import hash_strings
from mixtron.methods.tagging_data import TaggingData
from mixtron.runs.run import Run
from mixtron.runs.stored import Row

_FAR = 0.05


def formulas(x: np.ndarray, y: np.ndarray, buckets: int, signed: bool) -> tuple[float, float]:
    """Give the bias and the variance of the hashed inner product of two vectors."""
    variance = ((x @ x) * (y @ y) + (x @ y) ** 2 - 2 * (x * x) @ (y * y)) / buckets
    if signed:
        return 0.0, variance
    return (x.sum() * y.sum() - x @ y) / buckets, variance * (1 - 1 / buckets)


def hashed_product(
    x: np.ndarray, y: np.ndarray, keys: np.ndarray, buckets: int, signed: bool
) -> float:
    """Hash two vectors by their features' keys, as a model does, and multiply them."""
    ids = signed_ids(keys, buckets)
    signs = np.where(ids >= NEGATIVE, -1 if signed else 1, 1)
    _, bucket = np.unique(ids & ~NEGATIVE, return_inverse=True)
    return float(np.bincount(bucket, signs * x) @ np.bincount(bucket, signs * y))


def hash_sentences(run: Run, bits: list[int], pairs: int, hashes: int) -> Iterator[Row]:
    """Yield the errors at each number of buckets, over pairs of sentences and hash functions."""
    features = TaggingData(run).tagging("train").features
    sentences = np.split(features.nodes, features.offsets[1:-1])
    cases = []
    for pair in np.random.default_rng(run.settings.seed).integers(len(sentences), size=(pairs, 2)):
        predicates = np.setdiff1d(np.union1d(*(sentences[each] for each in pair)), [0])
        counts = [
            np.bincount(sentences[each].ravel(), minlength=predicates.max() + 1)[predicates]
            for each in pair
        ]
        # A hash function is the product's own, of a predicate's number after a salt.
        salted = (f"{salt} {each}" for salt in range(hashes) for each in predicates.tolist())
        keys = hash_strings(["", *salted])[1:].reshape(hashes, -1)
        x, y = (own / np.linalg.norm(own) for own in counts)
        cases.append((x, y, keys))
    for signed, size in product((True, False), sorted(set(bits))):
        errors = np.array(
            [
                [hashed_product(x, y, own, 2**size, signed) - x @ y for own in keys]
                for x, y, keys in cases
            ]
        )
        bias, variance = np.mean([formulas(x, y, 2**size, signed) for x, y, _ in cases], axis=0)
        yield {
            "hash": "signed" if signed else "unsigned",
            "buckets": 2**size,
            "metric": "error",
            "bias": errors.mean(),
            "bias_formula": bias,
            "sd": np.sqrt(errors.var(axis=1, ddof=1).mean()),
            "sd_formula": np.sqrt(variance),
            "far_percent": 100 * np.mean(np.abs(errors) > _FAR),
        }
