"""All that differs between Linux, macOS and Windows."""

import os
import re
import shlex
import signal
import socket
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO

# No probes are sent while a message is unacknowledged: TCP_USER_TIMEOUT is for that.
_KEEPALIVE = {
    "TCP_KEEPALIVE" if sys.platform == "darwin" else "TCP_KEEPIDLE": 30,
    "TCP_KEEPINTVL": 10,
    "TCP_KEEPCNT": 3,
    "TCP_USER_TIMEOUT": 60_000,
}
OUTPUT_ENCODING = "utf-8" if sys.platform == "win32" else None
"""Or Windows would write a pipe or file in a code page that lacks most names. None is the usual."""
MAX_POOL_PROCESSES = 61 if sys.platform == "win32" else sys.maxsize
"""The most that a `ProcessPoolExecutor` accepts."""
_MACOS_DESCRIPTORS = (61_440, 24_576, 10_240)
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]", re.IGNORECASE)


def create_private(path: Path) -> BinaryIO:
    """A new file that only its owner can ever open. Raises `FileExistsError` if there is one."""
    if sys.platform == "win32":
        _create_with_owner_acl(path)
        return path.open("wb")
    return os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb")


if sys.platform == "win32":

    def _create_with_owner_acl(path: Path) -> None:
        """Windows ignores a file's mode, and gives it the access list of its folder."""
        import ctypes
        from ctypes import wintypes

        class SecurityAttributes(ctypes.Structure):
            _fields_ = (
                ("length", wintypes.DWORD),
                ("descriptor", wintypes.LPVOID),
                ("inherit", wintypes.BOOL),
            )

        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        security = ctypes.WinDLL("advapi32", use_last_error=True)
        kernel.CreateFileW.restype = wintypes.HANDLE
        # Full access for the system, administrators and the owner, as Python gives mkdir(0o700).
        rights = "D:P(A;;FA;;;SY)(A;;FA;;;BA)(A;;FA;;;OW)"
        descriptor = wintypes.LPVOID()
        if not security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
            rights, 1, ctypes.byref(descriptor), None
        ):
            raise ctypes.WinError(ctypes.get_last_error())
        attributes = SecurityAttributes(ctypes.sizeof(SecurityAttributes), descriptor, False)
        generic_write, create_new, normal = wintypes.DWORD(0x40000000), 1, 0x80
        handle = kernel.CreateFileW(
            str(path), generic_write, 0, ctypes.byref(attributes), create_new, normal, None
        )
        failure = ctypes.get_last_error()
        kernel.LocalFree(descriptor)
        if handle == wintypes.HANDLE(-1).value:
            raise ctypes.WinError(failure)
        kernel.CloseHandle(wintypes.HANDLE(handle))


def make_private(descriptor: int) -> None:
    """Close an existing file to all but its owner. On Windows it keeps its access list."""
    if sys.platform != "win32" and stat.S_ISREG(os.fstat(descriptor).st_mode):
        with suppress(PermissionError):  # it is somebody else's, who has let us write to it
            os.fchmod(descriptor, 0o600)


def is_portable_name(name: str) -> bool:
    """Whether this system takes the name for one ordinary file or folder."""
    if sys.platform != "win32":
        return True
    device = _WINDOWS_DEVICE.fullmatch(name.partition(".")[0].rstrip())
    return not (device or re.search(r'[<>:"/\\|?*]|[. ]$', name))


def keep_alive(listener: socket.socket) -> None:
    """Have a peer whose network has gone noticed in a minute. Accepted sockets inherit this."""
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, True)
    for option, value in _KEEPALIVE.items():
        if hasattr(socket, option):
            with suppress(OSError):  # an older Windows has the name, and not the option
                listener.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), value)


def allow_many_connections() -> None:
    """Raise the limit on descriptors as far as it goes. Windows has none for sockets."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        # macOS says that there is no hard limit, and then refuses more than it can give.
        for wanted in (most, *_MACOS_DESCRIPTORS):
            if wanted == most or allowed < wanted:
                with suppress(ValueError, OSError):
                    resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))
                    break


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def child_process_options() -> dict[str, Any]:
    """For `Popen`, so that Ctrl-C reaches only the parent, which then ends its children."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


@contextmanager
def no_imports_from_working_folder() -> Iterator[None]:
    """For `multiprocessing`, whose children would run a user's signal.py in place of Python's."""
    os.environ.setdefault("PYTHONSAFEPATH", __name__)
    try:
        yield
    finally:
        allow_imports_from_working_folder()


def allow_imports_from_working_folder() -> None:
    """In the programs that this process goes on to start, unless the user has forbidden them."""
    if os.environ.get("PYTHONSAFEPATH") == __name__:
        del os.environ["PYTHONSAFEPATH"]


def kill_child(child: "subprocess.Popen[bytes]") -> None:
    """End one that had `child_process_options`, and on POSIX whatever it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)


def acknowledge_at_once(connection: socket.socket) -> None:
    """Or a peer that leaves Nagle's algorithm on can wait 40 ms. Linux forgets it after a read."""
    if sys.platform == "linux":
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, True)


def command_words(line: str) -> list[str]:
    """Split a command at spaces outside quotes. Raises `ValueError`."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""  # a backslash is part of a path there
    return list(words)


def stop_signals() -> list[signal.Signals]:
    """Those that ask a server to stop. A closed terminal does, unless it was started with nohup."""
    if sys.platform == "win32":
        return [signal.SIGINT, signal.SIGBREAK]
    ignored = signal.getsignal(signal.SIGHUP) is signal.SIG_IGN
    return [signal.SIGINT, signal.SIGTERM, *([] if ignored else [signal.SIGHUP])]


def command_line(words: list[str]) -> str:
    """As this system's shell would have it typed."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
