"""The sizes past which we refuse at once instead of thrashing."""

from collections.abc import Callable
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

_ALWAYS_FITS = 64 << 20
_SURE_SHARE = 0.9  # of the available memory, which is never quite the same at the next try
_ALWAYS_UNPACKED = 16 << 20
_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
_MEMORY_LIMIT_FILES = {"memory": "memory.limit_in_bytes", "": "memory.max"}  # cgroup v1 and v2


def available_memory() -> int:
    """Return the bytes that the machine has free, or less in a Slurm job or container with less."""
    import psutil  # slow to import, and small jobs never ask

    available = psutil.virtual_memory().available
    with suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, group = line.split(":", 2)
            for folder in (Path(f".{group}"), *Path(f".{group}").parents):
                with suppress(KeyError, OSError, ValueError):  # no limit reads "max"
                    limit = _CGROUPS / controllers / folder / _MEMORY_LIMIT_FILES[controllers]
                    available = min(available, int(limit.read_text()))
    return available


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
