"""Parallel training on NerKor, ours against ours: threads and MPI ranks.

Ranks may outnumber the cores, so their bytes, CPU time and memory are counted, and not their time.
"""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import mean

from corpora import setup_on, splits_of
from epochs import trained
from timing import heading, in_turn, row, timed, times

from mixtron.training.tagger_setup import TaggerSetup

_CORPUS, _EPOCHS = "nerkor-ner", 5


def _seconds(setup: TaggerSetup, threads: int) -> list[float]:
    return [timed(lambda: trained(setup, _EPOCHS, threads))[0]]


def measure_threads(repeats: int) -> None:
    """Time the first epochs on one thread and on two."""
    heading(f"{_EPOCHS} epochs (s)", "1 thread", "2 threads", "speed-up")
    for mixing, shards in (("uniform", 10), ("per-weight", 50)):
        setup = setup_on(_CORPUS, shards=shards, mixing=mixing)
        (one,), (two,) = in_turn(repeats, *(partial(_seconds, setup, n) for n in (1, 2)))
        row(f"{mixing}, {shards} shards", one, two, times(one, two))


def measure_ranks(scratch: Path) -> None:
    """Count what each rank receives, spends on mixing and holds, under uniform mixing."""
    splits_of(_CORPUS)["train"].save(corpus := scratch / "train.bin")
    script, mpiexec = Path(__file__).with_name("mixing_rank.py"), Path(sys.prefix, "bin/mpiexec")
    sizes = "all logs (MB)", "received (MB)", "mixing CPU (s)", "peak MB: root", "others"
    heading("shards", "ranks", *sizes)
    for shards, ranks in ((8, 8), (100, 1), (100, 2), (100, 4), (100, 8)):
        words = [mpiexec, "-n", ranks, sys.executable, script, ranks, shards, _EPOCHS, corpus]
        root, *others = json.loads(subprocess.check_output(list(map(str, words))))
        received, mixing = (
            mean(own[key] for own in (root, *others))
            for key in ("received_bytes", "mixing_seconds")
        )
        peaks = round(root["megabytes"]), round(max((o["megabytes"] for o in others), default=0))
        row(shards, ranks, root["update_bytes"] / 1e6, received / 1e6, mixing, *peaks)


def measure(scratch: Path, repeats: int) -> None:
    measure_threads(2 * repeats + 1)
    measure_ranks(scratch)
