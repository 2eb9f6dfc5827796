from pathlib import Path

import pytest

from mixtron import InputError, bundled
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.runs.run import Run, templates_of
from mixtron.settings import Settings
from mixtron.training.request import TrainingRequest

SHIPPED = [
    p for p in bundled.CONFIG.rglob("*.yaml") if p.stem not in ("corpora", "licensed", "momentum")
]  # whose plugin would stay


def plan_of(path, **overrides):
    return ConfigFiles([path], overrides).plan()


@pytest.fixture
def plan(write):
    return lambda text, **overrides: plan_of(write(text, "mine.yaml"), **overrides)


@pytest.fixture
def sweep(plan):
    return lambda text: plan(f"sweeps:\n  s:\n    corpora: demo-ner\n    {text}\n").designs["s"]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_shipped_configs_make_a_plan_without_complaint(path):
    made = plan_of(path)
    assert made.runs
    assert all("is left out: found no copy" in note for note in made.notes)


@pytest.mark.parametrize(("given", "shuffled"), [("{}", False), ("{protocol: ours}", True)])
def test_the_papers_follow_the_published_protocol_unless_told(plan, given, shuffled):
    runs = plan(f"collins2002: {given}\nmcdonald2010: {given}").ordinary_runs
    assert {run.settings.shuffle for run in runs if run.settings.online} == {shuffled}


@pytest.mark.parametrize("task", ["pos", "chunk", "ner", "parse"])
def test_a_sweep_from_the_best_recipe_trains_what_train_does(plan, task):
    (run,) = plan(
        f"sweeps: {{s: {{corpora: demo-{task}, seeds: 1, base: {{recipe: best}}}}}}"
    ).runs.values()
    assert run.settings == TrainingRequest(task, {}, None).settings


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name: x\nseedz: [1]", "mine.yaml:2: unknown key 'seedz'; did you mean 'seeds'"),
        ("voting: {shard: 3}", "unknown key 'shard'; choose from corpora, epochs, seeds$"),
        ("collins2002:\n  epoch: 3", "mine.yaml:2: collins2002: unknown key 'epoch'"),
        (
            "collins2002:\n  epochs: many",
            "mine.yaml:2: collins2002.epochs: should be a valid integer",
        ),
        ("collins2002:\n  epochs: true", "mine.yaml:2: .*valid integer"),
        (
            "mcdonald2010:\n  corpora:\n  - wnut17\n  - wnut18",
            "mine.yaml:4: .*unknown corpus 'wnut18'",
        ),
        ("run: [best]\nbest:\n  outside: {wnut17: [{}]}", "mine.yaml:3: .*unknown corpus 'wnut17'"),
        (
            "run: [best]\nbest:\n  candidates: {ner: [{c: 0}]}",
            "mine.yaml:3: .*candidates.ner.0: c: ",
        ),
        ("run: [colins2002]", "mine.yaml:1: .*did you mean 'collins2002'"),
        ("name: ../up", "mine.yaml:1: .*names files"),
        ("name: runs", "another use"),
        ("name: a\nname: b", "mine.yaml:2: .*given twice"),
        ("name: [", "mine.yaml:1: not valid YAML"),
        ("name: !!python/object/apply:os.getpid []", "not valid YAML"),
        ("- a list", "key: value"),
        ("corpora:\n  x:\n    task: ner\n    train: gone.txt", "mine.yaml:4: .*no file gone.txt"),
        ("corpora:\n  x:\n    train: gone.txt", "mine.yaml:2: corpora.x.task: Field required"),
        ("mcdonald2010: {corpora: conll2003}", r"licensed.*\n  conll2003: .*eng.train"),
    ],
)
def test_a_mistake_is_named_with_its_line(plan, text, message):
    with pytest.raises(InputError, match=message):
        plan(text)


def test_configs_as_people_write_them(plan, write):
    write("a X\n", "mon corpus é.txt")
    text = "\ufeffcorpora:\r\n  no:\r\n    task: pos\r\n    train: mon corpus é.txt\r\n    comments: no\r\n"
    made = plan(text + "collins2002:\r\n  variances: [1e-4]\r\n  corpora: [no]\r\n")
    assert made.config.name == "mine"
    assert made.config.collins2002.variances == (0.0001,)
    assert [study.corpora for study in made.designs.values()] == [["no"], ["no"]]


def test_licensed_corpora_are_each_usable_alone(write, tmp_path, monkeypatch):
    monkeypatch.setenv("MIXTRON_DATA", str(tmp_path))
    for name in ("train", "testa", "testb"):
        write(name, f"eng.{name}")
    made = plan_of(bundled.CONFIG / "licensed.yaml")
    assert list(made.corpora) == ["conll2003"]
    assert len(made.notes) == 3


