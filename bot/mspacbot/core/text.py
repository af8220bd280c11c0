"""Text from outside, made safe to show."""


def printable(text: str) -> str:
    """Titles, file names and recordings may hold terminal escapes, or bytes that are no text."""
    return "".join(
        letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in text
    )


def counted(count: float, noun: str) -> str:
    """A rounded count with its noun, as in "1 link" and "2 links"."""
    return f"{count:.0f} {noun}{'s' * (f'{count:.0f}' != '1')}"
