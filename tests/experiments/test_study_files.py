"""A study that is one YAML file: its options, its mistakes, and its results."""

import re

import pytest
from reproducing import trained

from mixtron import InputError, bundled
from mixtron.config.extensions import Registry
from mixtron.experiments.plan import Plan
from mixtron.experiments.study_files import StudyFile
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.report.outputs import write_outputs
from mixtron.report.table_files import read_table

PAGE = (bundled.ROOT / "docs/architecture.md").read_text()
EXAMPLES = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)
START = "title: Mine\nusual_corpora: [demo-ner]\n"
ARMS = "arms:\n  ner:\n    - grid: {order: [0, 1]}\n"
VIEW = "views:\n  - {view: forest, name: f, caption: F}\n"
CLAIM = """variants: {pruned: {cutoff: 2}, same: {cutoff: 0}}
claims:
  c: {text: T, a: {variant: base}, b: """


@pytest.fixture
def plan(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def plan(study, config=""):
        studies = Registry("study", {"mine": StudyFile(write(study, "mine.yaml"))})
        monkeypatch.setattr("mixtron.studies.STUDIES", studies)
        return Plan(ConfigFiles([write(f"run: [mine]\n{config}", "c.yaml")], {}).config())

    return plan


def test_options_fill_in_values_texts_lists_and_choices(plan):
    study = """
options:
  cutoffs: {default: [5, 2, 2], ascending: true, description: ""}
  size: {default: small, choices: [small, large], description: ""}
base: {epochs: {$size: {small: 2, large: 9}}}
grid: {cutoff: [0, $cutoffs]}
"""
    made = plan(START.replace("Mine", "A $size one") + study, "mine: {size: large}")
    design = made.designs["mine"]
    arms = design.arms
    assert design.study.title == "A large one"
    assert [arm.label for arm in arms[-3:]] == [{"variant": "grid", "cutoff": n} for n in (0, 2, 5)]
    assert {arm.runs[0].settings.epochs for arm in arms} == {9}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("varaints: {}", "3: unknown key 'varaints'; did you mean 'variants'"),
        ("base: {}\nvariants:\n  a: {ordr: 2}", "5: .*unknown setting 'ordr'"),
        ("base: {epochs: $epocs}", "3: unknown option 'epocs'"),
        ("options:\n  n: {default: 0, description: ''}", "4: .*greater than 0"),
        ("options:\n  n: {default: 1}", "4: description: Field required"),
        (ARMS + "      setings: {}", "6: unknown key 'setings'"),
        (ARMS + "      method: {id: nothing}", "6: .*should be one of"),
        (ARMS, "3: .*its `views`"),
        ("claims:\n  c: {text: T, a: {}, b: {}, expect: best}", "4: .*should be 'better'"),
        ("views:\n  - {view: table, name: t, caption: C, by: a}", "4: .*columns: Field required"),
        ("base: {epochs: {$workers: {1: 2}}}", "3: .*no entry for 4"),
        (ARMS + VIEW + "base: {order: 0}", "8: `base` is for a sweep"),
        ("differences: [{against: {variant: base}}]", "3: .*its `views`"),
        (ARMS + VIEW + "differences: [{against: {order: 2}}]", "8: .*unknown order '2'"),
        (ARMS + "views:\n  - {view: curves, name: c, caption: C, y: dev}", "7: .*`x` and `y`"),
        (CLAIM + "{variant: prunned}}", "5: .*unknown variant 'prunned'; did you mean 'pruned'"),
        (CLAIM + "{varient: pruned}}", "5: .*unknown column 'varient'"),
        (CLAIM + "{variant: same}}", "5: .*are the same runs"),
        ("tasks: [nre]", "3: unknown task 'nre'"),
    ],
)
def test_a_mistake_is_named_with_its_line(plan, text, message):
    with pytest.raises(InputError, match=f"mine.yaml:{message}"):
        plan(START + text)


def test_the_manuals_study_gives_tables_a_figure_and_a_verdict(plan):
    made = trained(plan(EXAMPLES[0], "seeds: [1, 2]\nmine: {corpora: demo-ner, epochs: 2}"))
    write_outputs(made)
    scores, verdicts = (read_table(made.folder / f"tables/{n}.tsv") for n in ("mine", "verdicts"))
    assert verdicts["difference"].item() == pytest.approx(scores["test"].diff().iloc[1], abs=1e-3)
    assert all((made.folder / f"figures/{name}.pdf").exists() for name in made.figures)


def test_the_manuals_arms_give_a_table_and_two_plots(plan):
    made = trained(plan(START + EXAMPLES[1].replace("$epochs", "1"), "seeds: [1]"))
    write_outputs(made)
    table = read_table(made.folder / "tables/cutoffs.tsv")
    assert list(table["difference"].isna()) == [True, False, False] * 2
    assert [(made.folder / f"figures/{name}.pdf").exists() for name in made.figures] == [True] * 2


def test_the_trials_that_any_fold_chose_are_marked_and_keep_their_digits(plan):
    search = "base: {epochs: 1, learner: ssvm}\nsearch: {c: {low: 0.001, high: 0.004}}\n"
    made = trained(plan(START + search + "trials: 3\nfolds: 3\n"))
    write_outputs(made)
    scores, trials = (read_table(made.folder / f"tables/{n}.tsv") for n in ("mine", "mine-trials"))
    chosen = {float(c) for c in str(scores["c"].item()).split(",")}
    assert set(trials["c"][trials["chosen"]]) == chosen
    assert all(str(c) in (made.folder / "tables/mine-trials.md").read_text() for c in chosen)
