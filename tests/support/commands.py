"""Running a command in the test's own process."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest import mock

import pytest


class _Output(io.StringIO):
    def close(self):
        """It is still to be read."""


def attempt(main, *words):
    """Its exit status, stdout and stderr."""
    out, err = _Output(), _Output()
    with (
        mock.patch.object(sys, "argv", ["command", *words]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as end,
    ):
        main()
    return end.value.code or 0, out.getvalue(), err.getvalue()
