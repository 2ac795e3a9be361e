"""Keeping what has been worked out from short data."""

import pytest

from protocol.memo import KEPT, LONGEST_MOVE, memoised


@pytest.mark.parametrize(("length", "readings"), [(LONGEST_MOVE, 1), (LONGEST_MOVE + 1, 2)])
def test_only_short_data_is_read_once(length, readings):
    read, data = [], b"x" * length
    measure = memoised(lambda data: read.append(data) or len(data))
    assert (measure(data), measure(data)) == (length, length)
    assert read == [data] * readings


def test_only_so_much_is_kept():
    read = []
    number = memoised(lambda data: read.append(data) or int(data))
    assert [number(b"%d" % n) for n in range(KEPT + 1)] == list(range(KEPT + 1))
    assert number(b"0") == 0
    assert read.count(b"0") == 2
