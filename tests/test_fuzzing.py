import pytest
from fuzzing import TARGETS, accepted


@pytest.mark.parametrize("target", TARGETS)
def test_mutated_files_are_read_or_refused_cleanly(target, tmp_path):
    assert {accepted(target, seed, tmp_path) for seed in range(300)} == {True, False}
