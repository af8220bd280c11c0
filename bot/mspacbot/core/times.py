"""Lengths of time as people write them."""

import re

from mspacbot.core.errors import InputError

_NUMBER = r"(\d+\.?\d*|\.\d+)"
_TIME = re.compile(rf"(?:{_NUMBER}h)?(?:{_NUMBER}m(?:in)?)?(?:{_NUMBER}s)?(?:{_NUMBER}ms)?")
_UNIT_SECONDS = 3600, 60, 1, 0.001


def parse_seconds(text: str | float) -> float:
    """Parse a time such as 45s, 20m, 3h, 1h30m or 250ms. A bare number is seconds."""
    try:
        return float(text)
    except ValueError:
        match = _TIME.fullmatch("".join(str(text).lower().split()))
    if match is None or not match[0]:
        raise InputError(f"{text!r} is not a time. Give seconds, or one such as 45s, 20m or 1h30m.")
    parts = zip(match.groups(default="0"), _UNIT_SECONDS, strict=True)
    return sum(float(count) * seconds for count, seconds in parts)
