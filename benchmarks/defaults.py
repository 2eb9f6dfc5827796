"""The defaults of `mixtron train` on dev: a sentence at a time, and with `--shards` alone.

Entities are CoNLL-2003's, which must be in MIXTRON_DATA, and tags and trees are EWT's. The first
table is at 10 epochs and a mean over seeds, and the second is of seed 1. No figure depends on the
machine.
"""

from pathlib import Path
from typing import Any

import numpy as np
from corpora import splits_of

from mixtron.models.model import TrainedModel
from mixtron.recipes import settings_for
from mixtron.sources.registry import registry
from mixtron.tasks import TASKS
from mixtron.training.fit import fit

MODELS: dict[str, dict[str, Any]] = {
    "the default": {},
    "`context_dropout=0`": {"context_dropout": 0},
    "`without=mentions`": {"without": ["mentions"]},
}
SHARDS = (1, 2, 10, 30, 100)


def trained(name: str, **given: Any) -> TrainedModel:
    task, splits = registry().corpora[name].task, splits_of(name)
    return fit(task, settings_for(task, given), splits["train"], splits["dev"]).model


def whole_and_alone(model: TrainedModel) -> list[float]:
    dev = splits_of("conll2003")["dev"]
    forms = dev, dev.as_separate_documents()
    return [TASKS["ner"].score(dev, model.annotated(form))["f1"] for form in forms]


def measure(scratch: Path, repeats: int) -> None:
    print("| Model | Whole file | One sentence a call |\n|---|---|---|")
    for title, given in MODELS.items():
        models = (trained("conll2003", epochs=10, seed=n + 1, **given) for n in range(repeats))
        means = np.mean(list(map(whole_and_alone, models)), axis=0)
        print(f"| {title} | {means[0]:.2f} | {means[1]:.2f} |", flush=True)
    print("\n| Shards |", " | ".join(map(str, SHARDS)), "|\n|---|" + "---|" * len(SHARDS))
    for name in ("conll2003", "ewt-upos", "ewt-parse"):
        scores = (f"{trained(name, shards=shards).card.dev_score:.2f}" for shards in SHARDS)
        print(f"| `{name}` |", " | ".join(scores), "|", flush=True)
