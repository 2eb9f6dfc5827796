from dataclasses import replace

import numpy as np

from mixtron.corpus.in_memory import from_sentences
from mixtron.methods.skip_chain import SkipTagging, windows_of
from mixtron.parallel.systems import online_trainer
from mixtron.settings import Settings
from mixtron.structures.weights import nonzero
from mixtron.training.tagger_setup import TaggerSetup


def corpus_of(*sentences):
    return from_sentences([[t.split("/") for t in s.split()] for s in sentences], labelled=True)


def trained(problem, epochs):
    trainer = online_trainer(problem, Settings())
    for epoch in range(1, epochs + 1):
        trainer.epoch(epoch)
    return trainer.weights("last")


def test_links_join_capitalised_mentions_within_a_window_of_one_document():
    corpus = corpus_of("The/O Ann/O the/O", "The/O ANN/O", "Ann/O", "Ann/O is/O Ann/O")
    corpus = replace(corpus, documents=np.array([0, 0, 0, 1]))
    first, second = windows_of(corpus, 5)
    assert (first.sentences, first.links[:, :3].tolist()) == (range(3), [[1, 4, 0], [4, 5, 2]])
    assert second.links[:, :3].tolist() == [[0, 2, 1]]
    assert [len(window.links) for window in windows_of(corpus, 2)] == [1, 0, 1]


def test_windows_of_one_sentence_without_links_train_the_plain_chain(tables):
    corpus = tables["train"].select(np.arange(60))
    chains = TaggerSetup("ner", Settings(features="ner", legal=True), corpus, None).problem
    windows = [replace(window, links=window.links[:0]) for window in windows_of(corpus, 1)]
    skipping = trained(SkipTagging(chains, windows, 60), 2)
    np.testing.assert_array_equal(nonzero(skipping), nonzero(trained(chains, 2)))


def test_it_learns_what_only_another_mention_can_tell():
    corpus = corpus_of(
        "mr/O Paris/B-PER", "saw/O Paris/B-PER", "in/O Paris/B-LOC", "saw/O Paris/B-LOC"
    )
    chains = TaggerSetup("ner", Settings(), corpus, None).problem
    problem = SkipTagging(chains, windows_of(corpus, 2), 60)
    assert (problem.predict(trained(problem, 20)) == chains.gold).all()
    assert (chains.predict(trained(chains, 20)) != chains.gold).any()
    assert problem.expiries and not any(problem.expiries)
