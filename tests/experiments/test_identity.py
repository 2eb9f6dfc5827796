"""A run's name comes from content, and its jobs see the content that it was named by."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from reproducing import prepared, trained

import mixtron
from mixtron import InputError, bundled, migrate
from mixtron.corpus.table import Corpus
from mixtron.experiments.execute import ModelKeeping, execute
from mixtron.experiments.plan import Plan
from mixtron.experiments.results import results_frame, where
from mixtron.features.extractor import Extractor
from mixtron.features.template_files import FROZEN_INPUTS, PRESETS
from mixtron.parallel.communicator import Communicator
from mixtron.pipeline import steps
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.pipeline.rule_inputs import corpus_json
from mixtron.pipeline.snapshot import Snapshot
from mixtron.report.outputs import write_outputs
from mixtron.runs import run as runs
from mixtron.runs.corpus_keys import corpus_key
from mixtron.runs.features import cached_features
from mixtron.runs.stored import StoredRun, is_done
from mixtron.sources.registry import registry

RELEASED = bundled.ROOT / "tests/pipeline/released"
OWN = "seeds: [1]\ncorpora: {own: {task: ner, train: own.conll}}\n"
AS_STORED = OWN.replace("own.conll", "own-train.conll, dev: own-dev.conll, test: own-test.conll")


@pytest.fixture
def plan(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for path in RELEASED.glob("*.conll"):
        shutil.copy(path, tmp_path)
    yield lambda text, own=OWN: Plan(ConfigFiles([write(own + text, "mine.yaml")], {}).config())
    FROZEN_INPUTS.clear()


def test_a_registered_corpus_keeps_its_name_only_while_it_is_read_as_it_was():
    wsj, spanish = (registry().corpora[name] for name in ("wsj-pos", "conll2002-es"))
    assert corpus_key("wsj-pos", wsj, None) == "wsj-pos"
    assert corpus_key("wsj-pos", wsj.model_copy(update={"label_column": "2"}), None) != "wsj-pos"
    for name in ("conll2002-es", "conll2002-nl"):  # version 1 read them as Latin-1
        assert corpus_key(name, registry().corpora[name], None) != name
    assert spanish.encoding == "utf-8"


def test_a_new_version_of_the_results_renames_every_run(plan, monkeypatch):
    text = "run: [s, theorems]\nsweeps: {s: {corpora: [own, demo-pos]}}"
    before = plan(text).runs
    monkeypatch.setattr(runs, "RESULT_CHANGES", ("another",))
    assert len(before) == 4
    assert before.keys().isdisjoint(plan(text).runs)


def test_a_preset_and_a_file_copy_of_it_are_different_runs(plan):
    shutil.copy(PRESETS / "ner.txt", "copy.txt")
    assert len(plan("sweeps: {s: {grid: {features: [ner, copy.txt]}}}").runs) == 2


def test_jobs_use_the_templates_that_the_plan_was_made_with(plan, write):
    text = "sweeps: {s: {base: {features: t.txt, hash_bits: 14, epochs: 2}}}"
    write("word[0]\npos[0]", "t.txt")
    first = trained(plan(text))
    (run,), snapshot = first.runs.values(), Snapshot.of(first).save()
    expected = StoredRun(run.folder).scores["weights"]
    shutil.rmtree(run.folder)
    write("bias", "t.txt")
    assert plan(text).runs.keys() != first.runs.keys()
    execute(Snapshot.activate(snapshot).run(run.name), Communicator(), run.folder)
    assert StoredRun(run.folder).scores["weights"] == expected
    assert Snapshot.activate(snapshot).plan().runs.keys() == first.runs.keys()


def test_a_corpus_that_is_edited_under_a_running_pipeline_is_refused(plan, write):
    made = plan("sweeps: {s: {}}")
    write(Path("own.conll").read_text() + "a DT B-NP O\n", "own.conll")
    with pytest.raises(InputError, match="edited after the pipeline started"):
        prepared(made)


def test_an_earlier_run_is_not_taken_over_if_its_corpus_was_read_differently(plan):
    shutil.copytree(RELEASED / "stored", "results")
    sweep = "sweeps: {s: {base: {features: words, epochs: 2}}}"
    (drawn,) = prepared(plan(sweep)).runs.values()
    assert not migrate.adopt_earlier_result(
        drawn
    )  # whose dev and test were drawn sentence by sentence
    (run,) = prepared(plan(sweep, AS_STORED)).runs.values()
    path = Path("results/corpora", run.corpus, "test.bin")
    test = Corpus.load(path)
    test.with_columns({"word": test.column("word").renamed(str.upper)}).save(path)
    assert not migrate.adopt_earlier_result(run)
    test.save(path)
    assert migrate.adopt_earlier_result(run)
    assert is_done(run)


def test_an_earlier_run_is_not_taken_over_by_another_task(plan, write):
    shutil.copytree(RELEASED / "stored", "results")
    made = plan("sweeps: {s: {base: {features: words, epochs: 2}}}", AS_STORED)
    (run,) = prepared(made).runs.values()
    (spec,) = Path("results/runs").glob("own-*/spec.json")
    spec.write_text(spec.read_text().replace('"task": "ner"', '"task": "chunk"'))
    assert not migrate.adopt_earlier_result(run)


def test_the_report_says_what_test_shares_with_dev_and_train(plan, write):
    seen = Path("own-train.conll").read_text().split("\n\n")[0]
    write(f"{Path('own-test.conll').read_text()}{seen}\n", "held.conll")
    own = OWN.replace("own.conll", "own-train.conll, dev: held.conll, test: held.conll")
    made = trained(plan("sweeps: {s: {base: {epochs: 1}}}", own))
    write_outputs(made)
    page = (made.folder / "report.html").read_text()
    assert "dev is the same as test" in (made.folder / "summary.txt").read_text()
    row = page.partition("test sentences also in train")[2]
    assert re.findall(r"<td[^>]*>(.*?)</td>", row)[4] == "1"


def test_a_runs_models_carry_a_segmenter(plan, write):
    write("".join(f"青山镇 B-LOC\n很 O\n漂亮 O\n{n} O\n\n" for n in range(20)), "own.conll")
    made = prepared(plan("sweeps: {s: {base: {epochs: 1}}}"))
    (run,) = made.runs.values()
    execute(run, Communicator(), run.folder, ModelKeeping(made.folder, every_model=True))
    (found,) = mixtron.load(run.folder / "averaged.model").annotate("青山镇很漂亮")
    assert [token["text"] for token in found["tokens"]] == ["青山镇", "很", "漂亮"]


def test_edited_downloads_are_never_read(plan):
    made = plan("sweeps: {s: {corpora: demo-pos}}")
    Path("results/downloads/generated").mkdir(parents=True)
    for split in ("train", "dev", "test"):
        Path(f"results/downloads/generated/{split}.conll").write_text("a X\n")
    steps.prepare(Snapshot.of(made), "demo-pos", "demo-pos", corpus_json(made, "demo-pos"))
    assert len(Corpus.load(Path("results/corpora/demo-pos/test.bin"))) == 150


@pytest.mark.parametrize("damage", ["version 1", "an id", "cut off", "missing", "header"])
def test_damaged_features_are_extracted_again(tmp_path, damage):
    (stored,) = (RELEASED / "stored/features").iterdir()
    train = Corpus.load(next(RELEASED.glob("stored/corpora/*/train.bin")))
    blank, folder = Extractor.for_corpus(train, "words", ()), tmp_path / "features"
    shutil.copytree(stored, folder)
    if damage != "version 1":
        cached_features(folder, blank, train)
    path = folder / ("predicates.bin" if damage == "header" else "nodes.npy")
    content = path.read_bytes()
    path.write_bytes(content[:-40] if damage == "cut off" else content[:-4] + b"\1\0\0\0")
    if damage == "missing":
        path.unlink()
    for _ in range(2):
        found = cached_features(folder, blank, train)[1].nodes
        np.testing.assert_array_equal(found, np.load(stored / "nodes.npy"))
    assert isinstance(found.base, np.memmap)


def test_rows_show_the_shards_that_a_run_had_and_no_row_repeats_another(plan):
    study = "mcdonald2010: {protocol: ours, epochs: 2, shard_counts: [50, 100]}"
    made = trained(plan(f"run: [mcdonald2010]\n{study}"))
    results = results_frame(made.designs["mcdonald2010"].arms, made.corpora)
    by_error = where(results, {"system": "iterative", "mixing": "error", "weights": "last"})
    assert list(by_error["shards"]) == [10, 32]
    assert list(where(results, {"system": "mix"})["mixing"]) == ["uniform", "uniform", "error"]


def test_the_best_recipe_gives_way_to_many_labels_as_train_does(plan, write):
    tokens = [f"a{n} B-{n}\nb I-{n}\nc I-{n}\nd O\ne{n} B-{n}\n\n" for n in range(20)]
    write("".join(tokens * 3), "own.conll")
    made = trained(plan("sweeps: {s: {base: {recipe: best, epochs: 1}}}"))
    order = results_frame(made.designs["s"].arms, made.corpora)["order"].item()
    assert order == mixtron.train("own.conll", task="ner", epochs=1).settings["order"] == 1


def test_a_parser_on_upstream_taggers_equals_one_that_trains_its_own(plan, toy, write):
    settings = {"tags": "predicted", "hash_bits": 14, "epochs": 2, "fraction": 0.5}
    config = {
        "task": "parse",
        "train": str(toy / "dev.trees"),
        **{split: str(toy / "test.trees") for split in ("dev", "test")},
    }
    text = json.dumps(
        {"seeds": [1], "corpora": {"own": config}, "sweeps": {"s": {"base": settings}}}
    )
    made = trained(Plan(ConfigFiles([write(text, "p.yaml")], {}).config()))
    *taggers, parser = made.runs.values()
    assert (len(taggers), tuple(taggers)) == (6, parser.upstream)
    baseline = {"features": "arcs", "learner": "perceptron", "order": 1, "projective": False}
    model = mixtron.train(config["train"], dev=config["dev"], task="parse", **settings, **baseline)
    found = mixtron.score(config["test"], model.predict(config["test"]), task="parse")["uas"]
    assert StoredRun(parser.folder).scores["weights"]["averaged"]["test"] == pytest.approx(found)
