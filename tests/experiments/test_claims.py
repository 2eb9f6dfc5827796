import json

import numpy as np
import pandas as pd
import pytest

from mixtron.evaluation.estimates import Estimate
from mixtron.experiments.contrasts import cost_to_reach
from mixtron.experiments.study import Claim
from mixtron.experiments.verdicts import cut_short, judged_alone, verdicts


@pytest.mark.parametrize(
    ("expects", "low", "high", "verdict"),
    [
        ("better", 0.1, 2, "holds"),
        ("better", -0.1, 2, "inconclusive"),
        ("better", -2, -0.1, "fails"),
        ("same", -0.4, 0.4, "holds"),
        ("same", 0.1, 0.4, "holds"),
        ("same", -0.6, 0.4, "inconclusive"),
        ("same", -3, 3, "inconclusive"),
        ("same", -3, -0.6, "fails"),
        ("same", 0.6, 3, "fails"),
        ("no better", -9, 0.4, "holds"),
        ("no better", 0, 1, "inconclusive"),
        ("no better", 0.6, 1, "fails"),
    ],
)
def test_the_rule(expects, low, high, verdict):
    assert finding(low, high, expects)["verdict"] == verdict


def finding(low, high, expect="better", name="c", origin="paper", is_cut_short=False):
    found = Estimate((low + high) / 2, (high - low) / 2 / 1.96, 1e6)
    claim = Claim(text="", a={}, b={}, expect=expect)
    row = judged_alone(claim, found, 0.5 * (expect != "better"), is_cut_short)
    named = {"paper": "p", "title": "P", "claim": name, "origin": origin}
    return row | named | {"statement": claim, "text": "", "measure": "test F"}


def judged(*findings, texts="abcdefg"):
    return verdicts(
        [own | {"corpus": t, "same_text_as": t} for t, own in zip(texts, findings, strict=False)]
    )


def words(*findings):
    return [row["verdict"] for row in judged(*findings)]


def test_corpora_that_decide_nothing_alone_decide_together_unless_they_share_their_text():
    weak = [finding(low, low + 1) for low in (-0.1, -0.15, -0.05, -0.12, -0.2)]
    assert {each["verdict"] for each in weak} == {"inconclusive"}
    assert words(*weak) == ["holds"]
    (shared,) = judged(*weak, texts="aaaaa")
    assert (shared["verdict"], shared["generalises"]) == ("inconclusive", False)
    assert shared["texts_needed"] > 1


def test_the_papers_claims_share_their_allowance_and_ours_do_not():
    marginal, null = finding(0.02, 1), finding(-1, 1, name="d")
    assert words(marginal, null) == ["inconclusive"] * 2
    assert words(finding(-1, 1, name="d", origin="ours"), marginal) == ["holds", "inconclusive"]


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
    write, tmp_path, curve, cap, converged, verdict
):
    write(json.dumps({"format": 1}), "run/scores.json")
    write("epoch\tdev_averaged\n" + "".join(f"1\t{s}\n" for s in curve), "run/curve.tsv")
    row = {"epochs_run": len(curve), "epochs": cap, "converged": converged, "is_online": True}
    is_cut = cut_short(pd.DataFrame([row | {"folder": tmp_path / "run"}]), 0.5)
    capped = finding(-3, -1, is_cut_short=is_cut)
    assert [capped["verdict"], *words(capped)] == [verdict] * 2
    assert (words(capped, finding(1, 2)) == ["holds"]) == (verdict == "inconclusive")
