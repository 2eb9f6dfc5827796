"""A report of which some runs are missing has all the rest, and says what it lacks."""

import json
import re

import pytest
from reproducing import trained

import mixtron
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.report import figures
from mixtron.report.outputs import write_outputs

CONFIG = """seeds: [1, 2]
run: [s, t, mcdonald2010]
mcdonald2010: {corpora: demo-ner, shards: 3, epochs: 2, shard_counts: []}
sweeps:
  s: {corpora: demo-ner, base: {epochs: 2}, variants: {flat: {order: 0}, idle: {variance: 3}}}
  t: {corpora: demo-ner, base: {epochs: 2}, variants: {patient: {patience: 9}, raw: {weights: last}}}
"""


@pytest.fixture(scope="module")
def done(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gaps")
    (folder / "mine.yaml").write_text(CONFIG)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        yield trained(ConfigFiles([folder / "mine.yaml"], {}).plan())


@pytest.fixture
def report(done, monkeypatch):
    def save(figure, path, suffix):  # drawing takes most of the time
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_name(f"{path.name}.{suffix}").touch()

    def without(runs):
        monkeypatch.setattr("mixtron.report.outputs.is_done", lambda run: run not in runs)
        write_outputs(done)
        return (done.folder / "report.html").read_text()

    monkeypatch.setattr(figures, "_save", save)
    return without


def runs_of(plan, study, **label):
    return next(arm.runs for arm in plan.designs[study].arms if label.items() <= arm.label.items())


def test_a_variant_that_changes_nothing_is_named_and_rows_have_their_own_names(report):
    page = report([])
    assert re.findall(r"&#34;(\w+)&#34; scores exactly as the base", page) == ["patient"]
    runs = json.loads(re.search(r'id="run-data".*?>(.*?)</script>', page)[1])["runs"]
    assert {run["weights"] for run in runs if "t: raw" in run["name"]} == {"last"}
    assert any("serial, one shard" in run["name"] for run in runs)


def test_a_base_may_lack_a_seed_or_all(done, report):
    base = runs_of(done, "s", variant="base")
    page = report(base[1:])
    assert "s on demo-ner, base (1 of 2 replicates)" in page
    assert "variance has no effect in idle" in page
    assert mixtron.results("mine", "s")["seed_count"].tolist() == [1, 2, 1]
    assert mixtron.results("mine", "s-differences")["difference"].notna().all()
    assert "s on demo-ner, base;" in report(base)
    assert mixtron.results("mine", "s")["variant"].tolist() == ["flat"]


@pytest.mark.parametrize("system", ["serial", "subsample", "iterative"])
def test_a_study_keeps_its_other_rows(done, report, system):
    assert f"system={system}" in report(
        runs_of(done, "mcdonald2010", system=system, mixing="uniform")
    )
    rows = mixtron.results("mine", "mcdonald2010").query("mixing == 'uniform'")
    assert {*rows["system"]} == {"serial", "subsample", "mix", "iterative"} - {system}


def test_with_nothing_to_show_the_old_report_is_marked(done, report):
    assert "Out of date" not in report([])
    report(list(done.runs.values()))
    assert report(list(done.runs.values())).count("Out of date") == 1
