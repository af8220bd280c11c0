"""Text from outside, made safe to show."""


def printable(text: str) -> str:
    """Replace unprintable characters. Titles, file names and recordings may hold escapes."""
    return "".join(
        letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in text
    )


def counted(count: float, noun: str) -> str:
    """A rounded count with its noun, as in "1 link" and "2 links"."""
    return f"{count:.0f} {noun}{'s' * (f'{count:.0f}' != '1')}"
