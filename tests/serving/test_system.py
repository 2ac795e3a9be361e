"""What is done for other systems, as far as it can be seen from this one."""

import sys

import pytest

from mjserver import system


@pytest.mark.parametrize(
    ("name", "on_windows"),
    [
        ("D:x", False),
        ("con", False),
        ("NUL.mjpf", False),
        ("com1 .x", False),
        ("x.", False),
        ("console", True),
        ("our game.mjpf", True),
    ],
)
def test_names_that_windows_reads_otherwise_are_refused_only_there(monkeypatch, name, on_windows):
    for platform, allowed in (("linux", True), ("win32", on_windows)):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", platform)
            assert system.is_portable_name(name) == allowed


def test_the_descriptor_limit_is_raised_also_where_unlimited_is_refused(monkeypatch):
    resource, limits = pytest.importorskip("resource"), []

    def set_as_macos_does(_, wanted):
        if not 0 < wanted[0] <= 10_240:
            raise ValueError("current limit exceeds maximum limit")
        limits.append(wanted[0])

    monkeypatch.setattr(resource, "getrlimit", lambda _: (256, resource.RLIM_INFINITY))
    monkeypatch.setattr(resource, "setrlimit", set_as_macos_does)
    system.allow_many_connections()
    assert limits == [10_240]
