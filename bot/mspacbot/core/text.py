"""Text from outside, made safe to show."""


def printable(text: str) -> str:
    """Titles, file names and recordings may hold terminal escapes, or bytes that are no text."""
    return "".join(
        letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in text
    )
