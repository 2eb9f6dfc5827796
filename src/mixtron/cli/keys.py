"""`mixtron keys` prints the reference tables, from the models that check a config."""

import json
import textwrap
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from mixtron.config.extensions import Registry
from mixtron.errors import InputError, unknown
from mixtron.experiments.claims import Claim
from mixtron.experiments.config import Config
from mixtron.experiments.sweep import Sweep
from mixtron.learners.catalogue import LEARNERS
from mixtron.parallel.mixing import MIXINGS
from mixtron.settings import Settings
from mixtron.sources.registry import OwnCorpus
from mixtron.studies import STUDIES
from mixtron.tasks import TASKS

_TOPICS: dict[str, type[BaseModel]] = {
    "settings": Settings,
    "config": Config,
    "corpus": OwnCorpus,
    "sweep": Sweep,
    "claim": Claim,
}
_NAMED: dict[str, Registry[Any]] = {"learner": LEARNERS, "mixing": MIXINGS, "task": TASKS}


def run(topics: list[str]) -> None:
    """Print the keys of some topics, or of all."""
    models = _TOPICS | {name: file.options_model for name, file in STUDIES.items()}
    for topic in (topic for topic in topics if topic not in models):
        raise InputError(unknown("topic", topic, models))
    for topic in topics or models:
        about = f" {STUDIES[topic].about}" if topic in STUDIES else ""
        print(textwrap.fill(f"[{topic}]{about}", 100), *_described(models[topic]), "", sep="\n")


def _described(model: type[BaseModel]) -> Iterator[str]:
    """Yield each key with its default, its choices and its meaning."""
    for key, schema in model.model_json_schema()["properties"].items():
        default = schema.get("default") if model is not Settings else None  # which a recipe gives
        shown = "" if default in (None, "", [], {}) else f" = {json.dumps(default)}"
        listed = (own.get("enum", ()) for own in (schema, *schema.get("anyOf", ())))
        choices = [*_NAMED.get(key, ()), *(str(choice) for own in listed for choice in own)]
        yield f"{key}{shown}" + f"  ({' | '.join(choices)})" * bool(choices)
        meaning = " ".join(schema["description"].split())
        yield textwrap.indent(textwrap.fill(meaning, 96), "    ")
