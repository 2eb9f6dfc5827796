"""Beyond numpy, kernels use rows that are padded to blocks, and these operations on blocks.

The operations are defined in modules that import numba. Kernels take them from here, as stand-ins,
so that a process whose kernels are all in the cache never imports it.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from mixtron.jit.kernels import Deferred

LANES = 16
QUARTER = LANES // 4
CACHE_LINE = 64  # bytes
NARROW = np.int16  # whole numbers that `load` reads as floats
Block: TypeAlias = Any  # 16 floats in registers
Indices: TypeAlias = Any  # 16 integers, likewise


def padded(labels: int) -> int:
    """Round a number of labels up to whole blocks."""
    return -(-labels // LANES) * LANES


def zeros(*shape: int, dtype: Any = np.float32) -> np.ndarray:
    """Make zeros that start on a cache line. Pages cost memory only once written."""
    size = math.prod(shape)
    raw = np.zeros(size + CACHE_LINE, dtype)
    start = -raw.ctypes.data % CACHE_LINE // raw.itemsize
    return raw[start : start + size].reshape(shape)


def _from(module: str, names: str) -> list[Any]:
    return [Deferred(f"mixtron.jit.{module}:{name}") for name in names.split()]


load, store, filled = _from("vectors", "load store filled")
prefetch, prefetch_far = _from("vectors", "prefetch prefetch_far")
maximum, minimum, exp = _from("vectors", "maximum minimum exp")
largest, smallest, total = _from("vectors", "largest smallest total")
lanes_at_least, lowest_lane = _from("vectors", "lanes_at_least lowest_lane")
load_wide, filled_wide, where_larger = _from("vectors", "load_wide filled_wide where_larger")
counting_from, load_indices = _from("indices", "counting_from load_indices")
gather, where = _from("indices", "gather where")
load_quarter, store_quarter = _from("vectors", "load_quarter store_quarter")
allocate, release, array_at = _from("memory", "allocate release array_at")
fetch_and_add, sleep = _from("memory", "fetch_and_add sleep")
