"""Runs the pipeline in a folder, and reads what it left there."""

import re
import subprocess
import sys

import pandas as pd

from mixtron.experiments.execute import execute
from mixtron.parallel.communicator import Communicator
from mixtron.pipeline import steps
from mixtron.pipeline.rule_inputs import corpus_json
from mixtron.pipeline.snapshot import Snapshot

COMMAND = [sys.executable, "-m", "mixtron", "reproduce"]


def reproduce(folder, *arguments, code=0):
    result = subprocess.run([*COMMAND, *arguments], cwd=folder, capture_output=True, text=True)
    assert result.returncode == code, result.stderr
    return result.stdout + result.stderr


def table(folder, name, config="demo"):
    return pd.read_csv(folder / "results" / config / "tables" / f"{name}.tsv", sep="\t")


def files_in(folder):
    """Return every file and folder under results/, with the time of its last change."""
    return {path: path.stat().st_mtime_ns for path in (folder / "results").rglob("*")}


def planned_rules(folder, *arguments):
    """Return the rules that a dry run has jobs for, and check that it changes no result."""
    before = files_in(folder)
    said = reproduce(folder, *arguments, "--dry-run")
    assert files_in(folder) == before
    return set(re.findall(r"^(\w+) +\d+$", said, re.MULTILINE)) - {"total"}


def trained_at(folder):
    return {
        path.parent.name: path.stat().st_mtime_ns
        for path in folder.glob("results/runs/*/scores.json")
    }


def prepared(plan):
    """Read a plan's corpora in this process."""
    for name, corpus in plan.corpora.items():
        steps.prepare(Snapshot.of(plan), name, corpus.key, corpus_json(plan, corpus.key))
    return plan


def trained(plan):
    """Train a plan's runs in this process."""
    for run in prepared(plan).runs.values():
        execute(run, Communicator(), run.folder)
    return plan
