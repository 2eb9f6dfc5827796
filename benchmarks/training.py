"""`mixtron train` with no option but the task and a dev set, as whole processes.

A time or a score is the mean over the seeds, and memory is their largest. "Before" is the checkout
that `--before` names, which is given all the cores. The corpora must be in MIXTRON_DATA or
downloadable; the chunker's dev set is the one that the pipeline draws.
"""

import os
from pathlib import Path

import numpy as np
from corpora import splits_of, write_real
from timing import MIXTRON, heading, process, row, times

import mixtron
from mixtron.runs.folders import DOWNLOADS
from mixtron.sources.prepare import files_of
from mixtron.sources.registry import registry

CORPORA = {"ner": "conll2003", "pos": "ewt-upos", "chunk": "conll2000-chunk", "parse": "ewt-parse"}


def files_for(task: str, scratch: Path) -> tuple[Path, Path]:
    """Give the train and dev files: those that were published, unless the corpus has no dev set."""
    name = CORPORA[task]
    splits_of(name)
    if (found := files_of(registry().corpora[name], DOWNLOADS)).get("dev"):
        return found["train"][0], found["dev"][0]
    for split in ("train", "dev"):
        write_real(name, split, scratch / split)
    return scratch / "train", scratch / "dev"


def train(
    task: str, files: tuple[Path, Path], model: Path, *more: object, **env: str
) -> list[float]:
    """Train, and give the seconds, the megabytes and the dev score."""
    command = "train", files[0], "--dev", files[1], "--task", task, "-o", model
    cost = process(*MIXTRON, *command, *more, **env)
    return [*cost, mixtron.load(model)._inner.card.dev_score or 0.0]


def before() -> dict[str, str]:
    """Give the environment in which the checkout of `--before` runs, if there is one."""
    checkout = os.environ.get("MIXTRON_BEFORE")
    return {"PYTHONPATH": str(Path(checkout, "src").resolve())} if checkout else {}


def measure(scratch: Path, repeats: int) -> None:
    sides: dict[str, tuple[tuple[str, ...], dict[str, str]]] = {
        "before": ((), before()),
        "one thread": (("--threads=1",), {}),
        "all cores": ((), {}),
    }
    sides = {name: side for name, side in sides.items() if name != "before" or before()}
    heading("task", "side", "seconds", "speed-up", "MB", "dev")
    for task in CORPORA:
        files, model = files_for(task, scratch), scratch / "model"
        for env in ({}, before()):  # which compiles, if need be
            train(task, files, model, "--epochs=1", "--set=fraction=0.1", **env)
        found = [
            [train(task, files, model, f"--seed={n + 1}", *o, **env) for o, env in sides.values()]
            for n in range(repeats)
        ]
        means, peaks = np.mean(found, axis=0), np.max(found, axis=0)
        for name, (seconds, _, score), peak in zip(sides, means, peaks, strict=True):
            row(task, name, seconds, times(means[0, 0], seconds), round(peak[1]), score)
