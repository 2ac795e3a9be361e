"""Other people's text, made safe to show in a terminal or a log."""


def printable(text: str) -> str:
    """`text` on one line, with control characters spelled out as in Python."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else c.encode("unicode_escape").decode() for c in text)
