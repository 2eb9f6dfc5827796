import itertools

import numpy as np
import pytest

from mixtron.jit.threads import Threads


@pytest.mark.parametrize("count", [1, 2, 5])
@pytest.mark.parametrize(
    "offsets", [[0], [0, 0, 0], [0, 9], [0, 0, 1, 1, 50, 51, 51], [3, 5, 8, 9]]
)
def test_the_stretches_hold_every_sentence_once(count, offsets):
    stretches = []
    Threads(count).on_sentences(stretches.append, np.array(offsets))
    sentences = [pair for own in stretches for pair in itertools.pairwise(own)]
    assert sorted(sentences) == list(itertools.pairwise(offsets))


@pytest.mark.parametrize("count", [1, 3])
def test_batches_keep_their_order(count):
    assert list(Threads(count).in_batches(str, iter(range(29)))) == list(map(str, range(29)))
