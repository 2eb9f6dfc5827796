import pytest

from mixtron import InputError, bundled
from mixtron.report.reference import differences
from mixtron.studies import STUDIES

CLAIMS = "claim\tverdict\tdifference\torder\na\tholds\t{}\t1\na\tholds\t2\t{}\n"


def test_claims_on_parsers_of_both_orders_are_compared(write):
    reference, found = (write(CLAIMS.format(n, 2), str(n)) for n in (1, 5))
    assert list(differences(reference, found)) == ["a 1: difference is 5, not 1"]


def test_rows_that_cannot_be_told_apart_are_an_error(write):
    path = write(CLAIMS.format(1, 1))
    with pytest.raises(InputError, match="several rows are 'a 1'"):
        list(differences(path, path))


def test_every_row_of_every_reference_has_a_key_of_its_own():
    measures = [column for name in STUDIES for column in STUDIES[name].measures]
    timed = [table for name in STUDIES for table in STUDIES[name].timed_tables]
    for path in bundled.ROOT.glob("results/reference/*/*.tsv"):
        if path.stem not in timed:
            assert not list(differences(path, path, measures))
