"""What the manual shows keeps working. surface.yaml lists those names."""

import inspect
import json
import re
from pathlib import Path

import pytest
import typer
import yaml

import mixtron
from mixtron import bundled
from mixtron.cli.app import app
from mixtron.experiments.sweep import Sweep
from mixtron.features.template_files import preset_names
from mixtron.learners.catalogue import LEARNERS
from mixtron.settings import Settings
from mixtron.sources.registry import OwnCorpus, registry
from mixtron.studies import STUDIES, config_model

RELEASED = yaml.safe_load((bundled.ROOT / "tests/surface.yaml").read_text())


def python_names():
    public = {name: getattr(mixtron, name) for name in mixtron.__all__}
    for kind in (mixtron.Model, mixtron.Corpus):
        public |= {f"{kind.__name__}.{k}": v for k, v in vars(kind).items() if k[0] != "_"}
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
    """A new study or key needs no line in surface.yaml until it is released."""
    records = {"top": config_model(), "corpora": OwnCorpus, "sweeps": Sweep}
    records |= {name: file.options_model for name, file in STUDIES.items()}
    return {
        name: " ".join(key for key in keys.split() if key in records[name].model_fields)
        for name, keys in RELEASED["config_keys"].items()
    }


def neutral_settings():
    """They are left out of a run's hash, so a change would pass old runs off as new ones."""
    return Settings().model_dump(mode="json")


def choices():
    named = {
        "learners": LEARNERS,
        "presets": preset_names(),
        "corpora": registry().corpora,
    }
    for name, setting in Settings.model_json_schema()["properties"].items():
        if "enum" in setting and name != "learner":
            named[name] = setting["enum"]
    return {kind: " ".join(names) for kind, names in named.items()}


def environment():
    sources = [*Path(mixtron.__file__).parent.rglob("*.py"), *bundled.ROOT.glob("scripts/*.py")]
    text = "".join(path.read_text() for path in sources)
    return " ".join(sorted(set(re.findall(r"MIXTRON_[A-Z_]+", text))))


PARTS = [python_names, command_line, config_keys, neutral_settings, choices, environment]


@pytest.mark.parametrize("part", PARTS)
def test_it_is_as_released(part):
    assert part() == RELEASED[part.__name__]


def test_json_keys_are_as_released(cli, toy, ner_model):
    corpus, trees = toy / "dev.conll", toy / "dev.trees"
    commands = {
        "score spans": ["score", corpus, corpus, "--task", "ner"],
        "score tags": ["score", corpus, corpus, "--task", "pos", "--label-column", 1],
        "score trees": ["score", trees, trees, "--task", "parse"],
        "inspect a corpus": ["inspect", corpus],
        "inspect a tagger": ["inspect", ner_model],
        "inspect a parser": ["inspect", bundled.ROOT / "tests/models/stored/v1-parser.model"],
    }
    found = {name: " ".join(json.loads(cli(*c, "--json").out)) for name, c in commands.items()}
    assert found == RELEASED["json_keys"]


def test_the_reference_is_small():
    files = [path for path in (bundled.ROOT / "results/reference").rglob("*") if path.is_file()]
    panel = [path for path in files if "full" in path.relative_to(bundled.ROOT).parts]
    others = set(files).difference(panel)
    assert {path.suffix for path in others} == {".tsv", ".md", ".png"}
    assert sum(path.stat().st_size for path in others) < 2_000_000
    assert sum(path.stat().st_size for path in panel) < 15_000_000


def test_the_schema_is_current():
    """If not, run scripts/schema.py."""
    stored = json.loads((bundled.WORKFLOW / "schemas/config.schema.json").read_text())
    assert stored == config_model().model_json_schema()
