import numpy as np
import pytest

from mixtron.methods import theorems
from mixtron.settings import Settings


@pytest.mark.parametrize("seed", range(3))
def test_every_perceptron_ends_within_its_bound(seed):
    rows = [
        row for row in theorems.count_mistakes(None, 100, [2, 10], seed) if "mistake_bound" in row
    ]
    assert len(rows) == 7
    for row in rows:
        assert 0 < row["weighted_mistakes"] <= row["mistake_bound"]
        if row["mixing"] == "uniform":
            assert row["mistakes"] == pytest.approx(row["shards"] * row["weighted_mistakes"])
        else:
            assert row["epochs_run"] - 1 <= row["weighted_mistakes"] <= row["mistakes"]


def test_a_false_margin_is_caught():
    data = theorems.lists(100, 10, np.random.default_rng(0))
    row = theorems.mistakes_made(data._replace(margin=data.radius), Settings())
    assert row["weighted_mistakes"] > row["mistake_bound"]


def test_one_shot_mixing_fails_on_the_counter_example_and_iterative_mixing_does_not():
    once, iterative = map(theorems.counter_example, ("mix", "iterative"))
    assert once["wrong"] > 0
    assert iterative["wrong"] == 0
    assert once["epochs_run"] < 10  # each shard was separated


def test_the_other_schedules_separate_what_one_shot_mixing_cannot():
    rows = list(theorems.beyond_theorem_3(None, 100, [2, 10], seed=0))
    assert [(row["system"], row["problem"]) for row in rows if row["wrong"]] == [
        ("mix", "counter-example")
    ]
    assert len(rows) == 7
