from dataclasses import asdict

import numpy as np
import pytest
from choices import Choices

from mixtron.parallel.deltas import CHANGE, DELTA
from mixtron.parallel.systems import online_trainer
from mixtron.runs import clock
from mixtron.settings import Settings


def test_the_bytes_that_are_priced_are_those_that_are_sent():
    assert (DELTA.itemsize, CHANGE.itemsize) == (clock.DELTA_BYTES, clock.CHANGE_BYTES)


def test_an_epoch_is_counted_and_priced_as_by_hand():
    # Every example is a mistake at first, and its difference lists both features. Shard 0 is right
    # about its second example.
    vectors = np.array([[[1, 0], [0, 0]], [[1, 0], [0, 0]], [[0, 1], [0, 0]]], float)
    settings = Settings(shards=2, assignment="contiguous")
    counts = asdict(online_trainer(Choices(vectors, np.zeros(3, int)), settings).epoch(1))
    expected = {"rounds": 1, "reads": 3, "slowest_reads": 2, "updates": 4, "slowest_updates": 2}
    assert counts.items() >= (expected | {"deltas": 4, "changes": 2}).items()

    prices = clock.Prices(
        read=1e9, update=1e10, coalescing=1e9, delta=1e10, change=1e11, starting=0, round=0
    )
    assert clock.modelled_seconds(counts, 1, prices=prices) == (43, 244, 0)
    network = clock.Network(latency=100, bandwidth=1)
    sent = (2 * DELTA.itemsize + 2 * CHANGE.itemsize) / 2
    assert clock.modelled_seconds(counts, 2, network, prices) == pytest.approx(
        (22, 222, 300 + sent)
    )
