"""A researcher's sweep from end to end: lexicons, a search, named test sets, folds, a failure."""

import shutil

import pytest
from reading import assert_they_fit, opened
from reproducing import reproduce, table, trained_at

import mixtron

CONFIG = """
seeds: [1]
plugins: [fragile.py]
corpora:
  my (own) text: {task: ner, train: train.conll, dev: dev.conll, tests: {one: test.conll, two: dev.conll}}
sweeps:
  tuned:
    base: {features: mine.txt, learner: ssvm, epochs: 2, gazetteer: names.txt, induce: train, classes: 9}
    variants: {plain: {without: [gazetteer, induced]}, fragile: {features: fragile.txt}}
    search: {c: {low: 0.001, high: 1, log: true}}
    trials: 2
  folded: {base: {features: "<b></script>&.txt", epochs: 1}, variants: {"<i>$": {order: 0}}, folds: 3}
"""
PLUGIN = """
from pathlib import Path
from mixtron.features.attributes import ATTRIBUTES, Attribute
ATTRIBUTES.register("fragile", Attribute(lambda text: Path("mended").read_text() + text[:1]))
"""


@pytest.fixture(scope="module")
def swept(tmp_path_factory, toy):
    folder = tmp_path_factory.mktemp("swept")
    shutil.copytree(toy, folder, dirs_exist_ok=True)
    files = {
        "mine.yaml": CONFIG,
        "fragile.py": PLUGIN,
        "fragile.txt": "word[0].fragile",
        "mine.txt": 'include words\nword[0].matches("^[A-Z]")',
        "<b></script>&.txt": "word[0]",
        "names.txt": "new york\tLOC\n",
    }
    (folder / "<b><").mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    said = reproduce(folder, "--configfile", "mine.yaml", "--keep-going", "--retries=0", code=1)
    partial = table(folder, "tuned", "mine"), (folder / "results/mine/report.html").read_text()
    before = trained_at(folder)
    (folder / "mended").write_text("")
    reproduce(folder, "--configfile", "mine.yaml")
    assert before.items() < trained_at(folder).items()
    return folder, said, partial


def test_a_failed_run_leaves_tables_and_a_report_that_say_what_is_missing(swept):
    folder, said, (rows, page) = swept
    assert rows["variant"].to_list() == ["base", "plain"]
    for text in (said, page):
        assert "2 of 12 runs failed" in text and "tuned on my (own) text, fragile" in text
    assert "Incomplete" not in (folder / "results/mine/report.html").read_text()
    assert "Incomplete" not in (folder / "results/mine/tables/folded.md").read_text()
    assert (folder / "results/mine/models/my-own-text.model").exists()


def test_each_variant_has_its_own_best_trial(swept):
    rows, trials = (
        mixtron.results(swept[0] / "results/mine", name) for name in ("tuned", "tuned-trials")
    )
    best = trials.loc[trials.groupby("variant", sort=False)["dev"].idxmax()]
    assert (
        rows[["variant", "c", "dev"]].values.tolist()
        == best[["variant", "c", "dev"]].values.tolist()
    )
    assert trials["c"].nunique() == 2 and "test" not in trials


def test_any_runs_model_loads_and_gives_the_scores_of_each_named_test_set(swept):
    folder = swept[0]
    runs, base = mixtron.results(folder / "results/mine"), table(folder, "tuned", "mine").iloc[0]
    assert runs["model"].notna().all() and sorted(set(runs["fold"].dropna())) == [1, 2, 3]
    chosen = runs.query(
        "c == @base.c and features == 'mine.txt' and weights == 'averaged' and without == 'none'"
    )
    model = mixtron.load(chosen["model"].item())
    for name, file in (("one", "test.conll"), ("two", "dev.conll")):
        found = mixtron.score(folder / file, model.predict(folder / file), task="ner")
        assert found["f1"] == pytest.approx(base[f"test_{name}"], abs=1e-3)


def test_each_named_test_set_shows_its_own_difference(swept):
    scores, changes = (table(swept[0], name, "mine") for name in ("tuned", "tuned-differences"))
    shown = (swept[0] / "results/mine/tables/tuned-differences.md").read_text()
    for name in ("one", "two"):
        difference = changes[f"test_{name}_difference"][1]
        assert difference == pytest.approx(scores[f"test_{name}"].diff()[1], abs=1e-3)
        assert f"test {name} interval" in shown and f"{difference:+.2f}" in shown


def test_users_text_stays_text_in_the_browser_and_in_latex(swept, tmp_path):
    with opened(swept[0] / "results/mine/report.html") as page:
        assert "features=<b></script>&.txt" in page.inner_text("#run-table")
        assert page.get_by_role("cell", name="<i>$", exact=True).count() == 2
        page.fill("#filter", "folded <i>$ fold 2")
        assert page.locator("#run-table tbody tr").count() == 2
        assert "is the best of 3 on dev" in page.inner_text(".lead >> nth=0")
        assert "fold 3 in 2 of the runs, seed 1 in 6 of the runs" in page.inner_text("dl")
        assert page.locator("td b, td i, .note b").count() == 0
    assert_they_fit(
        [path.read_text() for path in swept[0].glob("results/mine/tables/*.tex")], tmp_path
    )
