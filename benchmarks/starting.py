"""What is spent before any learning: compiling on a new machine, and starting many small jobs.

The first is one epoch of `mixtron train --task ner` on CoNLL-2003, with an empty cache.
The second is a sweep of two settings over 60 corpora of 100 of its sentences, with the code
compiled. Each is run once, and so is the checkout that `--before` names.
"""

import json
import resource
import shutil
from contextlib import chdir
from pathlib import Path

import numpy as np
from corpora import column_text, splits_of
from timing import MIXTRON, heading, process, row
from training import before, files_for, train

_CORPORA, _SPLITS = 60, {"train": (0, 60), "dev": (60, 80), "test": (80, 100)}


def _write_sweep(folder: Path) -> None:
    sentences, corpora = splits_of("conll2003")["train"], {}
    for number in range(_CORPORA):
        files = {split: f"c{number}.{split}" for split in _SPLITS}
        for split, ends in _SPLITS.items():
            part = sentences.select(100 * number + np.arange(*ends))
            (folder / files[split]).write_text(column_text(part, ("word", "pos", "label"), " "))
        corpora[f"c{number}"] = {"task": "ner", **files}
    sweep = {"base": {"epochs": 3}, "variants": {"no history": {"order": 0}}}
    config = {"seeds": [1], "corpora": corpora, "sweeps": {"s": sweep}}
    (folder / "many.yaml").write_text(json.dumps(config))


def _cpu_seconds() -> float:
    return float(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]))


def measure(scratch: Path, repeats: int) -> None:
    files = files_for("ner", scratch)
    _write_sweep(scratch)
    heading("side", "first training (s)", "sweep (s)", "sweep (CPU s)")
    for name, env in [("before", before())] * bool(before()) + [("now", {})]:
        cache = str(scratch / f"cache-{name}")
        first, *_ = train("ner", files, scratch / "model", "--epochs=1", MIXTRON_CACHE=cache, **env)
        with chdir(scratch):
            one = "--config", "sweeps={s: {corpora: [c0]}}"  # which compiles, in the usual cache
            process(*MIXTRON, "reproduce", "--configfile", "many.yaml", *one, **env)
            for folder in ("results", ".snakemake"):
                shutil.rmtree(folder)
            spent = _cpu_seconds()
            cost = process(*MIXTRON, "reproduce", "--configfile", "many.yaml", **env)
        row(name, first, cost.seconds, _cpu_seconds() - spent)
