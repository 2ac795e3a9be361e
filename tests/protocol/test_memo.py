"""Keeping what has been worked out from short data."""

import pytest

from protocol.memo import LONGEST_MOVE, Memo


@pytest.mark.parametrize(("length", "readings"), [(LONGEST_MOVE, 1), (LONGEST_MOVE + 1, 2)])
def test_only_short_data_is_read_once(length, readings):
    read, data = [], b"x" * length
    memo = Memo(lambda data: read.append(data) or len(data), 10)
    assert (memo[data], memo[data]) == (length, length)
    assert read == [data] * readings


def test_it_keeps_to_its_size():
    memo = Memo(int, 10)
    for number in range(100):
        assert memo[b"%d" % number] == number
        assert len(memo) <= 10


def test_a_failure_is_not_kept():
    memo = Memo(int, 10)
    with pytest.raises(ValueError, match="invalid literal"):
        memo[b"x"]
    assert not memo
