"""Keeping what has been worked out from short data."""

import pytest

from protocol.memo import LONGEST_MOVE, memoised


@pytest.mark.parametrize(("length", "readings"), [(LONGEST_MOVE, 1), (LONGEST_MOVE + 1, 2)])
def test_only_short_data_is_read_once(length, readings):
    read, data = [], b"x" * length
    measure = memoised(lambda data: read.append(data) or len(data))
    assert (measure(data), measure(data)) == (length, length)
    assert read == [data] * readings
