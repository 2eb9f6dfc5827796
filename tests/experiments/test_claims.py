import json

import numpy as np
import pytest

from mixtron.evaluation.estimates import Estimate
from mixtron.experiments.claims import Claim, Finding, cost_to_reach
from mixtron.experiments.design import Arm
from mixtron.experiments.results import ArmResult
from mixtron.experiments.verdicts import Evidence, verdicts_on
from mixtron.runs.run import Run
from mixtron.settings import Settings


@pytest.mark.parametrize(
    ("expects", "low", "high", "verdict"),
    [
        ("positive", 0.1, 2, "holds"),
        ("positive", -0.1, 2, "inconclusive"),
        ("positive", -2, -0.1, "fails"),
        ("nothing", -0.4, 0.4, "holds"),
        ("nothing", 0.1, 0.4, "holds"),
        ("nothing", -0.6, 0.4, "inconclusive"),
        ("nothing", -3, 3, "inconclusive"),
        ("nothing", -3, -0.6, "fails"),
        ("nothing", 0.6, 3, "fails"),
        ("no gain", -9, 0.4, "holds"),
        ("no gain", 0, 1, "inconclusive"),
        ("no gain", 0.6, 1, "fails"),
    ],
)
def test_the_rule(expects, low, high, verdict):
    assert finding(low, high, expects).verdict == verdict


def finding(low, high, expects="positive", arms=(), name="c", origin="paper"):
    found = Estimate((low + high) / 2, (high - low) / 2 / 1.96, 1e6)
    return Finding(Claim(name, "", expects, origin), "", found, arms, 0.5)


def judged(*findings, texts="abcdefg"):
    return verdicts_on(Evidence("p", t, t, each) for t, each in zip(texts, findings, strict=False))


def test_corpora_that_decide_nothing_alone_decide_together_unless_they_share_their_text():
    weak = [finding(low, low + 1) for low in (-0.1, -0.15, -0.05, -0.12, -0.2)]
    assert {each.verdict for each in weak} == {"inconclusive"}
    assert [verdict.word for verdict in judged(*weak)] == ["holds"]
    (shared,) = judged(*weak, texts="aaaaa")
    assert (shared.word, shared.pool.generalises) == ("inconclusive", False)
    assert shared.texts_needed > 1


def test_the_papers_claims_share_their_allowance_and_ours_do_not():
    marginal, null = finding(0.02, 1), finding(-1, 1, name="d")
    assert [verdict.word for verdict in judged(marginal, null)] == ["inconclusive"] * 2
    ours = finding(-1, 1, name="d", origin="ours")
    assert [verdict.word for verdict in judged(ours, marginal)] == ["holds", "inconclusive"]


def test_a_cost_is_interpolated_within_an_epoch():
    curves, spent = np.array([[60.0, 70, 80], [75, 70, 80]]), np.array([1.0, 3, 4])
    assert cost_to_reach(curves, np.array([65, 72]), spent).tolist() == [2, 1]


RISING, LEVEL = [60, 70, 74, 76, 77, 78, 78.5, 79], [60, 70, 78, 79, 79.1, 78.9, 79, 79]


@pytest.mark.parametrize(
    ("curve", "cap", "converged", "verdict"),
    [
        (RISING, 8, False, "inconclusive"),
        (RISING[:2], 2, False, "inconclusive"),
        (LEVEL, 8, False, "fails"),
        (RISING, 8, True, "fails"),
    ],
)
def test_a_run_that_its_cap_cut_short_decides_nothing(
    write, tmp_path, monkeypatch, curve, cap, converged, verdict
):
    monkeypatch.chdir(tmp_path)
    run = Run.of("c", "ner", Settings(epochs=cap))
    write(json.dumps({"format": 1, "sizes": {"train": [9, 9]}}), "results/corpora/c/corpus.json")
    scores = {"format": 1, "epochs": len(curve), "converged": converged}
    write(json.dumps(scores), run.folder / "scores.json")
    write("epoch\tdev_averaged\n" + "".join(f"1\t{s}\n" for s in curve), run.folder / "curve.tsv")
    arm = ArmResult(Arm("c", {}, (run,), "last", "c"))
    capped = finding(-3, -1, arms=[arm])
    assert [capped.verdict, judged(capped)[0].word] == [verdict] * 2
    assert (judged(capped, finding(1, 2))[0].word == "holds") == (verdict == "inconclusive")
