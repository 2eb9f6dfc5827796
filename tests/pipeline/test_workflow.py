"""The whole pipeline on the demo corpus, as a user runs it."""

import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from reading import assert_they_fit, opened
from reproducing import reproduce, table

import mixtron
from mixtron import bundled
from mixtron.experiments.chosen import save_chosen_model
from mixtron.experiments.plan import Plan
from mixtron.pipeline.config_files import ConfigFiles

SURFACE = yaml.safe_load((bundled.ROOT / "tests/surface.yaml").read_text())
DEMO = ["--configfile", "config/demo.yaml"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("the démo")
    return folder, reproduce(folder, *DEMO)


def test_the_demo_writes_what_the_contract_names(demo):
    folder, said = demo
    for name in ("collins2002", "mcdonald2010", "verdicts", "claims", "runs"):
        assert all(
            (folder / f"results/demo/tables/{name}.{s}").exists() for s in ("tsv", "md", "tex")
        )
    for expected in (
        "Perceptron, averaged",
        "iterative",
        "generated toy text",
        "results/demo/report.html",
    ):
        assert expected in said
    assert "rule train_run" not in said
    figures = {
        path.suffix: path for path in (folder / "results/demo/figures").glob("collins2002-*")
    }
    assert figures[".png"].read_bytes().startswith(b"\x89PNG")
    assert figures[".pdf"].read_bytes().startswith(b"%PDF")
    page = (folder / "results/demo/report.html").read_text()
    assert re.findall(r'<h2 id="(\w+)"', page) == [
        "replication",
        "verdicts",
        "evidence",
        "runs",
        "deviations",
        "provenance",
    ]
    assert not re.search(r' (src|href)="(?!data:|#)', page)


METHODS = """
run: [voting, kernels, logistic, reranking, delay, skipchain, best]
seeds: [1]
threads: 1
pack_minutes: 5
voting: {corpora: demo-ner, epochs: 2}
kernels: {corpora: demo-ner, epochs: 2, degrees: [2]}
logistic: {corpora: demo-ner, epochs: 2, hash_bits: [14]}
reranking: {corpora: demo-ner, epochs: 2, nbest: 5, scales: [1]}
delay: {corpora: demo-ner, epochs: 2, delays: [100]}
skipchain: {corpora: demo-ner, epochs: 2}
best: {corpora: demo-ner, candidates: {ner: [{epochs: 2}]}}
"""


@pytest.fixture(scope="module")
def methods(demo):
    (demo[0] / "methods.yaml").write_text(METHODS)
    reproduce(demo[0], "--configfile", "methods.yaml")
    return demo[0]


def test_the_other_methods_run_and_hang_together(methods, ner):
    reranking = table(methods, "reranking", "methods").set_index(["method", "nbest"])["test"]
    assert reranking["baseline", 1] < reranking["oracle", 2] <= reranking["oracle", 5]
    # Its tagger is trained by MaxEnt on the baseline's features, as a user can train it.
    settings = {"learner": "maxent", "epochs": 100, "order": 1, "scheme": "iob2", "features": "ner"}
    tagger = mixtron.train(ner["train"], task="ner", **settings)
    expected = mixtron.score(ner["test"], tagger.predict(ner["test"]), task="ner")["f1"]
    assert reranking["baseline", 1] == pytest.approx(expected, abs=1e-3)
    assert len(list(methods.glob("results/runs/demo-ner-train-fold-*/label.model"))) == 5 + 1
    regret = table(methods, "delay-regret", "methods")
    assert len(regret.query("0 < regret <= regret_high < guarantee")) == 4
    assert list(regret.query("delay_tokens > delay")["step"]) == ["sentence"]
    skipping = table(methods, "skipchain", "methods").set_index("method").loc["skip chain"]
    assert skipping["decodings"] > skipping["expired"] == 0
    assert table(methods, "voting", "methods")["test"].max() < 15
    assert table(methods, "kernels", "methods")["test"].max() < 15


def test_a_variant_is_also_set_against_the_base_at_its_own_grid_point(methods):
    scores, changes = (
        table(methods, name, "methods").set_index(["variant", "hash_bits"])
        for name in ("logistic", "logistic-differences")
    )
    test, change = scores["test"], changes.loc["L-BFGS", 14]
    assert test["grid", 14] != test["base", 0]
    for column, other in (("difference", ("base", 0)), ("variant_difference", ("grid", 14))):
        assert change[column] == pytest.approx(test["L-BFGS", 14] - test[other], abs=1e-3)


def test_released_table_columns_stay(methods):
    """The tables of the other studies are checked where those are run."""
    paths = [p for p in methods.glob("results/[dm]*/tables/*.tsv") if p.stem in SURFACE["tables"]]
    assert len({path.stem for path in paths}) == 21
    for path in paths:
        assert set(pd.read_csv(path, sep="\t")) >= set(SURFACE["tables"][path.stem].split()), path


def test_another_workflow_imports_ours_as_a_module(demo):
    (example,) = re.findall(
        r"```snakemake\n(.*?)```", (bundled.ROOT / "docs/configuration.md").read_text(), re.DOTALL
    )
    (demo[0] / "theirs.smk").write_text(example)
    subprocess.run(
        [sys.executable, "-m", "snakemake", "-s", "theirs.smk", "-c", "2"],
        cwd=demo[0],
        check=True,
        capture_output=True,
    )
    assert "demo-ner" in (demo[0] / "paper/table.tex").read_text()
    listed = table(demo[0], "orders", "inner")[["variant", "order"]].to_numpy().tolist()
    assert listed == [["base", 1], ["grid", 2]]  # the grid's first point is the base


def test_snakemakes_lint_is_clean(tmp_path):
    assert "Congratulations" in reproduce(tmp_path, "--lint", "--config", "ranks=2")


def test_tables_and_claims_agree_with_the_stored_predictions(demo):
    folder, _ = demo
    runs = table(folder, "runs").query(
        "corpus == 'demo-pos' and learner == 'perceptron' and cutoff == 0"
    )
    errors = {}
    for weights, rows in runs.groupby("weights"):
        files = [folder / run / f"test-{weights}.txt.gz" for run in rows["folder"]]
        scores = [
            mixtron.score(mixtron.read(f, label_column=1), f, task="pos")["accuracy"] for f in files
        ]
        errors[weights] = 100 - sum(scores) / len(scores)
    collins = table(folder, "collins2002").set_index("method")
    assert collins.loc["perc-avg-cc0", "test"] == pytest.approx(errors["averaged"], abs=1e-3)
    claim = table(folder, "claims").set_index("claim").loc["averaging-helps"]
    assert claim["difference"] == pytest.approx(errors["last"] - errors["averaged"], abs=1e-3)
    assert claim["low"] < claim["difference"] < claim["high"]


def test_the_saved_models_label_raw_text(demo):
    folder, _ = demo
    models = {path.stem: mixtron.load(path) for path in folder.glob("results/demo/models/*.model")}
    assert "demo-ner" in models
    for model in models.values():
        (sentence,) = model.annotate("Baba dodo.")
        assert [token["text"] for token in sentence["tokens"]] == ["Baba", "dodo", "."]


def test_the_saved_model_is_the_one_that_dev_chose(demo, ner):
    folder, _ = demo
    model = mixtron.load(folder / "results/demo/models/demo-ner.model")
    scores = [
        mixtron.score(ner[s], model.predict(ner[s]), task="ner")["f1"] for s in ("dev", "test")
    ]
    runs = table(folder, "runs").query("corpus == 'demo-ner'")
    assert any(
        pytest.approx(scores, abs=1e-3) == list(row) for row in runs[["dev", "test"]].to_numpy()
    )
    assert scores[0] >= table(folder, "mcdonald2010")["dev"].max() - 1e-3


@pytest.mark.parametrize("corpus", ["demo-chunk", "demo-parse"])
def test_a_shortlisted_model_is_the_one_that_training_again_gives(
    demo, corpus, tmp_path, monkeypatch
):
    results = shutil.copytree(demo[0] / "results", tmp_path / "results") / "demo"
    assert "trained again" not in (results / f"logs/save_model/{corpus}.log").read_text()
    shutil.rmtree(results / "shortlists")
    monkeypatch.chdir(tmp_path)
    plan = Plan(ConfigFiles([bundled.CONFIG / "demo.yaml"], {}).config())
    save_chosen_model(plan, corpus, again := tmp_path / "again.model")
    assert again.read_bytes() == (results / f"models/{corpus}.model").read_bytes()


def test_a_second_run_has_nothing_to_do(demo):
    assert "Nothing to be done" in reproduce(demo[0], *DEMO, "--cores", "1")


def test_the_reference_is_refreshed_and_compared(demo):
    folder, _ = demo
    reproduce(folder, *DEMO, "refresh_reference")
    assert "all scores are within" in reproduce(folder, *DEMO, "compare_reference")
    path = folder / "results/reference/demo/collins2002.tsv"
    frame = pd.read_csv(path, sep="\t")
    frame.assign(test=frame["test"] + 1).to_csv(path, sep="\t", index=False)
    assert "demo-pos pos me-l2: test is" in reproduce(folder, *DEMO, "compare_reference", code=1)


def test_snakemakes_own_report_has_captions(demo):
    reproduce(demo[0], *DEMO, "--report", "snakemake.html")
    assert "95% interval and a verdict" in (demo[0] / "snakemake.html").read_text()


def test_the_reports_controls_work_by_keyboard_and_every_verdict_leads_somewhere(demo):
    with opened(demo[0] / "results/demo/report.html") as page:
        for target in page.eval_on_selector_all("a", "links => links.map(link => link.hash)"):
            assert page.locator(f'[id="{target[1:]}"]').count() == 1
        rows = page.locator("#run-table tbody tr:visible")
        assert rows.count() == len(table(demo[0], "runs"))

        page.get_by_role("link", name="Runs", exact=True).nth(1).press("Enter")
        assert {tuple(row.split("\t")[1:4:2]) for row in rows.all_inner_texts()} == {
            ("demo-pos", "perceptron")
        }
        legend = page.locator("#legend label").all_inner_texts()
        assert [name.split(", ")[-1] for name in legend] == ["averaged", "last"]
        assert "weights\taveraged\tlast" in page.inner_text("#comparison")

        page.locator("#legend input").first.press("Space")
        assert page.evaluate("[0, 1].map(i => Chart.getChart('curves').isDatasetVisible(i))") == [
            False,
            True,
        ]
        page.hover("#curves")
        page.wait_for_timeout(200)
        hovered = page.evaluate("Chart.getChart('curves').tooltip.dataPoints[0].dataset.label")
        assert hovered == legend[1]

        page.press("#reset", "Enter")
        page.fill("#filter", "demo-ner shards=4 LAST")
        wanted = table(demo[0], "runs").query(
            "corpus == 'demo-ner' and shards == 4 and weights == 'last'"
        )
        page.get_by_role("button", name="test", exact=True).press("Enter")
        shown = [float(row.split("\t")[-2]) for row in rows.all_inner_texts()]
        assert shown == pytest.approx(sorted(wanted["test"]), abs=0.006)

        assert page.locator("#legend label").count() == 0  # the chosen rows are now hidden

        page.set_viewport_size({"width": 360, "height": 700})
        page.wait_for_timeout(200)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_every_table_of_the_demo_fits_a_page(demo, tmp_path):
    tables = [path.read_text() for path in demo[0].glob("results/demo/tables/*.tex")]
    assert len(tables) > 10 and all(r"\label{tab:" in text for text in tables)
    assert_they_fit(tables, tmp_path)
