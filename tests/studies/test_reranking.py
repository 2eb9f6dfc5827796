import numpy as np
import pytest

import mixtron
from mixtron.corpus.in_memory import from_sentences
from mixtron.corpus.table import Column, offsets_of
from mixtron.evaluation.counts import score_of
from mixtron.methods.entity_lists import Lists
from mixtron.parallel.systems import online_trainer
from mixtron.settings import Settings
from mixtron.training.fit import fit

WORDS, GOLD = ["in", "New", "York", "now"], "O B-LOC I-LOC O"


def lists_of(*candidates):
    corpus = from_sentences([list(zip(WORDS, GOLD.split(), strict=True))] * 2, labelled=True)
    labels = Column.of(" ".join(candidates * 2).split())
    scores = np.tile(-np.arange(len(candidates), dtype=float), 2)
    return Lists(corpus, offsets_of([len(candidates)] * 2), labels, scores)


def test_counts_errors_and_the_oracle():
    lists = lists_of("O B-LOC B-LOC O", "O O O O", GOLD)
    assert lists.counts[:3].tolist() == [[0, 2, 1], [0, 0, 1], [1, 1, 1]]
    assert lists.errors[:3].tolist() == [1, 2, 0]
    assert [lists.oracle(size).tolist() for size in (1, 2, 3)] == [[0, 3], [1, 4], [2, 5]]


def test_features_are_of_typed_entities_and_are_kept_by_sentences():
    lists = lists_of("O O O O", GOLD, "O B-ORG I-ORG O", "O B-LOC O O")
    assert not len(lists.common_keys(3))
    nothing, place, firm, shorter = lists.vectors(lists.common_keys(2)).toarray()[:4]
    assert not nothing.any()
    assert place.sum() == firm.sum() == 45
    assert place @ firm == 0
    assert place @ shorter == 21 + 1  # all at the start, and that the last word is capitalised


def test_the_reranker_learns_to_overrule_the_tagger():
    lists = lists_of("O B-LOC B-LOC O", GOLD, "O O O O")
    ranking = lists.ranking(lists.vectors(lists.common_keys(1)), 1.0)
    trainer = online_trainer(ranking, Settings(shards=2))
    assert any(trainer.epoch(epoch).finished for epoch in range(1, 5))
    assert ranking.predict(trainer.weights("last")).tolist() == [1, 4]


def test_the_first_feature_is_the_taggers_scaled_score_behind_its_best():
    lists = lists_of("O O O O", GOLD, "O B-LOC O O")
    ranking = lists.ranking(lists.vectors(lists.common_keys(1)), 0.5)
    assert ranking.vectors.toarray()[:, 0].tolist() == [0, -0.5, -1] * 2


def test_the_oracle_counts_a_correct_span_as_neither_wrong_nor_missed():
    lists = lists_of("O O O O", "B-PER B-LOC I-LOC B-PER", "B-PER B-LOC I-LOC O", GOLD)
    assert [lists.oracle(size)[0] for size in (2, 3, 4)] == [0, 0, 3]


def test_lists_are_the_taggers_n_best(ner, tables):
    settings = Settings(learner="maxent", scheme="iob2", legal=True, epochs=10)
    tagger, dev = fit("ner", settings, tables["train"]).model, tables["dev"]
    lists = Lists.of(dev, [(dev, tagger)], 4)
    expected = [candidate for own in tagger.predict_nbest(dev, 4) for candidate in own]
    assert lists.labels.values() == [label for labels, _ in expected for label in labels]
    assert lists.scores == pytest.approx([score for _, score in expected])
    as_tagged = mixtron.score(
        ner["dev"], [own[0][0] for own in tagger.predict_nbest(dev, 1)], task="ner"
    )["f1"]
    assert score_of(lists.counts[lists.oracle(1)]) == pytest.approx(as_tagged)
