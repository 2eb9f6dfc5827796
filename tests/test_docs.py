"""The manual names every key, its links lead somewhere, and its examples run."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mixtron import __version__, bundled
from mixtron.experiments.config import Config
from mixtron.experiments.plan import PAPERS, Plan
from mixtron.experiments.sweep import Sweep
from mixtron.features import attributes
from mixtron.features.template_files import preset_names, template_text
from mixtron.features.templates import parse_templates
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.settings import Settings
from mixtron.sources.registry import OwnCorpus, registry
from mixtron.studies import STUDIES

DOCS = bundled.ROOT / "docs"
RECORDS = [Settings, Config, OwnCorpus, *(file.options_model for file in STUDIES.values())]


def examples(page, language):
    found = re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)
    assert found
    return found


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ("configuration.md", list(Settings.model_fields)),
        ("sweeps.md", [path.stem for path in (bundled.CONFIG / "sweeps").iterdir()]),
        ("features.md", [*preset_names(), *attributes.ATTRIBUTES]),
        ("data.md", [*registry().corpora, *registry().lexicons]),
    ],
)
def test_every_name_is_documented(page, names):
    assert set(names) <= set(re.findall(r"`([\w-]+)", (DOCS / page).read_text()))


def test_the_command_describes_every_key(cli):
    said = cli("keys").out
    names = {name for record in [*RECORDS, Sweep] for name in record.model_fields}
    assert names <= set(re.findall(r"^(\w+).*\n    [A-Z`]", said, re.MULTILINE))
    assert "\nshards = 10\n" in cli("keys", "mcdonald2010").out
    assert "did you mean 'sweep'" in cli("keys", "sweeps").err


def test_the_manual_is_short():
    assert sum(len(page.read_text().split()) for page in DOCS.glob("*.md")) <= 21_000


@pytest.mark.parametrize(
    "page",
    [bundled.ROOT / "README.md", bundled.CONFIG / "README.md", *DOCS.glob("*.md")],
    ids=lambda p: p.name,
)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        text = path.read_text().lower().replace("-", " ") if anchor else ""
        assert not anchor or f"# {anchor.replace('-', ' ')}\n" in text


def test_the_commands_and_the_python_run(toy, tmp_path):
    shutil.copytree(toy, tmp_path, dirs_exist_ok=True)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    commands = "".join(examples("usage.md", "sh") + examples("raw-text.md", "sh"))
    python = "".join(examples("usage.md", "python") + examples("sklearn.md", "python"))
    for program, script in ((["sh", "-e"], commands), ([sys.executable], python)):
        result = subprocess.run(
            [*program, "-c", script], cwd=tmp_path, env=environment, capture_output=True
        )
        assert result.returncode == 0, result.stderr.decode()
    (shown,) = examples("raw-text.md", "json")
    assert json.loads((tmp_path / "ada.jsonl").read_text()) == json.loads(shown)


def test_the_configs_and_templates_are_valid(write):
    for name in ("train", "test"):
        write(f"{name} O\n", f"data/{name}.conll")
    for text in [*examples("configuration.md", "yaml"), *examples("sweeps.md", "yaml")]:
        assert Plan(ConfigFiles([write(text, "mine.yaml")], {}).config()).runs
    included = template_text(str(write(examples("features.md", "text")[0], "mine.txt")))
    assert parse_templates(included, "docs").groups[-2:] == ["conjunctions", "mine"]
    assert parse_templates(examples("features.md", "text")[1], "docs").groups == [
        "words",
        "spelling",
    ]


def test_the_manuals_mixing_rule_and_its_config_make_a_plan(write, tmp_path):
    write(examples("own-method.md", "python")[0], "outer_momentum.py")
    command = (
        "-m",
        "mixtron",
        "status",
        "--configfile",
        write(examples("own-method.md", "yaml")[0], "m.yaml"),
    )
    said = subprocess.check_output([sys.executable, *command], cwd=tmp_path, text=True)
    assert said.startswith(f"0 done, {4 * 3 * (1 + 2 + 2 * 4)} to do")
    shipped = [sys.executable, *command[:-1], "config/momentum/momentum.yaml"]
    assert subprocess.check_output(shipped, cwd=tmp_path).startswith(b"0 done, 156 to do")


def test_the_rule_graph_has_every_rule():
    rules = "".join(path.read_text() for path in (bundled.WORKFLOW / "rules").iterdir())
    (graph,) = examples("architecture.md", "mermaid")
    assert set(re.findall(r"^ *rule (\w+):", rules, re.MULTILINE)) <= set(re.findall(r"\w+", graph))


def test_the_manual_has_the_reports_deviations():
    files = [STUDIES[name] for name in PAPERS]
    ways = [*((file, "ours") for file in files), (STUDIES["mcdonald2010"], "fixed")]
    studies = (file.study(file.options_model(protocol=name), [1], 1) for file, name in ways)
    listed = [line for study in studies for line in study.deviations]
    page = " ".join((DOCS / "reproducing.md").read_text().replace("`", "").split())
    assert [line for line in listed if line not in page] == []
    assert listed


def test_the_tutorial_prints_what_it_shows(tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for step in re.split(r"(?m)^\$ ", "".join(examples("tutorial.md", "console")))[1:]:
        command, _, shown = step.partition("\n")
        if command.startswith("cd "):
            tmp_path /= command[3:]
            continue
        merged = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        said = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, check=True, **merged
        ).stdout
        assert re.match(
            ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown))), said, re.DOTALL
        ), said


def test_the_findings_are_those_of_the_reference(monkeypatch):
    """If not, run scripts/findings.py."""
    monkeypatch.syspath_prepend(bundled.ROOT / "scripts")
    pages = runpy.run_path(str(bundled.ROOT / "scripts/findings.py"))["pages"]()
    assert {path: path.read_text() for path in pages} == pages


def test_the_citation_is_of_this_version():
    assert f"\nversion: {__version__}\n" in (bundled.ROOT / "CITATION.cff").read_text()
