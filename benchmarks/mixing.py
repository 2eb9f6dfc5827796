"""Parallel training on NerKor, ours against ours: threads, MPI ranks and whole commands.

Ranks may outnumber the cores, so their bytes, CPU time and memory are counted, and not their time.
A whole command is given the epochs that it needs for a dev score. Those come from the best score
so far, as a mean over five seeds, since one seed's curve is too noisy to tell.
"""

import json
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import mean

import numpy as np
from corpora import setup_on, splits_of, write_real
from epochs import trained
from timing import MIXTRON, heading, in_turn, process, row, timed, times

from mixtron.training.tagger_setup import TaggerSetup

_CORPUS, _EPOCHS = "nerkor-ner", 5
_PAPERS = (
    "--task=ner",
    "--learner=perceptron",
    "--features=ner",
    "--order=1",
    "--set=scheme=iob2",
    "--set=legal=false",
)
_PARALLEL = ("--threads=2", "--shards=24", "--set=mixing=per-weight", "--set=rounds=8")
_SEEDS = range(4, 9)  # that schedule was chosen on seeds 1 to 3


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


def _best_so_far(command: tuple[object, ...], seed: int) -> np.ndarray:
    words = [*map(str, command), "--epochs=20", f"--set=seed={seed}"]
    said = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    scores = re.findall(r"(?m)^epoch.*dev F\S* (\S+)", said)
    return np.maximum.accumulate([float(score) for score in scores])


def measure_commands(scratch: Path, repeats: int) -> None:
    """Time `mixtron train` from the files to a model that has serial training's dev score."""
    train, dev = scratch / "train.txt", scratch / "dev.txt"
    write_real(_CORPUS, "train", train)
    write_real(_CORPUS, "dev", dev)
    serial = (
        *MIXTRON,
        "train",
        train,
        "--dev",
        dev,
        "-o",
        scratch / "model",
        "--set=patience=0",
        *_PAPERS,
    )
    commands = serial, (*serial, *_PARALLEL)
    curves = [
        np.mean([_best_so_far(command, seed) for seed in _SEEDS], axis=0) for command in commands
    ]
    heading("dev F", "serial: epochs", "seconds", "2 threads: epochs", "seconds", "speed-up")
    for target in (max(curves[0]), max(curves[0]) - 0.3):
        needed = [next((e for e, f in enumerate(c, 1) if f >= target), None) for c in curves]
        if None in needed:
            row(target, needed[0], "", "not reached", "", "")
            continue
        sides = (
            partial(process, *c, f"--epochs={e}") for c, e in zip(commands, needed, strict=True)
        )
        (one, _), (two, _) = in_turn(2 * repeats + 1, *sides)
        row(target, needed[0], one, needed[1], two, times(one, two))


def measure(scratch: Path, repeats: int) -> None:
    measure_threads(2 * repeats + 1)
    measure_ranks(scratch)
    measure_commands(scratch, repeats)
