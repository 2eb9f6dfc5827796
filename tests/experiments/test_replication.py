"""Whether the papers replicate on their own data, and the variations of the analysis."""

import numpy as np
import pytest
from reproducing import trained

from mixtron import InputError, bundled
from mixtron.experiments.claims import Claim
from mixtron.experiments.replication import judged, published_differences, replication
from mixtron.pipeline.config_files import ConfigFiles
from mixtron.report.evidence import Evidence

PAPERS = ConfigFiles([bundled.CONFIG / "config.yaml"], {}).plan().papers


def test_the_published_differences_are_those_of_the_papers():
    rows = [row for study in PAPERS.values() for row in published_differences(study)]
    assert {(r["claim"], r["task"], r["paper_split"]): r["published"] for r in rows} == {
        ("averaging-helps", "chunk", "dev"): 0.49,
        ("averaging-helps", "pos", "dev"): 0.75,
        ("perceptron-beats-gis", "chunk", "test"): 0.34,
        ("perceptron-beats-gis", "pos", "test"): 0.39,
        ("cutoff-hurts-perceptron", "chunk", "dev"): 0.2,
        ("cutoff-hurts-perceptron", "pos", "dev"): 0.1,
        ("cutoff-helps-maxent", "chunk", "dev"): 0.31,
        ("cutoff-helps-maxent", "pos", "dev"): 0.12,
        ("one-shard-is-not-enough", "ner", "dev"): 11.6,
        ("one-shard-is-not-enough", "parse", "test"): 4.6,
        ("one-shot-falls-short", "ner", "dev"): 6.6,
        ("iterative-matches-serial", "ner", "dev"): -0.1,
        ("iterative-matches-serial", "parse", "test"): -0.2,
        ("iterative-beats-serial-last", "ner", "dev"): 2.1,
        ("iterative-beats-serial-last", "parse", "test"): 2.2,
    }
    assert rows[0]["paper_effect"] == pytest.approx(100 * np.log(3.68 / 2.93))


@pytest.mark.parametrize(
    ("expect", "ours", "error", "verdict"),
    [
        ("better", 1.27, 0.1, "replicated"),
        ("better", 1.28, 0.1, "same direction, another size"),
        ("better", 0.1, 0.4, "consistent"),
        ("better", 0.1, 0.3, "not replicated"),
        ("better", -2, 0.1, "not replicated"),
        ("same", 0.8, 0.1, "replicated"),
        ("same", 0.7, 0.1, "not replicated"),
    ],
)
def test_ours_is_judged_against_a_published_difference_of_one(expect, ours, error, verdict):
    row = {"difference": ours, "error": error, "low": ours - 2 * error, "high": ours + 2 * error}
    assert judged(Claim(a="a", b="b", expect=expect), row | {"published": 1}) == verdict


def test_only_the_papers_own_split_or_else_its_test_set_is_used():
    def finding(corpus, splits):
        row = {"paper": "collins2002", "claim": "averaging-helps", "task": "chunk"}
        sizes = {"difference": 0.5, "low": 0.3, "high": 0.7, "error": 0.1}
        row |= {f"dev_{key}": own for key, own in sizes.items()}
        row |= {f"test_{key}": -own for key, own in sizes.items()} | {"test_error": 0.1}
        return row | {"corpus": corpus, "original_splits": splits}

    def tested(*findings):
        rows = (own for own in replication(PAPERS, findings) if own["verdict"] != "not tested")
        return [(own["corpus"], own["split"], own["verdict"]) for own in rows]

    other, partly = finding("other", []), finding("partly", ["test"])
    assert tested(other) == []
    assert tested(other, partly) == [("partly", "test", "not replicated")]
    assert tested(partly, finding("whole", ["dev", "test"])) == [("whole", "dev", "replicated")]


def test_the_stopping_rule_read_off_a_curve_is_the_rule_itself(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    config = """{run: mcdonald2010, seeds: [1, 2], mcdonald2010: {corpora: demo-ner, shards: 4,
      shard_counts: [], budgets: [60, 60, 60], epochs: 60, threshold: 1, protocol: %s}}"""
    fixed, published = (
        Evidence.of(trained(ConfigFiles([write(config % name, "mine.yaml")], {}).plan()))
        for name in ("fixed", "published")
    )
    assert any(row["epochs_run"] < 60 and row["converged"] for row in published.runs)
    read_off = [row for row in fixed.findings if "stopping rule at 1%" in row["variation"]]
    stopped = {row["claim"]: row for row in published.findings if row["measure"] == "score"}
    assert len(read_off) == len(stopped) == 5
    for row in read_off:
        for key in ("difference", "error"):
            assert row[key] == pytest.approx(stopped[row["claim"]][f"dev_{key}"])


def test_the_panel_is_trained_as_its_plan_says():
    plan = ConfigFiles([bundled.CONFIG / "full.yaml"], {}).plan()
    arms = [arm for arm in plan.designs["mcdonald2010"].arms if arm.corpus == "thai-ner"]
    found = {
        (
            *(getattr(arm.runs[0].settings, key) for key in ("system", "shards", "epochs")),
            len(arm.runs),
        )
        for arm in arms
        if "variation" not in arm.label
    }
    assert found == {
        *[("serial", 1, 40, 5), ("subsample", 10, 40, 5), ("mix", 10, 40, 5)],
        *[("iterative", 10, 150, 5), ("iterative", 2, 150, 1), ("iterative", 5, 150, 1)],
        *[("iterative", shards, 400, 1) for shards in (25, 50, 100)],
    }
    every = [run.settings for arm in arms for run in arm.runs]
    assert not any(own.tolerance or own.final_weights or own.shuffle for own in every)
    tokens = {round(own.fraction * 0.8 * 251_789, -2) for own in every if own.fraction < 1}
    assert tokens == {20_000, 60_000}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("only: [ner, prase]", "unknown task or corpus 'prase'; did you mean 'parse'"),
        ("mcdonald2010: {unpooled: conll2002-ess}", "did you mean 'conll2002-es'"),
        ("mcdonald2010: {variations: {v: {shufle: true}}}", "did you mean 'shuffle'"),
        ("mcdonald2010: {corpora: demo-ner, samples: [100]}", "demo-ner needs its `counts`"),
        ("mcdonald2010: {budgets: [1, 2]}", "budgets"),
    ],
)
def test_a_mistake_in_the_design_is_named(write, text, message):
    with pytest.raises(InputError, match=f"mine.yaml:2: .*{message}"):
        ConfigFiles([write(f"seeds: 1\n{text}", "mine.yaml")], {}).plan()
