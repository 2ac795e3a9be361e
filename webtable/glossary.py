"""The words of the game and their meanings, which `glossary.toml` holds."""

import tomllib
from pathlib import Path

from webtable.messages import Json


def glossary() -> Json:
    """By name, each term's meaning, the tiles that show it, and its spellings in lower case."""
    terms = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {
        name: {
            "meaning": term["meaning"],
            "tiles": term.get("tiles", "").split(),
            "forms": term.get("forms", [name, f"{name}s"]),
        }
        for name, term in terms.items()
    }
