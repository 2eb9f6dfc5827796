"""Every structure finds the output with the best score + margin x wrong parts.

At zero weights that is the most wrong output, whose wrong parts are then the hinge loss.
"""

import numpy as np
import pytest
from scipy import sparse

from mixtron.corpus.in_memory import from_sentences, from_trees
from mixtron.features.arcs import ArcTemplates
from mixtron.features.templates import parse_templates
from mixtron.learners.online import OnlineLearner
from mixtron.methods.hindsight import Descent
from mixtron.methods.ranking import Ranking
from mixtron.methods.skip_chain import SkipTagging, windows_of
from mixtron.settings import Settings
from mixtron.structures.parsing import Parsing
from mixtron.structures.tokens import Classifying
from mixtron.structures.weights import zero_weights
from mixtron.training.tagger_setup import TaggerSetup

CORPUS = from_sentences([[("in", "A"), ("Rome", "A")], [("to", "B"), ("Rome", "A")]], labelled=True)


def chains():
    return TaggerSetup("pos", Settings(features="words"), CORPUS, None).problem


def trees():
    corpus = from_trees([[("a", "X", 0), ("b", "X", 1), ("c", "X", 2)]])
    features = ArcTemplates.of(parse_templates("word[0]@head word[0]@dep", "t"), 1).extract(corpus)
    return Parsing(features, 10, 1, True).with_heads(np.array([0, 1, 2], np.int32))


@pytest.mark.parametrize(
    ("make", "most_wrong"),
    [
        (chains, 4),
        (lambda: Classifying.of(chains()), 4),
        (lambda: SkipTagging(chains(), windows_of(CORPUS, 2), 60), 4),
        (trees, 3),
        (lambda: Ranking(sparse.csr_array(np.eye(3)), np.array([5, 1, 2]), np.array([0, 3])), 4),
    ],
    ids=["chain", "tokens", "skip chain", "tree", "candidates"],
)
def test_at_zero_weights_the_most_wrong_output_wins(make, most_wrong):
    problem = make()
    learner = OnlineLearner(problem.structure(), Descent(1.0), zero_weights(problem.shape))
    assert learner.learn(np.arange(len(problem)), 0, frozen=True).loss == most_wrong
