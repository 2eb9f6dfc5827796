"""The shipped Slurm profile, with the real executor and stand-ins for Slurm's commands."""

import json
import re
import shutil
import subprocess
import sys

import pytest
from cluster import stand_in

from mixtron import bundled

pytest.importorskip("snakemake_executor_plugin_slurm")

CONFIG = """
seeds: [1]
sweeps:
  s: {corpora: demo-pos, base: {features: words, epochs: 9, learner: perceptron}}
"""
ON_SLURM = [
    f"--profile={bundled.WORKFLOW}/profiles/slurm",
    "--slurm-init-seconds-before-status-checks=1",
    "--seconds-between-status-checks=1",
]


def run(folder, environment, *arguments, python=sys.executable):
    """A run that hangs ends the test with TimeoutExpired."""
    command = [python, "-m", *map(str, arguments)]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, text=True, timeout=400
    )


def test_plain_snakemake_ends_when_jobs_are_cancelled_and_asks_for_our_memory(write, tmp_path):
    environment = stand_in.install(tmp_path / "slurm", ["CANCELLED by 0"])
    done = run(
        tmp_path,
        environment,
        *("snakemake", "-s", bundled.ROOT / "Snakefile", *ON_SLURM, "--retries=0"),
        *("--configfile", write(CONFIG, "c.yaml"), "--default-resources", "mem_mb_per_cpu=7"),
    )
    assert done.returncode == 1
    assert "'CANCELLED'" in done.stderr, done.stderr
    (asked,) = re.findall(r"--mem-per-cpu (\d+)", (tmp_path / "slurm/submitted").read_text())
    assert int(asked) > 500


def test_jobs_run_from_awkward_paths_with_no_home_and_failures_give_their_reason(write, tmp_path):
    """The installation, the working directory and the config all have {} and <> in their paths."""
    installed, folder = tmp_path / "{in} <stalled>", tmp_path / "{work} <results> {}"
    for part in ("src", "config", "workflow"):
        shutil.copytree(bundled.ROOT / part, installed / part)
    (installed / ".venv").symlink_to(sys.prefix)
    folder.mkdir()
    environment = stand_in.install(tmp_path / "slurm", ["OUT_OF_MEMORY"])
    done = run(
        folder,
        environment | {"PYTHONPATH": str(installed / "src")},
        *("mixtron", "reproduce", *ON_SLURM, "--configfile", write(CONFIG, "{a} <b>/{c}<d>.yaml")),
        *("--config", "name=n", "sweeps={s: {base: {epochs: 2}}}", "--until", "train_run"),
        python=installed / ".venv/bin/python",
    )
    assert done.returncode == 0, done.stderr + (tmp_path / "slurm/output").read_text()
    assert "OUT_OF_MEMORY" in done.stderr
    (spec,) = folder.glob("results/runs/*/spec.json")
    assert json.loads(spec.read_text())["settings"]["epochs"] == 2
    asked = re.findall(r"--mem (\d+)", (tmp_path / "slurm/submitted").read_text())
    assert int(asked[1]) == 2 * int(asked[0])
