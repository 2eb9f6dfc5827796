import json

import numpy as np
import pytest
from scipy import stats

import mixtron

GOLD = "Ann B-PER\nLee I-PER\nsaw O\nRome B-LOC\n\nin O\nOslo B-LOC\n"


def test_the_difference_is_that_of_the_scores_and_p_is_near_mcnemars():
    rng = np.random.default_rng(0)
    first, second = rng.random(3000) < 0.8, rng.random(3000) < 0.78
    gold, a, b = (
        [["X" if right else "Y"] for right in own] for own in (first | True, first, second)
    )
    found = mixtron.compare(gold, a, b, task="pos")
    assert found["difference"] == pytest.approx(100 * (first.mean() - second.mean()))
    exact = stats.binomtest(int((first & ~second).sum()), int((first != second).sum())).pvalue
    assert stats.norm.isf(found["p"] / 2) == pytest.approx(stats.norm.isf(exact / 2), rel=0.2)
    same = mixtron.compare(gold, a, a, task="pos")
    assert [same[key] for key in ("difference", "low", "high", "p")] == [0, 0, 0, 1]


def test_compare_agrees_with_score_in_all_and_by_type(cli, toy, ner_model, write):
    gold = toy / "test.conll"
    first = write(cli("predict", ner_model, gold).out, "a")
    second = write(first.read_text().replace("B-LOC\n", "O\n"), "b")
    found = json.loads(cli("compare", gold, first, second, "--task", "ner", "--json").out)
    a, b = (mixtron.score(gold, path, task="ner") for path in (first, second))
    assert found["difference"] == pytest.approx(a["f1"] - b["f1"])
    assert {name: own["a"] for name, own in found["types"].items()} == pytest.approx(
        {name: own["f1"] for name, own in a["types"].items()}
    )
    assert found["types"]["LOC"]["p_holm"] < 0.05 < found["types"]["PER"]["p_holm"]
    assert found == mixtron.compare(first, second, task="ner")
    assert "LOC" in cli("compare", first, second, "--task", "ner").out
    assert cli("compare", gold, first, toy / "dev.conll", "--task", "ner").code == 2


def test_errors_are_listed_in_context(cli, write):
    gold, guess = write(GOLD, "gold"), write(GOLD.replace("I-PER", "B-ORG"), "guess")
    assert cli("errors", gold, guess, "--task", "ner", "--context", 1).out.splitlines() == [
        f"{gold}:1: [Ann Lee] saw",
        "    gold      PER",
        "    predicted PER [Ann]; ORG [Lee]",
        "errors: 1, in 1 sentences",
    ]
    other = write(guess.read_text().replace("Oslo B-LOC", "Oslo O"), "other")
    (place,) = mixtron.list_errors(gold, guess, against=other, task="ner")
    assert (place["sentence"], place["left"], place["text"], place["against"]) == (
        2,
        "in",
        "Oslo",
        [],
    )


def test_trees_are_compared_by_their_heads():
    gold = [[("a", "X", 2, "det"), ("b", "X", 0, "root")]] * 2
    wrong = [[("a", "X", 0, "det"), ("b", "X", 0, "root")], gold[0]]
    found = mixtron.compare(gold, gold, wrong, task="parse")
    assert (found["difference"], found["types"]["det"]["difference"]) == (25, 50)
    (place,) = mixtron.list_errors(gold, wrong, task="parse")
    assert [place[side][0]["label"] for side in ("gold", "predicted")] == ["head 2, b", "root"]


@pytest.mark.parametrize("wins", [1, 2, 5])
def test_a_few_entities_are_no_evidence(wins):
    gold = [["B-MISC" if n % 10 == 0 and n < 10 * wins else "O"] for n in range(200)]
    found = mixtron.compare(gold, gold, [["O"]] * 200, task="ner")
    assert found["p"] >= stats.binomtest(wins, wins).pvalue - 1e-6 and found["low"] < 0
