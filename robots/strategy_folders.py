"""The modules that strategies import from beside their files.

Two versions of one robot have files of the same names, and each must get its own. So only the
modules of one folder can be imported at a time, and those of the others are set aside.
"""

import os
import sys
from pathlib import Path
from types import ModuleType


class _Folder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._entry = f"{path}{os.sep}"  # spelt unlike one that is on the path already
        # A clone of this project has files beside a strategy that are not the strategy's.
        self._names = {each.name.partition(".")[0] for each in path.iterdir()} - set(sys.modules)
        self._set_aside: dict[str, ModuleType] = {}

    def enter(self) -> None:
        # Last, or a file there such as select.py would replace one that we have yet to import.
        sys.path.append(self._entry)
        sys.modules.update(self._set_aside)

    def leave(self) -> None:
        sys.path[:] = [entry for entry in sys.path if entry != self._entry]
        own = tuple(f"{name}." for name in self._names if self._holds(sys.modules.get(name)))
        names = [name for name in sys.modules if f"{name}.".startswith(own)] if own else []
        self._set_aside = {name: sys.modules.pop(name) for name in names}

    def _holds(self, module: ModuleType | None) -> bool:
        places = getattr(module, "__path__", None) or [getattr(module, "__file__", None) or ""]
        return any(Path(place).parent == self._path for place in places)


_folders: dict[Path, _Folder] = {}
_current: Path | None = None


def import_from(folder: Path | None) -> None:
    """Call it before running the code of a strategy whose file is in this resolved folder."""
    global _current
    if folder == _current:
        return
    if _current:
        _folders[_current].leave()
    _current = None
    if folder:
        if folder not in _folders:
            _folders[folder] = _Folder(folder)
        _folders[folder].enter()
        _current = folder
