"""People's own text in a CSV file."""


def as_text(name: str) -> str:
    """A spreadsheet takes a cell that starts with a sign or a digit for a formula or a number."""
    is_word = name[:1].isalpha() and name.casefold() not in ("true", "false")
    return name if is_word and not any(sign in name for sign in "=;") else f"'{name}"
