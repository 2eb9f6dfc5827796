"""What is trained when the user does not say."""

from collections.abc import Mapping
from typing import Any

from mixtron.settings import Settings, checked_settings

# The averaged perceptron on the papers' features: where a sweep starts from.
BASELINES: dict[str, dict[str, Any]] = {
    "pos": {"features": "ratnaparkhi"},
    "chunk": {"features": "collins-chunk", "legal": True},
    "ner": {"features": "ner", "legal": True},
    "parse": {"features": "arcs", "hash_bits": 23},
}
# What `mixtron train` does: the settings that dev chose in the `best` study.
_SVM = {"learner": "ssvm", "c": 0.1}
TASK_DEFAULTS: dict[str, dict[str, Any]] = {
    "pos": {"features": "rich-pos", **_SVM},
    "chunk": {"features": "rich-chunk", "scheme": "iobes", "legal": True, **_SVM, "c": 0.3},
    "ner": {"features": "rich-ner", "scheme": "iobes", "legal": True, "order": 2, **_SVM},
    "parse": {
        "features": "rich-arcs",
        "hash_bits": 23,
        "order": 2,
        "projective": True,
        "epochs": 10,
        **_SVM,
        "c": 0.03,
    },
}
_STOPPING = {"epochs": 30, "patience": 5}
_BATCH_DEFAULTS = {"epochs": 300, "score_every": 10}  # an iteration achieves less
_LEARNER_DEFAULTS: dict[str, dict[str, Any]] = {
    "maxent": _BATCH_DEFAULTS | {"order": 2},
    "crf": _BATCH_DEFAULTS | {"order": 1, "cutoff": 1},
    "mira": {"c": 0.01},
    "logistic": {"order": 1},
}


def settings_for(
    task: str, given: Mapping[str, Any], defaults: Mapping[str, dict[str, Any]] = TASK_DEFAULTS
) -> Settings:
    """The task's defaults, then the learner's, then what the user gave."""
    learner = str({**defaults[task], **given}.get("learner"))
    own = _LEARNER_DEFAULTS.get(learner, {})
    settings = checked_settings({**_STOPPING, **defaults[task], **own, **given})
    settings.require_fit_for(task)
    return settings
