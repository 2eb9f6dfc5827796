"""The studies by name, and the config that has a key for each.

Reading the Snakefile imports them all, so what needs numba goes in a module that a run's `method`
names.
"""

from typing import Any

from pydantic import Field, create_model

from mixtron.config.extensions import Registry
from mixtron.config.validation import StrictModel
from mixtron.errors import InputError
from mixtron.experiments.config import Config
from mixtron.experiments.fields import Name
from mixtron.experiments.study import Study
from mixtron.studies.sweep import Sweep

STUDIES: Registry[type[Study]] = Registry(
    "study",
    {
        "averaging": "mixtron.studies.averaging:Averaging",
        "best": "mixtron.studies.best:Best",
        "collins2002": "mixtron.studies.collins2002:Collins2002",
        "delay": "mixtron.studies.delay:Delay",
        "deviations": "mixtron.studies.deviations:Deviations",
        "fields": "mixtron.studies.fields:Fields",
        "fragments": "mixtron.studies.fragments:Fragments",
        "hashing": "mixtron.studies.hashing:Hashing",
        "kernels": "mixtron.studies.kernels:Kernels",
        "logistic": "mixtron.studies.logistic:Logistic",
        "mcdonald2010": "mixtron.studies.mcdonald2010:McDonald2010",
        "optimum": "mixtron.studies.optimum:Optimum",
        "pipelining": "mixtron.studies.pipelining:Pipelining",
        "reranking": "mixtron.studies.reranking:Reranking",
        "scaling": "mixtron.studies.scaling:Scaling",
        "skipchain": "mixtron.studies.skipchain:SkipChain",
        "theorems": "mixtron.studies.theorems:Theorems",
        "voting": "mixtron.studies.voting:Voting",
    },
)


def config_model() -> type[Config]:
    """Make the model of a whole config, for the studies that are registered by now."""
    for name in STUDIES.keys() & {*dir(Config), *Config.model_fields}:
        raise InputError(f"a study cannot be called {name!r}")
    keys: dict[str, Any] = {name: (study, study()) for name, study in STUDIES.items()}
    studies = create_model("Studies", __base__=StrictModel, **keys)
    sweeps: Any = dict[Name, Sweep], Field(default_factory=dict, description="Your own studies.")
    bases: Any = Config, studies
    return create_model("Config", __base__=bases, sweeps=sweeps)
