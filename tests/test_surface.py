"""The public surface is what surface.yaml lists. Add to it deliberately, and never remove."""

import inspect
import json
from typing import get_args

import pytest
import typer
import yaml

import mixtron
from mixtron import bundled
from mixtron.cli.app import app
from mixtron.features.templates import preset_names
from mixtron.settings import Learner, Settings
from mixtron.sources.registry import registry
from mixtron.studies.config import Config


def python_names():
    methods = {
        f"{kind.__name__}.{name}": member
        for kind in (mixtron.Model, mixtron.Corpus)
        for name, member in vars(kind).items()
        if name[0] != "_"
    }
    public = {name: getattr(mixtron, name) for name in mixtron.__all__}
    public |= {
        k: v
        for k, v in methods.items()
        if k.startswith("Model") or k[7:] in ("words", "labels", "tokens")
    }
    return {
        name: " ".join(inspect.signature(value).parameters) if inspect.isfunction(value) else ""
        for name, value in public.items()
    }


def command_line():
    return {
        name: " ".join(
            word for option in command.params for word in (*option.opts, *option.secondary_opts)
        )
        for name, command in typer.main.get_command(app).commands.items()
    }


def config_keys():
    schema = Config.model_json_schema()
    return {
        record["title"]: " ".join(record["properties"])
        for record in (schema, *schema["$defs"].values())
        if "properties" in record
    }


def neutral_settings():
    """They are left out of a run's hash, so a change would pass old runs off as new ones."""
    return Settings().model_dump(mode="json")


def choices():
    named = {
        "learners": get_args(Learner),
        "presets": preset_names(),
        "corpora": registry().corpora,
    }
    return {kind: " ".join(names) for kind, names in named.items()}


PARTS = [python_names, command_line, config_keys, neutral_settings, choices]


@pytest.mark.parametrize("part", PARTS)
def test_it_is_as_released(part):
    assert (
        part() == yaml.safe_load((bundled.ROOT / "tests/surface.yaml").read_text())[part.__name__]
    )


def test_the_schema_is_current():
    """If not, run scripts/schema.py."""
    stored = json.loads((bundled.WORKFLOW / "schemas/config.schema.json").read_text())
    assert stored == Config.model_json_schema()
