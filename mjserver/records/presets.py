"""The ready-made option files that come with the program."""

import os
from pathlib import Path

from mjserver.records.errors import RecordError
from mjserver.records.option_file import read_option_file
from mjserver.rules.options import Options
from mjserver.rules.sets.registry import DEFAULT_RULES

_PACKAGE = Path(__file__).parents[1]


def preset_files() -> dict[str, Path]:
    """By name. A wheel has them inside the package, and a checkout beside it."""
    folders = (_PACKAGE / "option-files", _PACKAGE.parent / "option-files")
    folder = next(filter(Path.is_dir, folders))
    return {path.stem: path for path in sorted(folder.iterdir()) if path.suffix != ".md"}


def read_file_or_preset(path: Path, options: Options = DEFAULT_RULES.options) -> dict[str, int]:
    """What --option-file names: a file, or else a preset, for the rule set of `options`."""
    ready = preset_files()
    if str(path) in ready and (path.is_dir() or not path.exists()):
        return read_option_file(ready[str(path)], options)
    if not os.path.lexists(path):
        raise RecordError(f"{path}: there is no such file, and the presets are {', '.join(ready)}")
    return read_option_file(path, options)


def presets() -> dict[str, tuple[str, dict[str, int]]]:
    """By name: the comment on the file's first line, and the options that it sets."""
    return {
        name: (path.read_text("utf-8").splitlines()[0].lstrip("# "), read_option_file(path))
        for name, path in preset_files().items()
    }
