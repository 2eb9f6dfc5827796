"""What the pipeline does again after an edit, an upgrade or a kill, and what it refuses."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from reproducing import COMMAND, planned_rules, reproduce, table, trained_at

from mixtron import bundled


def test_a_mistake_in_the_config_stops_everything_at_once(write, tmp_path):
    said = reproduce(
        tmp_path, "--configfile", write("seeds: [1]\nrun: [nothing]", "c.yaml").name, code=2
    )
    assert re.fullmatch(r"mixtron: error: c.yaml:2: .*unknown study 'nothing'.*\n", said)
    assert not (tmp_path / "results").exists()


OWN = """
seeds: [1]
corpora:
  no: {task: ner, train: "mes données/it's {$one} <a>.txt"}
  other: {task: pos, train: mes données/two.txt, label_column: 1}
sweeps:
  s:
    base: {features: words, epochs: 3, learner: perceptron}
    variants: {"<b>$x$": {shards: 500}}
"""


@pytest.fixture
def own(toy, write):
    for name in ("it's {$one} <a>.txt", "two.txt"):
        write((toy / "dev.conll").read_bytes(), f"mes données/{name}")
    return ["--configfile", write(OWN, "own.yaml").name]


def test_own_corpora_rerun_exactly_what_an_edit_touches(own, toy, write, tmp_path):
    said = reproduce(tmp_path, *own)
    assert "seed 1 drew 15 for dev and 15 for test" in said
    assert "under 30 sentences, too few to trust" in said
    page = (tmp_path / "results/own/report.html").read_text()
    assert "&lt;b&gt;$x$" in page and "under 30 sentences, too few to trust" in page
    before, first = trained_at(tmp_path), table(tmp_path, "s", "own")
    assert set(table(tmp_path, "runs", "own")["shards"]) == {1, 120}  # of the 500 asked for

    def replace_by_an_older_file(name):
        os.utime(write((toy / name).read_bytes(), "mes données/two.txt"), (0, 0))
        shutil.rmtree(tmp_path / ".snakemake")
        reproduce(tmp_path, *own)
        return table(tmp_path, "s", "own")

    changed = replace_by_an_older_file("test.conll")["test"] != first["test"]
    assert list(first["corpus"][changed]) == ["other", "other"]
    after = trained_at(tmp_path)
    assert before.items() < after.items()
    assert [name[:5] for name in after.keys() - before] == ["other", "other"]
    pd.testing.assert_frame_equal(replace_by_an_older_file("dev.conll"), first)
    assert trained_at(tmp_path) == after


def test_results_of_version_1_are_kept_and_deleted_parts_are_rebuilt(tmp_path):
    released = bundled.ROOT / "tests/pipeline/released"
    shutil.copytree(released, tmp_path, dirs_exist_ok=True)
    (tmp_path / "stored").rename(tmp_path / "results")
    arguments = "--configfile", "own.yaml", "--config", "pack_minutes=5"

    def curves():
        """Their times differ whenever a run is trained again."""
        return {path.read_text() for path in tmp_path.glob("results/runs/*/curve.tsv")}

    def check_tables():
        for name in ("s", "theorems"):
            expected = pd.read_csv(released / f"{name}.tsv", sep="\t")
            pd.testing.assert_frame_equal(table(tmp_path, name, "own"), expected, check_dtype=False)

    stored = curves()
    # The run on the user's own corpus is recognised only once that corpus has been read.
    rules = planned_rules(tmp_path, *arguments, "run=s", "sweeps={s: {corpora: demo-pos}}")
    assert "adopt_results" in rules and "train_run" not in rules
    reproduce(tmp_path, *arguments)
    check_tables()
    assert curves() == stored

    patterns = (
        "own/tables/s.tex",
        "own/figures/s-own.pdf",
        "runs/demo*/counts.bin",
        "corpora/demo*/dev.bin",
    )
    lost = [path for pattern in patterns for path in tmp_path.glob(f"results/{pattern}")]
    for path in lost:
        path.unlink()
    shutil.rmtree(tmp_path / "results/downloads/generated")
    reproduce(tmp_path, *arguments[:2])
    check_tables()
    assert [path.exists() for path in lost] == [True] * 4
    assert len(curves() - stored) == 1

    reproduce(tmp_path, *arguments, "--delete-all-output")
    assert not [*tmp_path.glob("results/runs/*"), *tmp_path.glob("results/trials/*")]


def test_an_edit_to_a_study_remakes_its_tables_and_only_an_option_its_runs(
    write, tmp_path, monkeypatch
):
    for folder in ("src", "config", "workflow"):
        shutil.copytree(bundled.ROOT / folder, tmp_path / "copy" / folder)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "copy/src"))
    sweep = "{corpora: demo-pos, base: {features: words, epochs: 1}, variants: {b: {order: 0}}}"
    arguments = "--configfile", write(f"seeds: 1\nsweeps: {{s: {sweep}}}", "c.yaml").name
    reproduce(tmp_path, *arguments)
    first = trained_at(tmp_path)

    source = tmp_path / "copy/src/mixtron/experiments/sweep_views.py"
    source.write_text(source.read_text().replace("scores at the epoch", "Edited"))
    reproduce(tmp_path, *arguments)
    assert "Edited" in (tmp_path / "results/c/tables/s.md").read_text()
    assert trained_at(tmp_path) == first

    forced, other = first
    reproduce(tmp_path, *arguments, "--force", f"results/runs/{forced}/scores.json")
    again = trained_at(tmp_path)
    assert again[forced] > first[forced] and again[other] == first[other]

    of_another_config = write("{}", "results/runs/other/scores.json")
    assert "train_run" in planned_rules(tmp_path, *arguments, "--forceall")
    planned_rules(tmp_path, *arguments, "--delete-all-output")
    reproduce(tmp_path, *arguments, "--delete-all-output")
    assert list(tmp_path.glob("results/runs/*")) == [of_another_config.parent]


def test_packs_kills_and_cores_change_no_score(own, tmp_path):
    own += ["--config", "seeds=[1, 2]"]
    reproduce(tmp_path, *own, "pack_minutes=0", "--cores", "1")
    benchmarks = {path.name for path in tmp_path.glob("results/logs/train_run/*.tsv")}
    assert benchmarks == {f"{name}.benchmark.tsv" for name in trained_at(tmp_path)}
    assert "Nothing to be done" in reproduce(tmp_path, *own)
    expected = table(tmp_path, "s-differences", "own")
    shutil.rmtree(tmp_path / "results")
    packed = [*own, "--cores", "2"]
    process = subprocess.Popen(
        [*COMMAND, *packed], cwd=tmp_path, start_new_session=True, stderr=subprocess.DEVNULL
    )
    while process.poll() is None and not trained_at(tmp_path):
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGKILL)
    assert process.wait() == -signal.SIGKILL
    assert list((tmp_path / ".snakemake/locks").iterdir())
    finished = trained_at(tmp_path)
    reproduce(tmp_path, *packed)
    assert finished.items() <= trained_at(tmp_path).items()
    logs = [tmp_path / f"results/logs/train_run/{name}.log" for name in trained_at(tmp_path)]
    assert {path.read_text().count("stopped") for path in logs} == {1}
    pd.testing.assert_frame_equal(table(tmp_path, "s-differences", "own"), expected)


def test_a_live_runs_locks_are_left_alone(write, tmp_path):
    start = "from mixtron.pipeline.snakemake_adapter import *; remove_stale_locks()"
    command = [sys.executable, "-c", f"{start}; print(flush=True); input()"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as alive:
        alive.stdout.readline()
        lock = write("x", ".snakemake/locks/0.output.lock")
        subprocess.run(command, cwd=tmp_path, input=b"\n", check=True)
        assert lock.exists()
        alive.kill()
    subprocess.run(command, cwd=tmp_path, input=b"\n", check=True)
    assert not lock.exists()


def test_plain_snakemake_plans_at_the_top_and_we_import_nothing_heavy(tmp_path):
    def python(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)

    assert "train_run" in python("-m", "snakemake", "-s", bundled.ROOT / "Snakefile", "-n").stdout
    assert not (tmp_path / "results").exists()
    rules = (bundled.WORKFLOW / "rules/common.smk").read_text()
    imports = "; ".join(re.findall(r"^from mixtron.*", rules, re.MULTILINE))
    studies = "mixtron.studies.config_model()"
    loaded = python(
        "-c", f"import sys, mixtron; {imports}; {studies}; print(*sys.modules)"
    ).stdout.split()
    assert not {"numba", "pandas", "matplotlib"}.intersection(loaded)


def test_small_corpora_share_their_jobs_except_under_keep_going(toy, write, tmp_path):
    write((toy / "train.conll").read_text()[:6000].rpartition("\n\n")[0], "small.conll")
    corpora = {
        f"c{n}": {"task": "pos", "train": "small.conll", "label_column": 1} for n in range(6)
    }
    write(f"seeds: [1]\ncorpora: {corpora}\nsweeps: {{s: {{base: {{epochs: 1}}}}}}", "c.yaml")
    given, by_corpus = (
        ("--configfile", "c.yaml"),
        {"prepare_corpus", "extract_features", "save_model"},
    )
    assert by_corpus <= planned_rules(tmp_path, *given, "--keep-going")
    reproduce(tmp_path, *given)
    assert by_corpus.isdisjoint(path.parent.name for path in tmp_path.glob("**/*.benchmark.tsv"))
    assert len(table(tmp_path, "s", "c")) == len(list(tmp_path.glob("results/c/models/*"))) == 6
    assert not planned_rules(tmp_path, *given)
