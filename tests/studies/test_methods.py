"""The smaller studies: their arithmetic, and all of them from end to end on toy text."""

from itertools import product

import numpy as np
import pytest
import yaml
from reading import assert_they_fit
from reproducing import reproduce, table

import mixtron
from mixtron import bundled
from mixtron.methods.averaging import WAYS
from mixtron.methods.hashing import formulas

CONFIG = """
run: [averaging, deviations, fields, fragments, hashing, optimum, pipelining, reranking]
seeds: [1]
averaging: {corpora: demo-ner, hash_bits: [12], sentences: 50}
deviations: {corpora: demo-pos, collins_epochs: 2}
fields: {corpora: demo-ner, fractions: [0.02, 0.05]}
fragments: {corpora: [demo-ner, demo-parse], nbest: 3, sentences: 100, scales: [1]}
hashing: {corpora: demo-ner, bits: [4, 8], pairs: 10, hashes: 200}
optimum: {corpora: demo-ner, sentences: 10, epochs: 256}
pipelining: {corpora: demo-ner, delays: [20], epochs: 1, regret_delays: [2, 8], steps: 2000}
reranking: {corpora: demo-ner, nbest: 3, scales: [1], epochs: 2, rounds: 40}
"""


@pytest.mark.parametrize("signed", [True, False])
def test_the_hashing_formulas_are_the_moments_over_every_hash_function(signed):
    x, y = np.random.default_rng(0).normal(size=(2, 4))
    errors = [
        np.bincount(buckets, signs * x, 3) @ np.bincount(buckets, signs * y, 3) - x @ y
        for buckets in product(range(3), repeat=4)
        for signs in map(np.array, product((1, -1) if signed else (1,), repeat=4))
    ]
    assert formulas(x, y, 3, signed) == pytest.approx((np.mean(errors), np.var(errors)))


@pytest.mark.parametrize("way", WAYS.values())
def test_each_way_gives_the_mean_by_hand(way):
    steps = [([0, 0], [1, 2]), ([], []), ([1, 0], [4, -1]), ([], [])]
    given = [(np.array(places, int), np.array(changes, float)) for places, changes in steps]
    assert way(given, 3).tolist() == [(3 + 3 + 2 + 2) / 4, (4 + 4) / 4, 0]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("methods")
    (folder / "small.yaml").write_text(CONFIG)
    reproduce(folder, "--configfile", "small.yaml")
    return lambda name: table(folder, name, "small"), folder


def test_what_each_study_should_find(made):
    rows, _ = made
    assert rows("averaging")["largest_difference"].max() < 1e-5
    assert rows("pipelining")["same_weights"].all()
    hashing = rows("hashing")
    np.testing.assert_allclose(hashing["sd"], hashing["sd_formula"], rtol=0.1)
    np.testing.assert_allclose(hashing["bias"], hashing["bias_formula"], rtol=0.05, atol=0.03)
    gaps = rows("optimum").query("weights == 'averaged'")["above_percent"]
    assert gaps.is_monotonic_decreasing and 0 <= gaps.iloc[-1] < 5
    for name in ("fragments", "reranking"):
        for _, own in rows(name).groupby("corpus"):
            assert own.iloc[-1]["method"] == "oracle" and own.iloc[-1]["test"] == own["test"].max()
    assert (rows("reranking")["boundary_test"] >= rows("reranking")["test"]).all()
    assert rows("deviations").query("deviation == 'as published'")["difference"].eq(0).all()


def test_fields_are_scored_as_the_predictions_read(made):
    rows, folder = made
    runs = mixtron.results(folder / "results/small").query("learner == 'hmm' and fraction == 0.05")
    path, found = folder / runs["folder"].item() / "test-last.txt.gz", rows("fields").iloc[1]
    wrong = {place["sentence"] for place in mixtron.list_errors(path, task="ner")}
    assert found["record"] == pytest.approx(
        100 - 100 * len(wrong) / len(mixtron.read(path, label_column=1)), abs=1e-3
    )
    untyped = mixtron.score(path, task="pos", label_cut="^[BI]-")
    assert found["token"] == pytest.approx(untyped["accuracy"], abs=1e-3)


def test_their_tables_fit_a_page(made, tmp_path):
    assert_they_fit(
        [path.read_text() for path in made[1].glob("results/small/tables/*.tex")], tmp_path
    )


def test_their_columns_are_those_of_the_surface(made):
    pinned = yaml.safe_load((bundled.ROOT / "tests/surface.yaml").read_text())["tables"]
    for path in made[1].glob("results/small/tables/*.tsv"):
        assert set(made[0](path.stem)) >= set(pinned[path.stem].split()), path
