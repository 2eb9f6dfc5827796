"""An arc's features, read off the scores that random weights give to arcs."""

from itertools import permutations

import numpy as np
import pytest
from naive import nearer

from mixtron.corpus.in_memory import from_trees
from mixtron.features.arcs import ArcTemplates
from mixtron.features.template_files import template_text
from mixtron.features.templates import parse_templates
from mixtron.structures.interface import difference
from mixtron.structures.parsing import Parsing
from mixtron.structures.tree import parse
from mixtron.structures.weights import UPDATE, inner_product, zero_weights


def arc_scores(template, tags):
    corpus = from_trees([[("w", tag, head) for head, tag in enumerate(tags)]])
    features = ArcTemplates.of(parse_templates(template, "t"), 1).extract(corpus)
    problem = Parsing(features, 16, 1, True)
    tree, weights = problem.structure(), zero_weights(problem.shape)
    weights.values[:] = np.random.default_rng(0).normal(size=weights.values.shape)
    parse(tree, weights, 0, 0.0)
    return tree.arcs


def test_like_words_differ_by_direction_and_binned_distance_alone():
    scores = arc_scores("pos[0]@head pos[0]@dep", "X" * 14)
    bins = [1, 2, 3, 4, 5, *["6-10"] * 5, *["more"] * 3]
    seen = {(h < d, bins[abs(h - d) - 1], scores[h, d]) for h, d in permutations(range(1, 15), 2)}
    assert len(seen) == len({score for *_, score in seen}) == 14


def test_each_tag_between_counts_once():
    def across(between):
        return arc_scores("pos[0]@head pos[0]@between pos[0]@dep", f"H{between}D")[1, 5]

    assert across("AAB") == across("ABB") != across("AAA")
    assert across("AAB") == pytest.approx(across("AAA") + across("BBB"), abs=1e-5)


@pytest.mark.parametrize("length", [1, 2, 16, 17, 37])
def test_scores_are_the_weights_of_the_features_that_updates_list(length):
    """Scoring takes 16 words at a time, and listing one."""
    rng = np.random.default_rng(length)
    words = [(rng.choice(list("abcdefg")), rng.choice(list("ABCDE")), 0) for _ in range(length)]
    text = template_text("rich-arcs").replace("xpos", "word")
    templates = ArcTemplates.of(parse_templates(text, "t"), 2)
    problem = Parsing(templates.extract(from_trees([words[:3], words])), 12, 2, False)
    weights, updates = zero_weights(problem.shape), np.zeros(1 << 16, UPDATE)
    weights.values[1:] = rng.integers(-99, 99, weights.values[1:].shape)
    for _ in range(10):
        drawn = [(d + 1 + rng.integers(length)) % (length + 1) for d in range(1, length + 1)]
        heads = np.array([0] * min(length, 3) + drawn, np.int32)
        tree = problem.with_heads(heads).structure()
        parse(tree, weights, 1, 0.0)
        gold, guess = (
            sum(tree.arcs[h, d] + tree.siblings[h, nearer(own, d), d] for d, h in enumerate(own, 1))
            for own in (drawn, tree.guess[1:].tolist())
        )
        assert inner_product(weights, updates[: difference(tree, 1, updates)]) == gold - guess
