"""Taking turns, and printing the result."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

MIXTRON = (sys.executable, "-m", "mixtron")
# Linux counts a parent's memory into its child's peak, so a small process does the measuring.
_MEASURER = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "wb"), check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def process(*command: object, output: Path | str = os.devnull, **environment: str) -> Cost:
    words = [sys.executable, "-c", _MEASURER, *map(str, (output, *command))]
    ran = subprocess.run(words, capture_output=True, text=True, env=os.environ | environment)
    if ran.returncode:
        sys.exit(ran.stderr)
    return Cost(*map(float, ran.stdout.split()))


def in_turn(repeats: int, *sides: Callable[[], Sequence[float]]) -> list[list[float]]:
    """For each side, the median of each figure that it gives."""
    rounds = [[side() for side in sides] for _ in range(repeats)]
    return [[*map(median, zip(*own, strict=True))] for own in zip(*rounds, strict=True)]


def heading(*names: str) -> None:
    print()
    row(*names)
    print("|---|" + "--:|" * (len(names) - 1))


def row(*cells: object) -> None:
    print(
        "|",
        " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def times(slower: float, faster: float) -> str:
    return f"{slower / faster:.1f}x"
