"""The words that a game writes over its maze."""

import re

from mspacbot.core.arrays import Box, Floats, Rgb
from mspacbot.vision.arcade.panel.icons import yellow_and_red
from mspacbot.vision.arcade.panel.text import lines_on
from mspacbot.vision.arcade.reading import Banner

_LETTERS = {Banner.GAME_OVER: "ME0|VER$", Banner.READY: "RE4|E40|0Y|RE..Y", None: "PL4|P4U|PRE5"}
"""Patterns in `LOOKALIKES` spelling. `None` matches PLAYER, PAUSED and PRESS: no banner."""


def banner_of(lettering: Rgb, floor_colour: Floats) -> Banner | None:
    """Unreadable words go by the machine's colours: yellow is READY, and red is GAME OVER."""
    lines = lines_on(floor_colour, lettering, Box(0, 0, 0, 0), len(lettering))
    text = "".join(glyph.name for line in sorted(lines) for glyph in line.glyphs)
    found = [banner for banner, letters in _LETTERS.items() if re.search(letters, text)]
    yellow, red = yellow_and_red(lettering)
    if len(text) > 3 and any(map(str.isalpha, text)) and max(yellow, red) > 0.1:
        found.append(Banner.READY if yellow > red else Banner.GAME_OVER)
    return found[0] if found else None