def test_the_paper_studies_do_not_follow_the_defaults(plan):
    assert not any(
        run.settings.legal or run.settings.patience for run in plan("name: x").runs.values()
    )


def test_a_runs_name_covers_what_matters_and_nothing_else(write):
    def name(**values):
        return Run.of("c", "pos", Settings(**values)).name

    assert name() == name(weights="last", mixing="error", variance=2.0, legal=True, system="mix")
    assert (
        len(
            {
                name(),
                name(seed=2),
                name(shards=2),
                name(shards=2, mixing="error"),
                name(without="bias"),
            }
        )
        == 5
    )
    first, second = (
        str(write(text, file)) for text, file in (("word[0]", "a"), ("# same\nword[+0]", "b"))
    )
    assert name(features=first) == name(features=second) != name()


def test_stored_runs_keep_their_names():
    """If this fails, a change has orphaned every user's results."""
    run = Run.of("wsj-pos", "pos", Settings(features="ratnaparkhi", order=2, shards=10, seed=2))
    assert run.folder == Path(
        "results/runs/wsj-pos-perceptron-iterative-shards10-order2-seed2-96c5b1016a"
    )


def test_a_grid_crosses_its_axes_and_the_variants(sweep):
    study = sweep("grid: {order: [1, 2], fraction: [0.5, 1]}\n    variants: {cut: {cutoff: 2}}")
    assert study.arms[0].label == {"variant": "base"}
    assert len(study.arms) == 1 + 2 * 2 * 2
    assert len(study.runs) == 3 * 8  # the base is one of the grid's points


def test_adding_a_value_keeps_the_old_runs(sweep):
    before, after = (
        {run.name for run in sweep(f"grid: {{cutoff: {v}}}").runs} for v in ([1], [2, 1])
    )
    assert len(after - before) == 3
    assert before < after


def test_feature_groups_are_left_out_and_added_in(sweep):
    study = sweep("base: {features: ner}\n    leave_one_out: true\n    add_one_in: true")
    groups = {
        arm.label["variant"]: templates_of("ner").without(arm.runs[0].settings.without).groups
        for arm in study.arms
    }
    assert groups["without tags"] == ["words", "affixes", "shapes", "conjunctions"]
    assert (groups["only words"], groups["words + tags"]) == (["words"], ["words", "tags"])


def test_meaningless_combinations_are_named(sweep):
    grid = "grid: {learner: [perceptron, maxent], shards: [1, 4], mixing: [error]}"
    with pytest.raises(
        InputError, match=r"learner=maxent, shards=4, mixing=error: .*batch learner"
    ):
        sweep(grid)
    study = sweep(grid + "\n    exclude: [{learner: maxent}]")
    assert len(study.arms) == 3
    assert "mixing has no effect in learner=perceptron, shards=1" in study.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("grid: {cutof: [1]}", ":4: .*did you mean 'cutoff'"),
        ("base: {recipe: bets}", ":4: .*unknown recipe 'bets'; did you mean 'best'"),
        ("grid: {seed: [1]}", "under `seeds`"),
        ("base: {features: nre}", ":4: .*unknown feature preset"),
        ("variants: {v: {without: verbs}}", "unknown feature group"),
        (
            f"grid: {{cutoff: {list(range(200))}, epochs: {list(range(200))}}}",
            "more than the 20,000",
        ),
    ],
)
def test_a_mistake_in_a_sweep(sweep, text, message):
    with pytest.raises(InputError, match=message):
        sweep(text)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("a-differences", "a has the table a-differences too"),
        ("hashing", "a built-in table"),
        ("verdicts", "a built-in table"),
    ],
)
def test_sweeps_may_not_write_the_files_of_another_study(plan, name, cause):
    sweeps = "".join(f"  {own}: {{corpora: demo-ner}}\n" for own in ("a", name))
    with pytest.raises(InputError, match=f"mine.yaml:3: .*{cause}"):
        plan(f"sweeps:\n{sweeps}")


def test_a_sweeps_name_may_start_like_a_built_in_study(plan):
    assert plan("sweeps: {best-features: {corpora: demo-ner}}").runs


