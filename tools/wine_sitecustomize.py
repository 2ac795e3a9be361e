"""Fills two gaps in Wine. `windows` installs it as its Python's sitecustomize."""

import importlib.util
import sys


class TrioFinder:
    """Wine lacks one socket query that trio makes as it starts. The base handle is its answer."""

    def find_spec(self, name, path, target=None):
        if name != "trio._core._io_windows":
            return None
        sys.meta_path.remove(self)
        spec = importlib.util.find_spec(name)
        load = spec.loader.exec_module

        def load_and_mend(module):
            load(module)
            base_handle = module._get_underlying_socket
            module._get_underlying_socket = lambda sock, *, which=None: base_handle(sock)

        spec.loader.exec_module = load_and_mend
        return spec


sys.meta_path.insert(0, TrioFinder())
# Wine aborts on a WMI query, and `platform` can do without them.
sys.modules["_wmi"] = None
