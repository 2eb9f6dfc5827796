"""The rules that turn findings into verdicts, and the claims of a sweep."""

import numpy as np
import pandas as pd
import pytest
from reproducing import trained

from mixtron import InputError
from mixtron.experiments.measures import cut_off, epochs
from mixtron.experiments.results import epochs_to_reach, results_frame
from mixtron.experiments.sensitivity import sensitivity
from mixtron.experiments.verdicts import judged_alone, verdicts
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.report.outputs import write_outputs
from mixtron.report.table_files import read_table

REACHED = dict.fromkeys(("unreached", "a_unreached", "b_unreached"), np.nan)


@pytest.mark.parametrize(
    ("expect", "low", "high", "verdict"),
    [
        ("better", 1, 20, "holds"),
        ("better", 1, 4, "too small to matter"),
        ("better", -1, 20, "unresolved"),
        ("better", -20, -1, "fails"),
        ("worse", -20, -1, "holds"),
        ("worse", 1, 20, "fails"),
        ("same", -4, 4, "matches"),
        ("same", -6, 4, "unresolved"),
        ("same", -30, -6, "fails"),
        ("same", 6, 30, "fails"),
        ("no better", -90, 4, "holds"),
        ("no better", -4, 4, "holds"),
        ("no better", 0, 10, "unresolved"),
        ("no better", 6, 10, "fails"),
        ("better", np.nan, np.nan, "unresolved"),
    ],
)
def test_the_rule(expect, low, high, verdict):
    assert judged_alone(expect, {"effect_low": low, "effect_high": high, **REACHED}) == verdict


def findings(effects, **columns):
    """Make findings on corpora that double in size, each with a text and a language of its own."""
    names = [f"c{number}" for number in range(len(effects))]
    rows = {
        **dict.fromkeys(("paper", "claim", "origin", "text", "measure", "unit", "a", "b"), "x"),
        **dict.fromkeys(("corpus", "group", "same_text_as", "language"), names),
        **dict.fromkeys(("effect", "difference"), effects),
        **{"effect_error": 1.0, "error": 1.0, "effect_degrees": 99, "degrees": 99, "labels": 9},
        **{"task": "ner", "expect": "better", "of_a_paper": False, "verdict": "holds"},
        **{**REACHED, "unreplicated": False, "paper_difference": None, "paper_effect": None},
        "train_tokens": 2 ** np.arange(len(effects)),
    }
    return pd.DataFrame(rows | columns)


def judged(effects, **columns):
    return verdicts(findings(effects, **columns))


STEADY, SCATTERED = [9, 11, 10, 12, 8, 10, 11, 9], [25, -3, 12, 30, 2, 18, -1, 22]
RISING = [-9, -5, 1, 5, 11, 14, 21, 24]


@pytest.mark.parametrize(
    ("effects", "columns", "verdict"),
    [
        (STEADY, {}, "holds generally"),
        (STEADY, {"expect": "worse"}, "fails"),
        (STEADY, {"unreached": 0.6}, "unresolved"),
        (STEADY, {"unreached": 0.5, "a_unreached": 1}, "unresolved"),
        (STEADY, {"unreached": 0.5, "b_unreached": 1}, "holds generally"),
        (STEADY, {"unreached": 0.5, "b_unreached": 1, "expect": "no better"}, "fails"),
        ([-own for own in STEADY], {"unreached": 0.5, "b_unreached": 1}, "unresolved"),
        ([1, 1.5, 0.5], {"effect_error": 30, "expect": "same"}, "unresolved"),
        ([*STEADY, *STEADY], {"language": [*"abcdefg", *"h" * 9]}, "holds generally"),
        (STEADY, {"of_a_paper": True, "language": [*"abcdefg", ""]}, "too few languages"),
        (STEADY[:7], {}, "holds on average"),
        (STEADY[:7], {"of_a_paper": True}, "too few languages"),
        (STEADY, {"of_a_paper": True}, "holds generally"),
        (STEADY, {"of_a_paper": True, "language": [*"abcdefg", "A (old)"]}, "too few languages"),
        (STEADY[:2], {"verdict": ["holds", "fails"]}, "holds on c0; fails on c1"),
        (STEADY[:3], {"same_text_as": "one"}, "holds on c0, c1, c2"),
        (SCATTERED, {}, "holds on average"),
        (RISING, {}, "depends on training size"),
        (RISING, {"expect": "same"}, "depends on training size"),
        (RISING, {"train_tokens": 1000}, "unresolved"),
        ([own + 40 for own in RISING], {"expect": "same"}, "fails"),
        ([own / 5 for own in STEADY], {}, "too small to matter"),
    ],
)
def test_the_pooled_verdict(effects, columns, verdict):
    assert [row["verdict"] for row in judged(effects, **columns)[0]] == [verdict]


