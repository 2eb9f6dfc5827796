"""Structured perceptrons, their rivals, and parameter mixing.

>>> model = mixtron.train("train.conll", task="ner", dev="dev.conll")
>>> model.predict([["Ada", "lives", "in", "London"]])
"""

from typing import TYPE_CHECKING, Any

from mixtron import bundled
from mixtron.errors import InputError

if TYPE_CHECKING:
    from mixtron.api import (
        Corpus,
        Model,
        compare,
        list_errors,
        load,
        predict,
        read,
        results,
        save,
        score,
        train,
    )

__version__ = bundled.__version__
SNAKEFILE = str(bundled.WORKFLOW / "Snakefile")  # for Snakemake's `module`
__all__ = [
    "SNAKEFILE",
    "Corpus",
    "InputError",
    "Model",
    "compare",
    "list_errors",
    "load",
    "predict",
    "read",
    "results",
    "save",
    "score",
    "train",
]


def __getattr__(name: str) -> Any:
    # On demand, so that `--help` and the Snakefile do not pay for importing numba.
    if name in __all__:
        from mixtron import api

        return getattr(api, name)
    raise AttributeError(f"module 'mixtron' has no attribute {name!r}")