def test_as_published_the_replicates_are_orders_of_the_corpus_or_folds(plan):
    text = "run: [collins2002]\ncollins2002:\n  protocol: published\n"
    arms = plan(text + "  by_corpus: {wsj-pos: {folds: 4}}").designs["collins2002"].arms
    chunks, tags = (arm.runs for arm in arms if arm.label["method"] == "perc-avg-cc0")
    assert [(run.settings.shuffle, run.settings.permutation) for run in chunks] == [
        (False, permutation) for permutation in (0, 2, 3)
    ]
    assert [run.fold for run in tags] == [(number, 4) for number in range(4)]
    assert len({run.name for run in tags}) == len({run.features_key for run in tags}) == 4


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ("{wsj: {folds: 4}}", "unknown corpus 'wsj'"),
        ("{wsj-pos: {fold: 4}}", "unknown key 'fold'"),
        ("{wsj-pos: {folds: 2}}", "folds: should be greater"),
        ("{wsj-pos: {shown: wsj-pos}}", "the same for all corpora"),
    ],
)
def test_a_mistake_in_a_corpuss_own_values_is_refused_by_line(plan, values, cause):
    with pytest.raises(InputError, match=f"mine.yaml:3: .*{cause}"):
        plan(f"run: [collins2002]\ncollins2002:\n  by_corpus: {values}")


def test_a_lexicons_content_names_a_run_and_its_path_does_not(sweep, write):
    def name(path, text, more=""):
        write(text, path)
        return sweep(f"base: {{gazetteer: {path}{more}}}").runs[0].name

    assert name("a.txt", "Rome") == name("b.txt", "Rome") != name("a.txt", "Oslo")
    assert name("a.txt", "Rome", ", without: gazetteer") == sweep("base: {}").runs[0].name


def test_a_bad_lexicon_is_refused_before_any_job(sweep, write):
    write("01\ta\nb\n", "bits.txt")
    with pytest.raises(InputError, match=r"bits\.txt:2: expected bits"):
        sweep("base: {clusters: bits.txt}")


def test_a_search_is_seeded_and_more_trials_keep_the_earlier_ones(sweep):
    def points(more):
        ranges = "{c: {low: 0.01, high: 10, log: true}, cutoff: {low: 0, high: 9}, order: [1, 2]}"
        design = sweep(f"base: {{learner: ssvm}}\n    seeds: 1\n    search: {ranges}\n    {more}")
        return [(run.settings.c, run.settings.cutoff, run.settings.order) for run in design.runs]

    few, many = points("trials: 4"), points("trials: 16")
    assert few == many[:4] != points("trials: 4\n    search_seed: 2")
    assert sum(c < 0.316 for c, _, _ in many) == 8
    assert {order for _, _, order in many} == {1, 2}


@pytest.mark.parametrize(
    ("search", "cause"),
    [
        ("{c: {low: 2, high: 1}}", "must be less than"),
        ("{c: {low: 0, high: 1, log: true}}", "above 0"),
        ("{c: {low: -1, high: 1}}", "c cannot be -1"),
        ("{c: {low: 1}}", "give `low` and `high`"),
        ("{cutoff: {low: 0.5, high: 3}}", "cutoff cannot be 0.5"),
        ("{scheme: {low: 0, high: 3}}", "scheme cannot be"),
        ("{scheme: [iob2, iob3]}", "scheme cannot be 'iob3'"),
        ("{cee: [1]}", "unknown setting"),
    ],
)
def test_a_bad_range_is_refused_by_line(sweep, search, cause):
    with pytest.raises(InputError, match=f"mine.yaml:4: .*{cause}"):
        sweep(f"search: {search}")


def test_the_papers_take_a_fraction(plan):
    runs = plan("collins2002: {fraction: 0.5}\nmcdonald2010: {fraction: 0.5}").ordinary_runs
    assert {run.settings.fraction for run in runs} == {0.5}


def test_a_users_system_is_trained_under_the_papers_protocol(plan):
    made = plan(
        "collins2002: {corpora: demo-pos, systems: {mine: {learner: mira}}}\n"
        "mcdonald2010: {corpora: demo-ner, shards: 4, systems: {rare: {mix_every: 2}, CRF: {learner: crf}}}"
    )
    arms = [arm for design in made.designs.values() for arm in design.arms]
    own = {(*arm.label.values(),)[:2]: arm.runs[0].settings for arm in arms}
    assert (own["mine", "mine"].learner, own["mine", "mine"].order) == ("mira", 2)
    assert (own["rare", "averaged"].shards, own["rare", "last"].assignment) == (4, "random")
    assert own["CRF", "last"].shards == 1
    assert ("CRF", "averaged") not in own


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ("serial: {}", "has this name"),
        ("x: {lerner: mira}", "'learner'"),
        ("x: {order: 5}", "order"),
    ],
)
def test_a_mistake_in_a_system_is_named_with_its_line(plan, system, message):
    with pytest.raises(InputError, match=f"mine.yaml:4: .*{message}"):
        plan(f"mcdonald2010:\n  corpora: demo-ner\n  systems:\n    {system}")
