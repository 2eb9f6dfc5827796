import pytest

from mixtron.jit.threads import Threads


@pytest.mark.parametrize("count", [1, 3])
def test_results_come_in_order_and_before_a_failure_to_fetch(count):
    def items():
        yield from range(10)
        raise OSError

    found = []
    with pytest.raises(OSError):
        for result in Threads(count).in_order(lambda n: n * n, items()):
            found.append(result)
    assert found == [n * n for n in range(10)]


def test_one_thread_fetches_nothing_ahead():
    items = iter(range(5))
    assert next(Threads(1).in_order(str, items)) == "0"
    assert next(items) == 1
