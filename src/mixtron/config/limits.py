"""The cores and memory at hand, and the sizes past which we refuse instead of thrashing."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

from mixtron.errors import InputError

MAX_LABELS = {0: 4096, 1: 4096, 2: 256}  # by Markov order: a token costs labels^(order + 1)
MANY_LABELS = 64  # past this, whatever costs labels^2 a token is not used unless it is asked for
SPARSE_LABELS = 128  # past this, an online learner's rows of weights are sparse
MAX_SENTENCE_TOKENS = 1_000_000
MAX_LINE_CHARACTERS = 1_000_000
MAX_COLUMNS = 10_000
MAX_CONFIG_CHARACTERS = 1_000_000  # of YAML with its aliases written out, or of templates
MAX_CONFIG_DEPTH = 50
MAX_EXPANSION = 100  # of a compressed file; a corpus unpacks to 3 to 20 times its size
MAX_PARSED_WORDS = 2000  # in a sentence
MAX_PROJECTIVE_WORDS = 600  # a longer one is parsed by Chu-Liu-Edmonds, in quadratic time
MAX_SECOND_ORDER_WORDS = 200  # a longer one is parsed at first order
MAX_RAW_SENTENCE_TOKENS = 500  # raw text is cut there, if no sentence has ended before
MAX_RAW_TOKEN_CHARACTERS = 2000  # likewise; and more white space than this ends a sentence
INDEXED_TOKENS = 500_000  # hashed features keep a dictionary of so many first training tokens
MAX_TEMPLATES = 1000
MAX_PHRASE_WORDS = 100  # in a gazetteer
MAX_NBEST = 10_000
LARGEST_NUMBER = 1e12  # that a feature may count as; sums of them are float32

_ALWAYS_FITS = 64 << 20
_SURE_SHARE = 0.9  # of the available memory, which is never quite the same at the next try
_ALWAYS_UNPACKED = 16 << 20
_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def available_memory() -> int:
    """Return the bytes that the machine has free, or less in a Slurm job or container with less."""
    import psutil  # slow to import, and small jobs never ask

    limits = [psutil.virtual_memory().available]
    for folder in _cgroups():
        for name in ("memory.max", "memory.limit_in_bytes"):
            with suppress(OSError, ValueError):  # no limit reads "max"
                limits.append(int((folder / name).read_text()))
    return min(limits)


def available_cores(most: int | None = None) -> int:
    """Count the cores that the CPU affinity, any cgroups and Slurm allow, up to so many."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    limits = [cores, most]
    with suppress(ValueError):
        limits.append(int(os.getenv("SLURM_CPUS_PER_TASK") or os.getenv("SLURM_CPUS_ON_NODE", "")))
    for folder in _cgroups():
        for names in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):
            with suppress(OSError, ValueError):  # no limit reads "max", or -1
                quota, period = " ".join((folder / name).read_text() for name in names).split()
                limits.append(int(quota) > 0 and max(1, int(quota) // int(period)))
    return min(filter(None, limits), default=1)


def _cgroups() -> Iterator[Path]:
    """Yield the folders of this process's cgroups, of version 1 or 2, and of all above them."""
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            for folder in (Path(f".{group}"), *Path(f".{group}").parents):
                yield _CGROUPS / controllers / folder


def fits(needed: float) -> bool:
    """Tell whether so many bytes are sure to be available."""
    return needed <= _ALWAYS_FITS or needed <= _SURE_SHARE * available_memory()


def require_memory(needed: int, purpose: str, remedy: Callable[[int], str]) -> None:
    """Refuse work that needs more bytes than are available. `remedy` says what fits in so many."""
    if needed > _ALWAYS_FITS and needed > (available := available_memory()):
        raise InputError(
            f"{purpose} needs up to {needed / 2**30:.1f} GB of memory,"
            f" and {available / 2**30:.1f} GB is available;"
            f" {remedy(max(_ALWAYS_FITS, int(_SURE_SHARE * available)))}"
        )


def require_modest_expansion(packed_bytes: int, unpacked_bytes: int, source: object) -> None:
    """Refuse a decompression bomb."""
    if unpacked_bytes > max(_ALWAYS_UNPACKED, MAX_EXPANSION * packed_bytes):
        cause = (
            f"this unpacks to over {MAX_EXPANSION} times its size; if it should, unpack it first"
        )
        raise InputError(cause, source)