def test_tasks_are_judged_apart_and_compared():
    rows, moderators = judged([*STEADY, *SCATTERED], task=["pos"] * 8 + ["ner"] * 8, language="x")
    assert [(row["task"], row["corpora"], row["with_sign"]) for row in rows] == [
        ("pos", 8, 8),
        ("ner", 8, 6),
    ]
    assert moderators[-1]["moderator"] == "the task, against pos"
    assert moderators[-1]["slope"] == pytest.approx(np.mean(SCATTERED) - np.mean(STEADY))
    assert min(row["p_holm"] for row in moderators) == min(
        1, 3 * min(row["p"] for row in moderators)
    )


def test_samples_enter_only_the_regression_and_do_not_widen_the_range_that_decides():
    whole = findings(SCATTERED, train_tokens=1000 + np.arange(8))
    samples = findings(
        [own - 40 for own in SCATTERED], train_tokens=10 + np.arange(8), variation="s"
    )
    samples["effect"] += np.array(STEADY) - 10
    (alone,), none = verdicts(whole)
    (row,), (size,) = verdicts(whole, samples)
    assert not none
    assert size["p_holm"] < 0.001
    assert size["effect_at_least"] < 0 < size["effect_at_most"]
    assert [row[key] for key in ("verdict", "corpora", "effect")] == [
        "holds on average",
        8,
        alone["effect"],
    ]


def test_a_margin_in_points_is_narrower_for_pos():
    columns = {"of_a_paper": True, "pooled": True, "variation": "", "measure": "score"}
    columns |= {"is_sample": False, "unstopped": np.nan}
    tasks = {"task": ["pos"] * 8 + ["ner"] * 8, "error": 0.01}
    points = findings([own * 0.03 for own in STEADY * 2], **columns, **tasks).assign(effect=50.0)
    assert [row["verdict"] for row in sensitivity(points)] == [
        "holds generally",
        "too small to matter",
    ]


def test_a_smaller_budget_alone_is_not_taken_for_a_gain_in_time():
    """Two systems are equally fast, and the first misses its target on two corpora in five."""
    random, budgets = np.random.default_rng(0), np.array([[4.0], [8.0]])
    times = np.exp(random.normal(1.2, 0.8, 4000) + random.normal(0, 0.15, (2, 4000)))
    costs, is_cut = cut_off(np.where(times > budgets, np.nan, times), budgets)
    assert is_cut[0].mean() == pytest.approx(0.4, abs=0.03)
    at_budget = np.minimum(times, budgets)
    assert 100 * np.log(at_budget[1] / at_budget[0]).mean() > 15
    assert abs(100 * np.log(costs[1] / costs[0]).mean()) < 2


def test_epochs_are_interpolated_between_scores_and_may_never_suffice():
    curves = np.array([[60.0, 70, 80], [75, 70, 80], [60, 70, 80]])
    found = epochs_to_reach(curves, np.array([65, 72, 81]), np.array([1, 3, 4]))
    np.testing.assert_array_equal(found, [2, 1, np.nan])


