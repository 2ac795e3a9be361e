"""All that differs between Linux, macOS and Windows."""

import os
import sys
from pathlib import Path
from typing import BinaryIO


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
