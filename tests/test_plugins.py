"""The manual's plugin, used as a user would. Registries are global, so in processes of their own."""

import json
import re
import subprocess
import sys

import pandas as pd
import pytest

from mixtron import bundled

PAGE = (bundled.ROOT / "docs/architecture.md").read_text()
(PLUGIN,), (STUDY, _) = (
    re.findall(f"```{kind}\n(.*?)```", PAGE, re.DOTALL) for kind in ("python", "yaml")
)
CONFIG = """
plugins: mine.py
seeds: [1]
pack_minutes: 5
run: [orders, s]
corpora: {own: {task: terms, train: own.conll}}
sweeps:
  s:
    base: {features: t.txt, epochs: 2}
    variants: {wide: {learner: margin, gap: 30.0}}
"""
NAMES = """
from pathlib import Path
from mixtron.experiments.plan import Plan
from mixtron.pipeline.config_files import ConfigFiles
print(*Plan(ConfigFiles([Path("c.yaml")], {}).config()).runs)
"""


@pytest.fixture
def python(toy, write, tmp_path):
    write(PLUGIN, "mine.py")
    write(STUDY, "trigrams.yaml")
    write((toy / "dev.conll").read_bytes(), "own.conll")
    write("word[0].length\nword[0]\npos[0]\n", "t.txt")

    def python(*arguments, code=0):
        ran = subprocess.run(
            [sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True
        )
        assert ran.returncode == code, ran.stderr
        return ran.stderr if code else ran.stdout

    return python


def test_a_config_uses_a_plugins_study_task_rule_and_attribute(python, write, tmp_path, cli):
    write(CONFIG, "c.yaml")
    python("-m", "mixtron", "reproduce", "--configfile", "c.yaml")
    orders, runs = (
        pd.read_csv(tmp_path / f"results/c/tables/{n}.tsv", sep="\t") for n in ("orders", "runs")
    )
    assert orders[["task", "variant", "metric"]].to_numpy().tolist() == [
        ["terms", "base", "f1"],
        ["terms", "trigrams", "f1"],
    ]
    last = runs.query("features == 't.txt' and weights == 'last'").set_index("learner")
    curves = [pd.read_csv(tmp_path / folder / "curve.tsv", sep="\t") for folder in last["folder"]]
    assert last.loc["margin", "gap"] == 30
    assert (
        curves[1]["mistakes"].sum() > curves[0]["mistakes"].sum()
    )  # a wide margin is hard to keep

    model = tmp_path / "results/c/models/own.model"
    assert "needs the plugin mine" in cli("inspect", model).err
    assert (
        json.loads(python("-m", "mixtron", "inspect", model, "--json", "--plugin", "mine.py"))[
            "task"
        ]
        == "terms"
    )


def test_editing_what_a_plugin_imports_renames_just_the_runs_that_use_it(python, write):
    write(
        "{plugins: mine.py, seeds: 1, sweeps: {s: {corpora: demo-ner, variants: {a: {features: t.txt}, b: {learner: margin}}}}}",
        "c.yaml",
    )
    write(PLUGIN + "def later():\n    import helper\n", "mine.py")
    write("", "helper.py")
    before = python("-c", NAMES).split()
    write("edited = True", "helper.py")
    assert [a == b for a, b in zip(before, python("-c", NAMES).split(), strict=True)] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\n1 / 0", "p.py:2: ZeroDivisionError"),
        ("x = (", "p.py:1: SyntaxError"),
        (
            "from mixtron.tasks import TASKS\nTASKS.register('ner', None)",
            "p.py:2: .*'ner' exists already",
        ),
    ],
)
def test_a_broken_plugin_is_one_line(cli, write, source, cause):
    ran = cli("inspect", "x", "--plugin", write(source, "p.py"))
    assert ran.code == 2
    assert re.fullmatch(f".*{cause}.*\n", ran.err)