SWEEP = """seeds: [1, 2]
sweeps:
  s:
    corpora: demo-ner
    base: {epochs: 6, patience: 0}
    grid: {shards: [3, 30]}
    variants: {rare: {mix_every: 2}, idle: {c: 3}, crf: {learner: crf}}
    exclude: [{variant: crf}]
    claims:
"""


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        ("{a: rear, b: base}", "unknown variant 'rear'; did you mean 'rare'"),
        ("{a: rare, b: rare}", "the same runs"),
        ("{a: idle, b: base}", "the same runs"),
        ("{a: rare, b: base, measure: swing}", "a dev score after each"),
        ("{a: rare}", "b: Field required"),
        ("{a: rare, b: base, expect: faster}", "should be 'better'"),
        ("{a: rare, b: base, at: {shards: 4}}", "unknown shards"),
        ("{a: rare, b: base, measur: epochs}", "did you mean 'measure'"),
        ("{a: rare, b: base, measure: epochs, target: {variant: x}}", "unknown variant 'x'"),
    ],
)
def test_a_mistake_in_a_claim_is_named_with_its_line(write, claim, message):
    path = write(f"{SWEEP}      fine: {{a: rare, b: base}}\n      c: {claim}", "mine.yaml")
    with pytest.raises(InputError, match=f"mine.yaml:11: .*{message}"):
        ConfigFiles([path], {}).plan()


def test_a_sweeps_claims_are_measured_as_by_hand(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    claims = """
      errors: {a: rare, b: base, at: {shards: 30}, expect: worse, text: "<b>50% & rare</b>"}
      time: {a: {variant: grid, shards: 30}, b: {variant: base}, measure: time}"""
    plan = trained(ConfigFiles([write(SWEEP + claims, "mine.yaml")], {}).plan())
    write_outputs(plan)
    runs = read_table(plan.folder / "tables/runs.tsv").query("weights == 'averaged'")
    rare, usual = (
        runs.query(f"shards == 30 and mix_every == {k}")["test"].to_numpy() for k in (2, 1)
    )
    rows = read_table(plan.folder / "tables/verdicts.tsv").set_index("claim")
    assert rows["paper"].tolist() == ["s", "s"]
    assert rows.loc["errors", "difference"] == pytest.approx(np.mean(rare - usual), abs=1e-3)
    saved = 100 * np.log((100 - usual) / (100 - rare)).mean()
    assert rows.loc["errors", "effect"] == pytest.approx(saved, abs=1e-2)

    def curves(shards):
        folders = runs.query(f"shards == {shards} and mix_every == 1")["folder"]
        return [read_table(tmp_path / own / "curve.tsv")["dev_averaged"] for own in folders]

    def reached(curve, target):
        steps = np.linspace(1, 6, 5001)
        return next(iter(steps[np.interp(steps, range(1, 7), curve) >= target]), np.nan)

    targets = [100 - 1.1 * (100 - own.max()) for own in curves(1)]
    serial, mixed = (np.array([*map(reached, curves(shards), targets)]) for shards in (1, 30))
    gains = np.where(np.isnan(mixed), 1, 30 * serial / mixed)  # a miss cuts its rival off too
    assert rows.loc["time", "effect"] == pytest.approx(100 * np.log(gains).mean(), abs=0.1)
    page = (plan.folder / "report.html").read_text()
    assert '<p class="lead">The claim &#34;&lt;b&gt;50% &amp; rare' in page
    assert (plan.folder / "figures/claims/s-errors.pdf").exists()


def test_folds_that_choose_different_trials_are_paired_with_their_own_targets(
    write, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    config = """sweeps: {s: {corpora: demo-ner, folds: 4, base: {epochs: 4}, grid: {shards: 3},
      search: {cutoff: [0, 1, 2]}, trials: 4, claims: {c: {a: grid, b: {variant: base}, measure: epochs}}}}"""
    plan = trained(ConfigFiles([write(config, "mine.yaml")], {}).plan())
    rows = results_frame(plan.designs["s"].arms, plan.corpora).query("chosen")
    a, b = (rows.query(f"variant == '{own}'") for own in ("grid", "base"))
    target = b.sort_values("replicate")
    shuffled, ordered = (epochs(a[::step], b, target, 0.1, per_shard=False) for step in (-1, 1))
    np.testing.assert_array_equal(shuffled.a, ordered.a)
    assert ordered.unreached[1] == 0  # for each fold reaches its own best
